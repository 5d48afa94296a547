//! The record of a flow: the step that is running, and the results of those before it.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use jevhost_browser::DialogAnswer;
use jevhost_core::result::{Decision, Exchange, StepResult};
use jevhost_core::text::fold;
use jevhost_core::{Handle, Redacted};
use jevhost_policy::{View, wit};
use parking_lot::{Mutex, MutexGuard};

use crate::page::Observation;
use crate::target::ResolvedTarget;

pub(crate) fn millis(duration: Duration) -> u64 {
    u64::try_from(duration.as_millis()).unwrap_or(u64::MAX)
}

/// What the last action did, as policies are told.
#[derive(Clone)]
pub(crate) struct LastAction {
    pub before: Observation,
    pub requests: Vec<wit::Request>,
    /// What the last native alert after it said.
    pub alert: Option<String>,
    /// The record that shows the inputs may be an old one of the same name.
    pub may_be_namesake: bool,
}

pub(crate) struct CurrentStep {
    pub result: StepResult,
    /// Its `last` is filled in from `last_action` for each call of a policy.
    pub task: wit::Task,
    pub last_action: Option<LastAction>,
    /// Tells equal decisions of one step apart in a lock. Only a step of several actions sets it.
    pub lock_key: String,
    /// The caller's own text, judged in place of the page.
    pub state: Option<String>,
    /// While a claim about the whole page is decided: what the last action caused that the page does not show.
    pub events: Option<Vec<String>>,
    /// The caller's own answer to a native dialog.
    pub dialog: Option<DialogAnswer>,
    pub exchanges: Vec<Exchange>,
    /// What a person has agreed to, so that a second attempt does not ask again.
    pub approved: HashSet<String>,
    /// What it last acted on.
    pub touched: Option<Handle>,
    /// The control that each of its targets turned out to be, by the target's words.
    pub picks: IndexMap<String, String>,
    /// One for each move of a goal's path.
    pub path_pictures: Vec<Option<Vec<u8>>>,
    /// The page as it was before the step left it to look for proof, and its picture.
    pub left_page: Option<(Observation, Vec<u8>)>,
    /// Some input has reached the page.
    pub has_acted: bool,
    /// For a dry run: this step, or a later one, has fields still to fill.
    pub has_fields_left: bool,
    pub has_fields_after: bool,
}

impl CurrentStep {
    pub fn new(result: StepResult) -> Self {
        Self {
            task: wit::Task::new(&result.kind, &result.text),
            result,
            last_action: None,
            lock_key: String::new(),
            state: None,
            events: None,
            dialog: None,
            exchanges: Vec::new(),
            approved: HashSet::new(),
            touched: None,
            picks: IndexMap::new(),
            path_pictures: Vec::new(),
            left_page: None,
            has_acted: false,
            has_fields_left: false,
            has_fields_after: false,
        }
    }
}

pub(crate) struct Finished {
    /// When the flow, or the current call of a library or an agent, began.
    pub began: Instant,
    pub steps: Vec<Redacted<StepResult>>,
    /// The lines of the steps that missed their lock, and were judged in place.
    pub healed: Vec<u32>,
    pub outputs: IndexMap<String, Redacted<serde_json::Value>>,
}

/// It is shared with the task that answers the page's events, which adds to the running step.
pub(crate) struct Recorder {
    current: Mutex<CurrentStep>,
    finished: Mutex<Finished>,
}

impl Default for Recorder {
    fn default() -> Self {
        let finished =
            Finished { began: Instant::now(), steps: Vec::new(), healed: Vec::new(), outputs: IndexMap::new() };
        Self { current: Mutex::new(CurrentStep::new(StepResult::default())), finished: Mutex::new(finished) }
    }
}

impl Recorder {
    pub fn current(&self) -> MutexGuard<'_, CurrentStep> {
        self.current.lock()
    }

    pub fn finished(&self) -> MutexGuard<'_, Finished> {
        self.finished.lock()
    }

    pub fn restart_clock(&self) {
        self.finished().began = Instant::now();
    }

    pub fn elapsed_ms(&self) -> u64 {
        millis(self.finished().began.elapsed())
    }

    /// A later attempt at the same thing replaces one that decided nothing.
    pub fn note_decision(&self, decision: Decision) {
        let decisions = &mut self.current().result.decisions;
        let is_same = |old: &Decision| old.point == decision.point && old.subject == decision.subject;
        let is_outdated =
            |old: &Decision| old.status != "decided" || old.chosen == decision.chosen || old.point == "claim";
        match decisions.iter_mut().rfind(|old| is_same(old) && is_outdated(old)) {
            Some(old) => *old = decision,
            None => decisions.push(decision),
        }
    }

    /// Keeps the control that `words` turned out to mean, unless they are its name. One of several is told by its place.
    pub fn note_pick(&self, words: &str, found: &ResolvedTarget) {
        let Some(node) = found.node().filter(|_| found.target.reviewed == Some(found.handle())) else { return };
        let (page, name, said) = (&found.seen.page, fold(&node.text), fold(words));
        let picks = &mut self.current().picks;
        if said == name || said == format!("the {name} {}", node.role) {
            picks.shift_remove(words);
            return;
        }
        let is_alike = |n: &&u32| page.get(**n).is_some_and(|other| other.role == node.role);
        let needs_place = !node.is_record() && page.named(&node.text).iter().filter(is_alike).count() != 1;
        let place = page.places(node.n).into_iter().next().filter(|_| needs_place);
        let place = place.map(|place| format!(" in {place}")).unwrap_or_default();
        picks.insert(words.to_owned(), page.label(node.n) + &place);
    }

    /// Tells the policies of something that the running step does.
    pub fn note_event(&self, seen: &Observation, operation: &str, n: Option<u32>, commit: bool) {
        let target = n.and_then(|n| View::new(seen.page.clone(), false).node(n));
        let event = wit::Event { operation: operation.to_owned(), target, commit, extras: Vec::new() };
        self.current().task.history.push(event);
    }

    /// What the running step's last native alert said, leaving out its first `skipped` dialogs.
    pub fn last_alert(&self, skipped: usize) -> Option<String> {
        let current = self.current();
        let alert = current.result.dialogs.iter().skip(skipped).rfind(|dialog| dialog.kind == "alert");
        alert.map(|dialog| dialog.message.clone())
    }
}
