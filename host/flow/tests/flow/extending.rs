//! `extends`, and edits of a configuration's text.

use std::time::Duration;

use jevhost_flow::{Config, Error, Loader, with_policy_key, without_policy};

use crate::{folder, told};

fn guard(name: &str) -> String {
    format!("policies: [{{use: rules, settings: {{name: {name}}}}}]")
}

fn names(config: &Config) -> Vec<&str> {
    config.policies.iter().map(|policy| policy.settings["name"].as_str().unwrap()).collect()
}

fn found(files: &[(&str, &str)], from: &str) -> (tempfile::TempDir, Result<Config, Error>) {
    let files = folder(&files.iter().map(|(name, text)| (*name, text.as_bytes())).collect::<Vec<_>>());
    let config = Config::find(&files.path().join(from));
    (files, config)
}

#[test]
fn settings_are_inherited_with_their_own_paths_and_guards_only_narrow() {
    let base = "workers: 2\nretries: 1\noutput: out\nallow: ['https://a.test']\nredact: [one]\n\
        defaults: {timeout: 3s, private: true}\npolicy_limits: {time: 1s, questions: 4}";
    let own = "extends: shared/base.yaml\nworkers: 4\nallow: ['https://a.test', 'https://b.test']\nredact: [two]\n\
        defaults: {timeout: 9s}\npolicy_limits: {time: 2s}";
    let (files, config) = found(&[("shared/base.yaml", base), ("jevhost.yaml", own)], "");
    let config = config.unwrap();
    assert_eq!((config.workers, config.retries), (Some(4), Some(1)));
    assert_eq!(config.output, Some(files.path().join("shared/out")));
    assert_eq!((config.allow.as_ref().unwrap().len(), config.redact.len()), (1, 2));
    assert_eq!((config.policy_limits.time, config.policy_limits.questions), (Some(Duration::from_secs(2)), Some(4)));
    let flow = Loader::new(&config).blank().unwrap();
    assert_eq!((flow.timeout, flow.private), (Some(Duration::from_secs(9)), true));
}

#[test]
fn a_file_that_is_reached_in_several_ways_counts_once() {
    let with = |extends: &str, name: &str| format!("extends: {extends}\n{}", guard(name));
    let (near, a, b) = (with("[../a.yaml, ../b.yaml]", "near"), with("base.yaml", "a"), with("./base.yaml", "b"));
    let (top, base) = (with("[base.yaml, empty.yaml]", "top"), format!("root: true\n{}", guard("base")));
    let files = [
        ("team/jevhost.yaml", near.as_str()),
        ("a.yaml", &a),
        ("b.yaml", &b),
        ("base.yaml", &base),
        ("empty.yaml", ""),
        ("jevhost.yaml", &top),
    ];
    assert_eq!(names(&found(&files, "team").1.unwrap()), ["near", "a", "b", "base", "top"]);
}

#[test]
fn a_fault_is_told_in_the_file_that_has_it() {
    for (base, part) in [
        ("\nextends: jevhost.yaml", "base.yaml:2: `extends` goes in a circle"),
        ("extends: lost.yaml", "base.yaml:1: there is no file"),
        ("\n\nworkers: many", "base.yaml:3: expected a whole number"),
        ("allow: ['https://b.test']", "base.yaml: this `allow` has"),
    ] {
        let own = "extends: base.yaml\nworkers: 1\nallow: ['https://a.test']";
        let error = told(&found(&[("jevhost.yaml", own), ("base.yaml", base)], "").1.unwrap_err());
        assert!(error.contains(part), "{error}");
    }
}

#[test]
fn an_entry_is_removed_however_the_list_is_written() {
    for (old, index, new) in [
        ("policies:\n- use: a # own\n  sites:\n  - x\n# next\n- use: b\n", 0, "policies:\n# next\n- use: b\n"),
        ("policies: # all\n  - {use: 'a'}\nbail: 1", 0, "policies: [] # all\nbail: 1"),
        ("\u{feff}policies:\r\n  - use: é\r\n  -\r\n    use: b\r\n", 1, "\u{feff}policies:\r\n  - use: é\r\n"),
        ("policies:\n- use: a\n  settings:\n    b: |\n      c\n\n- use: b\n", 0, "policies:\n\n- use: b\n"),
        ("policies: [{use: a, sites: [x]}, use: b] # two", 0, "policies: [use: b] # two"),
        ("policies: [use: a, use: b]", 1, "policies: [use: a, ]"),
        ("policies:\n  use: a\nbail: 1", 0, "policies: []\nbail: 1"),
    ] {
        assert_eq!(without_policy(old, index).as_deref(), Some(new), "{old}");
    }
    assert_eq!(without_policy("policies: []", 0), None);
}

#[test]
fn a_key_is_set_however_its_entry_is_written() {
    for (old, new) in [
        ("policies:\n- use: a\n  grants: \"b\" # why\n", "policies:\n- use: a\n  grants: [x] # why\n"),
        ("policies:\n- grants:\n  - b\n  - c\n  use: a\n", "policies:\n- grants: [x]\n  use: a\n"),
        ("policies:\r\n  - use: a # own\r\n", "policies:\r\n  - use: a # own\r\n    grants: [x]\r\n"),
        ("policies: [{use: a, grants: [] }]", "policies: [{use: a, grants: [x] }]"),
        ("policies:\n- {use: 'a' }", "policies:\n- {use: 'a', grants: [x] }"),
        ("policies: [use: a]", "policies: [{use: a, grants: [x]}]"),
    ] {
        assert_eq!(with_policy_key(old, 0, "grants", "[x]").as_deref(), Some(new), "{old}");
    }
}
