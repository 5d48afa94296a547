//! Replies as a case states them: nodes go by name, and what is unset is left out.

use jevhost_core::{Label, Page, Question, Shape};
use serde_json::{Map, Value, json};

use crate::{Charges, Decided, Pending, Reply, node_key, node_of_key, wit};

fn sparse(mut reply: Value) -> Value {
    let is_unset = |value: &Value| [json!(null), json!(""), json!([]), json!({}), json!(false)].contains(value);
    reply.as_object_mut().into_iter().for_each(|parts| parts.retain(|_, value| !is_unset(value)));
    reply
}

/// A node's name if no other control has it, and else its key.
fn name(page: &Page, key: &str) -> String {
    let node = node_of_key(key).and_then(|n| page.get(n));
    let is_alone = |n, text: &str| {
        page.named(text).iter().all(|other| *other == n || page.get(*other).is_some_and(|other| !other.actionable))
    };
    node.filter(|node| !node.text.is_empty() && is_alone(node.n, &node.text)).map_or(key, |node| &node.text).to_owned()
}

fn names(page: &Page, keys: &[String]) -> Vec<String> {
    keys.iter().map(|key| name(page, key)).collect()
}

pub(super) fn ruling(page: &Page, reply: &Reply) -> Value {
    let control = if let Reply::Click(n, _) = reply { Some(name(page, &node_key(*n))) } else { None };
    sparse(json!({"reply": <&str>::from(reply), "control": control, "why": reply.why()}))
}

pub(super) fn adding(mut ruling: Value, charges: &Charges) -> Value {
    ruling["adds"] = charges.0.iter().map(|(name, charge)| (name.as_str(), f64::from(charge.amount))).collect();
    sparse(ruling)
}

pub(super) fn labels(labels: &[&Label]) -> Value {
    let names: Vec<&str> = labels.iter().map(|label| label.name.as_str()).collect();
    let role = labels.iter().find_map(|label| label.role.as_deref());
    sparse(json!({"reply": if names.is_empty() { "abstain" } else { "label" }, "names": names, "role": role}))
}

pub(super) fn edit(page: &Page, edit: Option<wit::Edit>) -> Value {
    let Some(edit) = edit else { return ruling(page, &Reply::Abstain) };
    let options: Map<String, Value> =
        edit.options.iter().map(|option| (name(page, &option.key), json!(option.description))).collect();
    sparse(json!({
        "reply": "edit",
        "subject": edit.subject,
        "instructions": edit.instructions,
        "hints": edit.hints,
        "without": edit.without.iter().map(|n| name(page, &node_key(*n))).collect::<Vec<_>>(),
        "options": options,
        "threshold": edit.threshold,
        "settled": edit.settled.map(|keys| names(page, &keys)),
        "must_ask": edit.must_ask,
        "why": edit.why,
    }))
}

pub(super) fn verdict(page: &Page, decided: Option<(&Pending, Decided)>) -> Value {
    let Some((pending, Decided { verdict, .. })) = decided else { return ruling(page, &Reply::Abstain) };
    let keys = match &pending.draft.shape {
        wit::Shape::Score(levels) => {
            verdict.keys.iter().filter_map(|key| levels.get(key.parse::<usize>().ok()?).cloned()).collect()
        }
        _ => names(page, &verdict.keys),
    };
    sparse(json!({"reply": verdict.status, "keys": keys, "probability": verdict.probability, "why": verdict.why}))
}

pub(super) fn question(question: &Question) -> Value {
    let (options, scale) = match &question.shape {
        Shape::YesNo => (Vec::new(), &[][..]),
        Shape::Choice(options) => (options.iter().map(|option| &option.key).collect(), &[][..]),
        Shape::Score(levels) => (Vec::new(), &levels[..]),
    };
    let instructions = Some(&question.instructions).filter(|instructions| **instructions != question.subject);
    sparse(json!({"subject": question.subject, "instructions": instructions, "options": options, "scale": scale}))
}

pub(super) fn questions(questions: &[Question]) -> Value {
    json!({"reply": "ask", "questions": questions.iter().map(question).collect::<Vec<_>>()})
}
