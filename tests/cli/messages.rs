//! Bad input, told word for word. To accept new wording, run these with UPDATE_GOLDEN=1.

use crate::support::*;

#[track_caller]
pub fn assert_golden(path: &str, text: &str) {
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        std::fs::write(repository(path), text).unwrap();
    }
    let golden = std::fs::read_to_string(repository(path)).unwrap();
    let difference = similar::TextDiff::from_lines(golden.as_str(), text).unified_diff().to_string();
    assert!(golden == text, "{path} differs; UPDATE_GOLDEN=1 rewrites it\n{difference}");
}

#[test]
fn each_mistake_is_shown_in_its_place_and_nothing_runs() {
    let scene = Scene::new("<button>Save</button>");
    scene
        .file("flows/good.yaml", "url: '{{site}}'\nsteps: [click: Save]")
        .file("flows/step.yaml", "steps:\n  - click: Save\n  - clik: Save\n  - back\n")
        .file("flows/name.yaml", "values: {city: Oslo}\nsteps:\n  - fill: {target: City, value: \"${ctiy}\"}\n")
        .file("flows/tab.yaml", "steps:\n\t- click: Save\n")
        .file("flows/twice.yaml", "steps:\n  - form:\n      City: Oslo\n      City: Bergen\n")
        .file("_bulk.yaml", "steps:\n  - form: {Name: \"${name}\", City: \"${city}\"}\n")
        .file("ragged.csv", "name,city\nNordlys,Oslo\nBerg, Dal og Co,Bergen\n")
        .file("town.csv", "name,town\nNordlys,Oslo\n")
        .bytes("old.csv", b"name,city\nNordlys,Troms\xf8\n")
        .file("_typo.yaml", "polices: [use: consent]\n");
    let commands = [
        "run flows",
        "run flows/good.yaml --config _typo.yaml",
        "run _bulk.yaml --data ragged.csv",
        "run _bulk.yaml --data town.csv",
        "run _bulk.yaml --data old.csv",
        "run flows/good.yaml --report csv:flows/good.yaml",
        "run flows/good.yaml --policy a.wasm=dialog",
        "run flows/good.yaml --pause-on-failure",
        "snapshot example.com",
        "explain nowhere",
    ];
    let told = commands.map(|command| {
        let ran = scene.jevhost(command);
        assert_eq!(ran.exits(2).stdout, "");
        format!("$ jevhost {command}\n{}", ran.stderr)
    });
    assert_golden("tests/cli/golden/mistakes.txt", &told.join("\n"));
    assert_eq!(scene.site.visits("/"), 0);
    assert!(!scene.path("jevhost-results").exists());
}

#[test]
fn with_json_a_mistake_is_data_too() {
    let ran = Scene::new("").flow("steps: [clik: Save]").run("");
    let error =
        json!({"file": "flow.yaml", "line": 3, "message": "unknown step `clik`", "hint": "did you mean `click`?"});
    assert_eq!(ran.exits(2).json, json!({"schema": 1, "status": "bad-input", "errors": [error]}));
}
