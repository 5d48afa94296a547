//! One attempt of a flow against its lock: which step is running, what it has missed, and what it has recorded.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jevhost_core::Reason;
use jevhost_flow::Step;
use jevhost_policy::View;
use parking_lot::Mutex;
use serde_json::Value as Json;

use super::answers::Reply;
use super::cache::DecisionCache;
use super::entry::{Entry, Precedence};
use super::evidence::Evidence;
use super::file::LockFile;
use super::file::{LockedStep, add_new};
use super::mode::{Lock, LockMode};
use super::wording::{Wording, step_words};
use crate::failure::{Failure, Result};

/// Stands before the words of each step of `login`.
const LOGIN: &str = "login: ";

#[derive(Default)]
pub(crate) struct LockReplay {
    pub(super) lock: Arc<Lock>,
    cache: Option<Arc<DecisionCache>>,
    pub(super) state: Mutex<State>,
    is_set_aside: AtomicBool,
}

#[derive(Default)]
pub(super) struct State {
    wording: Wording,
    /// It also names outputs. An opinion cannot: what is true of one value need not be of the next.
    pick_wording: Wording,
    is_signing_in: bool,
    repetitions: HashMap<String, u32>,
    recording: Vec<LockedStep>,
    pub open: OpenStep,
}

/// The running step, which is the last of the recording.
#[derive(Default)]
pub(super) struct OpenStep {
    /// The decisions that the lock had no answer to, and has had none to since.
    pub misses: Vec<Miss>,
    healed: bool,
}

pub(super) struct Miss {
    pub entry: Entry,
    pub message: String,
    pub precedence: Precedence,
}

impl LockReplay {
    pub fn new(lock: Arc<Lock>, cache: Option<Arc<DecisionCache>>, ignore: &[String], run_id: &str) -> Self {
        let mut wording = Wording::ignoring(ignore);
        wording.name("run.id", run_id);
        let state = State { pick_wording: wording.clone(), wording, ..State::default() };
        Self { lock, cache, state: Mutex::new(state), is_set_aside: AtomicBool::new(false) }
    }

    /// The steps that a person types at a pause are none of the flow's, so its lock has no say in them.
    pub fn set_aside(&self, is_set_aside: bool) {
        self.is_set_aside.store(is_set_aside, Ordering::Relaxed);
        self.state.lock().open = OpenStep::default();
    }

    pub fn name_output(&self, name: &str, output: &Json) {
        match output {
            Json::String(text) => self.state.lock().pick_wording.name(name, text),
            Json::Number(number) if number.is_u64() => self.state.lock().pick_wording.name(name, &number.to_string()),
            Json::Object(parts) => {
                parts.iter().for_each(|(key, part)| self.name_output(&format!("{name}.{key}"), part))
            }
            _ => {}
        }
    }

    /// The steps of `login` are counted apart, and afresh each time, as a flow may or may not have to run them.
    pub fn set_signing_in(&self, is_signing_in: bool) {
        let mut state = self.state.lock();
        state.is_signing_in = is_signing_in;
        state.repetitions.retain(|step, _| !step.starts_with(LOGIN));
    }

    /// The step's own sentences may hold a value that is private, so they go through `redact`.
    pub fn begin(&self, step: &Step, redact: impl FnOnce(&str) -> String) {
        if !self.is_idle() {
            let words = redact(&step_words(step));
            self.state.lock().begin(&words);
        }
    }

    /// Why the step may not pass.
    pub fn miss(&self) -> Option<Failure> {
        self.state.lock().open.misses.first().map(|miss| Failure::new(Reason::ReplayMiss, &miss.message))
    }

    pub fn check_may_act(&self) -> Result<()> {
        // In a step of several actions, what comes next depends on every decision so far.
        let may_wait = |miss: &Miss| miss.precedence == Precedence::Postponable && miss.entry.when.is_empty();
        let waits = self.state.lock().open.misses.iter().all(may_wait);
        self.miss().filter(|_| !waits).map_or(Ok(()), Err)
    }

    /// Whether the step missed the lock, and was judged in place.
    pub fn has_healed(&self) -> bool {
        self.state.lock().open.healed
    }

    pub fn file(&self) -> &Lock {
        &self.lock
    }

    /// The way that this goal found for an earlier row. A lock has the moves of one way, which all rows must then take.
    pub fn recall_way(&self) -> Option<Vec<String>> {
        let goal = self.state.lock().current()?.step.clone();
        self.cache().filter(|_| self.mode() == LockMode::Off)?.recall_way(&goal)
    }

    pub fn keep_way(&self, way: Vec<String>) {
        if let Some((cache, goal)) = self.cache().zip(self.state.lock().current()) {
            cache.keep_way(&goal.step, way);
        }
    }

    pub fn recording(&self) -> LockFile {
        LockFile::of(self.state.lock().recording.iter().cloned())
    }

    pub fn login_recording(&self) -> LockFile {
        LockFile::of(self.state.lock().recording.iter().filter(|step| step.step.starts_with(LOGIN)).cloned())
    }

    /// How many steps the recording has.
    pub fn recorded(&self) -> usize {
        self.state.lock().recording.len()
    }

    /// Takes all but the first `kept` steps out of the recording, as if they had never run.
    pub fn forget_after(&self, kept: usize) {
        let state = &mut *self.state.lock();
        for LockedStep { step, repetition, .. } in state.recording.drain(kept..).rev() {
            match repetition.checked_sub(1) {
                Some(before) => state.repetitions.insert(step, before),
                None => state.repetitions.remove(&step),
            };
        }
    }

    /// Whether the step has just recorded a judge's opinion of the page.
    pub fn wants_second_look(&self) -> bool {
        let mut state = self.state.lock();
        let last = state.current().and_then(|step| step.decisions.last());
        last.is_some_and(|entry| entry.evidence.is_some() && entry.status.is_none())
    }

    /// Takes what changed by itself out of the step's evidence.
    pub fn look_again(&self, first: &View, second: &View) {
        let mut state = self.state.lock();
        let [first, second] = [first, second].map(|view| Evidence::of(view, None, &state.wording));
        let entries = state.current().into_iter().flat_map(|step| &mut step.decisions);
        entries.filter_map(|entry| entry.evidence.as_mut()).for_each(|evidence| evidence.allow_for(&first, &second));
    }

    pub(super) fn is_idle(&self) -> bool {
        self.mode() == LockMode::Off && self.cache().is_none()
    }

    pub(super) fn mode(&self) -> LockMode {
        if self.is_set_aside.load(Ordering::Relaxed) { LockMode::Off } else { self.lock.mode }
    }

    pub(super) fn cache(&self) -> Option<&DecisionCache> {
        self.cache.as_deref().filter(|_| !self.is_set_aside.load(Ordering::Relaxed))
    }

    pub(super) fn wording(&self) -> Wording {
        self.state.lock().wording.clone()
    }

    pub(super) fn recorded_step(&self) -> Option<&LockedStep> {
        let mut state = self.state.lock();
        let own = state.current()?;
        self.lock.recorded.steps.iter().find(|step| step.is(&own.step, own.repetition))
    }

    pub(super) fn note_healed(&self) {
        self.state.lock().open.healed |= self.mode() == LockMode::Heal;
    }

    pub(super) fn note_reply(&self, reply: Reply) {
        if let Some(step) = self.state.lock().current().filter(|_| self.lock.writes) {
            add_new(&mut step.answers, reply);
        }
    }
}

impl State {
    fn begin(&mut self, words: &str) {
        let step = format!("{}{words}", if self.is_signing_in { LOGIN } else { "" });
        let repetition = *self.repetitions.entry(step.clone()).and_modify(|before| *before += 1).or_default();
        self.open = OpenStep::default();
        self.recording.push(LockedStep { step, repetition, ..LockedStep::default() });
    }

    pub fn current(&mut self) -> Option<&mut LockedStep> {
        self.recording.last_mut()
    }

    /// For opinions, and for picks.
    pub fn wordings(&self) -> (Wording, Wording) {
        (self.wording.clone(), self.pick_wording.clone())
    }
}
