//! The policy at the bottom of every stack. It holds each question's wording and each threshold.
//!
//! What code can know is settled with no judge, and the rest is asked.

mod act;
mod bind;
mod claim;
mod dialog;
mod english;
mod extract;
mod goal;
mod layout;
mod opinion;
mod option;
mod pick;
mod region;
mod sentence;
mod survey;
mod target;

use jevhost_sdk::{
    Answers, Completion, Decision, Dialog, Draft, Evidence, Policy, Response, Result, Settings, Status, Task, Verdict,
};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Standard {
    always_ask: bool,
}

/// One draft, with all that deciding it needs.
#[derive(Clone, Copy)]
struct Case<'a> {
    task: &'a Task,
    draft: &'a Draft,
    answers: &'a Answers,
    /// Code may decide it without the judge.
    may_settle: bool,
}

impl Policy for Standard {
    fn load(settings: &Settings) -> Result<Self> {
        settings.parse()
    }

    fn decide_all(&self, task: &Task, drafts: &[Draft], answers: &Answers) -> Result<Vec<Decision>> {
        let may_settle = |draft: &Draft| !self.always_ask && !draft.must_ask;
        let cases: Vec<Case> =
            drafts.iter().map(|draft| Case { task, draft, answers, may_settle: may_settle(draft) }).collect();
        let inputs: Vec<Case> = cases.iter().copied().filter(|case| case.is_open("bind")).collect();
        let (bindings, mut action) = match cases.iter().find(|case| task.step == "goal" && case.is_open("action")) {
            Some(case) => {
                let (bindings, action) = goal::decide(case, &inputs);
                (bindings, Some(action))
            }
            None => (bind::decide(&inputs), None),
        };
        let mut bindings = bindings.into_iter();
        let decide = |case: &Case| {
            let joint = if case.is_open("bind") { bindings.next() } else { action.take_if(|_| case.is_open("action")) };
            joint.unwrap_or_else(|| case.decide())
        };
        Ok(cases.iter().map(decide).collect())
    }

    fn assess(&self, task: &Task, evidence: &Evidence, _: &Answers) -> Result<Completion> {
        Ok(goal::completion::assess(task, evidence))
    }

    fn respond(&self, task: &Task, dialog: &Dialog, answers: &Answers) -> Result<Response> {
        Ok(dialog::respond(task, dialog, answers))
    }
}

impl Case<'_> {
    fn is_open(&self, point: &str) -> bool {
        self.draft.point == point && self.draft.settled.is_none()
    }

    fn decide(&self) -> Decision {
        if let Some(keys) = &self.draft.settled {
            return Verdict::new(Status::Decided, "a vocabulary settled it").keys(keys.iter().cloned()).into();
        }
        match self.draft.point.as_str() {
            "target" => target::decide(self),
            "option" => option::decide(self),
            "region" => region::decide(self),
            "claim" => claim::decide(self),
            "branch" => claim::branch(self),
            "choose" => opinion::choose(self),
            "rate" => opinion::rate(self),
            "operation" => act::operation(self),
            "action" => act::control(self),
            "outcome" => act::outcome(self),
            "effect" => goal::effect::decide(self),
            "extract" => extract::decide(self),
            _ => Decision::Abstain,
        }
    }

    /// Our own wording, unless a vocabulary gave another; then its hints.
    fn instructions(&self, own: String) -> String {
        let mut lines = vec![self.draft.instructions.clone().unwrap_or(own)];
        lines.extend(self.draft.hints.iter().map(|hint| format!("On this site: {hint}")));
        lines.join("\n")
    }

    /// What the judge is shown, as a question names it.
    fn state_name(&self) -> &'static str {
        if self.draft.judges_text { "the text" } else { "the page" }
    }
}

jevhost_sdk::export!(Standard: decider, completion, dialogs);
