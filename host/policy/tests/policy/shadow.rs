use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use jevhost_policy::*;
use serde_json::{Value, json};

use crate::support::*;

fn shadow(spec: Spec) -> Spec {
    Spec { mode: Mode::Shadow, ..spec }
}

async fn recorded(specs: impl IntoIterator<Item = Spec>, work: impl AsyncFnOnce(&Stack)) -> Vec<Pair> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pairs.jsonl");
    work(&stack_with(specs, Some(Arc::new(Pairs::open(&path).unwrap()))).await).await;
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    Pairs::read(&path).unwrap().map(|pair| pair.unwrap().1).collect()
}

fn verdicts(pairs: &[Pair]) -> Vec<String> {
    pairs.iter().map(|pair| pair.verdict.to_string()).collect()
}

#[tokio::test]
async fn whatever_a_shadow_guard_does_is_a_pair_and_no_more() {
    let settings = [json!({}), json!({"reply": "deny"}), json!({"reply": "panic"}), json!({"ask": "it is safe"})];
    let pairs = recorded(settings.map(|settings| shadow(puppet("ask", settings))), async |stack| {
        let judge = Judge::default();
        assert_eq!(stack.review(&view(), &task(), &click(&view(), 2), &judge).await.unwrap().each, []);
        assert!(judge.heard.lock().is_empty());
    })
    .await;
    assert_eq!(verdicts(&pairs), ["agree", "disagree", "error", "needs-judge"]);
    assert_eq!((pairs[1].proposal.as_deref(), pairs[1].actual.value.as_str()), (Some("deny"), "allow"));
    assert_eq!(pairs[3].asked[0].question.subject, "it is safe");
}

#[tokio::test]
async fn a_shadow_edit_is_decided_by_standard_and_its_subject_never_holds_the_decision() {
    let shadows = [json!({}), json!({"subject": "Delete"}), json!({"decide": ["n2"]}), json!({"must_ask": true})];
    let real = puppet("vocabulary", json!({"settled": ["n3"], "without": [2], "hints": ["telltale"]}));
    let specs = shadows.map(|settings| shadow(puppet("vocabulary", settings))).into_iter().chain([real]);
    let pairs = recorded(specs, async |stack| {
        let view = view();
        assert_eq!(
            decide(stack, &view, target(&view, "Remove"), &Judge::default()).await.unwrap().verdict.keys,
            ["n3"]
        );
    })
    .await;
    assert_eq!(verdicts(&pairs), ["abstain", "agree", "disagree", "needs-judge"]);
    assert_eq!(pairs[0].actual, Actual { value: "n3".into(), by: "policy:puppet".into() });
    let subject = serde_json::to_value(&pairs[0].subject).unwrap();
    assert_eq!(
        (&subject["input"]["decide"][0]["edit"], subject["pools"].as_object().unwrap().len()),
        (&Value::Null, 1)
    );

    let standard = SANDBOX.load(Spec::new("standard".into()), None).await.unwrap();
    for pair in pairs {
        let policy = SANDBOX.load(puppet("vocabulary", pair.subject.settings.clone()), None).await.unwrap();
        let Ok(again) = Trial::new(policy, standard.clone()).propose(&pair.subject, &NoAnswers).await;
        assert_eq!((Agreement::of(&again, "n3"), again.value), (pair.verdict, pair.proposal));
    }
}

#[tokio::test]
async fn a_lock_and_a_person_are_named_as_who_decided() {
    let pairs = recorded([shadow(puppet("all", json!({"decide": ["1"]})))], async |stack| {
        let view = view();
        let rate = Pending::new(wit::Draft::new(
            "d",
            "rate",
            "How soon?",
            wit::Shape::Score(vec!["later".into(), "now".into()]),
        ));
        stack.replayed(&view, &task(), &rate, &["0".into()]).await;
        let proposed = stack.propose(&view, &task(), rate, &Judge::default()).await.unwrap();
        stack.record_human(&proposed, " NOW").await;
    })
    .await;
    let line = |pair: &Pair| {
        format!("{} {:?} {} {} {}", pair.policy.name, pair.proposal, pair.actual.value, pair.actual.by, pair.verdict)
    };
    assert_eq!(
        pairs.iter().map(line).collect::<Vec<_>>(),
        [
            r#"puppet Some("now") later lock disagree"#,
            r#"standard Some("later") now human disagree"#,
            r#"puppet Some("now") now human agree"#
        ]
    );
    assert!(pairs[1].asked[0].answer.is_some());
}

#[tokio::test]
async fn a_cut_or_foreign_file_is_named_with_its_line_and_never_spoilt() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pairs.jsonl");
    let add = async || {
        let stack = stack_with([shadow(puppet("", json!({})))], Some(Arc::new(Pairs::open(&path).unwrap()))).await;
        review(&stack, &view(), &click(&view(), 2)).await.unwrap();
    };
    let faults = |path: &Path| -> Vec<String> {
        Pairs::read(path).unwrap().filter_map(|pair| Some(pair.err()?.to_string())).collect()
    };
    add().await;
    let whole = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, format!("{whole}{}", &whole[..200])).unwrap();
    add().await;
    assert_eq!(faults(&path), [format!("{}:2: the line is cut short", path.display())]);
    assert_eq!(Pairs::read(&path).unwrap().flatten().count(), 2);

    std::fs::write(&path, whole.replacen("\"schema\":1", "\"schema\":2", 1)).unwrap();
    assert!(faults(&path)[0].contains(":1: this pair has schema 2"));
    std::fs::write(&path, "steps: [back]").unwrap();
    assert!(faults(&path)[0].contains(":1: this is not a pair") && Pairs::open(&path).is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "steps: [back]");
}
