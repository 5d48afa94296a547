use crate::support::*;

const HOSTILE: &str = "</pre></script><img id=planted src=/planted><script>fetch('/planted')</script> ]]> ``` =1+1";

/// A run whose one pick is unsure, between controls with hostile names.
fn unsure_scene() -> Scene {
    let name = HOSTILE.replace('<', "&lt;");
    let scene =
        Scene::new(&format!("<h1>Parcel</h1><button>Hold {name}</button> <button>Dispatch &#27;[2J{name}</button>"));
    scene.flow("steps:\n  - assert: {text: Parcel}\n  - click: whatever sends it on its way\n    timeout: 200ms");
    scene.judge.pick_for(".", "Dispatch", 0.5);
    scene
}

fn run_folders(scene: &Scene) -> Vec<String> {
    let entries = std::fs::read_dir(scene.path("jevhost-results")).unwrap();
    let mut folders: Vec<_> = entries.map(|entry| entry.unwrap().path().display().to_string()).collect();
    folders.sort();
    folders
}

#[test]
fn in_a_browser_the_html_report_shows_hostile_text_as_text() {
    let scene = unsure_scene();
    let ran = scene.run("--report html:report.html");
    assert!(!ran.exits(3).stderr.contains('\u{1b}'), "{ran}");
    // With no policy of its own, so that the escaping alone must hold.
    let report = scene.read("report.html");
    assert!(report.contains("default-src 'none'"));
    scene.site.serve("/report", Reply::html(report.replace("Content-Security-Policy", "X-None")));
    let checks = json!([
        {"text": HOSTILE},
        {"target": "css=script, #planted", "count": 0},
        {"target": "css=img[src^='data:image/png;base64,iVBOR']", "count": 2},
        {"target": "css=.step.inconclusive[open] .candidate [style='width: 50.0%']", "visible": true},
    ]);
    scene.file("look.yaml", &json!({"url": "{{site}}/report", "steps": [{"assert": checks}]}).to_string());
    scene.suite("look.yaml").passes();
    assert_eq!(scene.site.visits("/planted"), 0);
}

#[test]
fn the_other_reports_keep_hostile_text_as_text() {
    let scene = unsure_scene();
    scene.env("GITHUB_ACTIONS", "true");
    let ran = scene.run("--report junit:r.xml --report markdown:r.md --report json:r.json");
    ran.exits(3).says("\n::error file=flow.yaml,line=5,title=inconclusive test::unsure: ");
    assert_eq!(serde_json::from_str::<Value>(&scene.read("r.json")).unwrap(), ran.json);

    let junit = quick_junit::Report::deserialize_from_str(&scene.read("r.xml")).unwrap();
    assert_eq!((junit.tests, junit.failures, junit.errors), (1, 1, 0));
    assert!(!scene.read("r.xml").contains("<img"));

    let markdown = scene.read("r.md");
    assert!(
        markdown.starts_with("fail\n") && markdown.contains("\n````text\n") && markdown.contains("(0.50)"),
        "{markdown}"
    );
}

#[test]
fn markdown_gives_no_answer_after_a_judges_error() {
    let scene = Scene::new("<h1>Parcel 12</h1>");
    scene.flow("steps: [ask: Has it left?]").judge.yes(0.8);
    scene.run("--report markdown:r.md").passes();
    let passed = scene.read("r.md");
    assert!(
        passed.starts_with("success\n") && passed.contains("Answer: `yes") && passed.contains("Parcel 12"),
        "{passed}"
    );
    scene.run("--report markdown:r.md --judge none").exits(5);
    let broken = scene.read("r.md");
    assert!(
        broken.starts_with("fail\n") && broken.contains("Answer: none") && broken.contains("Parcel 12"),
        "{broken}"
    );
}

#[test]
fn no_cell_of_the_csv_report_is_a_formula() {
    let scene = Scene::new("<h1>Ledger</h1>");
    scene.file(
        "flow.yaml",
        "name: '=1+1;@SUM(A1)'\nurl: '{{site}}'\nsteps: [{assert: {text: '${word}'}, timeout: 100ms}]",
    );
    scene.file("rows.csv", "word\nLedger\n\n\"a,+1;-2\"\n").run("--data rows.csv --report csv:r.csv").exits(1);
    let report = scene.read("r.csv");
    assert!(report.contains("\n1,2,passed,") && report.contains("\n2,4,failed,check-failed,"), "{report}");
    assert!(
        report.split([',', ';', '\n']).all(|cell| !cell.trim_matches('"').starts_with(['=', '+', '-', '@'])),
        "{report}"
    );
}

#[test]
fn a_report_can_go_to_stdout() {
    let scene = Scene::new("");
    let ran = scene
        .flow("steps: [back]")
        .jevhost("run flow.yaml --judge none --browser ./none --report markdown:/dev/stdout");
    assert!(ran.exits(5).stdout.starts_with("fail\n") && ran.stdout.contains("browser-error"), "{ran}");
}

#[test]
fn each_run_keeps_its_own_folder_and_explain_tells_it() {
    let scene = unsure_scene();
    scene.run("").exits(3).says("jevhost explain jevhost-results/");
    let first = scene.read(&format!("{}/result.json", run_folders(&scene)[0]));
    scene.run("--report html").exits(3);
    let folders = run_folders(&scene);
    assert_eq!((folders.len(), scene.read(&format!("{}/result.json", folders[0]))), (2, first));
    assert!(scene.read(&format!("{}/traces/flow-1-step-2.png", folders[1])).contains("PNG"));

    let requests = scene.judge.requests();
    let ran = scene.jevhost("explain --all");
    ran.passes().says("flow.yaml:5").says("0.50 ##########.......... button \"Dispatch").says("Hold").says("| nodes:");
    assert!(ran.stdout.contains(folders[1].rsplit('/').next().unwrap()) && !ran.stdout.contains('\u{1b}'), "{ran}");
    assert_eq!(scene.judge.requests(), requests);
}

#[test]
fn a_report_that_cannot_be_written_is_an_error_and_the_result_is_kept() {
    let scene = Scene::new("<h1>Parcel</h1>");
    let ran = scene.flow("steps: [assert: {text: Parcel}]").file("taken", "").run("--report junit:taken/r.xml");
    ran.exits(5).says("taken/r.xml cannot be written");
    assert_eq!((&ran.json["status"], &ran.flow()["status"]), (&json!("error"), &json!("passed")));
    assert!(scene.read(&format!("{}/result.json", run_folders(&scene)[0])).contains("\"passed\""));
}
