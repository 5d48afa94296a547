#![allow(clippy::unwrap_used)]

mod changes;
mod matching;
mod patterns;
mod redaction;
mod snapshots;

use std::sync::Arc;

use jevhost_core::{Capture, Handle, Page};
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(256, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn page(nodes: &str) -> Page {
    Page::from_snapshot(&format!("page: {{url: 'https://shop.test/'}}\nnodes:\n{nodes}")).unwrap()
}

/// Its handles count up from `first`.
fn capture(nodes: &str, first: u64) -> Capture {
    let tree = (*page(nodes)).clone();
    let handles = (first..).take(tree.nodes().len()).map(Handle).collect();
    Capture { url: "https://shop.test/".into(), tree: Arc::new(tree), handles, whole: true, ..Capture::default() }
}
