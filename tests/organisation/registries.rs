//! Pushing to a real registry, and running what was pulled from it.

use std::fs;

use jevhost_core::text::digest;

use super::{AS_GUARD, does_not_start, older, scene, stops_the_deletion};
use crate::policies::puppet;
use crate::support::*;

#[test]
fn a_policy_is_pulled_by_its_digest_and_runs_with_the_registry_stopped() {
    let scene = scene();
    let registry = Registry::start(&scene, "");
    let (name, sha256) = (registry.at("team/puppet:1"), digest(older()));
    assert_eq!(scene.jevhost(&format!("policy push old.wasm {name} --json")).passes().json["sha256"], sha256);
    scene.jevhost(&format!("policy inspect {name}")).passes().says(&format!("use: \"{name}\""));
    scene.jevhost(&format!("policy add {name} {AS_GUARD} --sha256 {}", digest(puppet()))).exits(2).says(&sha256);
    scene.jevhost(&format!("policy add {name} {AS_GUARD}")).passes();
    assert!(scene.read("jevhost.yaml").contains(&sha256) && !scene.path("policies").exists());

    // The tag moves on, and another machine gets the configuration.
    scene.jevhost(&format!("policy push new.wasm {name}")).passes();
    fs::remove_dir_all(scene.path("cache/pulled")).unwrap();
    does_not_start(&scene, "jevhost policy pull flow.yaml");
    scene.jevhost("policy pull").passes().says("pulled");
    drop(registry);
    scene.jevhost("policy pull flow.yaml").passes().says("the cache has");
    stops_the_deletion(&scene);

    let cached = format!("cache/pulled/{sha256}.wasm");
    assert_eq!(fs::read(scene.path(&cached)).unwrap(), older());
    scene.bytes(&cached, puppet());
    does_not_start(&scene, "its copy in the cache was altered");
    scene.jevhost("policy pull").exits(5).says("cannot be reached");
}

#[test]
fn a_policy_that_was_altered_in_the_registry_is_refused() {
    let scene = scene();
    let registry = Registry::start(&scene, "");
    let (name, sha256) = (registry.at("puppet:1"), digest(puppet()));
    scene.jevhost(&format!("policy push new.wasm {name}")).passes();
    scene.bytes(&format!("stored/docker/registry/v2/blobs/sha256/{sha256:.2}/{sha256}/data"), older());
    scene.jevhost(&format!("policy add {name} {AS_GUARD}")).exits(2).says("it was altered");
    assert!(!scene.path("jevhost.yaml").exists());
    scene.flow(&format!("policies: [{{use: '{name}', sha256: '{sha256}', grants: []}}]\nsteps: [click: Pin]"));
    scene.jevhost("policy pull flow.yaml").exits(2).says("it was altered");
    does_not_start(&scene, "not in the cache");
}

#[test]
fn update_follows_the_tag_and_trusted_holds_for_a_registry_too() {
    let scene = scene();
    let registry = Registry::start(&scene, "");
    let name = registry.at("puppet:stable");
    scene.jevhost(&format!("policy push old.wasm {name}")).passes();
    scene.file("jevhost.yaml", &format!("trusted: {{'{}': []}}", digest(older())));
    scene.jevhost(&format!("policy add {name} {AS_GUARD}")).passes();
    scene.jevhost("policy update puppet").passes().says("up to date");
    scene.jevhost(&format!("policy push new.wasm {name}")).passes();
    scene.jevhost("policy update puppet").exits(2).says("wants [dialogs]");
    scene.jevhost("policy update puppet --grants ''").passes().says("no flow runs until `trusted`");
    does_not_start(&scene, &format!("policy {name} cannot be used: `trusted` does not list it"));
}

#[test]
fn oras_reads_what_was_pushed_and_writes_what_can_be_added() {
    let scene = scene();
    let registry = Registry::start(&scene, "");
    let host = &registry.host;
    scene.jevhost(&format!("policy push new.wasm {}", registry.at("ours:1"))).passes();
    run_offline(&scene, &format!("oras pull --plain-http {host}/ours:1"));
    assert_eq!(fs::read(scene.path("puppet.wasm")).unwrap(), puppet());
    let config = run_offline(&scene, &format!("oras manifest fetch-config --plain-http {host}/ours:1")).json;
    assert_eq!(config["layerDigests"], json!([format!("sha256:{}", digest(puppet()))]));
    assert!(config["component"]["exports"].as_array().unwrap().contains(&json!("jevhost:policy/guard@0.1.0")));

    run_offline(&scene, &format!("oras push --plain-http {host}/theirs:1 old.wasm:application/wasm"));
    run_offline(&scene, &format!("oras push --plain-http {host}/theirs:2 flow.yaml"));
    let add = |tag: &str| scene.jevhost(&format!("policy add {} {AS_GUARD}", registry.at(tag)));
    add("theirs:2").exits(2).says("it is not a policy");
    add("theirs:3").exits(2).says("does not have it");
    scene.file("jevhost.yaml", "policy_limits: {component_size: 10KiB}");
    add("theirs:1").exits(2).says("larger than the limit");
    scene.file("jevhost.yaml", "");
    add("theirs:1").passes();
}

#[test]
fn what_is_no_policy_or_no_address_is_refused_before_any_request() {
    let scene = scene();
    let host = scene.site.origin().replace("http://", "");
    scene.jevhost(&format!("policy push flow.yaml oci://{host}/a:1")).exits(2).says("not a WebAssembly component");
    scene.jevhost(&format!("policy push new.wasm oci://{host}/a")).exits(2).says("needs a tag");
    scene.jevhost(&format!("policy push new.wasm oci://{host}/../a:1")).exits(2).says("lower-case letters");
    scene.jevhost(&format!("policy add oci://ada:kettle@{host}/a:1")).exits(2).never_says("kettle");
    scene.run(&format!("--judge none --policy oci://{host}/a:1")).exits(2).says("policy add");
    scene.file("jevhost.yaml", &format!("policies: [use: 'oci://{host}/a:1']"));
    does_not_start(&scene, "needs its `sha256`");
    assert!(scene.site.received().is_empty());
}
