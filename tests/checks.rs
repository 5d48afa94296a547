//! `assert`, and what a plain step makes of the site's answer.

use serde_json::json;

use crate::support::*;

const BASKET: &str = r#"<title>Your basket</title><h1>Basket</h1>
    <ul><li>Rope <button>Remove</button><li>Tar <button>Remove</button></ul>
    <label>Coupon <input value="AHOY"></label><label><input type="checkbox" checked> Wrap</label>
    <label>Post <select><option>Slow<option selected>Fast</select></label>
    <button disabled>Pay</button><p id="sum">Sum: <b>12</b> coins</p><p id="late" hidden>Too late</p>"#;

#[test]
fn every_kind_of_check_holds_with_no_judge() {
    let scene = Scene::new(BASKET);
    scene.flow(
        r#"
        values: {code: "007"}
        steps:
          - assert:
              - {text: "Sum: 12 coins"}
              - {no_text: Too late}
              - {title: basket}
              - {url: "127.0.0.1"}
              - {target: Coupon, value: AHOY, enabled: true, visible: true}
              - {target: Post, value: Fast}
              - {target: Wrap, checked: true}
              - {target: Pay, enabled: false}
              - {target: "css=#sum", text: "Sum: 12 coins"}
              - {target: "css=#late", visible: false}
              - {target: "css=li", count: 2}
              - {target: "css=table", count: 0}
              - {value: "${code}", equals: "007"}
              - {value: "${code}", matches: "^0+7$"}
          - {assert: {no_text: Tar}, within: the Rope item}
        "#,
    );
    scene.run("--judge none").passes();
}

#[test]
fn a_false_check_fails_and_says_what_is_there() {
    let scene = Scene::new(BASKET);
    let checks = [
        ("{text: basket}", "does not show"),
        ("{text: AHOY}", "does not show"),
        ("{no_text: Rope}", "shows"),
        ("{target: Coupon, value: AHO}", "AHOY"),
        ("{target: Wrap, checked: false}", "is checked"),
        ("{target: 'css=li', count: 3}", "2 match"),
    ];
    for (index, (check, _)) in checks.iter().enumerate() {
        scene.file(
            &format!("flows/{index}.yaml"),
            &format!("url: '{{{{site}}}}/'\nsteps: [{{assert: {check}, timeout: 100ms}}]"),
        );
    }
    let ran = scene.suite("flows --judge none");
    for (flow, (check, says)) in ran.exits(1).json["flows"].as_array().unwrap().iter().zip(checks) {
        assert!(
            flow["reason"] == "check-failed" && flow["message"].as_str().unwrap().contains(says),
            "{check}: {flow}"
        );
    }
}

#[test]
fn an_optional_step_skips_a_target_that_is_hidden() {
    let scene = Scene::new(BASKET);
    let ran = scene.flow("steps: [{click: 'css=#late', optional: true, timeout: 100ms}]").run("--judge none");
    assert_eq!(ran.passes().last_step()["status"], "skipped");
}

#[test]
fn a_check_is_polled_until_it_holds() {
    let scene = Scene::new("<p id=note></p><script>setTimeout(() => note.textContent = 'Ready', 1500)</script>");
    scene.flow("timeout: 60s\nsteps: [assert: {text: Ready}]").run("--judge none").passes();
}

fn form(action: &str) -> Scene {
    Scene::new(&format!(
        r#"<form method="post" action="{action}"><label>Name <input name="name" required></label><button>Save</button></form>"#
    ))
}

#[test]
fn a_save_that_the_site_refuses_fails_unless_that_is_meant() {
    let scene = form("/save?status=422");
    scene
        .flow("steps: [fill: {target: Name, value: Kit}, click: Save]")
        .run("")
        .ends(1, "rejected")
        .says("refused the record");
    scene
        .flow("steps: [fill: {target: Name, value: Kit}, {click: Save, rejected: true}, assert: {text: refused}]")
        .run("")
        .passes();
    assert_eq!(scene.site.saved(), json!([{"name": "Kit"}, {"name": "Kit"}]));
}

#[test]
fn a_save_that_breaks_the_site_has_an_unknown_effect() {
    form("/save?status=500")
        .flow("steps: [fill: {target: Name, value: Kit}, click: Save]")
        .run("")
        .ends(3, "effect-unknown");
}

#[test]
fn a_step_that_should_be_refused_fails_if_it_is_not() {
    let scene = form("/save");
    scene
        .flow("steps: [fill: {target: Name, value: Kit}, {click: Save, rejected: true}]")
        .run("")
        .ends(1, "unexpected-status");
}

#[test]
fn a_submit_that_validation_blocks_names_its_field() {
    let scene = form("/save");
    scene.flow("steps: [click: Save]").run("").ends(1, "invalid-form").says("Name");
    assert_eq!(scene.site.saved(), json!([]));
}

#[test]
fn a_slow_refusal_is_waited_for() {
    let scene = Scene::new(
        r#"<button onclick="fetch('/save?status=409&delay=3500', {method: 'POST', body: '{}'})">Save</button>"#,
    );
    scene.flow("timeout: 60s\nsteps: [click: Save]").run("").ends(1, "rejected");
}
