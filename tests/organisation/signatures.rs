//! Signatures that the real cosign made, with a key pair and no transparency log.

use std::fs;

use jevhost_core::text::digest;

use super::{AS_GUARD, does_not_start, older, scene, stops_the_deletion};
use crate::policies::puppet;
use crate::support::*;

const OFFLINE: &str = "--yes --use-signing-config=false --tlog-upload=false";

fn with_keys() -> (Scene, Registry) {
    let scene = scene();
    for name in ["ours", "theirs"] {
        run_offline(&scene, &format!("cosign generate-key-pair --output-key-prefix {name}"));
    }
    let registry = Registry::start(&scene, "");
    (scene, registry)
}

/// Gives what cosign is to sign.
fn push(scene: &Scene, file: &str, name: &str) -> String {
    scene.jevhost(&format!("policy push {file} {name} --json")).passes().json["image"].as_str().unwrap().to_owned()
}

fn only_the_key_of_the_entry_is_accepted(form: &str) {
    let (scene, registry) = with_keys();
    let name = registry.at("puppet:1");
    let sign =
        |key: &str, image: &str| run_offline(&scene, &format!("cosign sign {OFFLINE} {form} --key {key} {image}"));
    let add = || scene.jevhost(&format!("policy add {name} --signed-by ours.pub {AS_GUARD}"));
    let old = push(&scene, "old.wasm", &name);
    add().exits(2).says("it has no signature");
    sign("theirs.key", &old);
    add().exits(2).says("none of its signatures");
    assert!(!scene.path("jevhost.yaml").exists() && !scene.path("cache/pulled").exists());
    sign("ours.key", &old);
    add().passes();
    assert_eq!(scene.read("policies/puppet.pub"), scene.read("ours.pub"));

    // Someone with no key moves the tag. The pinned version and its signature are still found.
    let new = push(&scene, "new.wasm", &name);
    scene.jevhost("policy update puppet --grants ''").exits(2).says("it has no signature");
    scene.jevhost("policy update puppet new.wasm --grants ''").exits(2).says("must be signed");
    fs::remove_dir_all(scene.path("cache/pulled")).unwrap();
    scene.jevhost("policy pull").passes();
    assert!(scene.path(&format!("cache/pulled/{}.wasm", digest(older()))).exists());

    sign("ours.key", &new);
    scene.jevhost("policy update puppet --grants ''").passes();
    drop(registry);
    stops_the_deletion(&scene);

    // The signature of one version, put in the cache under the name of another, does not vouch for that one.
    let files = fs::read_dir(scene.path("cache/pulled")).unwrap().map(|file| file.unwrap().path());
    let proofs: Vec<_> = files.filter(|file| file.extension().unwrap() == "json").collect();
    let proof = |bytes: Vec<u8>| proofs.iter().find(|file| file.to_str().unwrap().contains(&digest(&bytes))).unwrap();
    let kept = fs::read(proof(puppet())).unwrap();
    fs::copy(proof(older()), proof(puppet())).unwrap();
    does_not_start(&scene, "no signature of it by the key");
    fs::write(proof(puppet()), kept).unwrap();
    scene.jevhost("validate flow.yaml").passes();
    scene.bytes("policies/puppet.pub", scene.read("theirs.pub"));
    does_not_start(&scene, "no signature of it by the key");
}

#[test]
fn a_bundle_is_checked() {
    only_the_key_of_the_entry_is_accepted("--new-bundle-format=true");
}

#[test]
fn a_signature_under_a_tag_is_checked() {
    only_the_key_of_the_entry_is_accepted("--new-bundle-format=false");
}

#[test]
fn neither_an_attestation_nor_the_signature_of_another_policy_will_do() {
    let (scene, registry) = with_keys();
    let (old, new) =
        (push(&scene, "old.wasm", &registry.at("puppet:1")), push(&scene, "new.wasm", &registry.at("puppet:2")));
    let add = || scene.jevhost(&format!("policy add {} --signed-by ours.pub {AS_GUARD}", registry.at("puppet:2")));
    scene.file("scan.json", "{}");
    run_offline(&scene, &format!("cosign attest {OFFLINE} --key ours.key --predicate scan.json {new}"));
    add().exits(2).says("none of its signatures");

    run_offline(&scene, &format!("cosign sign {OFFLINE} --new-bundle-format=false --key ours.key {old}"));
    let tag = |image: &str| format!("sha256-{}.sig", image.rsplit(':').next().unwrap());
    run_offline(&scene, &format!("oras tag --plain-http {}/puppet:{} {}", registry.host, tag(&old), tag(&new)));
    add().exits(2).says("none of its signatures");
}

#[test]
fn a_key_is_read_however_it_was_saved_and_a_wrong_file_is_named() {
    let (scene, registry) = with_keys();
    let name = registry.at("puppet:1");
    let image = push(&scene, "new.wasm", &name);
    run_offline(&scene, &format!("cosign sign {OFFLINE} --key ours.key {image}"));
    let add = |key: &str| scene.jevhost(&format!("policy add {name} --signed-by {key} {AS_GUARD}"));
    add("ours.key").exits(2).says("a private key");
    add("flow.yaml").exits(2).says("not a public key");
    scene.bytes("both.pub", scene.read("ours.pub") + &scene.read("theirs.pub"));
    add("both.pub").exits(2).says("several keys");
    scene.bytes("pasted.pub", format!("\u{feff}{}", scene.read("ours.pub").replace('\n', " \r\n  ")));
    add("pasted.pub").passes();
    scene.file("jevhost.yaml", "policies: [{use: ./new.wasm, signed_by: ours.pub}]");
    does_not_start(&scene, "only a policy from a registry has a signature");
}
