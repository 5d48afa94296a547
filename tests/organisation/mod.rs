//! Running policies in an organisation: shared configurations, records of decisions, upkeep, registries and signatures.

mod credentials;
mod decisions;
mod registries;
mod signatures;
mod upkeep;

use crate::policies::puppet;
use crate::support::*;

const PAGE: &str = r#"<h1>Files</h1>
    <button onclick="save({did: 'pin'})">Pin</button> <button onclick="save({did: 'pay'})">Pay now</button>
    <button onclick="save({did: 'delete'})">Delete</button>"#;

/// Flags for `policy add` that make the puppet an enforced guard against `Delete`.
const AS_GUARD: &str = "--grants '' --enforce --settings '{reply: deny, only: [Delete]}'";

/// With a cache and a Docker configuration of its own, `new.wasm`, and `old.wasm`, which wants no `dialogs`.
fn scene() -> Scene {
    let scene = Scene::new(PAGE);
    scene.env("JEVHOST_CACHE_DIR", scene.path("cache").to_str().unwrap());
    scene.env("DOCKER_CONFIG", scene.path("docker").to_str().unwrap());
    scene.bytes("new.wasm", puppet()).bytes("old.wasm", older()).flow("steps: [click: Pin, click: Delete]");
    scene
}

/// The puppet, with its `dialogs` moved to a package that the host does not know.
fn older() -> Vec<u8> {
    let export = regex::bytes::Regex::new("jevhost:policy/dialogs").unwrap();
    export.replace_all(&puppet(), b"another:policy/dialogs").into_owned()
}

#[track_caller]
fn stops_the_deletion(scene: &Scene) {
    scene.run("--judge none").ends(4, "denied");
    assert_eq!(scene.site.take_saved(), json!([{"did": "pin"}]));
}

#[track_caller]
fn does_not_start(scene: &Scene, why: &str) {
    scene.run("--judge none").exits(2).says(why);
    assert_eq!(scene.site.visits("/"), 0);
}
