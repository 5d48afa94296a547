//! A real window on a display of its own, worked from outside with xdotool.

use crate::policies::pairs;
use crate::support::*;

const FLOW: &str = r#"
    url: "{{site}}/tickets/*"
    steps:
      - choose: {question: Which label fits this ticket?, options: [bug, question, praise]}
        actual: {target: Label}"#;

const SELECT: &str =
    "<label>Label <select name=label autofocus><option><option>Bug<option>Question<option>Praise</select></label>";

#[test]
fn each_save_of_a_person_becomes_a_pair_whose_subject_does_not_hold_it() {
    let (display, scene) = (Display::start(), Scene::new(""));
    // A form that leaves as soon as it is set; then one that opens with a label, asks first, and clears itself as it saves.
    let first = format!(
        "<p>It crashes.<form method=post action='/next?redirect=/tickets/2' onchange='submit()'>{SELECT}</form>"
    );
    let chosen = SELECT.replace("<option>Question", "<option selected>Question");
    let second = format!(
        "<p>Lovely work.<form onsubmit='if (confirm(`Sure?`)) save({{label: label.value}}); label.value = ``; return false'>{chosen}<button>Save</button></form>"
    );
    scene.site.page("/tickets/1", &first).page("/tickets/2", &second.replace("if (", "fetch(`/asking`); if ("));
    scene.judge.pick("bug");
    scene.file("flow.yaml", FLOW).env("DISPLAY", &display.name);
    let mut watch = Running::start(scene.command("watch flow.yaml --pairs pairs.jsonl --start 1 --judge {{judge}}"));

    watch.await_text("/tickets/1");
    assert_eq!(scene.judge.requests(), 0);
    display.keys("b");
    watch.await_text("/tickets/2");
    display.keys("p Tab Return");
    scene.site.await_visits("/asking", 1);
    // The dialog takes a key only once it has been on the screen for a moment.
    watch.until(|_| {
        std::thread::sleep(std::time::Duration::from_millis(700));
        scene.site.visits("/save") > 0 || {
            display.keys("Return");
            false
        }
    });
    watch.await_text("recorded 2 decisions");
    watch.interrupt();
    watch.wait().passes().never_says("bug");

    assert_eq!(scene.site.saved(), json!([{"label": "Bug"}, {"label": "Praise"}]));
    let pairs = pairs(&scene, "pairs.jsonl");
    let outcomes: Vec<_> =
        pairs.iter().map(|pair| json!([pair["proposal"], pair["actual"], pair["verdict"]])).collect();
    let by_human = |value| json!({"value": value, "by": "human"});
    assert_eq!(outcomes, [json!(["bug", by_human("bug"), "agree"]), json!(["bug", by_human("praise"), "disagree"])]);
    let page = pairs[1]["subject"]["capture"].to_string();
    assert!(page.contains("Lovely work") && !page.contains("selected") && !page.contains("\"value\""), "{page}");
}

#[test]
fn a_flow_that_would_act_is_refused() {
    let scene = Scene::new("");
    scene
        .flow("steps: [click: Save]")
        .jevhost("watch flow.yaml --pairs pairs.jsonl --judge none")
        .exits(2)
        .says("never acts");
    assert_eq!(scene.site.visits("/"), 0);
}
