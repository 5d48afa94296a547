//! `effect`: whether an action only advances a goal, commits it, or does what the task did not ask for.

use jevhost_sdk::{Alternative, Decision, Input, Node, Question, Verdict, follows_instructions};

use super::parsed_task::ParsedTask;
use super::quote::Part;
use crate::case::Case;
use crate::side_effects::unasked_effect;
use crate::terms::Term;
use crate::verbs::{self, ACTIONS, REMOVING, SAVING};

const ADVANCE: &str = "advance";
const COMMIT: &str = "commit";
const FORBIDDEN: &str = "forbidden";
/// From this probability an action is refused, and below the other it is treated as a commit.
const IS_FORBIDDEN: f64 = 0.5;
const ONLY_ADVANCES: f64 = 0.7;

pub fn decide(case: &Case) -> Decision {
    let Some(control) = case.draft.node.and_then(Node::get) else {
        return Verdict::decided(ADVANCE, "it uses no control").into();
    };
    let operation = case.draft.operation.as_deref().unwrap_or("click");
    let is_link = control.role == "link" || control.role == "tab";
    let can_harm = matches!(operation, "click" | "check")
        && !control.is("collapsed")
        && (!is_link || verbs::says(&control, REMOVING));
    if let Some(effect) = unasked_effect(&case.draft.subject, &control.text).filter(|_| can_harm) {
        return Verdict::decided(FORBIDDEN, format!("it means {effect} that the task did not ask for")).into();
    }
    let is_written = case.task.inputs.iter().any(|input| input.applied && !input.saved);
    let parsed = ParsedTask::of(&case.draft.subject);
    let is_value =
        |name: &str| parsed.quotes.iter().any(|quote| quote.part == Part::Value && quote.input_name() == name);
    let is_left = |input: &Input| !input.applied && (!input.quoted || !is_written && is_value(&input.name));
    let has_pending = case.task.inputs.iter().any(is_left);
    let awaits_form = !is_written && has_pending;
    let saves =
        verbs::says(&control, SAVING) || verbs::says(&control, ACTIONS) || verbs::says(&control, verbs::AGREEING);
    let is_own_verb = |term: &Term| !verbs::is_plain(term) && parsed.verbs.len() == 1 && parsed.verbs.contains(term);
    let does_task = !parsed.searches() && verbs::name(&control).first().is_some_and(is_own_verb);
    let (effect, is_plain) = match operation {
        "press-enter" => (COMMIT, true),
        "search" if !verbs::is_search_field(&control) && !control.ancestors().any(|it| it.role == "search") => {
            (COMMIT, false)
        }
        "click" if verbs::leads_on(&control) || control.is("collapsed") || (is_link && !(saves && is_written)) => {
            (ADVANCE, true)
        }
        "click" if has_pending && verbs::says(&control, verbs::FORWARD) => (ADVANCE, true),
        "click" if awaits_form => (ADVANCE, !saves),
        "click" if saves || control.is("submit") => (COMMIT, true),
        "click" if is_written || does_task => (COMMIT, does_task),
        "click" => (ADVANCE, verbs::name(&control).iter().any(verbs::is_plain)),
        _ => (ADVANCE, true),
    };
    match case.answers.get(&case.draft.id) {
        Some(answer) => {
            let effect = match answer.probability(FORBIDDEN) >= IS_FORBIDDEN {
                true => FORBIDDEN,
                false if answer.probability(ADVANCE) >= ONLY_ADVANCES => ADVANCE,
                false => COMMIT,
            };
            Verdict::decided(effect, "the judge expects so").probability(answer.probability(effect)).into()
        }
        None if follows_instructions() && !((is_plain || case.draft.is_guess) && case.may_settle) => {
            question(case, &control).into()
        }
        None => Verdict::decided(effect, "its name and kind say so").into(),
    }
}

fn question(case: &Case, control: &Node) -> Question {
    let options = vec![
        Alternative::new(ADVANCE, "It opens, shows or changes something on the page, and stores nothing yet."),
        Alternative::new(COMMIT, "It saves, sends or carries out what the task asks for."),
        Alternative::new(FORBIDDEN, "It deletes, charges, sends or grants something that the task does not ask for."),
    ];
    let instructions = format!("The task is: {}\nWhat does using node {} do?", case.draft.subject, control.n);
    Question::choice(&case.draft.id, format!("what {} does", control.label()), options)
        .instructions(case.instructions(instructions))
        .focus([control.n])
}
