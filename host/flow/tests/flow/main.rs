#![allow(clippy::unwrap_used)]

mod config;
mod data;
mod environments;
mod errors;
mod extending;
mod flows;
mod schema;
mod workbooks;

use std::path::{Path, PathBuf};

use jevhost_flow::{Config, Error, Flow, Loader};

fn parse(text: &str) -> Result<Flow, Error> {
    Loader::new(&Config::default()).parse(Path::new("flow.yaml"), text)
}

fn sample(name: &str) -> PathBuf {
    Path::new("tests/flow").join(name)
}

/// The message with its place, then the hint.
fn told(error: &Error) -> String {
    format!("{error} | {}", error.remedy().unwrap_or_default())
}

fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
