//! The demo, as a new user runs it.

use std::process::Command;

use crate::support::*;

#[test]
fn the_demo_runs_to_its_end_with_the_embedded_judge() {
    let mut demo = Command::new(repository("scripts/demo"));
    let output = tempfile::tempdir().unwrap();
    demo.arg("--output").arg(output.path()).env("JEVHOST", env!("CARGO_BIN_EXE_jevhost"));
    Running::start(demo).wait().passes().says("policy rules denied it").says("All went as it should");
}

#[test]
fn a_goal_that_was_recorded_replays_on_a_list_that_has_grown() {
    let (demo, scene) = Demo::with_examples("demo");
    let depot = format!("{} --config _depot.yaml", demo.origin.replace("127.0.0.1", "localhost"));
    for site in [&demo.origin, &depot] {
        let flow = scene.read("goal.yaml");
        scene.suite(&format!("goal.yaml --base-url {site} --lock record --judge local")).passes();
        scene.file("goal.yaml", &flow.replace("Coffee", "Coffee and Tea"));
        scene.suite(&format!("goal.yaml --base-url {site} --lock replay --judge none")).passes();
    }
}
