//! The stack, its sites and grants, pins, shadow mode and the compiler's process.

#[path = "../fixtures/hostile/assemble.rs"]
mod assemble;

use std::os::unix::fs::PermissionsExt;

use jevhost_core::text::digest;

pub use self::assemble::hostile;
use crate::support::*;

const PAGE: &str = r#"<h1>Files</h1>
    <button onclick="save({on: location.hostname, did: 'pin'})">Pin</button>
    <button onclick="save({on: location.hostname, did: 'archive'})">Archive</button>
    <button onclick="save({replaced: confirm('Replace the old copy?')})">Upload</button>"#;

pub fn puppet() -> Vec<u8> {
    std::fs::read(repository("fixtures/puppet/puppet-0.1.0.wasm")).unwrap()
}

pub fn pairs(scene: &Scene, file: &str) -> Vec<Value> {
    scene.read(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn scene(config: &str, steps: &str) -> Scene {
    let scene = Scene::new(PAGE);
    scene.bytes("puppet.wasm", puppet()).file("jevhost.yaml", config).flow(steps);
    scene
}

fn did(scene: &Scene) -> Vec<Value> {
    scene.site.take_saved().as_array().unwrap().iter().map(|save| save["did"].clone()).collect()
}

#[test]
fn the_stack_follows_the_site_and_warns_of_one_that_never_came() {
    let config = r#"
        policies:
          - {use: rules, sites: ["{{other}}"], settings: {synonyms: {Keep: Archive}}}
          - {use: rules, sites: [base], settings: {synonyms: {Keep: Pin}, deny: [Archive]}}
          - {use: consent, sites: ["https://never.test"]}"#;
    let scene =
        scene(config, r#"steps: [click: Keep, goto: "{{other}}/", click: Keep, goto: "{{site}}/", click: Archive]"#);
    scene.run("--judge none").ends(4, "denied").says("https://never.test");
    assert_eq!(scene.site.saved(), json!([{"on": "127.0.0.1", "did": "pin"}, {"on": "localhost", "did": "archive"}]));
}

#[test]
fn a_policy_steers_only_with_the_grant_for_it() {
    let entry = |grants: &str| format!("policies: [{{use: ./puppet.wasm, {grants} settings: {{subject: Archive}}}}]");
    let scene = scene(&entry(""), "steps: [click: Pin]");
    scene.run("--judge none").exits(2).says("grants: [vocabulary, completion, dialogs]");
    assert_eq!(scene.site.visits("/"), 0);

    scene.file("jevhost.yaml", &entry("grants: [],")).run("--judge none").passes();
    assert_eq!(did(&scene), ["pin"]);
    let ran = scene.file("jevhost.yaml", &entry("grants: [vocabulary],")).run("--judge none");
    assert_eq!(did(&scene), ["archive"]);
    assert_eq!(ran.passes().flow()["policies"][0]["digest"], digest(puppet()));
}

#[test]
fn only_claims_can_make_a_test_pass() {
    let entry = |grant: &str| {
        format!(r#"policies: [{{use: ./puppet.wasm, grants: [{grant}], settings: {{decide: ["yes"]}}}}]"#)
    };
    let scene = scene(&entry("vocabulary"), "steps: [expect: the account is overdrawn]");
    scene.judge.yes(0.0);
    scene.run("").ends(1, "false-claim");
    let ran = scene.file("jevhost.yaml", &entry("claims")).run("");
    assert_eq!(ran.passes().last_step()["decisions"][0]["by"], "policy:puppet");
}

#[test]
fn a_pin_and_trusted_are_checked_with_no_browser() {
    let own = digest(puppet());
    let scene = scene(
        &format!("policies: [{{use: ./puppet.wasm, grants: [], sha256: \"{}\"}}]", "ab".repeat(32)),
        "steps: [click: Pin]",
    );
    scene.jevhost("validate flow.yaml").exits(2).says(&format!("sha256: \"{own}\""));

    scene.file("jevhost.yaml", &format!("trusted: {{\"{own}\": [dialogs]}}")).bytes("other.wasm", hostile("loop"));
    scene.jevhost("validate flow.yaml --policy puppet.wasm=dialogs").passes();
    scene.run("--policy puppet.wasm=dialogs,claims").exits(2).says("`trusted` gives it only [dialogs]");
    scene.run("--shadow other.wasm=all").exits(2).says("`trusted` does not list it");
    scene.flow("policies: [{use: ./puppet.wasm, grants: [claims]}]\nsteps: [click: Pin]").run("").exits(2);
    assert_eq!(scene.site.visits("/"), 0);
}

#[test]
fn a_strangers_stop_or_error_is_never_skipped_or_expected() {
    for (reply, code, status) in [("deny", 4, "stopped"), ("panic", 5, "error")] {
        let entry =
            format!("policies: [{{use: ./puppet.wasm, grants: [], settings: {{reply: {reply}, only: [Archive]}}}}]");
        let steps =
            format!("expect_status: {status}\nsteps: [click: Pin, {{click: Archive, optional: true}}, click: Pin]");
        let scene = scene(&entry, &steps);
        scene.run("--judge none --retries 1").exits(code).says("policy puppet");
        assert_eq!(did(&scene), ["pin"]);
        scene
            .file("jevhost.yaml", "")
            .flow(&format!("{entry}\n{steps}"))
            .run("--judge none")
            .ends(0, "expected-status");
    }
}

#[test]
fn a_policy_past_its_limit_ends_the_step_and_its_log_shows_only_on_request() {
    let scene = scene("policy_limits: {memory: 16MiB}", "steps: [click: Pin]");
    scene.bytes("grow.wasm", hostile("grow"));
    scene
        .run("--policy grow.wasm=ask")
        .ends(5, "policy-error")
        .says("policy hostile failed: it passed its memory limit of 16 MiB");
    assert_eq!(scene.site.saved(), json!([]));
    scene.run("--policy puppet.wasm=ask").passes().never_says("reviewing a click");
    scene.run("--policy puppet.wasm=ask -v").passes().says("policy puppet: reviewing a click");
}

#[test]
fn a_component_that_is_costly_to_compile_ends_at_either_limit() {
    let scene = scene("policy_limits: {compile_time: 1s}", "steps: [click: Pin]");
    scene.bytes("nested.wasm", hostile("nested"));
    scene.jevhost("validate flow.yaml --policy nested.wasm").exits(2).says("compiling it ran past the time limit");
    scene.file("jevhost.yaml", "policy_limits: {compile_memory: 200MiB}");
    scene.jevhost("validate flow.yaml --policy nested.wasm").exits(2).says("passed the memory limit of 200 MiB");
    scene
        .bytes("cut.wasm", &puppet()[..9000])
        .jevhost("validate flow.yaml --policy cut.wasm")
        .exits(2)
        .says("does not compile");
}

#[test]
fn shadows_change_nothing_and_leave_pairs_that_hold_no_secret() {
    let config = r#"
        policies:
          - {use: ./puppet.wasm, mode: shadow, grants: [], settings: {reply: panic}}
          - use: rules
            mode: shadow
            settings: {deny: [Upload], synonyms: {Pin: Archive}, dialogs: [{match: "*", answer: dismiss}]}
          - {use: rules, settings: {dialogs: [{match: "*", answer: accept}]}}"#;
    let flow = "secrets: {key: {env: KEY}}\nsteps: [fill: {target: Key, value: \"${key}\"}, click: Pin, click: Upload]";
    let scene = scene(config, flow);
    scene.site.page("/", &format!(r#"{PAGE}<label>Key <input oninput="document.title = value"></label>"#));
    scene.env("KEY", "Heron-41-Slate").run("--judge none --pairs pairs.jsonl").passes();
    assert_eq!(scene.site.saved(), json!([{"on": "127.0.0.1", "did": "pin"}, {"replaced": true}]));

    let pairs = pairs(&scene, "pairs.jsonl");
    let points = |name: &str, verdict: &str| -> Vec<&Value> {
        pairs
            .iter()
            .filter(|pair| pair["policy"]["name"] == name && pair["verdict"] == verdict)
            .map(|pair| &pair["point"])
            .collect()
    };
    assert_eq!(points("rules", "disagree"), ["target", "click", "confirm"]);
    assert!(points("puppet", "error").contains(&&json!("click")) && points("puppet", "agree").is_empty());
    assert!(scene.written().contains("[input:key]") && !scene.written().contains("Heron"));
    assert_eq!(scene.path("pairs.jsonl").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    scene.run("--pairs flow.yaml").exits(2).says("not a file of pairs");
}
