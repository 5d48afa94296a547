//! One attempt of a flow, between its lock and its policies.

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use itertools::Itertools;
use jevhost_core::Reason;
use jevhost_core::text::quoted;
use jevhost_flow::Step;
use jevhost_policy::{Answered, Asker, Asking, CallError, Decided, Pending, Stack, Stake, View, wit};
use parking_lot::Mutex;
use serde_json::Value as Json;

use super::answers::Reply;
use super::entry::{Case, DECIDED, Entry};
use super::evidence::Evidence;
use super::file::{LockedStep, add_new};
use super::wording::{Wording, step_words};
use super::{Lock, LockFile, LockMode, Memo};
use crate::failure::{Failure, Result};

/// Stands before the words of each step of `login`.
const LOGIN: &str = "login: ";
/// A plain step may set other fields, or scroll on, while one of these is still to be found.
const PATIENT_POINTS: [&str; 2] = ["bind", "option"];

/// Where a verdict came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Policies,
    Lock,
    EarlierRow,
    /// It named the node by its number.
    Caller,
}

#[derive(Default)]
pub(crate) struct Keeper {
    lock: Arc<Lock>,
    memo: Option<Arc<Memo>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    wording: Wording,
    /// It also names outputs. An opinion cannot: what is true of one value need not be of the next.
    pick_wording: Wording,
    is_signing_in: bool,
    repetitions: HashMap<String, u32>,
    recording: Vec<LockedStep>,
    open: Open,
}

/// The running step, which is the last of the recording.
#[derive(Default)]
struct Open {
    history_before: Option<usize>,
    /// The decisions that have missed the lock and not met it since, each with its message.
    misses: Vec<(Entry, String)>,
    healed: bool,
}

impl Keeper {
    pub fn new(lock: Arc<Lock>, memo: Option<Arc<Memo>>, ignore: &[String], run_id: &str) -> Self {
        let mut wording = Wording::ignoring(ignore);
        wording.name("run.id", run_id);
        let state = State { pick_wording: wording.clone(), wording, ..State::default() };
        Self { lock, memo, state: Mutex::new(state) }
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
        self.state.lock().open.misses.first().map(|(_, message)| Failure::new(Reason::ReplayMiss, message))
    }

    pub fn check_may_act(&self) -> Result<()> {
        let may_come = |entry: &Entry| entry.when.is_empty() && PATIENT_POINTS.contains(&entry.point.as_str());
        let waits = self.state.lock().open.misses.iter().all(|(entry, _)| may_come(entry));
        self.miss().filter(|_| !waits).map_or(Ok(()), Err)
    }

    /// Whether the step missed the lock, and was judged in place.
    pub fn has_healed(&self) -> bool {
        self.state.lock().open.healed
    }

    pub fn recording(&self) -> LockFile {
        LockFile::of(self.state.lock().recording.iter().cloned())
    }

    pub fn login_recording(&self) -> LockFile {
        LockFile::of(self.state.lock().recording.iter().filter(|step| step.step.starts_with(LOGIN)).cloned())
    }

    /// Stands in for [`Stack::decide`]. `scope` is the region that the caller asked about.
    pub async fn decide<A: Asker>(
        &self,
        stack: &Stack,
        view: &View,
        task: &wit::Task,
        drafts: &[Pending],
        scope: Option<u32>,
        judge: &A,
    ) -> Result<Vec<(Decided, Source)>, CallError<A::Error>> {
        if self.is_idle() {
            let decided = stack.decide(view, task, drafts, judge).await?;
            return Ok(decided.into_iter().map(|decided| (decided, Source::Policies)).collect());
        }
        let (wording, pick_wording, when) = self.state.lock().setting(task);
        let wording = |pending: &Pending| if pending.stake == Stake::Asserting { &wording } else { &pick_wording };
        let cases = drafts.iter().map(|pending| Case::new(view, pending, wording(pending), scope, &when)).collect_vec();
        let mut known = cases.iter().map(|case| self.recall(case, task)).collect_vec();
        put_off_action(&cases, &mut known);
        let open =
            drafts.iter().zip(&known).filter(|(_, known)| known.is_err()).map(|(draft, _)| draft.clone()).collect_vec();
        let fresh = match self.mode() {
            _ if open.is_empty() => Vec::new(),
            LockMode::Replay => match stack.decide(view, task, &open, &NoJudge).await {
                Ok(decided) => decided,
                Err(CallError::Asker(())) => Vec::new(),
                Err(CallError::Policy(error)) => return Err(error.into()),
            },
            _ => stack.decide(view, task, &open, judge).await?,
        };

        let is_steered = open.iter().zip(&fresh).any(|(pending, decided)| {
            pending.draft.point == "action" && decided.judged() && decided.verdict.status == DECIDED
        });
        let mut fresh = fresh.into_iter();
        let mut all = Vec::new();
        for (case, known) in cases.iter().zip(known) {
            let outcome = match (known, self.mode()) {
                (Ok(known), _) => Ok(known),
                (Err(miss), LockMode::Replay) => self.accept_code(case, fresh.next(), miss),
                (Err(miss), _) => fresh.next().map(|decided| self.accept(case, task, decided, is_steered)).ok_or(miss),
            };
            if let Ok((decided, Source::Lock | Source::EarlierRow)) = &outcome {
                stack.replayed(view, task, case.pending, &decided.verdict.keys).await;
            }
            self.note_miss(case, outcome.as_ref().err());
            all.push(outcome.unwrap_or_else(|miss| (case.undecided(&miss), Source::Lock)));
        }
        Ok(all)
    }

    /// The verdict for a node that the caller has picked, or none if that is gone. It is recorded as a judge's would be.
    pub fn accept_pick(
        &self,
        view: &View,
        task: &wit::Task,
        pending: &Pending,
        scope: Option<u32>,
        n: Option<u32>,
    ) -> Decided {
        let (wording, pick_wording, when) = self.state.lock().setting(task);
        let wording = if pending.stake == Stake::Asserting { &wording } else { &pick_wording };
        let case = Case::new(view, pending, wording, scope, &when);
        let key = n.and_then(|n| case.key_of(n));
        let (status, why) = match (&key, n) {
            (Some(_), _) => (DECIDED, ""),
            (None, Some(_)) => ("none", "this step cannot use that node"),
            (None, None) => ("none", "that node has left the page or changed; take a new snapshot"),
        };
        let mut decided = case.undecided(why);
        (decided.verdict.status, decided.verdict.keys) = (status.to_owned(), key.into_iter().collect());
        self.note(&case, || case.record_as(&decided, true));
        decided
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

    /// What the lock or an earlier row says, or else why the lock says nothing.
    fn recall(&self, case: &Case<'_>, task: &wit::Task) -> Result<(Decided, Source), String> {
        let is_judged_again = self.mode() == LockMode::Heal && case.is_claim();
        let entries = self.entries(case).filter(|entry| entry.settled_by.is_none() && !is_judged_again);
        let recalled = entries.map(|entry| case.recall(entry, "as the lock has it").map(|decided| (entry, decided)));
        let (mut hits, misses): (Vec<_>, Vec<_>) = recalled.partition_result();
        // While a page was on its way, nothing may have fitted.
        if hits.iter().any(|(entry, _)| entry.status.is_none()) {
            hits.retain(|(entry, _)| entry.status.is_none());
        }
        let agree = hits.iter().map(|(_, decided)| &decided.verdict.keys).all_equal();
        if let Some((entry, decided)) = hits.pop().filter(|_| agree) {
            self.note(case, || entry.clone());
            return Ok((decided, Source::Lock));
        }
        if let Some(decided) = self.memo().and_then(|memo| memo.recall(case, task)) {
            self.note_judged(case, &decided);
            return Ok((decided, Source::EarlierRow));
        }
        Err(match misses.into_iter().next_back() {
            _ if !agree => "more than one recorded answer fits".to_owned(),
            Some(miss) => miss,
            None if self.entries(case).next().is_some() => "code settled it, and now only a judge could".to_owned(),
            None => "it is new or was edited".to_owned(),
        })
    }

    /// Where a judge has steered a goal, the inputs that wait are kept with its answer: alone, they would be placed here.
    fn accept(&self, case: &Case<'_>, task: &wit::Task, decided: Decided, is_steered: bool) -> (Decided, Source) {
        if decided.judged() || (is_steered && decided.verdict.status != DECIDED) {
            self.memo().inspect(|memo| memo.keep(case, task, &decided));
            self.note_judged(case, &decided);
        } else if decided.verdict.status == DECIDED || wit::extra(&case.pending.draft.extras, "patient").is_none() {
            self.note(case, || case.record(&decided));
        }
        (decided, Source::Policies)
    }

    /// In a replay code decides again what it decided before, and must come to the same control.
    fn accept_code(
        &self,
        case: &Case<'_>,
        decided: Option<Decided>,
        miss: String,
    ) -> Result<(Decided, Source), String> {
        let is_known = |step: &LockedStep| self.state.lock().current().is_some_and(|own| own.step == step.step);
        let decided = decided.filter(|_| self.lock.recorded.steps.iter().any(is_known)).ok_or(miss)?;
        let verdicts = self.entries(case).map(|entry| case.agrees(entry, &decided));
        verdicts.reduce(Result::or).unwrap_or(Ok(())).map(|()| (decided, Source::Policies))
    }

    fn entries<'a>(&'a self, case: &'a Case<'_>) -> impl Iterator<Item = &'a Entry> {
        self.recorded_step().into_iter().flat_map(|step| &step.decisions).filter(|entry| entry.is_about(&case.blank))
    }

    fn note_judged(&self, case: &Case<'_>, decided: &Decided) {
        if !case.is_claim() {
            self.note_healed();
        }
        self.note(case, || case.record_as(decided, true));
    }

    /// A later verdict replaces an earlier one, but the pages on which no control fitted are all kept.
    fn note(&self, case: &Case<'_>, entry: impl FnOnce() -> Entry) {
        let Some(entry) = self.lock.writes.then(entry) else { return };
        if let Some(step) = self.state.lock().current() {
            let is_replaced = |old: &Entry| case.is_opinion() || (old.status.is_none() && entry.status.is_none());
            step.decisions.retain(|old| !(old.is_about(&entry) && is_replaced(old)));
            add_new(&mut step.decisions, entry);
        }
    }

    fn note_miss(&self, case: &Case<'_>, miss: Option<&String>) {
        let is_beside_a_miss = self.entries(case).any(|entry| entry.settled_by.is_some());
        let open = &mut self.state.lock().open;
        open.misses.retain(|(entry, _)| !entry.is_about(&case.blank));
        if let Some(miss) = miss {
            let message = format!("the lock has no answer for {}: {miss}", quoted(&case.blank.subject));
            let place = if is_beside_a_miss { open.misses.len() } else { 0 };
            open.misses.insert(place, (case.blank.clone(), message));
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
        self.mode() == LockMode::Off && self.memo.is_none()
    }

    pub(super) fn mode(&self) -> LockMode {
        self.lock.mode
    }

    pub(super) fn memo(&self) -> Option<&Memo> {
        self.memo.as_deref()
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

/// A goal writes the inputs whose fields are known before it acts, so nobody need be asked for the action.
fn put_off_action(cases: &[Case<'_>], known: &mut [Result<(Decided, Source), String>]) {
    let is_placed = |(decided, _): &(Decided, Source)| decided.verdict.status == DECIDED;
    let has_placed =
        cases.iter().zip(&*known).any(|(case, known)| !case.is_aside() && known.as_ref().is_ok_and(is_placed));
    for (case, known) in cases.iter().zip(known).filter(|(case, known)| has_placed && case.is_aside() && known.is_err())
    {
        let mut later = case.undecided("the inputs come first");
        later.verdict.status = "later".to_owned();
        *known = Ok((later, Source::Lock));
    }
}

impl State {
    fn begin(&mut self, words: &str) {
        let step = format!("{}{words}", if self.is_signing_in { LOGIN } else { "" });
        let repetition = *self.repetitions.entry(step.clone()).and_modify(|before| *before += 1).or_default();
        self.open = Open::default();
        self.recording.push(LockedStep { step, repetition, ..LockedStep::default() });
    }

    fn current(&mut self) -> Option<&mut LockedStep> {
        self.recording.last_mut()
    }

    /// The wordings, and where in its goal a decision stands.
    fn setting(&mut self, task: &wit::Task) -> (Wording, Wording, String) {
        let before = *self.open.history_before.get_or_insert(task.history.len());
        let action = task.history.len().saturating_sub(before) + 1;
        let when = task.phase.as_ref().map(|phase| format!("{phase}, before action {action}")).unwrap_or_default();
        (self.wording.clone(), self.pick_wording.clone(), when)
    }
}

/// Lets code decide, and ends the call at its first question.
struct NoJudge;

#[async_trait]
impl Asker for NoJudge {
    type Error = ();

    async fn ask(&self, _: Asking) -> Result<Answered, ()> {
        Err(())
    }
}
