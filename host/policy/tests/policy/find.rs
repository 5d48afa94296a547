use jevhost_core::Review;
use jevhost_policy::*;
use serde_json::{Value, json};

use crate::support::*;

/// The texts found, their total, `whole`, the URL, the title, the earlier targets, and `follows-instructions`.
async fn report(spec: impl FnOnce(Spec) -> Spec, find: Value) -> String {
    let stack = stack([spec(puppet("", json!({"reply": "report", "find": find})))]).await;
    let view = view();
    let event = |n| wit::Event { operation: "click".into(), target: view.node(n), commit: false, extras: vec![] };
    let task = wit::Task { history: vec![event(2), event(5)], ..task() };
    let reviews = stack.review(&view, &task, &click(&view, 5), &Judge::default()).await.unwrap();
    let [Review::Deny { why, .. }] = &reviews.each[..] else { panic!("{reviews:?}") };
    why.clone()
}

#[tokio::test]
async fn every_condition_of_a_query_holds() {
    for (find, found) in [
        (json!({}), "Save your basket,Save,Delete,Card,Pay|5|true"),
        (json!({"name": "  sAVE "}), "Save|1|"),
        (json!({"name": "Save", "roles": ["link"]}), "|0|"),
        (json!({"name": "Save", "ids": [3]}), "|0|"),
        (json!({"words": ["BASKET", "save"]}), "Save your basket|1|"),
        (json!({"ids": [5, 0, 2, 2, 99]}), "Save,Pay|2|"),
        (json!({"within": 4, "actionable": true}), "Pay|1|"),
        (json!({"within": 99}), "|0|"),
        (json!({"roles": ["button"], "skip": 1, "limit": 1}), "Delete|3|"),
        (json!({"limit": 0}), "|5|"),
    ] {
        let report = report(|spec| spec, find.clone()).await;
        assert!(report.starts_with(found), "{find}: {report}");
    }
}

#[tokio::test]
async fn a_policy_sees_only_the_frames_of_its_sites() {
    let shop = report(|spec| on(SHOP, spec), json!({"actionable": true})).await;
    assert_eq!(shop, "Save,Delete|2|false|https://shop.test/basket|Basket|Save|true");
    assert_eq!(report(|spec| on(PAY, spec), json!({})).await, "Pay|1|false|https://shop.test||Pay|true");
    assert!(report(|spec| on(SHOP, spec), json!({"name": "Pay"})).await.starts_with("|0|false"));
    assert!(report(|spec| on(SHOP, spec), json!({"within": 2})).await.starts_with("Save|1|true"));
}
