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
