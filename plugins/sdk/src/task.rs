//! What the caller asked for, and what has come of it so far.

use crate::bindings::{convert, extra, flag, wit};
use crate::{Node, Pool, Request, Time};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Task {
    /// The kind of step: `click`, `goal`, ...
    pub step: String,
    /// The caller's sentence.
    pub instruction: String,
    /// In a goal: `find-inputs`, `bind-inputs`, `inputs-applied` or `readback`.
    pub phase: Option<String>,
    pub inputs: Vec<Input>,
    /// Oldest first.
    pub history: Vec<Event>,
    /// Whether the caller's own condition holds, if there is one.
    pub until: Option<bool>,
    /// What the last action did.
    pub last: Option<Evidence>,
    /// The language tag that the page declares. It may be empty.
    pub language: String,
    /// How the judge fills the slots of a query, if it does.
    pub slots: Option<Slots>,
    /// The time, if the policy has a `time_zone`.
    pub now: Option<Time>,
    /// False in a goal that runs with `--judge none`, where any question is an error.
    pub has_judge: bool,
    /// After a goal's save, the page was loaded again, and shows each control that the goal switched as it was left.
    pub has_kept_settings: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Slots {
    /// It has learnt the roles of `standard`, and needs no description of them.
    Trained,
    /// It answers them like any other question.
    Described,
}

impl From<wit::Task> for Task {
    fn from(task: wit::Task) -> Self {
        let wit::Task { step, instruction, phase, inputs, history, until, last, extras } = task;
        let slots =
            extra(&extras, "slots").map(|slots| if slots == "trained" { Slots::Trained } else { Slots::Described });
        let language = extra(&extras, "language").unwrap_or_default();
        let (inputs, history, last) = (convert(inputs), convert(history), last.map(Into::into));
        Self {
            step,
            instruction,
            phase,
            inputs,
            history,
            until,
            last,
            language,
            slots,
            has_judge: !flag(&extras, "no-judge"),
            has_kept_settings: flag(&extras, "kept-settings"),
            now: Time::from_extras(&extras),
        }
    }
}

/// One of the caller's values. A policy knows its name, and never its text.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Input {
    /// Its path: `billing.city`.
    pub name: String,
    /// It has been written to a control.
    pub applied: bool,
    /// It went with an earlier save, which was proved.
    pub saved: bool,
    /// It is text that the task quotes, which need not be typed anywhere.
    pub quoted: bool,
    /// It is a quotation that names a record, and the site no longer has that record after the save.
    pub gone: bool,
    pub readback: Readback,
    /// The nodes that show it now.
    pub shown_in: Vec<u32>,
}

/// How the host found an input on the page after a save.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Readback {
    Equal,
    Different,
    Unobserved,
}

impl From<wit::Input> for Input {
    fn from(input: wit::Input) -> Self {
        let readback = match input.readback.as_str() {
            "equal" => Readback::Equal,
            "different" => Readback::Different,
            _ => Readback::Unobserved,
        };
        let wit::Input { name, applied, shown_in, extras, .. } = input;
        let [saved, quoted, gone] = ["saved", "quoted", "gone"].map(|key| flag(&extras, key));
        Self { name, applied, saved, quoted, gone, readback, shown_in }
    }
}

/// Something that the host has done in this step.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Event {
    pub operation: String,
    /// As it was then. For `back`, it is the target of the move that was undone.
    pub target: Option<Node>,
    pub commit: bool,
    /// As its verdict said.
    pub leads_on: bool,
    pub is_guess: bool,
}

impl From<wit::Event> for Event {
    fn from(event: wit::Event) -> Self {
        let wit::Event { operation, target, commit, extras } = event;
        let [leads_on, is_guess] = ["leads-on", "guess"].map(|key| flag(&extras, key));
        Self { operation, target: target.map(Into::into), commit, leads_on, is_guess }
    }
}

/// What an action did.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Evidence {
    pub url_before: String,
    pub appeared: Pool,
    pub removed: Pool,
    /// As they are now.
    pub changed: Pool,
    /// The changed nodes, as they were.
    pub was: Pool,
    /// The writing requests that it caused.
    pub requests: Vec<Request>,
    /// What a native dialog said meanwhile.
    pub alert: Option<String>,
    /// The record shows only some of the inputs, in a list that the goal had not seen, so it may be an old one.
    pub may_be_namesake: bool,
}

impl Evidence {
    /// The nodes that appeared or changed, as they are now.
    pub fn news(&self) -> Vec<Node> {
        let mut nodes = self.appeared.find().all();
        nodes.extend(self.changed.find().all());
        nodes
    }
}

impl From<wit::Evidence> for Evidence {
    fn from(evidence: wit::Evidence) -> Self {
        Self {
            alert: extra(&evidence.extras, "alert"),
            may_be_namesake: flag(&evidence.extras, "may-be-namesake"),
            url_before: evidence.url_before,
            appeared: Pool(evidence.appeared),
            removed: Pool(evidence.removed),
            changed: Pool(evidence.changed),
            was: Pool(evidence.was),
            requests: convert(evidence.requests),
        }
    }
}
