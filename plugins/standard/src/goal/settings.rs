//! Settings that only the task names: "do not send a welcome mail".

use jevhost_sdk::text::mentions;
use jevhost_sdk::{Decision, Node, Status, Verdict};

use super::brief::{Brief, Clause};
use super::verbs;
use crate::english::{covers, is_form_of, terms};
use crate::{Case, pick};

/// Words of a label that a sentence about it may leave out.
const INCIDENTAL: &[&str] = &["send", "show", "enable", "allow", "receive", "include", "status", "me", "mode", "has"];
const SETTING: &[&str] = &[
    "make", "mark", "set", "enable", "turn", "tick", "check", "allow", "give", "choose", "select", "keep", "leave",
    "switch",
];

/// The next control to switch, or a question about one. `None` when all that the task names is as it should be.
///
/// `offered` may be switched; `all` has those that are bound to an input or already switched too.
pub fn next(case: &Case, brief: &Brief, offered: &[Node], all: &[Node]) -> Option<Decision> {
    let mut questions = Vec::new();
    let toggles: Vec<Node> = all.iter().filter(|node| node.is_toggle()).cloned().collect();
    for (index, clause) in brief.clauses.iter().enumerate() {
        let mut named = named_by(brief, clause, all);
        if named.is_empty() && index > 0 && is_setting(case, clause) {
            let id = format!("{}.setting{index}", case.draft.id);
            let verdict = match case.answers.get(&id) {
                Some(answer) => pick::verdict(case, answer),
                None if toggles.is_empty() => Verdict::new(Status::None, ""),
                None => {
                    let instructions = format!("Which control turns this on or off: {}", clause.text);
                    questions.push(pick::among(case, &id, &clause.text, instructions, &toggles));
                    continue;
                }
            };
            match verdict.status {
                Status::Decided => named.extend(toggles.iter().filter(|toggle| verdict.keys.contains(&toggle.key()))),
                Status::None if clause.negated => {}
                _ if clause.negated && !toggles.iter().any(is_on) => {}
                _ => {
                    return Some(
                        Verdict::new(Status::Unsure, format!("no setting is plainly \"{}\"", clause.text)).into(),
                    );
                }
            }
        }
        if let Some(control) = named.into_iter().find(|control| is_on(control) != wanted(clause, control)) {
            let can_switch = offered.iter().any(|node| node.n == control.n);
            return Some(match can_switch {
                true => Verdict::node(control, "the task names this setting").into(),
                false => Verdict::new(Status::Unsure, format!("{} is not as the task says", control.label())).into(),
            });
        }
    }
    (!questions.is_empty()).then_some(Decision::Ask(questions))
}

pub fn is_on(control: &Node) -> bool {
    control.is("checked") || control.is("pressed") || control.is("selected")
}

fn wanted(clause: &Clause, control: &Node) -> bool {
    let label = terms(&control.text);
    let is_opposite = |term: &String| {
        ["in", "un", "non"].iter().filter_map(|prefix| term.strip_prefix(prefix)).any(|rest| label == [rest])
    };
    let is_negative = verbs::has(&label, &["not", "dont", "no", "never", "disable"]);
    !(clause.negated ^ clause.terms.iter().any(is_opposite) ^ is_negative)
}

/// A clause that asks for a setting, and is not about one of the inputs or quotations.
fn is_setting(case: &Case, clause: &Clause) -> bool {
    let about_input = case.task.inputs.iter().any(|input| {
        let name = terms(&crate::bind::spaced(&input.name));
        input.quoted && clause.text.ends_with(" to") || name.last().is_some_and(|last| clause.terms.contains(last))
    });
    !about_input && (clause.negated || is_form_of(&clause.terms[0], SETTING))
}

/// The controls whose label the clause holds. Of `Mail` and `Welcome mail`, only the longer is meant.
fn named_by<'a>(brief: &Brief, clause: &Clause, controls: &'a [Node]) -> Vec<&'a Node> {
    let mut said = essence(&clause.text);
    let opposites = said.iter().flat_map(|term| ["in", "un", "non"].map(|prefix| term.strip_prefix(prefix)));
    said.extend(opposites.flatten().filter(|rest| rest.len() > 3).map(String::from).collect::<Vec<_>>());
    let is_named = |(control, label): &(&Node, Vec<String>)| {
        let is_choice = control.has_role(&["option", "radio"]);
        // An option called `Other` or `Supplier` is not chosen by a passing word.
        let is_pointed_at = || {
            brief.sentence.get(1..).is_some_and(|rest| rest.contains(&control.text) && mentions(rest, &control.text))
                || control.context.split('"').nth(1).is_some_and(|group| {
                    let group = essence(group);
                    is_chooser(&control.context) && !group.is_empty() && covers(&said, &group)
                })
        };
        label.iter().any(|term| !verbs::is_plain(term)) && covers(&said, label) && (!is_choice || is_pointed_at())
    };
    let settable = controls.iter().filter(|control| control.is_toggle() || control.role == "option");
    let named: Vec<(&Node, Vec<String>)> =
        settable.map(|control| (control, essence(&control.text))).filter(is_named).collect();
    let is_part =
        |label: &Vec<String>| named.iter().any(|(_, other)| other.len() > label.len() && covers(other, label));
    named.iter().filter(|(_, label)| !is_part(label)).map(|(control, _)| *control).collect()
}

fn essence(text: &str) -> Vec<String> {
    let is_kept = |term: &String| !is_form_of(term, INCIDENTAL) && !is_form_of(term, &["do", "not", "dont", "no", "e"]);
    terms(text).into_iter().filter(is_kept).map(|term| if term == "email" { "mail".into() } else { term }).collect()
}

fn is_chooser(context: &str) -> bool {
    ["combobox", "listbox", "radiogroup", "group"].iter().any(|role| context.starts_with(role))
}
