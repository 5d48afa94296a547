//! Goals, judged by what the site received. With `--judge none`, all is decided by `standard`'s code.

mod dialogs;
mod filling;
mod proof;
mod rereading;
mod searching;

use crate::support::*;

const ADD_BOAT: &str = "{task: Add a new boat and save it, values: {name: Sea Swallow, harbour: Kinsale}}";
const FIELDS: &str = "<label>Name <input name=name></label> <label>Harbour <input name=harbour></label>";

fn boat_form(attributes: &str) -> String {
    format!("<h1>New boat</h1><form method=post {attributes}>{FIELDS} <button>Save</button></form>")
}

fn run(scene: &Scene, goal: &str) -> Ran {
    scene.flow(&format!("steps: [goal: {goal}]")).run("--judge none")
}

/// For a goal that ends by waiting in vain.
fn run_briefly(scene: &Scene, goal: &str) -> Ran {
    scene.flow(&format!("steps: [{{goal: {goal}, timeout: 3s}}]")).run("--judge none")
}

fn one_boat() -> Value {
    json!([{"name": "Sea Swallow", "harbour": "Kinsale"}])
}
