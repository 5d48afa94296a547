//! One flow's policies, its way to the judge, and the record of its current step.
//!
//! It never touches the browser, so it can answer a dialog or a held request while an action is still pending.

mod ask;
mod decide;
mod dialogs;
mod guard;
mod pins;
mod requests;
mod state;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use jevhost_browser::{DialogAnswer, Event};
use jevhost_core::result::{Decision, Exchange, StepResult};
use jevhost_core::{Answer, Capture, Changes, Page, Reason, Redactor, SitePattern, Usage};
use jevhost_policy::{CallError, PolicyError, Stack, View, wit};
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::{Notify, mpsc};

pub(crate) use self::decide::{Decided, Inquiry, Offer, Ruling};
use crate::failure::{Failure, Result};
use crate::lock::Keeper;
use crate::session::Found;
use crate::{Host, RunOptions};

/// One look at the page: as it is, and as judges and policies may see it.
#[derive(Clone, Default)]
pub(crate) struct Seen {
    pub capture: Arc<Capture>,
    pub page: Arc<Page>,
}

impl Seen {
    /// Nothing has changed between the two.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.page, &other.page)
    }
}

/// What the last action did, as policies are told.
#[derive(Clone)]
pub(crate) struct Aftermath {
    pub before: Seen,
    pub requests: Vec<wit::Request>,
    pub extras: wit::Extras,
}

/// The step that is running.
pub(crate) struct Current {
    pub result: StepResult,
    /// `last` is filled in from `aftermath` for each call.
    pub task: wit::Task,
    pub aftermath: Option<Aftermath>,
    /// The caller's own text, judged in place of the page.
    pub state: Option<String>,
    /// The caller's own answer to a native dialog.
    pub dialog: Option<DialogAnswer>,
    /// What it writes counts as a commit.
    pub may_commit: bool,
    pub exchanges: Vec<Exchange>,
    /// What a person has agreed to, so that a second attempt does not ask again.
    approved: HashSet<String>,
}

impl Current {
    pub fn new(result: StepResult) -> Self {
        let task = wit::Task::new(&result.kind, &result.text);
        Self {
            result,
            task,
            aftermath: None,
            state: None,
            dialog: None,
            may_commit: false,
            exchanges: Vec::new(),
            approved: HashSet::new(),
        }
    }
}

#[derive(Default)]
struct Tally {
    usage: Usage,
    thinking: Duration,
    /// By a digest of the state and the question.
    answers: HashMap<String, Answer>,
    /// The requests that a policy called harmless, by method and URL.
    harmless: HashSet<(String, String)>,
    halt: Option<Failure>,
}

pub(crate) struct Counsel {
    pub host: Host,
    pub stack: Stack,
    pub options: RunOptions,
    pub keeper: Keeper,
    /// The flow's own origin.
    pub base: Option<SitePattern>,
    /// The caller's own picks, by the words that stand for them.
    pub pins: Mutex<HashMap<String, Found>>,
    /// The owner of an attached tab is driving it, and answers its dialogs.
    pub is_owners_turn: AtomicBool,
    purpose: Option<String>,
    redactor: Mutex<Redactor>,
    /// With the redactor's revision that made its page.
    seen: Mutex<(Seen, u64)>,
    current: Mutex<Current>,
    tally: Mutex<Tally>,
    halted: Notify,
}

impl Counsel {
    pub fn new(
        host: Host,
        stack: Stack,
        options: RunOptions,
        keeper: Keeper,
        base: Option<SitePattern>,
        purpose: Option<&str>,
        redactor: Redactor,
    ) -> Self {
        let (purpose, current) = (purpose.map(str::to_owned), Mutex::new(Current::new(StepResult::default())));
        Self {
            host,
            stack,
            options,
            keeper,
            base,
            purpose,
            current,
            redactor: Mutex::new(redactor),
            seen: Mutex::default(),
            tally: Mutex::default(),
            pins: Mutex::default(),
            is_owners_turn: AtomicBool::new(false),
            halted: Notify::new(),
        }
    }

    pub fn redactor(&self) -> MutexGuard<'_, Redactor> {
        self.redactor.lock()
    }

    pub fn current(&self) -> MutexGuard<'_, Current> {
        self.current.lock()
    }

    /// Redacts a capture, unless that has been done.
    pub fn see(&self, capture: Arc<Capture>) -> Seen {
        let (redactor, mut last) = (self.redactor(), self.seen.lock());
        if !Arc::ptr_eq(&last.0.capture, &capture) || last.1 != redactor.revision() {
            *last = (Seen { page: Arc::new(redactor.page(&capture)), capture }, redactor.revision());
        }
        last.0.clone()
    }

    /// The last capture, redacted with all that is known now.
    pub fn last_seen(&self) -> Seen {
        let capture = Arc::clone(&self.seen.lock().0.capture);
        self.see(capture)
    }

    /// The arguments that every call of a policy takes.
    pub fn frame(&self, seen: &Seen) -> (View, wit::Task) {
        let current = self.current();
        let mut view = View::new(Arc::clone(&seen.page), self.host.0.settings.judge.follows_instructions());
        let mut task = current.task.clone();
        if let Some(state) = &current.state {
            view = view.judging(state);
        }
        if let Some(Aftermath { before, requests, extras }) = current.aftermath.clone() {
            view = view.after(Arc::clone(&before.page));
            let Changes { appeared, removed, changed, was } = Changes::between(&before.capture, &seen.capture);
            let (appeared, changed) = (view.pool(appeared), view.pool(changed));
            let (removed, was) = (view.pool_before(removed), view.pool_before(was));
            task.last = Some(wit::Evidence {
                url_before: before.page.url().to_owned(),
                appeared,
                removed,
                changed,
                was,
                requests,
                extras,
            });
        }
        (view, task)
    }

    /// Runs a call of policies, the judge or a person, whose time counts against no step's timeout.
    pub async fn thinking<T>(&self, work: impl Future<Output = T>) -> T {
        let began = Instant::now();
        let outcome = work.await;
        self.tally.lock().thinking += began.elapsed();
        outcome
    }

    pub fn thinking_time(&self) -> Duration {
        self.tally.lock().thinking
    }

    pub fn usage(&self) -> Usage {
        self.tally.lock().usage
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

    /// Ends the step from outside it, as for a denied request. The first cause stands.
    pub fn halt(&self, failure: Failure) {
        self.tally.lock().halt.get_or_insert(failure);
        self.halted.notify_waiters();
    }

    /// Gives up a wait for the judge or a person once the step is halted.
    async fn unless_halted<T>(&self, wait: impl Future<Output = T>) -> Result<T> {
        let mut wait = std::pin::pin!(wait);
        loop {
            let halted = self.halted.notified();
            self.check_halt()?;
            tokio::select! {
                outcome = &mut wait => return Ok(outcome),
                () = halted => {}
            }
        }
    }

    pub fn check_halt(&self) -> Result<()> {
        self.tally.lock().halt.clone().map_or(Ok(()), Err)
    }

    pub fn take_halt(&self) -> Option<Failure> {
        self.tally.lock().halt.take()
    }

    /// Answers what the page does by itself, one thing at a time, until the context closes.
    pub async fn serve(self: Arc<Self>, mut events: mpsc::UnboundedReceiver<Event>) {
        while let Some(event) = events.recv().await {
            // A reply that cannot be sent is for a page that has gone.
            match event {
                Event::Dialog { reply, .. } if self.is_owners_turn.load(Ordering::Relaxed) => {
                    let _ = reply.send(DialogAnswer::Leave);
                }
                Event::Dialog { kind, message, frame_url, reply } => {
                    let answer = self.answer_dialog(kind, &message, &frame_url).await;
                    let _ = reply.send(self.or_halt(answer).unwrap_or(DialogAnswer::Dismiss));
                }
                Event::Write { request, reply } => {
                    let _ = reply.send(self.or_halt(self.release(&request).await).unwrap_or(false));
                }
                Event::Navigation { url, reply, .. } => {
                    let _ = reply.send(self.or_halt(self.review_navigation(&url).await).is_some());
                }
                Event::Followed { .. } => {}
                Event::Refused { url, tab_navigation: true } => {
                    let url = self.redactor().url(&url);
                    self.halt(Failure::new(
                        Reason::NotAllowed,
                        format!("the page tried to go to {url}, which `allow` does not cover"),
                    ));
                }
                Event::Refused { url, .. } => {
                    let url = self.redactor().url(&url);
                    let origin = url::Url::parse(&url).map_or(url, |url| url[..url::Position::BeforePath].to_owned());
                    self.host.warn(format!("`allow` kept in requests to {origin}"));
                }
            }
        }
    }

    fn or_halt<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|failure| self.halt(failure)).ok()
    }
}

impl From<PolicyError> for Failure {
    fn from(error: PolicyError) -> Self {
        Self { policy: error.policy().map(str::to_owned), ..Self::new(Reason::PolicyError, error.to_string()) }
    }
}

impl<E: Into<Failure>> From<CallError<E>> for Failure {
    fn from(error: CallError<E>) -> Self {
        match error {
            CallError::Policy(error) => error.into(),
            CallError::Asker(error) => error.into(),
        }
    }
}
