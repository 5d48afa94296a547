#![doc = include_str!("../README.md")]

mod bindings;
mod budget;
mod dialog;
mod draft;
mod export;
mod label;
mod page;
mod question;
mod reply;
mod request;
mod result;
mod settings;
mod task;
pub mod text;
mod time;

pub use budget::{Budget, budget};
pub use dialog::{Dialog, DialogKind, Response};
pub use draft::{Decision, Draft, Edit, Status, Verdict};
pub use label::Label;
pub use page::{Found, Location, Node, Place, Pool, Query, Rect, find, follows_instructions, log, page};
pub use question::{Alternative, Answer, Answers, Question, Shape, Slot};
pub use reply::{Completion, Grade, Intent, Review};
pub use request::{Operation, OperationKind, Request};
pub use result::Result;
pub use settings::Settings;
pub use task::{Event, Evidence, Input, Readback, Slots, Task};
pub use time::Time;

#[doc(hidden)]
pub mod __private {
    pub use crate::bindings::*;
    pub use crate::export::{Exported, Package};
}

/// A policy. Write the functions that you need, and name their interfaces in [`export!`].
///
/// Each call runs on a fresh instance: nothing that one call stores is there for the next.
#[allow(unused_variables)]
pub trait Policy: Default {
    /// Grants that it wants beyond those of its exports, such as `claims` or `ask`, for `jevhost policy inspect` to explain.
    const GRANTS: &[&str] = &[];

    /// A JSON Schema of its settings, by which the host tells a wrong one at its line.
    const SETTINGS_SCHEMA: Option<&str> = None;

    /// Makes the policy from the operator's settings; an error refuses them at load. By default there are none.
    fn load(settings: &Settings) -> Result<Self> {
        if settings.is_empty() { Ok(Self::default()) } else { Err("this policy takes no settings".into()) }
    }

    /// Whether [`Policy::review`] also wants each writing request, before it leaves.
    fn reviews_requests(&self) -> bool {
        false
    }

    /// The hidden fields and query keys of requests that [`Policy::review`] wants. It needs the grant `request-fields`.
    fn request_fields(&self) -> Vec<String> {
        Vec::new()
    }

    /// A zone such as `Europe/Oslo` or `UTC`, if it wants [`Task::now`].
    fn time_zone(&self) -> Option<String> {
        None
    }

    /// The names of the vocabularies whose options [`Policy::revise`] supplies.
    fn vocabularies(&self) -> Vec<String> {
        Vec::new()
    }

    /// `guard`: reviews what the host is about to do, or to report as a success.
    fn review(&self, task: &Task, intent: &Intent, answers: &Answers) -> Result<Review> {
        unwritten("guard", "review")
    }

    /// `vocabulary`: changes a draft before it is decided.
    fn revise(&self, task: &Task, draft: &Draft) -> Result<Option<Edit>> {
        unwritten("vocabulary", "revise")
    }

    /// `labels`: names what the page leaves nameless. It is called once, at load.
    fn labels(&self) -> Result<Vec<Label>> {
        unwritten("labels", "labels")
    }

    /// `decider`: turns a draft into questions, and their answers into a verdict.
    fn decide(&self, task: &Task, draft: &Draft, answers: &Answers) -> Result<Decision> {
        unwritten("decider", "decide")
    }

    /// `decider`, for drafts that depend on each other, such as the fields of one form: a decision for each, in order.
    fn decide_all(&self, task: &Task, drafts: &[Draft], answers: &Answers) -> Result<Vec<Decision>> {
        drafts.iter().map(|draft| self.decide(task, draft, answers)).collect()
    }

    /// `completion`: reads the evidence after a goal's save.
    fn assess(&self, task: &Task, evidence: &Evidence, answers: &Answers) -> Result<Completion> {
        unwritten("completion", "assess")
    }

    /// `dialogs`: answers a native dialog, or clears one in the page.
    fn respond(&self, task: &Task, dialog: &Dialog, answers: &Answers) -> Result<Response> {
        unwritten("dialogs", "respond")
    }

    /// `grader`: whether what a policy proposed at a decision point is as good as what was done.
    fn grade(&self, task: &Task, point: &str, proposed: &str, actual: &str, answers: &Answers) -> Result<Grade> {
        unwritten("grader", "grade")
    }
}

fn unwritten<T>(interface: &str, function: &str) -> Result<T> {
    Err(format!("it exports `{interface}` but does not define `{function}`"))
}
