//! What a step's line and a failure's message show of the page.

use crate::support::*;

const MOORINGS: &str = "<h1>Moorings</h1><button onclick='save({did: `print`})'>Print list</button>
    <table onclick='event.target.matches(`button`) && save({freed: event.target.closest(`tr`).cells[0].textContent})'>
    <tr><th>Boat<th><tr><td>Tern</td><td><button>Release</button><tr><td>Petrel</td><td><button>Release</button></table>";

#[test]
fn a_line_names_the_control_unless_the_step_does() {
    let scene = Scene::new(MOORINGS);
    scene.judge.pick("Print list");
    scene.flow("steps: [click: Print list, click: the way to get it on paper, click: Release for Petrel]");
    let ran = scene.jevhost("run flow.yaml --judge {{judge}}");
    ran.passes().says("click Print list  ").says("on paper → button \"Print list\"");
    ran.says("for Petrel → button \"Release\" in row \"Petrel\"");
}

#[test]
fn a_target_that_fits_nothing_is_answered_with_targets_that_work() {
    let scene = Scene::new(MOORINGS);
    let ran = scene.flow("steps: [{click: Relase Petrel, timeout: 1s}]").run("");
    let message = ran.ends(1, "not-found").last_step()["message"].as_str().unwrap();
    let nearest = message.split('`').nth(1).unwrap();
    scene.flow(&format!("steps: [click: {nearest}]")).run("--judge none").passes();
    assert_eq!(scene.site.saved(), json!([{"freed": "Petrel"}]));
}

#[test]
fn a_doubt_on_a_page_at_rest_does_not_wait_out_the_timeout() {
    let scene = Scene::new(MOORINGS);
    scene.judge.pick_for("on paper", "Print list", 0.5);
    scene
        .flow("timeout: 30m\nsteps: [click: the way to get it on paper]")
        .run("")
        .ends(3, "unsure")
        .says("`Print list`");
    assert_eq!(scene.site.saved(), json!([]));
}

#[test]
fn the_report_has_a_goals_path_and_the_page_that_its_save_led_to() {
    let scene = Scene::new("<h1>Boats</h1><a href=/new>New boat</a>");
    let form = "<h1>New boat</h1><form method=post action=/save><label>Name <input name=name></label><button>Save</button></form>";
    scene.site.page("/new", form).page("/save", "<p>The harbour master will look at it.");
    let ran =
        scene.flow("steps: [goal: {task: Add a boat, values: {name: Tern}}]").run("--judge none --report html:r.html");
    let path = json!(["click link \"New boat\"", "enter name in textbox \"Name\"", "click button \"Save\""]);
    assert_eq!(ran.ends(3, "unverified").last_step()["path"], path);
    let report = scene.read("r.html");
    assert_eq!(report.matches("The page before this move").count(), 3);
    assert_eq!(scene.site.visits("/new"), 2);
    assert!(report.contains("The harbour master will look at it."));
}
