//! `policy inspect` and `policy add`.

use jevhost_core::text::digest;

use crate::policies::puppet;
use crate::support::*;

fn scene() -> Scene {
    let scene = Scene::new("");
    scene.bytes("new.wasm", puppet()).flow("steps: [reload]");
    scene
}

#[test]
fn inspect_explains_each_grant_and_gives_an_entry_that_loads() {
    let scene = scene();
    let ran = scene.jevhost("policy inspect new.wasm");
    ran.passes().says(&digest(puppet())).says("guard").says("It can accept a dialog");
    scene
        .bytes("jevhost.yaml", &ran.stdout[ran.stdout.find("policies:").unwrap()..])
        .jevhost("validate flow.yaml")
        .passes();
    scene.jevhost("policy inspect flow.yaml").exits(2).says("not a WebAssembly component");
}

#[test]
fn add_keeps_every_line_of_a_configuration_however_it_is_written() {
    for old in [
        "",
        "# ours\nworkers: 2",
        "policies: [] # none yet\nworkers: 2\n",
        "policies: [{use: consent}] # one\n",
        "policies:\n  [\n    {use: consent}\n  ]\n",
        "policies: # highest first\n# cookies\n- use: consent\n",
        "\u{feff}policies:\r\n    - use: consent # cookies\r\nworkers: 2\r\n",
    ] {
        let scene = scene();
        scene.bytes("jevhost.yaml", old);
        scene
            .jevhost("policy add new.wasm --grants dialogs --sites base,https://*.shop.test --settings '{reply: deny}'")
            .passes();
        let new = scene.read("jevhost.yaml");
        assert!(old.split(['\n', '[', ']']).all(|part| new.contains(part.trim())), "{new}");
        assert_eq!(new.matches('\n').count() == new.matches("\r\n").count(), old.contains('\r'), "{new}");
        assert!(new.contains(&digest(puppet())) && new.contains("mode: shadow"), "{new}");
        std::fs::remove_file(scene.path("new.wasm")).unwrap();
        scene.jevhost("validate flow.yaml").passes();
    }
}

#[test]
fn add_grants_nothing_unasked_and_changes_nothing_when_it_refuses() {
    let scene = scene();
    scene.jevhost("policy add new.wasm").exits(2).says("--grants vocabulary,completion,dialogs");
    scene.jevhost("policy add new.wasm --grants ask --sites shop").exits(2);
    scene
        .file("jevhost.yaml", "{workers: 2}")
        .jevhost("policy add new.wasm --grants ask")
        .exits(2)
        .says("- use: ./policies/puppet.wasm");
    assert!(!scene.path("policies").exists() && scene.read("jevhost.yaml") == "{workers: 2}");

    scene.file("jevhost.yaml", "").file("policies/puppet.wasm", "an older one");
    scene.jevhost("policy add new.wasm --grants '' --enforce").passes().says("mode: enforce");
    scene.jevhost("policy add new.wasm --grants ask").exits(2).says("listed already");
    assert_eq!(scene.read("policies/puppet.wasm"), "an older one");
}

#[test]
fn a_url_needs_its_digest() {
    let scene = scene();
    scene.site.serve("/p.wasm", Reply::new("application/wasm", puppet()));
    let add = |flags: &str| scene.jevhost(&format!("policy add {{{{site}}}}/p.wasm --grants ask {flags}"));
    add("").exits(2).says("--sha256");
    assert_eq!(scene.site.visits("/p.wasm"), 0);
    add(&format!("--sha256 {}", "ab".repeat(32))).exits(2).says(&digest(puppet()));
    assert!(!scene.path("jevhost.yaml").exists());
    add(&format!("--sha256 {}", digest(puppet()))).passes();
    assert_eq!(std::fs::read(scene.path("policies/puppet.wasm")).unwrap(), puppet());
}
