//! Every kind of control, in every kind of place. The table in docs/controls.md names these tests.

mod browser;
mod fields;
mod files;
mod lists;
mod naming;
mod places;
mod pointer;
mod refusals;
mod segments;

use serde_json::Value;

use crate::support::*;

/// Runs steps, one to a line, with no judge.
fn run(scene: &Scene, steps: &str) -> Ran {
    let steps: String =
        steps.lines().map(str::trim).filter(|step| !step.is_empty()).map(|step| format!("  - {step}\n")).collect();
    scene.flow(&format!("steps:\n{steps}")).run("--judge none")
}

/// What the site received from steps that must pass.
#[track_caller]
fn saved_by(page: &str, steps: &str) -> Value {
    let scene = Scene::new(page);
    run(&scene, steps).passes();
    scene.site.saved()
}

#[test]
fn the_manual_names_tests_that_exist() {
    let sources = [
        include_str!("fields.rs"),
        include_str!("files.rs"),
        include_str!("segments.rs"),
        include_str!("lists.rs"),
        include_str!("places.rs"),
        include_str!("pointer.rs"),
        include_str!("refusals.rs"),
    ]
    .concat();
    let names = regex::Regex::new(r"(?m)\| `(\w{12,})` \|$").unwrap();
    let named: Vec<_> =
        names.captures_iter(include_str!("../../docs/controls.md")).map(|row| row[1].to_owned()).collect();
    assert!(named.len() > 20);
    for name in named {
        assert!(sources.contains(&format!("fn {name}()")), "{name}");
    }
}
