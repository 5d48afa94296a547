//! `extract`: a policy or the judge points, and code copies.

use crate::support::*;

#[test]
fn copies_labelled_texts_numbers_and_links() {
    let scene = Scene::new(
        "<h1>Booking</h1><dl><dt>Guest<dd>Maeve Daly<dt>Booking number<dd>007-B<dt>Balance<dd>€1.284,50</dl>
        <p>Checked in by: Oisín</p><label>Room <input value=12A></label> <a href='/bill?copy=2'>Receipt</a>",
    );
    scene.flow(
        "
        steps:
          - extract:
              number: the booking number
              guest: the name of the guest
              room: the room
              balance: {description: the balance, type: number}
              receipt: {description: the receipt, type: link}
            as: booking
          - assert: {value: '${booking.receipt}', equals: '{{site}}/bill?copy=2'}
        ",
    );
    let ran = scene.run("--judge none");
    let booking = &ran.passes().flow()["outputs"]["booking"];
    let copied = ["number", "guest", "room", "balance"].map(|name| booking[name].clone());
    assert_eq!(json!(copied), json!(["007-B", "Maeve Daly", "12A", 1284.5]));
}

#[test]
fn each_row_is_copied_by_column() {
    let scene = Scene::new(
        "<table><caption>Guests</caption><tr><th>Name<tr><td>Maeve</table>
        <table><caption>Rooms</caption><tr><th>Room<th>State<th>Beds
        <tr><td><a href=/1>Garden</a><td>Vacant<td>2<tr><td>Attic<td>Taken<td>1<tr><td>Tower<td>Vacant<td></table>",
    );
    let rows = |each: &str| {
        let step = format!(
            "{{extract: {{room: the room, beds: {{description: the beds, type: number}}}}, each: {each}, as: all}}"
        );
        scene.flow(&format!("steps: [{step}]")).run("--judge local").passes().flow()["outputs"]["all"].clone()
    };
    let (garden, tower) = (json!({"room": "Garden", "beds": 2}), json!({"room": "Tower", "beds": null}));
    assert_eq!(rows("a row of the rooms table"), json!([garden, {"room": "Attic", "beds": 1}, tower]));
    assert_eq!(rows("a vacant room"), json!([garden, tower]));
}

#[test]
fn a_card_of_another_shape_is_not_copied_by_place() {
    let scene = Scene::new(
        "<article><h2>Garden</h2><p>$90</p></article><article><h2>Attic</h2><p>Last one!</p><p>$60</p></article>
        <article><h2>Tower</h2><p>$140</p></article>",
    );
    scene.flow(
        "steps: [{extract: {name: the name, price: {description: the price, type: number}}, each: a room, as: all}]",
    );
    let rooms =
        json!([{"name": "Garden", "price": 90}, {"name": "Attic", "price": 60}, {"name": "Tower", "price": 140}]);
    assert_eq!(scene.run("--judge none").passes().flow()["outputs"]["all"], rooms);
}

#[test]
fn nothing_is_made_up() {
    let scene = Scene::new("<dl><dt>Guest<dd>Maeve Daly<dt>Nights<dd>3 to 5</dl>");
    scene.flow("steps: [{extract: {phone: the guest's phone}, timeout: 1s}]").run("").ends(1, "not-found");
    scene.flow("steps: [extract: {nights: {description: the nights, type: number}}]").run("").ends(1, "bad-value");
}
