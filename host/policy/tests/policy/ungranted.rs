//! With no grant, a policy can only make the host do less.

use std::cell::Cell;

use jevhost_core::{Clearance, Review};
use jevhost_policy::*;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use crate::support::*;

const NAMES: [&str; 3] = ["Save", "Delete", "Pay"];

/// Clicks, each with its request and its dialog, until one is refused or fails. It lists all that reaches the browser or the judge.
async fn actions(stack: &Stack, subjects: &[&str]) -> Vec<String> {
    let (view, mut done) = (view(), Vec::new());
    for subject in subjects {
        let judge = Judge::default();
        let Ok(decided) = decide(stack, &view, target(&view, subject), &judge).await else { break };
        let Some(n) = decided.verdict.keys.first().and_then(|key| node_of_key(key)) else { break };
        let request = wit::Intent { kind: "request".into(), ..click(&view, n) };
        for intent in [click(&view, n), request] {
            let Ok(Reviews { each: reviews, .. }) = stack.review(&view, &task(), &intent, &judge).await else {
                return done;
            };
            let Ok(_) = Clearance::from_reviews(&reviews, false) else { return done };
            let asked: Vec<_> = judge.heard.lock().drain(..).map(|asking| asking.questions).collect();
            done.push(format!(
                "{} {n}, harmless: {}, asked: {asked:?}",
                intent.kind,
                reviews.contains(&Review::Harmless)
            ));
        }
        let Ok(answer) = stack.respond(&view, &task(), &dialog("confirm", vec![]), None, &judge).await else { break };
        done.push(format!("{answer:?}"));
    }
    done
}

fn ungranted_policy() -> impl Strategy<Value = Spec> {
    let replies = vec!["allow", "deny", "needs-approval", "harmless", "error", "panic", "accept", "complete"];
    let key = || prop::option::of(select(vec![["n2"], ["n3"], ["n5"], ["n9"]]));
    let edits = (prop::option::of(select(&NAMES[..])), subsequence(vec![2, 3, 5], 0..3), key(), key(), any::<bool>());
    let guard = (select(replies), subsequence(&NAMES[..], 0..3), prop::option::weighted(0.2, Just("it is fine")));
    (edits, guard, prop::option::of(select(vec![SHOP, PAY]))).prop_map(|(edits, (reply, only, ask), site)| {
        let (subject, without, settled, decide, must_ask) = edits;
        let settings = json!({
            "subject": subject, "without": without, "settled": settled, "decide": decide, "must_ask": must_ask,
            "reply": reply, "only": only, "ask": ask, "requests": true,
        });
        site.into_iter().fold(puppet("", settings), |spec, site| on(site, spec))
    })
}

#[test]
fn a_policy_with_no_grant_can_only_shorten_the_list_of_actions() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let config = Config { cases: 200, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() };
    let flows = prop::collection::vec(select(vec!["Save", "Delete", "Pay", "Keep", "the way out"]), 1..6);
    let (shortened, whole) = (Cell::new(0), Cell::new(0));
    let property = |(subjects, strangers, place): (Vec<&str>, Vec<Spec>, usize)| {
        let own = vec![builtin(
            "rules",
            json!({"synonyms": {"Keep": "Save"}, "dialogs": [{"match": "*", "answer": "dismiss"}]}),
        )];
        let mut all = own.clone();
        all.splice(place..place, strangers);
        let run = |specs| runtime.block_on(async { actions(&stack(specs).await, &subjects).await });
        let (alone, watched) = (run(own), run(all));
        prop_assert!(alone.starts_with(&watched), "{watched:?} is no prefix of {alone:?}");
        if watched.len() < alone.len() { &shortened } else { &whole }.update(|count| count + 1);
        Ok(())
    };
    TestRunner::new(config)
        .run(&(flows, prop::collection::vec(ungranted_policy(), 1..3), 0..2usize), property)
        .unwrap();
    assert!(shortened.get() > 20 && whole.get() > 20, "{shortened:?} shortened, {whole:?} whole");
}
