//! Budgets, time, what a request does, labels, and settings with a schema.

mod budgets;
mod labels;
mod requests;
mod settings;

use crate::support::*;

/// A page under `rules` with these settings.
fn ruled(page: &str, settings: &str) -> Scene {
    let scene = Scene::new(page);
    scene.file("jevhost.yaml", &format!("policies: [{{use: rules, settings: {{{settings}}}}}]"));
    scene
}
