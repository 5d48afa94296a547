use std::sync::Arc;

use jevhost_core::Review;
use jevhost_policy::*;
use serde_json::{Value, json};

use crate::support::*;

fn limit(max: f64) -> Spec {
    builtin("rules", json!({"budgets": [{"request": "*/refund", "sum": "amount", "max": max}]}))
}

async fn refund(stack: &Stack, amount: &str) -> Reviews {
    let (url, fields) = (format!("{SHOP}/refund"), vec![("amount".into(), amount.into())]);
    let request = wit::Request { method: "POST".into(), url, fields, parsed: true, status: None, extras: vec![] };
    let intent = wit::Intent { request: Some(request), ..wit::Intent::new("request") };
    stack.review(&view(), &task(), &intent, &Judge::default()).await.unwrap()
}

#[tokio::test]
async fn of_two_intents_that_each_fit_only_one_is_reserved() {
    let budgets = Arc::new(Budgets::default());
    let stack = stack([limit(100.0)]).await.with_budgets(budgets.clone());
    let (first, second) = (refund(&stack, "60").await, refund(&stack, "70").await);
    assert_eq!([&first.each[..], &second.each[..]], [[Review::Allow], [Review::Allow]]);
    budgets.reserve(&first.bill).unwrap();
    assert!(budgets.reserve(&second.bill).unwrap_err().to_string().ends_with("has used 60 of 100"));
    assert!(matches!(refund(&stack, "70").await.each[..], [Review::Deny { .. }]));
    budgets.release(&first.bill);
    budgets.reserve(&second.bill).unwrap();
}

#[tokio::test]
async fn tenths_add_up_exactly_and_once_for_a_policy_that_is_listed_twice() {
    let budgets = Arc::new(Budgets::default());
    let stack = stack([limit(5.0), limit(0.3)]).await.with_budgets(budgets.clone());
    for amount in ["0.1", "0.2"] {
        let reviews = refund(&stack, amount).await;
        assert_eq!(reviews.each, [Review::Allow, Review::Allow]);
        budgets.reserve(&reviews.bill).unwrap();
    }
    assert!(matches!(refund(&stack, "0.0000001").await.each[..], [Review::Allow, Review::Deny { .. }]));
}

#[tokio::test]
async fn a_budget_in_shadow_counts_apart_and_its_pairs_replay() {
    let (folder, budgets) = (tempfile::tempdir().unwrap(), Arc::new(Budgets::default()));
    let path = folder.path().join("pairs.jsonl");
    let specs = [Spec { mode: Mode::Shadow, ..limit(100.0) }, limit(200.0)];
    let stack = stack_with(specs, Some(Arc::new(Pairs::open(&path).unwrap()))).await.with_budgets(budgets.clone());
    for amount in ["60", "70", "40"] {
        budgets.reserve(&refund(&stack, amount).await.bill).unwrap();
    }
    let pairs: Vec<Pair> = Pairs::read(&path).unwrap().map(|pair| pair.unwrap().1).collect();
    let said = |pair: &Pair| pair.recorded().in_words(&pair.subject);
    let adding = |amount| format!("allow, adds {amount} to \"amount in */refund\"");
    assert_eq!(pairs.iter().map(said).collect::<Vec<_>>(), [adding(60), "deny".into(), adding(40)]);

    let load = async |spec| SANDBOX.load(spec, None).await.unwrap();
    for (max, alike) in [(100.0, [true, true, true]), (130.0, [false, false, false])] {
        let trial = Trial::new(load(limit(max)).await, load(builtin("standard", Value::Null)).await);
        for (pair, is_alike) in pairs.iter().zip(alike) {
            let Ok(now) = trial.propose(&pair.subject, &NoAnswers).await;
            assert_eq!(now.is_like(&pair.recorded()), is_alike, "{max}: {now:?}");
        }
    }
}
