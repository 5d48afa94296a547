//! The built-in policies, as they are committed.

use std::process::Command;

use crate::support::*;

#[test]
fn the_components_are_those_of_their_sources() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/build-plugins");
    let checked = Command::new(script).arg("--check").output().unwrap();
    assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stderr));
}

#[test]
fn standard_meets_its_cases() {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/plugins/standard/cases");
    Scene::new("").jevhost(&format!("policy test standard {cases}")).exits(0).says(" 0 failed");
}

#[test]
fn rules_meets_its_cases() {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/plugins/rules/cases");
    Scene::new("").jevhost(&format!("policy test rules {cases}")).exits(0).says(" 0 failed");
}

#[test]
fn a_sentence_that_a_link_splits_is_read_whole() {
    let scene = Scene::new(
        "<button onclick='save({}); done.hidden = false'>Archive ticket</button>
        <p id=done hidden>Ticket <a href=/81>#81</a> was archived.</p><p><a href=/help>Help</a></p>",
    );
    scene.file("jevhost.yaml", "policies: [{use: rules, settings: {complete: ['Ticket * was archived']}}]");
    scene.flow(r#"steps: [goal: Archive the ticket, expect: 'the page says "Ticket #81 was archived"']"#);
    scene.run("--judge none").passes();
    assert_eq!(scene.site.saved(), json!([{}]));
}

#[test]
fn rules_refuses_a_setting_that_could_never_work() {
    let scene = Scene::new("");
    scene.flow("steps: [click: Save]");
    for (settings, named) in [
        ("{aprove: [Pay]}", "aprove"),
        ("{deny_requests: [/admin/*]}", "deny_requests[0]"),
        ("{dialogs: [{match: Leave*, answer: maybe}]}", "dialogs[0].answer"),
        ("{vocabularies: {size: [small]}}", "vocabularies.size"),
    ] {
        scene.file("jevhost.yaml", &format!("policies: [{{use: rules, settings: {settings}}}]"));
        scene.jevhost("validate flow.yaml").exits(2).says(named);
    }
}

#[test]
fn a_synonym_renames_a_goals_input_and_an_icon_hides_no_denied_name() {
    let scene = Scene::new(
        "<form method=post action=/save><label>Purchase order <input name=order></label><button>Save</button></form>",
    );
    scene.site.page("/next", "<button onclick='save({})'>🗑 DELETE</button>");
    scene.file("jevhost.yaml", "policies: [{use: rules, settings: {synonyms: {PO: purchase order}, deny: [Delete*]}}]");
    scene.flow("steps: [goal: {task: Save it, values: {po: A-1877}}, goto: /next, click: Delete]");
    scene.run("--judge none").ends(4, "denied");
    assert_eq!(scene.site.saved(), json!([{"order": "A-1877"}]));
}

#[test]
fn consent_turns_each_optional_cookie_off_and_never_accepts_all() {
    let banner = |controls: &str| {
        format!(
            "<button onclick='save({{read: true}})'>Read</button>
            <div id=banner role=dialog style='position: fixed; inset: 0; background: white'>We use cookies.
            <button onclick='save({{all: true}}); banner.remove()'>Accept all</button>{controls}</div>"
        )
    };
    let scene = Scene::new(&banner(
        "<button onclick='more.hidden = false; this.remove()'>Manage choices</button><div id=more hidden>
        <label><input type=checkbox checked disabled> Necessary</label><label><input type=checkbox id=ads checked> Adverts</label>
        <button onclick='save({ads: ads.checked}); banner.remove()'>Save choices</button></div>",
    ));
    scene.file("jevhost.yaml", "policies: [use: consent]").flow("steps: [click: Read]").run("--judge none").passes();
    assert_eq!(scene.site.take_saved(), json!([{"ads": false}, {"read": true}]));
    scene.site.page("/", &banner(""));
    scene.flow("steps: [{click: Read, timeout: 2s}]").run("--judge none").ends(1, "covered");
    assert_eq!(scene.site.saved(), json!([]));
}

#[test]
fn standard_accepts_a_confirm_that_only_repeats_the_click() {
    let scene = Scene::new("");
    scene.flow("steps: [click: Delete photo]");
    for (message, is_accepted) in
        [("Really delete this photo? This cannot be undone.", true), ("Delete all 40 photos?", false)]
    {
        scene.site.page("/", &format!("<button onclick='confirm(`{message}`) && save({{}})'>Delete photo</button>"));
        scene.run("").exits(if is_accepted { 0 } else { 4 });
        assert_eq!(scene.site.take_saved(), if is_accepted { json!([{}]) } else { json!([]) });
    }
}
