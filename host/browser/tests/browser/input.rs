//! Ways in which input can look done when nothing happened.

use jevhost_browser::{BrowserError, Obstacle, check_key};
use jevhost_core::{Action, Gesture};

use crate::stage::{Stage, TIME};

fn is_covered<T>(outcome: Result<T, Obstacle>, words: &str) -> bool {
    matches!(outcome, Err(Obstacle::Covered { description, .. }) if description == words)
}

#[test]
fn a_disabled_or_covered_control_is_not_clicked_and_one_off_the_screen_is_scrolled_to() {
    let stage = Stage::new(
        r#"<button disabled>Off</button><div aria-disabled=true><button onclick="save('grey')">Grey</button></div>
        <div style="position: relative"><button onclick="save('under')">Under</button>
          <div role=dialog aria-label=Offer style="position: absolute; inset: 0" onclick="save('cover')"></div></div>
        <button style="margin-top: 3000px" onclick="save('far')">Far</button>"#,
    );
    assert_eq!(stage.click("Off").unwrap_err(), Obstacle::Disabled);
    assert_eq!(stage.click("Grey").unwrap_err(), Obstacle::Disabled);
    let by = Some(stage.named("Offer").handle);
    assert_eq!(stage.click("Under").unwrap_err(), Obstacle::Covered { by, description: "Offer".into() });
    stage.click("Far").unwrap();
    assert_eq!(stage.site.saved(), ["far"]);
}

#[test]
fn an_overlay_that_appears_on_hover_does_not_get_the_click() {
    let stage = Stage::new(
        r#"<button onpointerover="tip.hidden = false" onclick="save('button')">Buy</button>
        <div id=tip hidden style="position: fixed; inset: 0" onpointerdown="save('tip')" onclick="save('tip')">Try premium</div>"#,
    );
    assert!(is_covered(stage.click("Buy"), "Try premium"));
    assert!(stage.site.saved().is_empty());
}

#[test]
fn a_frame_that_its_parent_covers_is_not_clicked() {
    let stage = Stage::of(&[
        (
            "/",
            r#"<iframe src="{{other}}/inner"></iframe><div id=veil style="position: fixed; inset: 0" onclick="save('veil')">Wait</div>"#,
        ),
        ("/inner", r#"<button onclick="save('pay')">Pay</button>"#),
    ]);
    assert!(is_covered(stage.click("Pay"), "Wait"));
    stage.run("veil.remove()");
    stage.click("Pay").unwrap();
    assert_eq!(stage.site.saved(), ["pay"]);
}

#[test]
fn a_point_is_mapped_through_frames_that_are_padded_scaled_and_turned() {
    let stage = Stage::of(&[
        (
            "/",
            r#"<div style="margin: 1500px 200px; scale: 0.8"><iframe src="{{other}}/middle" width=500 height=400 style="border: 20px solid; padding: 15px; transform: rotate(20deg)"></iframe></div>"#,
        ),
        ("/middle", r#"<iframe src=/inner style="margin: 90px"></iframe>"#),
        ("/inner", r#"<button style="margin: 300px 100px" onclick="save('deep')">Deep</button>"#),
    ]);
    stage.click("Deep").unwrap();
    assert_eq!(stage.site.saved(), ["deep"]);
}

#[test]
fn text_does_not_land_in_the_previous_field_when_focus_fails() {
    let stage = Stage::new(
        r#"<input id=first aria-label=First><input aria-label=Second onfocus="first.focus()"><input aria-label=Fixed readonly>"#,
    );
    stage.fill("First", "one").unwrap();
    assert_eq!(stage.fill("Second", "two").unwrap_err(), Obstacle::Unfocusable);
    assert_eq!(stage.fill("Fixed", "two").unwrap_err(), Obstacle::Readonly);
    assert_eq!(stage.inspect("First").value.unwrap(), "one");
}

#[test]
fn reading_back_shows_what_a_field_really_took() {
    let stage = Stage::new(
        r#"<input aria-label=Short maxlength=3><input aria-label=Count type=number><input aria-label=Day type=date>
        <input aria-label=Level type=range step=10><input aria-label=Stubborn value=1 oninput="requestAnimationFrame(() => value = 1)">"#,
    );
    for (field, text, taken) in [
        ("Short", "abcdef", "abc"),
        ("Count", "many", ""),
        ("Day", "2026-01-05", "2026-01-05"),
        ("Level", "37", "40"),
        ("Stubborn", "9", "1"),
    ] {
        stage.fill(field, text).unwrap();
        assert_eq!(stage.inspect(field).value.unwrap(), taken);
    }
    assert_eq!(stage.fill("Day", "2026-02-30").unwrap_err(), Obstacle::BadValue);
}

#[test]
fn a_missing_file_is_not_uploaded_as_an_empty_one() {
    let stage = Stage::new(r#"<input type=file aria-label=Scan onchange="save('sent')">"#);
    let upload = Action::Upload { target: stage.named("Scan"), files: vec!["no-such-file.txt".into()] };
    assert_eq!(stage.try_act(upload, TIME).unwrap_err(), BrowserError::MissingFile("no-such-file.txt".into()));
    assert!(stage.site.saved().is_empty());
}

#[test]
fn a_node_whose_name_or_row_has_changed_is_not_acted_on() {
    let stage =
        Stage::new(r#"<ul><li><span id=who>Ada</span> <button id=act onclick="save('clicked')">Invite</button></ul>"#);
    for (name, change, obstacle) in [
        ("Invite", "who.textContent = 'Bob'", Obstacle::Changed),
        ("Invite", "act.textContent = 'Remove'", Obstacle::Changed),
        ("Remove", "act.replaceWith(act.cloneNode(true))", Obstacle::Gone),
    ] {
        let target = stage.named(name);
        stage.run(change);
        assert_eq!(stage.act(Action::Point { target, gesture: Gesture::Click }).unwrap_err(), obstacle);
    }
    assert!(stage.site.saved().is_empty());
}

#[test]
fn a_button_that_is_pushed_away_during_the_press_is_clicked_again() {
    let stage = Stage::new(
        r#"<input aria-label=Name onblur="note.hidden = false"><p id=note hidden style="height: 200px">Looks good</p>
        <div><button onclick="save('next')">Next</button></div>"#,
    );
    stage.fill("Name", "Ada").unwrap();
    stage.click("Next").unwrap();
    assert_eq!(stage.site.saved(), ["next"]);
}

#[test]
fn a_click_on_a_row_keeps_clear_of_the_controls_in_it() {
    let stage = Stage::new(
        r#"<div role=row aria-label=Invoice onclick="save(event.target.localName)" style="display: flex; justify-content: center">
        <span hidden>x</span><button>Delete</button>7</div>"#,
    );
    stage.click("Invoice").unwrap();
    assert_eq!(stage.site.saved(), ["div"]);
}

#[test]
fn keys_are_named_as_people_write_them() {
    let stage = Stage::new(
        r#"<body onkeydown="if (!/Control|Shift/.test(event.key)) save(`${event.ctrlKey} ${event.key} ${event.code}`)">"#,
    );
    for key in ["ctrl+K", "esc", "Space", "Control++", "Shift+Tab"] {
        stage.act(Action::Press { key: key.into(), target: None }).unwrap();
    }
    assert_eq!(
        stage.site.saved(),
        ["true k KeyK", "false Escape Escape", "false   Space", "true + NumpadAdd", "false Tab Tab"]
    );
    for key in ["", "Entr", "A+B", "Control+"] {
        assert_eq!(check_key(key), Err(BrowserError::BadKey(key.into())));
    }
}
