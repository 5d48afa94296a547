//! The manual names all that the program has.

use std::collections::BTreeSet;

use jevhost_core::Reason;
use strum::IntoEnumIterator;

use super::messages::assert_golden;
use crate::support::*;

fn page(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("docs/{name}"))).unwrap()
}

#[test]
fn the_reference_is_what_the_program_prints() {
    assert_golden("docs/cli.md", &Scene::new("").jevhost("reference").passes().stdout);
}

#[test]
fn each_reason_is_listed_with_its_status() {
    let page = page("results.md");
    let table = page.split("\n## ").find(|section| section.starts_with("Reasons")).unwrap();
    let rows = table.lines().filter(|line| line.starts_with("| `"));
    let listed: BTreeSet<String> = rows.map(|row| row.split('|').skip(1).take(2).collect::<String>()).collect();
    assert_eq!(listed, Reason::iter().map(|reason| format!(" `{reason}`  {} ", reason.status())).collect());
}

fn keys(schema: &Value) -> BTreeSet<String> {
    let own = schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys().cloned());
    let inner =
        schema.as_object().into_iter().flat_map(|map| map.values()).chain(schema.as_array().into_iter().flatten());
    own.chain(inner.flat_map(keys)).collect()
}

#[test]
fn each_key_is_in_the_manual() {
    let manual = ["flows.md", "configuration.md", "policies.md", "policy-powers.md"].map(page).concat();
    let code = manual.split('`').skip(1).step_by(2);
    let words: BTreeSet<&str> = code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    for kind in ["flow", "config"] {
        let keys = keys(&Scene::new("").jevhost(&format!("schema {kind}")).passes().json);
        let missing: Vec<_> = keys.iter().filter(|key| !words.contains(key.as_str())).collect();
        assert!(keys.contains("click") && missing.is_empty(), "{missing:?}");
    }
}
