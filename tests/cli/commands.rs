use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::support::*;

#[test]
fn after_init_a_run_passes_with_no_model_and_no_network() {
    let scene = Scene::new("");
    scene.env("JEVHOST_MODELS", "no-models").env("HF_ENDPOINT", "{{site}}");
    scene.jevhost("init").passes().says("wrote flows/example.yaml");
    scene.jevhost("run").passes().says("judge: local").says("1 passed").says("no judge requests");
    assert!(scene.site.received().is_empty() && !scene.path("jevhost-results").exists());

    let edited = scene.read("flows/example.yaml").replace("Window seat: yes", "Window seat: no");
    scene.file("flows/example.yaml", &format!("{edited}    timeout: 100ms\n"));
    scene.jevhost("init").passes().says("kept  flows/example.yaml");
    scene.jevhost("run").exits(1).says("flows/example.yaml:12");
}

#[test]
fn a_flag_beats_the_environment_which_beats_the_file() {
    let scene = Scene::new("");
    scene.file("jevhost.yaml", "judge: {{judge}}\nmodel: from-file").file("deep/notes.txt", "Ready").judge.yes(0.99);
    let model = |flags: &str| {
        let mut command = scene.command(&format!("ask Ready? --state notes.txt {flags}"));
        command.current_dir(scene.path("deep"));
        Running::start(command).wait().passes();
        regex::Regex::new("from-[a-z]+").unwrap().find_iter(&scene.judge.heard()).last().unwrap().as_str().to_owned()
    };
    scene.env("JEVHOST_MODEL", "").env("JEVHOST_CONFIG", "");
    assert_eq!(model(""), "from-file");
    scene.env("JEVHOST_MODEL", "from-environment");
    assert_eq!((model(""), model("--model from-flag")), ("from-environment".into(), "from-flag".into()));
}

#[test]
fn ask_tells_a_no_from_an_error() {
    let scene = Scene::new("<h1>Build 88</h1><p>Every check is green.</p>");
    scene.file("notes.txt", "It costs ${price}.");
    let ask = |flags: &str| scene.jevhost(&format!("ask 'Is it done?' --judge {{{{judge}}}} {flags}"));
    scene.judge.yes(0.9);
    assert_eq!(ask("--state notes.txt --browser no-browser").passes().stdout, "success\n");
    assert!(scene.judge.heard().contains("It costs ${price}."));
    scene.judge.yes(0.1);
    assert_eq!(ask("--url {{site}}/").exits(1).stdout, "fail\n");
    assert_eq!(ask("--url {{site}}/?status=500").exits(5).says("navigation").stdout, "fail\n");
    assert_eq!(scene.jevhost("ask Done? --state notes.txt --judge none").exits(5).says("judge-error").stdout, "fail\n");
    scene.judge.pick("later");
    assert_eq!(ask("--state notes.txt --option a=now --option b=later").passes().stdout, "success\nb\n");
    ask("--state notes.txt --option a=now").exits(2);
}

#[test]
fn snapshot_sees_a_page_behind_a_flow() {
    let scene = Scene::new("<a href='/desk?cookie=who=ada'>Enter</a>");
    scene.site.page("/desk", "<h1>Desk</h1>").page("/mail", "<h1>Mail for {{cookies}}</h1>");
    scene.flow("steps: [click: Enter]");
    scene.jevhost("snapshot {{site}}/mail --judge none").passes().says("Mail for").never_says("ada");
    scene.jevhost("snapshot /mail --after flow.yaml --judge none").passes().says("Mail for who=ada");
    scene.jevhost("snapshot --after flow.yaml --judge none").passes().says("Desk");
    scene.flow("steps:\n- click: Enter\n- {assert: {text: Mail}, timeout: 100ms}");
    scene.jevhost("snapshot --after flow.yaml --judge none").exits(1).says("flow.yaml:5");
}

#[test]
fn validate_needs_no_browser_and_no_key() {
    let scene = Scene::new("");
    scene.flow("steps: [expect: '${name} is listed']").file("rows.csv", "Name\nAda\nBo\n");
    scene.file("jevhost.yaml", "{judge: jev, browser: no-browser}");
    scene.jevhost("validate flow.yaml --data rows.csv").passes().says("no mistakes in 1 flow and 2 rows");
    scene.jevhost("validate --set name=Ada --set nmae=Bo").passes().says("no flow reads `nmae`").never_says("`name`");
    scene.file("jevhost.yaml", "policies:\n  - {use: rules, settings: {denny: [A]}}");
    scene.jevhost("validate --set name=Ada").exits(2).says("jevhost.yaml:2").says("denny");
}

#[test]
fn doctor_names_what_does_not_work() {
    let scene = Scene::new("");
    scene.jevhost("doctor --judge {{judge}}").passes().says("Chrom").says("answered in");
    let ran = scene.jevhost("doctor --json --judge {{site}}/nowhere --browser ./no-browser");
    let checks = ran.exits(5).json["checks"].as_array().unwrap().iter();
    let broken: Vec<_> = checks.filter(|check| check["status"] == "error").map(|check| &check["name"]).collect();
    assert_eq!(broken, ["browser", "judge"]);
}

#[test]
fn login_saves_a_session_that_a_flow_starts_from() {
    let scene = Scene::new("<button onclick=\"save({cookies: '{{cookies}}'})\">Save</button>");
    let login = |typed: &str| {
        let mut command = super::terminal::on_a_screen(&scene, "login {{site}}/?cookie=who=ada --save state.json");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
        child.wait().unwrap().code()
    };
    assert_eq!((login(""), scene.path("state.json").exists()), (Some(4), false));
    assert_eq!(login("\n"), Some(0));
    assert_eq!(scene.path("state.json").metadata().unwrap().permissions().mode() & 0o077, 0);
    scene.flow("browser: {storage_state: state.json}\nsteps: [click: Save]").run("").passes();
    assert_eq!(scene.site.saved(), json!([{"cookies": "who=ada"}]));
}

#[test]
fn completions_are_a_script_that_knows_the_flags() {
    let scene = Scene::new("");
    scene.bytes("complete.bash", &scene.jevhost("completions bash").passes().says("--dry-run").stdout);
    assert!(std::process::Command::new("bash").arg(scene.path("complete.bash")).status().unwrap().success());
}
