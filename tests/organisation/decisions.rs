//! `extends`, `--decisions` and the summary of shadow policies.

use std::os::unix::fs::PermissionsExt;

use super::scene;
use crate::policies::pairs as json_lines;
use crate::support::*;

#[test]
fn the_guards_of_an_extended_file_hold_and_it_is_not_taken_for_a_flow() {
    let scene = scene();
    scene
        .file("company.yaml", "judge: none\npolicies: [{use: rules, settings: {deny: ['Pay*']}}]")
        .file("jevhost.yaml", "extends: company.yaml\npolicies: []")
        .flow("steps: [click: Pin, click: Pay now]");
    scene.jevhost("run --json").ends(4, "denied");
    assert_eq!(scene.site.saved(), json!([{"did": "pin"}]));
    scene.jevhost("run --report json:company.yaml").exits(2).says("a report would replace this file");
}

#[test]
fn each_reply_of_each_policy_is_logged_with_its_step() {
    let scene = scene();
    let config = "
        policies:
          - {use: ./new.wasm, grants: [], mode: shadow, settings: {reply: needs-approval, only: [Pin]}}
          - {use: rules, settings: {deny: [Delete], synonyms: {Keep: Pin}}}";
    scene.file("jevhost.yaml", config).flow("steps:\n  - click: Keep\n  - click: Delete\n");
    let ran = scene.run("--judge none --decisions log.jsonl");
    ran.ends(4, "denied");
    let log = json_lines(&scene, "log.jsonl");
    let of_step = |line: u32| -> Vec<String> {
        let words = |entry: &Value| ["policy", "intent", "reply"].map(|key| entry[key].as_str().unwrap()).join(" | ");
        let is_click = |entry: &&Value| entry["point"] == "click" || entry["call"] == "revise";
        log.iter().filter(|entry| entry["step"]["line"] == line).filter(is_click).map(words).collect()
    };
    let pin = ["rules | target \"Keep\" | edit", "rules | click button \"Pin\" | allow"];
    assert_eq!(of_step(4), [pin[0], pin[1], "puppet | click button \"Pin\" | needs-approval"]);
    assert_eq!(of_step(5), ["rules | click button \"Delete\" | deny", "puppet | click button \"Delete\" | allow"]);
    assert!(log.iter().any(|entry| entry["policy"] == "standard" && entry["reply"].to_string().contains("Pin")));

    let denial = log.iter().find(|entry| entry["reply"] == "deny").unwrap();
    assert_eq!(denial["digest"], ran.flow()["policies"][1]["digest"]);
    assert_eq!(
        [&denial["schema"], &denial["flow"], &denial["mode"]],
        [&json!(1), &json!("flow.yaml"), &json!("enforce")]
    );
    assert!(denial["reason"].as_str().unwrap().contains("Delete") && denial["time"].as_str().unwrap().ends_with('Z'));
    assert_eq!(scene.path("log.jsonl").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    scene.run("--judge none --decisions log.jsonl").exits(4);
    let both = json_lines(&scene, "log.jsonl");
    assert!(both.starts_with(&log) && both.last().unwrap()["run"] != log[0]["run"]);
}

#[test]
fn a_policy_that_breaks_is_logged_as_an_error() {
    let scene = scene();
    let config =
        "decisions: log.jsonl\npolicies: [{use: ./new.wasm, grants: [], settings: {reply: error, only: [Pin]}}]";
    scene.file("jevhost.yaml", config).jevhost("validate flow.yaml").passes();
    assert!(!scene.path("log.jsonl").exists());
    scene.run("--judge none").ends(5, "policy-error");
    let last = json_lines(&scene, "log.jsonl").pop().unwrap();
    assert_eq!([&last["policy"], &last["reply"]], ["puppet", "error"]);
}

#[test]
fn a_file_of_another_kind_is_left_alone() {
    let scene = scene();
    let flow = scene.read("flow.yaml");
    scene.run("--judge none --decisions flow.yaml").exits(2).says("not a log of decisions");
    scene.run("--judge none --decisions both.jsonl --pairs ./both.jsonl").exits(2).says("pairs go to this file too");
    assert_eq!((scene.read("flow.yaml"), scene.site.visits("/")), (flow, 0));
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_is_done_that_the_log_cannot_hold() {
    let scene = scene();
    scene.run("--judge none --decisions /dev/full").ends(5, "write-error");
    assert_eq!(scene.site.saved(), json!([]));
}

#[test]
fn a_run_ends_with_what_its_shadow_policies_would_have_changed() {
    let scene = scene();
    let config = "
        policies:
          - {use: rules, mode: shadow, settings: {deny: [Pin]}}
          - {use: ./new.wasm, grants: [ask], mode: shadow, settings: {ask: it is safe, only: [Pin]}}
          - {use: consent, mode: shadow}
          - {use: rules, settings: {deny: [Delete]}}";
    scene.file("jevhost.yaml", config).flow("steps:\n  - click: Pin\n  - click: ${Button}\n");
    scene.file("rows.csv", "Button\nPay now\nDelete\n");
    let ran =
        scene.jevhost("run flow.yaml --judge none --data rows.csv --report json:result.json --report html:r.html");
    assert_eq!(scene.site.saved(), json!([{"did": "pin"}, {"did": "pay"}, {"did": "pin"}]));
    // Its `allow` for the deletion changes nothing, since another guard denies that.
    ran.exits(4).says("shadow policy rules would have changed 2 of ").says(", 2 times");
    ran.says("flow.yaml:4: click button \"Pin\": deny in place of allow");
    ran.says("shadow policy puppet would have changed 0 of ").says("it needs the judge for 2 decisions");
    ran.says("shadow policy consent was shown no decision");
    assert!(scene.read("r.html").contains("shadow policy rules would have changed 2 of "));
    scene.jevhost("report merge result.json").says("shadow policy rules would have changed 2 of ");
}
