//! What a goal knows as it goes.

use std::time::Duration;

use itertools::Itertools;
use jevhost_core::Reason;
use jevhost_flow::{Goal, Place};
use url::Url;

use super::commit::Commit;
use super::input::{Input, goal_inputs};
use super::moves::{GoalPage, MoveHistory};
use super::readback::Baseline;
use super::state::Phase;
use super::trail::Trail;
use crate::checks::{holds_now, is_absence};
use crate::context::StepContext;
use crate::failure::{Failure, Result};
use crate::page::Observation;
use crate::target::ResolvedTarget;

/// How long a page that has come to rest may take to show something more.
pub(super) const GRACE: Duration = Duration::from_millis(1500);

pub(super) struct GoalRun<'a> {
    pub cx: &'a StepContext<'a>,
    pub goal: &'a Goal,
    pub place: &'a Place,
    /// Redacted.
    pub task: String,
    pub inputs: Vec<Input>,
    pub baseline: Baseline,
    pub history: MoveHistory,
    pub trail: Trail,
    /// The names of the controls by which an earlier row came to its form.
    pub known_way: Option<Vec<String>>,
    /// The settings that it has made, and whether each is on.
    pub switched: Vec<(ResolvedTarget, bool)>,
    /// The form as it was before the first input was written.
    pub blank_form: Option<Observation>,
    /// The last move that was meant to write, and did.
    pub last_write: Option<Commit>,
    start: Option<url::Origin>,
    /// `until` has held with nothing done: at the start, or on a page that the goal passed through.
    until_needs_save: bool,
    /// The last move only leads on.
    is_on_the_way: bool,
}

impl<'a> GoalRun<'a> {
    pub async fn begin(cx: &'a StepContext<'a>, place: &'a Place, goal: &'a Goal) -> Result<Self> {
        let inputs = goal_inputs(cx, goal)?;
        let task = cx.sentence(&goal.task)?;
        cx.recorder.current().task.instruction.clone_from(&task);
        let (seen, _) = cx.observe_region(false).await?;
        let mut run = Self {
            cx,
            goal,
            place,
            task,
            inputs,
            baseline: Baseline::default(),
            history: MoveHistory::default(),
            trail: Trail::default(),
            known_way: cx.policies.lock.recall_way(),
            switched: Vec::new(),
            blank_form: None,
            last_write: None,
            start: Url::parse(&seen.capture.url).ok().map(|url| url.origin()),
            until_needs_save: false,
            is_on_the_way: false,
        };
        run.until_needs_save = run.may_until_hold().await?;
        Ok(run)
    }

    /// An absence that cannot be told yet may hold already.
    async fn may_until_hold(&self) -> Result<bool> {
        let Some(check) = &self.goal.until else { return Ok(false) };
        Ok(holds_now(self.cx, check).await?.unwrap_or(is_absence(check)))
    }

    /// After each move. What holds on a page that the goal only passes through is not of its doing.
    pub async fn reconsider_until(&mut self, is_on_the_way: bool) -> Result<()> {
        self.is_on_the_way = is_on_the_way;
        self.until_needs_save |= is_on_the_way && self.may_until_hold().await?;
        Ok(())
    }

    /// Observes the page, which must be on one of the caller's sites.
    pub async fn look(&self) -> Result<Observation> {
        let seen = self.cx.observe().await?;
        if !self.is_own_site(&seen.capture.url) {
            let message = format!(
                "the goal was led to {}, which is not the flow's origin: if it may work there, list both under `allow`",
                seen.page.url()
            );
            return Err(Failure::new(Reason::NotAllowed, message));
        }
        Ok(seen)
    }

    pub fn is_own_site(&self, url: &str) -> bool {
        let Ok(url) = Url::parse(url) else { return false };
        let mut sites = self.cx.policies.origin.get().into_iter().chain(self.cx.flow.allow.iter().flatten());
        !matches!(url.scheme(), "http" | "https")
            || self.start == Some(url.origin())
            || sites.any(|site| site.matches(&url))
    }

    pub fn has_pending(&self) -> bool {
        self.inputs.iter().any(Input::is_pending)
    }

    /// The quotations that have not been typed, and may be searched for.
    pub fn sought(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(|input| input.is_quoted && input.placed.is_none())
    }

    pub fn has_unsaved(&self) -> bool {
        self.inputs.iter().any(Input::is_unsaved)
    }

    /// A condition that held from the start proves nothing before a commit.
    pub async fn is_until_met(&self) -> Result<bool> {
        let Some(check) = &self.goal.until else { return Ok(false) };
        let holds = holds_now(self.cx, check).await? == Some(true);
        self.cx.recorder.current().task.until = Some(holds);
        let is_earned = self.history.has_saved || !(self.until_needs_save || self.is_on_the_way);
        let is_met = holds && !self.has_pending() && is_earned;
        if is_met {
            self.cx.note_evidence("`until` holds");
        }
        Ok(is_met)
    }

    pub fn goal_page<'s>(&mut self, seen: &'s Observation, scope: Option<u32>) -> GoalPage<'s> {
        if !self.has_unsaved() {
            self.baseline.note(&seen.capture, &self.inputs);
        }
        let mut held = Vec::new();
        for input in &mut self.inputs {
            let placed = input.placed.as_ref().filter(|placed| !input.is_saved && !placed.written.is_empty());
            let control = placed.and_then(|placed| Some((placed.rank, placed.control.number_on(seen)?)));
            input.shown_in = control.iter().map(|(_, n)| *n).collect();
            held.extend(control);
        }
        let applied = self.inputs.iter().filter(|input| input.placed.is_some()).count();
        GoalPage { seen, scope, held: held.into_iter().sorted().map(|(_, n)| n).collect(), applied }
    }

    pub fn enter_phase(&self, phase: Phase) {
        self.cx.recorder.current().task.phase = Some(phase.to_string());
        self.cx.recorder.current().task.inputs = self.inputs.iter().map(Input::for_policies).collect();
        self.cx.recorder.current().has_fields_left =
            self.inputs.iter().any(|input| input.is_pending() && !input.is_quoted);
        self.update_lock_key();
    }

    pub fn note_event(&self, seen: &Observation, operation: &str, n: Option<u32>, commit: bool) {
        self.cx.recorder.note_event(seen, operation, n, commit);
        self.update_lock_key();
    }

    /// A goal asks the same questions again and again, so a lock knows each by the phase and the number of actions.
    fn update_lock_key(&self) {
        let current = &mut *self.cx.recorder.current();
        let (phase, action) = (current.task.phase.as_deref().unwrap_or_default(), current.task.history.len() + 1);
        let way = if self.known_way.is_some() { ", on a known way" } else { "" };
        current.lock_key = format!("{phase}, before action {action}{way}");
    }

    /// Adds what was tried, and where it ended.
    pub fn with_history(&self, seen: &Observation, failure: Failure) -> Failure {
        let tried = if self.history.words.is_empty() {
            "nothing was clicked".to_owned()
        } else {
            format!("tried: {}", self.history.words.join(", "))
        };
        Failure { message: format!("{} ({tried}; now at {})", failure.message, seen.page.url()), ..failure }
    }
}
