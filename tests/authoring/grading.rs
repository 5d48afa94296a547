//! `policy test`, `grade` and `diff`, and `actual:`.

use crate::policies::{pairs, puppet};
use crate::support::*;

const PAGE: &str = "page: {url: \"https://shop.test/\"}\nnodes:\n- n1 button \"Save\"\n- n2 button \"Delete\"\n";

fn with_puppet(page: &str) -> Scene {
    let scene = Scene::new(page);
    scene.bytes("puppet.wasm", puppet());
    scene
}

#[test]
fn update_rewrites_only_what_differs() {
    let scene = Scene::new("");
    let case = |name: &str, expect: &str| {
        format!(
            "# about {name}\r\n- name: {name}\r\n  page: page.yaml\r\n  expect:{expect}\r\n  call: review\r\n  input: {{target: {name}}}\r\n"
        )
    };
    scene
        .file("cases/page.yaml", PAGE)
        .bytes("cases/a.yaml", case("Save", " allow # kept") + &case("Delete", "\r\n    reply: allow"));
    let test = |flags: &str| scene.jevhost(&format!("policy test rules cases --settings '{{deny: [Delete]}}' {flags}"));
    test("").exits(1).says("failed: Delete").says("expected {reply: allow}").says("replied  {reply: deny");
    test("--update").passes().says("1 passed, 1 updated");
    let updated = r#" {reply: deny, why: "button \"Delete\" matches `deny: Delete`"}"#;
    assert_eq!(scene.read("cases/a.yaml"), case("Save", " allow # kept") + &case("Delete", updated));
    test("").passes();
}

#[test]
fn a_case_that_cannot_fail_or_cannot_run_does_not_pass() {
    let scene = with_puppet("");
    let test =
        |case: &str| scene.file("page.yaml", PAGE).file("a.yaml", case).jevhost("policy test puppet.wasm a.yaml");
    test("{name: a, call: review}").exits(1);
    test("{name: a, call: review, expect: {}}").exits(1);
    test("{name: a, call: review, expect: {relpy: allow}}").exits(1);
    test("{name: a, page: page.yaml, call: decide, settings: {decide: [n9]}, expect: decided}")
        .exits(1)
        .says("was not offered");
    test("").exits(2).says("no case");
    test("name: a\ncall: review\nimput: {}").exits(2).says("a.yaml:3").says("imput");
    test("{name: a, page: page.yaml, call: review, input: {target: Remove}}").exits(2).says("no node \"Remove\"");
    test("{name: a, page: gone.yaml, call: review}").exits(2).says("gone.yaml");
    test("{name: a, call: review, settings: {ask: it}, answers: [maybe]}").exits(2).says("does not fit");
}

#[test]
fn pairs_of_a_run_are_tested_graded_and_compared() {
    let scene = with_puppet("<button>Save</button><button onclick='confirm(`Sure?`)'>Delete</button>");
    let config = r#"
        policies:
          - {use: rules, mode: shadow, settings: {deny: [Save], dialogs: [{match: "*", answer: accept}]}}
          - {use: ./puppet.wasm, mode: shadow, grants: []}"#;
    scene.file("jevhost.yaml", config).flow("steps: [click: Save, {click: Delete, dialog: dismiss}]");
    scene.run("--judge none --pairs pairs.jsonl").passes();

    let graded = scene.jevhost("policy grade rules pairs.jsonl --judge none --json --min-agree 1");
    let (clicks, disagreements) = (&graded.exits(1).json["points"]["click"], &graded.json["disagreements"]);
    assert_eq!((&clicks["agree"], &clicks["disagree"]), (&json!(1), &json!(1)));
    assert_eq!((&disagreements[0]["proposed"], &disagreements[0]["more_permissive"]), (&json!("accept"), &json!(true)));
    assert!(disagreements[1]["subject"].as_str().unwrap().starts_with("click button \"Save\""));
    scene.jevhost("policy grade rules pairs.jsonl --judge none --min-agree 1 --settings {}").passes();
    scene.jevhost("policy grade consent pairs.jsonl --judge none --min-agree 0").exits(1);

    scene.jevhost("policy diff rules rules pairs.jsonl").passes().says(": 0 changed");
    let changed = scene.jevhost("policy diff puppet.wasm consent pairs.jsonl");
    changed.exits(1).says("-guard").says("grants: -vocabulary -completion").says("old allow\n  new abstain");

    scene.jevhost("policy test rules pairs.jsonl").passes();
    scene.jevhost("policy test consent pairs.jsonl").exits(2);
    let before = pairs(&scene, "pairs.jsonl").len();
    scene.jevhost("policy test rules pairs.jsonl --settings {}").exits(1).says("2 failed");
    scene.jevhost("policy test rules pairs.jsonl --settings {} --update").passes();
    scene.jevhost("policy test rules pairs.jsonl").passes();
    assert_eq!(pairs(&scene, "pairs.jsonl").len(), before);
    assert!(!scene.read("pairs.jsonl").contains("\"disagree\""));

    let whole = scene.read("pairs.jsonl");
    scene.bytes("cut.jsonl", &whole[..whole.len() - 40]).file("foreign.jsonl", "{\"a\": 1}");
    scene
        .jevhost("policy grade rules cut.jsonl --judge none")
        .exits(2)
        .says(&format!("cut.jsonl:{before}"))
        .says("cut short");
    scene.jevhost("policy diff rules rules foreign.jsonl").exits(2).says("foreign.jsonl:1");
}

#[test]
fn past_decisions_grade_a_policy_and_no_judge_sees_them() {
    let scene = with_puppet("");
    scene.file("tickets.csv", "Text,Desk\nWrong invoice,Billing\nLost parcel,courier\n");
    let flow = r#"
        steps:
          - choose: {question: Which desk should take it?, options: [billing, shipping]}
            state: "${Text}"
            actual: "${Desk}""#;
    scene.judge.pick("billing");
    scene.file("flow.yaml", flow).run("--data tickets.csv --workers 1 --pairs pairs.jsonl").passes();
    let written = pairs(&scene, "pairs.jsonl");
    assert_eq!(written.iter().map(|pair| &pair["verdict"]).collect::<Vec<_>>(), ["agree", "disagree"]);
    assert_eq!(written[1]["actual"], json!({"value": "courier", "by": "human"}));
    assert!(!written[1]["subject"].to_string().contains("courier"));

    let grade = |flags: &str| scene.jevhost(&format!("policy grade {flags} pairs.jsonl --json"));
    let asked = scene.judge.requests();
    assert_eq!(grade("standard --judge {{judge}}").json["agreement"], 0.5);
    assert_eq!(scene.judge.requests(), asked);
    let own = "puppet.wasm --settings '{ask: the right desk}'";
    assert_eq!(grade(&format!("{own} --judge none")).json["total"]["needs_judge"], 2);
    assert_eq!(grade(&format!("{own} --judge {{{{judge}}}}")).json["agreement"], 0.5);
    assert_eq!(scene.judge.requests(), asked + 2);
    assert!(scene.judge.heard().contains("the right desk") && !scene.judge.heard().contains("courier"));

    // The puppet holds words of one length to be as good as each other.
    assert_eq!(grade("standard --judge none --grader puppet.wasm").json["agreement"], 1.0);
    grade("puppet.wasm --judge none --grader puppet.wasm").exits(2).says("never grades itself");
}
