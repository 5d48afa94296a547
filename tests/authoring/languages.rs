//! The real toolchains, in folders outside the checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use regex::Regex;

use crate::support::*;

const ALL: &str = "guard,vocabulary,decider,completion,dialogs,grader";

/// With the tools that `scripts/setup` keeps outside the clone.
fn workshop() -> Scene {
    let scene = Scene::new(
        "<button onclick='save({did: `pin`})'>Pin</button><button onclick='save({did: `delete`})'>Delete it</button>",
    );
    scene.env("PATH", &tools_path(&["wasm-rust/bin", "go/bin", "wit-bindgen/bin"]));
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("policies").display().to_string();
    scene.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
    scene
}

/// The one suite is the cases of `policy new`, which state each reply with its reason.
fn passes_the_suite_and_stops_a_click(scene: &Scene, file: &str) {
    let cases = |export| format!(" '{}/{export}.yaml'", repository("host/cli/templates/cases").display());
    let suite: String = ALL.split(',').map(cases).collect();
    scene.jevhost(&format!("policy test {file}{suite}")).passes().says("18 cases: 18 passed");
    let manifest = scene.jevhost(&format!("policy inspect {file} --json")).json;
    assert_eq!((&manifest["name"], manifest["grants"].as_array().unwrap().len()), (&json!("starter"), 5));
    scene
        .jevhost(&format!("policy inspect {file} --settings '{{a: 1}}'"))
        .exits(2)
        .says("this policy takes no settings");
    scene
        .flow("steps: [click: Pin, click: Delete it]")
        .run(&format!("--judge none --policy {file}=all"))
        .ends(4, "denied");
    assert_eq!(scene.site.saved(), json!([{"did": "pin"}]));
}

fn starter_in(language: &str) -> Scene {
    let scene = workshop();
    scene.jevhost(&format!("policy new starter --lang {language} --exports {ALL},labels")).passes();
    let built = scene.jevhost("policy build starter --json");
    assert_eq!(
        built.passes().json["sha256"],
        jevhost_core::text::digest(fs::read(scene.path("starter/starter.wasm")).unwrap())
    );
    scene.jevhost("policy test starter/starter.wasm starter/cases").passes().says("21 passed");
    passes_the_suite_and_stops_a_click(&scene, "starter/starter.wasm");
    scene
}

/// Builds an example in the starter's place, so that its tools are installed once.
fn example_passes(scene: &Scene, example: &str, source: &str) {
    let example = repository("plugins/examples").join(example);
    for file in [source, "wit/world.wit"] {
        fs::copy(example.join(file), scene.path("starter").join(file)).unwrap();
    }
    scene.jevhost("policy build starter -o example.wasm").passes();
    scene.jevhost(&format!("policy test example.wasm '{}/cases'", example.display())).passes();
}

/// Builds, in the starter's place, the policy that uses budgets, time, requests, given names, a route and a schema.
fn has_every_power(scene: &Scene, fixture: &str, source: &str) {
    let powers = repository("fixtures/powers");
    let text = fs::read_to_string(powers.join(fixture)).unwrap();
    scene.bytes(&format!("starter/{source}"), &text);
    scene.bytes("starter/wit/world.wit", fs::read(powers.join("world.wit")).unwrap());
    scene.jevhost("policy build starter -o powers.wasm").passes();
    scene.jevhost(&format!("policy test powers.wasm '{}/cases'", powers.display())).passes().says("12 passed");

    scene.file("powers.yaml", "policies:\n- use: powers.wasm\n  grants: []\n  settings:\n    max: plenty\n");
    let ran = scene.jevhost("validate flow.yaml --config powers.yaml --json");
    assert_eq!(ran.exits(2).says("setting `max`: expected a number").json["errors"][0]["line"], 5);
    scene.jevhost("schema config --config powers.yaml").passes().says(r"powers\\.wasm$");

    if let Some(line) = text.lines().position(|line| line.ends_with("breaks here")) {
        scene.file("trap.yaml", "{name: a trap, call: review, input: {text: break}, expect: allow}");
        scene.jevhost("policy test powers.wasm trap.yaml").exits(1).says(&format!("error: {source}:{}: ", line + 1));
    }
}

#[test]
fn go() {
    let scene = starter_in("go");
    has_every_power(&scene, "refunds.go", "policy.go");
    scene.file("starter/policy.go", "package main\nfunc").jevhost("policy build starter").exits(1).says("policy.go:2");
}

#[test]
fn rust() {
    let scene = starter_in("rust");
    has_every_power(&scene, "refunds.rs", "src/lib.rs");
    scene.file("starter/src/lib.rs", "fn broken(").jevhost("policy build starter").exits(1).says("unclosed delimiter");
    let example = repository("plugins/examples/spend-limit");
    scene.jevhost(&format!("policy build '{}' -o example.wasm", example.display())).passes();
    scene.jevhost(&format!("policy test example.wasm '{}/cases'", example.display())).passes();
}

#[test]
fn typescript() {
    let scene = starter_in("ts");
    scene.bytes("starter/wit/world.wit", scene.read("starter/wit/world.wit").replace("export guard;", ""));
    scene.jevhost("policy build starter").exits(1).says("add `export guard;` to wit/world.wit");
    scene.bytes("starter/policy.ts", scene.read("starter/policy.ts").replace("\"allow\"", "\"alow\""));
    scene.jevhost("policy build starter").exits(1).says("policy.ts(").says("error TS");
    example_passes(&scene, "helpdesk", "policy.ts");
    has_every_power(&scene, "refunds.ts", "policy.ts");
}

#[test]
fn python() {
    let scene = starter_in("python");
    example_passes(&scene, "triage", "policy.py");
    scene.jevhost("policy inspect example.wasm --settings '{sure: 2}'").exits(2).says("`sure` must be above 0.5");
    has_every_power(&scene, "refunds.py", "policy.py");
}

#[test]
fn c() {
    let scene = workshop();
    let mut build = Command::new(repository("plugins/examples/starter-c/build"));
    build
        .arg(scene.path("starter.wasm"))
        .envs(scene.command("").get_envs().filter_map(|(name, value)| Some((name, value?))));
    Running::start(build).wait().passes();
    passes_the_suite_and_stops_a_click(&scene, "starter.wasm");
}

#[test]
fn a_missing_tool_comes_with_the_line_that_installs_it() {
    let scene = Scene::new("");
    scene.env("PATH", "/nowhere");
    for (language, line) in [
        ("rust", "rustup target add"),
        ("ts", "apt-get install nodejs"),
        ("python", "apt-get install python3"),
        ("go", "Go 1.24"),
    ] {
        scene.jevhost(&format!("policy new {language} --lang {language}")).passes();
        scene.jevhost(&format!("policy build {language}")).exits(2).says(line);
    }
    scene.jevhost("policy build").exits(2).says("policy new");
}

#[test]
fn a_folder_is_never_overwritten_and_any_name_will_do() {
    let scene = Scene::new("");
    scene.file("mine/notes.txt", "keep").jevhost("policy new mine --lang ts").exits(2);
    assert_eq!(scene.written(), "keep");
    for (folder, name) in
        [("My Shop (v2)", "my-shop-v2"), ("rules", "policy-rules"), ("7", "policy-7"), ("規則", "policy")]
    {
        assert_eq!(scene.jevhost(&format!("policy new '{folder}' --lang rust --json")).passes().json["name"], name);
    }
}

/// Each `sh` block is typed, and any other is saved as the file that the text before it names last.
#[test]
fn the_tutorial_works_as_it_is_written() {
    let (scene, page) = (workshop(), fs::read_to_string(repository("docs/writing-policies.md")).unwrap());
    let (blocks, file) =
        (Regex::new(r"(?ms)(.*?)^```(\w+)\n(.*?)^```").unwrap(), Regex::new(r"`([\w/]+\.\w+)`:\s*$").unwrap());
    let (mut registry, mut said) = (None::<Registry>, String::new());
    scene.env("JEVHOST_CACHE_DIR", scene.path("cache").to_str().unwrap());
    for (_, [before, language, block]) in blocks.captures_iter(&page).map(|block| block.extract()) {
        let block = block.replace("127.0.0.1:5000", registry.as_ref().map_or("127.0.0.1:0", |started| &started.host));
        if language != "sh" {
            scene.bytes(&file.captures(before).expect(&block)[1], &block);
            continue;
        }
        for line in block.lines() {
            let (command, code) = line.split_once("# exit ").unwrap_or((line, "0"));
            if let Some(arguments) = command.strip_prefix("jevhost ") {
                said += &scene.jevhost(arguments).exits(code.parse().unwrap()).output();
            } else if let Some(server) = command.strip_suffix(" &") {
                registry = Some(Registry::serve(&scene, server));
            } else {
                run_offline(&scene, command);
            }
        }
    }
    for words in ["click button \"Void 41\": deny in place of allow (it is paid", "proposed deny: it is paid"] {
        assert!(said.contains(words), "{said}");
    }
    assert!(scene.read("jevhost.yaml").contains("signed_by"));
}
