//! `policy list`, `update` and `remove`.

use jevhost_core::text::digest;

use super::{AS_GUARD, older, scene, stops_the_deletion};
use crate::policies::puppet;
use crate::support::*;

#[test]
fn list_shows_the_stack_for_a_page() {
    let scene = scene();
    let config = "
        extends: _company.yaml
        policies:
          - {use: standard, settings: {always_ask: true}}
          - {use: ./new.wasm, grants: [dialogs], mode: shadow, sites: ['https://shop.test/admin/*']}
          - {use: consent, sites: ['https://shop.test/admin/*']}";
    scene.file("jevhost.yaml", config).file("_company.yaml", "policies: [use: rules]");
    let names = |arguments: &str| -> Vec<String> {
        let ran = scene.jevhost(&format!("policy list --json {arguments}"));
        let name = |row: &Value| {
            format!("{}{}", row["name"].as_str().unwrap(), if row["only_guards"] == true { "*" } else { "" })
        };
        ran.passes().json["policies"].as_array().unwrap().iter().map(name).collect()
    };
    assert_eq!(names(""), ["puppet", "consent", "rules", "standard"]);
    assert_eq!(names("https://shop.test/admin/users"), names(""));
    assert_eq!(names("https://shop.test/cart"), ["puppet*", "rules", "standard"]);
    assert_eq!(names("https://other.test"), ["rules", "standard"]);
    scene.flow("policies: [use: consent]\nsteps: [click: '${Column}']");
    assert_eq!(names("https://other.test --flow flow.yaml"), ["consent", "rules", "standard"]);

    scene.jevhost("policy list").passes().says("_company.yaml:1").says(&digest(puppet())).says("[dialogs]");
    scene.jevhost("policy list shop.test").exits(2).says("a whole URL");
    scene.file("new.wasm", "broken").jevhost("policy list").exits(1).says("not a WebAssembly component").says("rules");
}

#[test]
fn update_shows_the_changes_and_grants_nothing_without_consent() {
    let scene = scene();
    scene.file("jevhost.yaml", "# ours\npolicies:\n  - use: consent # cookies\n");
    scene.jevhost(&format!("policy add old.wasm {AS_GUARD}")).passes();
    let before = scene.read("jevhost.yaml");
    scene.jevhost("policy update puppet").exits(2).says("policy update puppet FILE");
    scene.jevhost("policy update consent new.wasm").exits(2).says("built in");
    scene.jevhost("policy update pupet new.wasm").exits(2).says("did you mean `puppet`?");
    scene.jevhost("policy update puppet new.wasm").exits(2).says("exports: +dialogs").says("--grants dialogs to agree");
    scene.jevhost("policy update puppet new.wasm --dry-run").passes().says("the new grant dialogs");
    scene.jevhost("policy update puppet old.wasm").passes().says("up to date");
    let other = repository("host/policy/builtin/consent.wasm");
    scene.jevhost(&format!("policy update puppet '{}' --grants all", other.display())).exits(2);
    assert_eq!(scene.read("jevhost.yaml"), before);

    scene.run("--judge none --pairs pairs.jsonl --shadow old.wasm=").exits(4);
    scene.site.take_saved();
    scene
        .jevhost("policy update puppet new.wasm --grants dialogs --pairs pairs.jsonl")
        .passes()
        .says("pairs: 0 changed");
    let (after, sha256) = (scene.read("jevhost.yaml"), digest(puppet()));
    let expected = before
        .replace(&digest(older()), &sha256)
        .replace("./policies/puppet.wasm", &format!("\"./policies/puppet-{sha256:.8}.wasm\""))
        .replace("grants: []", "grants: [dialogs]");
    assert_eq!(after, expected);
    stops_the_deletion(&scene);
}

#[test]
fn remove_takes_out_one_entry_of_its_own_file() {
    let scene = scene();
    let config = "extends: _company.yaml\npolicies:\n  - use: rules\n  - use: ./lost.wasm\n  # last\n  - use: rules\n";
    scene.file("jevhost.yaml", config).file("_company.yaml", "policies: [use: consent]");
    scene.jevhost("policy remove rules").exits(2).says("jevhost.yaml:3, jevhost.yaml:6");
    scene.jevhost("policy remove consent").exits(2).says("--config _company.yaml");
    assert_eq!(scene.read("jevhost.yaml"), config);
    for name in ["lost", "jevhost.yaml:3", "rules"] {
        scene.jevhost(&format!("policy remove {name}")).passes();
    }
    assert_eq!(scene.read("jevhost.yaml"), "extends: _company.yaml\npolicies: []\n  # last\n");
    scene.jevhost("policy remove consent --config _company.yaml").passes();
    assert_eq!(scene.read("_company.yaml"), "policies: []");

    let shared = "policies:\n  - {use: rules, sites: &ours [base]}\n  - {use: consent, sites: *ours}\n";
    scene.file("jevhost.yaml", shared).jevhost("policy remove rules").exits(2).says("cannot edit");
    assert_eq!(scene.read("jevhost.yaml"), shared);
}
