use jevhost_flow::{Config, Loader, Part, StepKind, Target, Template, write_flow};
use proptest::prelude::*;
use serde_json::json;

use crate::{folder, parse, sample, seeded, told, utf16};

#[test]
fn scalars_keep_their_spelling() {
    for spelling in ["007", "1.10", "no", "2026-01-05", "+47", "12e3", "0x1F", "True", "null", "~", ".inf", "1_000"] {
        let flow = parse(&format!("steps:\n- fill: {{target: A, value: {spelling}}}")).unwrap();
        assert_eq!(flow.steps[0].to_json()["fill"]["value"], spelling);
    }
}

#[test]
fn a_flow_reads_the_same_however_it_was_saved() {
    let text = "name: a\nsteps:\n  - click: Fullfør\n  - expect: |\n      one\n      two\n";
    let (windows, mac, marked) = (text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}---\n{text}"));
    for bytes in [windows.as_bytes(), mac.as_bytes(), marked.as_bytes(), &utf16(&windows)] {
        let files = folder(&[("a.yaml", bytes)]);
        let flow = Loader::new(&Config::default()).load(&files.path().join("a.yaml")).unwrap();
        let steps: Vec<_> = flow.steps.iter().map(|step| step.to_json()).collect();
        assert_eq!(steps, [json!({"click": "Fullfør"}), json!({"expect": "one\ntwo\n"})]);
    }
}

#[test]
fn an_old_code_page_is_refused_with_its_line() {
    let files = folder(&[("a.yaml", b"steps:\r\n  - click: Fullf\xf8r\r\n")]);
    let error = Loader::new(&Config::default()).load(&files.path().join("a.yaml")).unwrap_err();
    assert!(told(&error).ends_with("a.yaml:2: this is not UTF-8 text | save the file as UTF-8"), "{error}");
}

#[test]
fn aliases_and_merges_work() {
    let flow = parse("steps:\n- &save {click: Save, timeout: 1s}\n- *save\n- {<<: *save, click: Send}").unwrap();
    assert_eq!(flow.steps[1].to_json(), json!({"click": "Save", "timeout": "1s"}));
    assert_eq!(flow.steps[2].to_json(), json!({"click": "Send", "timeout": "1s"}));
    assert_eq!(flow.steps[1].place.line, 3);
}

#[test]
fn steps_that_are_written_back_read_the_same() {
    let config = Config::default();
    let loader = Loader::new(&config);
    let flow = loader.load(&sample("every-key.yaml")).unwrap();
    let mut steps = flow.steps.clone();
    steps.retain(|step| !matches!(step.kind, StepKind::Include { .. }));
    let text = write_flow("again", Some("https://shop.test/"), &steps).unwrap();
    let again = parse(&format!("values: {{parts: [{{code: 1}}], kinds: [a, b]}}\n{text}")).unwrap();
    assert_eq!(again.steps.len(), steps.len());
    for (read, written) in again.steps.iter().zip(&steps) {
        assert_eq!((read.to_json(), &read.modifiers), (written.to_json(), &written.modifiers));
        assert!(read.kind == written.kind || read.kind.children().count() > 0, "{read:?}");
    }
}

#[test]
fn an_included_file_takes_paths_from_its_own_folder_and_may_not_circle() {
    let files = folder(&[
        ("a.yaml", b"steps: [include: parts/b.yaml, click: '${kept}']"),
        ("parts/b.yaml", b"steps: [include: c.yaml]"),
        ("parts/c.yaml", b"steps: [{screenshot: c.png, as: kept}]"),
    ]);
    let load = || Loader::new(&Config::default()).load(&files.path().join("a.yaml"));
    assert_eq!(load().unwrap().all_steps()[2].place.resolve("c.png"), files.path().join("parts/c.png"));
    std::fs::write(files.path().join("parts/c.yaml"), "steps: [include: ../parts/b.yaml]").unwrap();
    assert!(load().unwrap_err().to_string().contains("b.yaml includes itself"));
}

#[test]
fn includes_that_multiply_are_refused() {
    let files = folder(&[("9.yaml", b"steps: [back]")]);
    for level in 0..9 {
        let steps = vec![format!("include: {}.yaml", level + 1); 9].join(", ");
        std::fs::write(files.path().join(format!("{level}.yaml")), format!("steps: [{steps}]")).unwrap();
    }
    let error = Loader::new(&Config::default()).load(&files.path().join("0.yaml")).unwrap_err();
    assert!(error.title().contains("more steps than the limit"), "{error}");
}

#[test]
fn logins_that_say_the_same_have_one_digest() {
    let digest = |gap: &str, user: &str| {
        let text =
            format!("url: https://a.test/\n{gap}login: {{steps: [click: {user}], check: {{text: Hi}}}}\nsteps: [back]");
        parse(&text).unwrap().login.unwrap().digest
    };
    assert_eq!(digest("", "Ada"), digest("\n\n", "Ada"));
    assert_ne!(digest("", "Ada"), digest("", "Bo"));
}

#[test]
fn an_agent_names_nodes_and_stays_in_its_folder() {
    let files = folder(&[("jevhost.yaml", b"mcp: {folder: files}"), ("files/a.txt", b"a")]);
    std::os::unix::fs::symlink(files.path(), files.path().join("files/up")).unwrap();
    let config = Config::find(files.path()).unwrap();
    let agent = jevhost_flow::Agent { outputs: &["total".to_owned()], node_words: &|n| Ok(format!("node {n}")) };
    let read = |step| Loader::new(&config).agent_steps(&[step], agent);
    let named = StepKind::Click(Target::Sentence(Template::literal("node 4")));
    assert_eq!(read(json!({"click": "n=4"})).unwrap()[0].kind, named);
    assert!(read(json!({"fill": {"target": "A", "value": "${total}"}})).is_ok());
    assert!(read(json!({"screenshot": "new/a.png"})).is_ok());
    for (step, why) in [
        (json!({"click": "${env.PATH}"}), "cannot read the environment"),
        (json!({"include": "a.txt"}), "cannot include"),
        (json!({"screenshot": "../a.png"}), "configured folder"),
        (json!({"screenshot": "new/../../a.png"}), "configured folder"),
        (json!({"screenshot": "${total}"}), "configured folder"),
        (json!({"upload": {"target": "A", "files": ["up/jevhost.yaml"]}}), "configured folder"),
    ] {
        assert!(read(step).unwrap_err().title().contains(why), "{why}");
    }
    let in_a_file = parse("steps: [click: n=4]").unwrap();
    assert_eq!(in_a_file.steps[0].kind, StepKind::Click(Target::Sentence(Template::literal("n=4"))));
}

#[test]
fn a_doubled_dollar_is_literal() {
    let template: Template = "$5 $${a} $$${b.0}".parse().unwrap();
    assert_eq!(template.parts, [Part::Literal("$5 ${a} $".into()), Part::Reference(vec!["b".into(), "0".into()])]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_literal_survives_being_written(before in "[a${} ]{1,8}", after in "[a${}]{1,8}") {
        let template = Template { parts: vec![Part::Literal(before), Part::Reference(vec!["x".into()]), Part::Literal(after)] };
        prop_assert_eq!(template.to_string().parse(), Ok(template));
    }

    #[test]
    fn a_damaged_flow_is_read_or_refused_with_a_place(at in 0..2500_usize, length in 0..9_usize, junk in "[-:{}\\[\\]&*!|>'\"#$ \n\tæ]{0,4}") {
        let mut text = std::fs::read_to_string(sample("every-key.yaml")).unwrap();
        text.replace_range(at..at + length, &junk);
        if let Err(error) = Loader::new(&Config::default()).parse(&sample("every-key.yaml"), &text) {
            prop_assert!(error.line().is_some(), "{}", error);
            let mut shown = String::new();
            prop_assert!(miette::GraphicalReportHandler::new().render_report(&mut shown, &error).is_ok());
        }
    }
}
