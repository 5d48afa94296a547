//! `goal`: opens a form, fills it, saves it once and proves the save.
//!
//! The loop and its guarantees are here. Each judgment in it belongs to a policy.

mod filling;
mod input;
mod moves;
mod proof;
mod readback;
mod taking;

use std::time::Duration;

use itertools::Itertools;
use jevhost_core::{Reason, Typed};
use jevhost_flow::{Goal, Place};
use jevhost_policy::wit;
use url::Url;

use self::input::Input;
use self::moves::{Ground, Move, Trail};
use self::readback::Baseline;
use crate::Session;
use crate::counsel::{Decided, Inquiry, Offer, Ruling, Seen};
use crate::failure::{Failure, Result};

const DEFAULT_STEPS: u32 = 25;
/// How long a page that has come to rest may take to show something more.
const GRACE: Duration = Duration::from_millis(1500);

/// A goal under way.
struct Pursuit<'a> {
    session: &'a mut Session,
    goal: &'a Goal,
    place: &'a Place,
    /// Redacted.
    task: String,
    inputs: Vec<Input>,
    baseline: Baseline,
    trail: Trail,
    start: Option<url::Origin>,
    until_held_at_start: bool,
    has_committed: bool,
}

/// What the policies made of one page.
enum Turn {
    /// The place of each input in the goal's list, and its control.
    Write(Vec<(usize, u32)>),
    Take(Move, Vec<Leftover>),
    Stuck(Failure),
}

/// An input that has no control on this page, and why.
type Leftover = (usize, Decided);

/// What came of a turn.
enum Progress {
    Passed(Reason),
    Onward,
    /// Nothing was done. The page may yet change.
    Stuck(Failure),
}

impl Session {
    pub(crate) async fn goal(&mut self, place: &Place, goal: &Goal) -> Result<()> {
        self.check_still_written().await?;
        let inputs = self.goal_inputs(goal)?;
        let task = self.sentence(&goal.task)?;
        self.counsel.current().task.instruction.clone_from(&task);
        let (seen, _) = self.observe_region(false).await?;
        let until_held_at_start = match &goal.until {
            Some(check) => self.holds(check).await?,
            None => false,
        };
        let start = Url::parse(&seen.capture.url).ok().map(|url| url.origin());
        let (baseline, trail) = Default::default();
        let mut pursuit = Pursuit {
            session: self,
            goal,
            place,
            task,
            inputs,
            baseline,
            trail,
            start,
            until_held_at_start,
            has_committed: false,
        };
        let outcome = pursuit.run().await;
        let notes =
            pursuit.inputs.iter().filter(|input| !input.is_found || input.placed.is_some()).map(Input::note).collect();
        self.written.clear();
        self.counsel.current().result.inputs = notes;
        if self.modifiers.rejected {
            return self.expect_refusal(outcome.map(drop));
        }
        let reason = outcome?;
        let seen = self.counsel.last_seen();
        self.counsel.permit(&seen, &wit::Intent::new("complete"), "report the goal as complete", ()).await?;
        self.counsel.current().result.reason = Some(reason);
        Ok(())
    }
}

impl Pursuit<'_> {
    async fn run(&mut self) -> Result<Reason> {
        let mut stuck: Option<(Seen, Failure)> = None;
        let mut patience = self.session.patience_of(GRACE);
        loop {
            let seen = self.look().await?;
            if self.is_until_met().await? {
                return Ok(Reason::Verified);
            }
            let was_stuck = stuck.is_some();
            let progress = match stuck.take().filter(|(before, _)| before.is(&seen)) {
                Some((_, failure)) => Progress::Stuck(failure),
                None => self.play(&seen).await?,
            };
            let failure = match progress {
                Progress::Passed(reason) => return Ok(reason),
                Progress::Onward => continue,
                Progress::Stuck(failure) => failure,
            };
            if !was_stuck {
                let awaits_until = self.goal.until.is_some() && !self.has_pending() && !self.trail.words.is_empty();
                let timeout = self.session.timeout();
                patience = self.session.patience_of(if awaits_until { timeout } else { timeout.min(GRACE) });
            }
            if !self.session.pause(&mut patience).await? {
                return Err(self.with_story(&seen, failure));
            }
            stuck = Some((seen, failure));
        }
    }

    async fn play(&mut self, seen: &Seen) -> Result<Progress> {
        let scope = self.session.region(seen, false, false).await?.unwrap_or_default();
        let ground = self.ground(seen, scope);
        match self.turn(&ground).await? {
            Turn::Write(bindings) => self.write(seen, bindings).await.map(|()| Progress::Onward),
            Turn::Take(next, leftovers) => self.take(&ground, next, &leftovers).await,
            Turn::Stuck(failure) => Ok(Progress::Stuck(failure)),
        }
    }

    /// Observes the page, which must be on one of the caller's sites.
    async fn look(&mut self) -> Result<Seen> {
        let seen = self.session.observe().await?;
        if !self.is_callers_site(&seen.capture.url) {
            let message = format!(
                "the goal was led to {}, which is not the flow's origin: if it may work there, list both under `allow`",
                seen.page.url()
            );
            return Err(Failure::new(Reason::NotAllowed, message));
        }
        Ok(seen)
    }

    fn is_callers_site(&self, url: &str) -> bool {
        let Ok(url) = Url::parse(url) else { return false };
        let mut sites = self.session.counsel.base.iter().chain(self.session.flow.allow.iter().flatten());
        !matches!(url.scheme(), "http" | "https")
            || self.start == Some(url.origin())
            || sites.any(|site| site.matches(&url))
    }

    fn has_pending(&self) -> bool {
        self.inputs.iter().any(Input::is_pending)
    }

    /// The first quotation that has been neither typed nor found.
    fn sought(&self) -> Option<Typed> {
        self.inputs.iter().find(|input| input.is_quoted && input.is_pending())?.values.first().cloned()
    }

    fn has_unsaved(&self) -> bool {
        self.inputs.iter().any(Input::is_unsaved)
    }

    /// A condition that held from the start proves nothing before a commit.
    async fn is_until_met(&mut self) -> Result<bool> {
        let Some(check) = &self.goal.until else { return Ok(false) };
        let holds = self.session.holds(check).await?;
        self.session.counsel.current().task.until = Some(holds);
        let is_met = holds && !self.has_pending() && (self.has_committed || !self.until_held_at_start);
        if is_met {
            self.note_evidence("`until` holds");
        }
        Ok(is_met)
    }

    fn ground<'s>(&mut self, seen: &'s Seen, scope: Option<u32>) -> Ground<'s> {
        if !self.has_unsaved() {
            self.baseline.note(&seen.capture.tree, &self.inputs);
        }
        let mut held = Vec::new();
        for input in &mut self.inputs {
            let placed = input.placed.as_ref().filter(|placed| !input.is_saved && !placed.written.is_empty());
            let control = placed.and_then(|placed| Some((placed.rank, filling::locate(&placed.control, seen)?)));
            input.shown_in = control.iter().map(|(_, n)| *n).collect();
            held.extend(control);
        }
        let applied = self.inputs.iter().filter(|input| input.placed.is_some()).count();
        Ground { seen, scope, held: held.into_iter().sorted().map(|(_, n)| n).collect(), applied }
    }

    /// One call decides each input that is left, and the next action.
    async fn turn(&mut self, ground: &Ground<'_>) -> Result<Turn> {
        let (seen, fields) = (ground.seen, ground.fields());
        self.enter_phase(match self.has_pending() {
            true if fields.is_empty() => "find-inputs",
            true => "bind-inputs",
            false => "inputs-applied",
        });
        let open = self.inputs.iter().enumerate().filter(|(_, input)| input.placed.is_none()).collect_vec();
        let bind = |input: &Input| Inquiry {
            sealed: input.has_secret(),
            ..self.session.target_inquiry("bind", &input.name, Offer::Nodes(fields.clone()), ground.scope)
        };
        let mut controls = ground.controls(&self.trail, &self.task);
        controls.retain(|n| {
            seen.capture
                .tree
                .get(*n)
                .and_then(|node| node.link.as_ref())
                .is_none_or(|link| Url::parse(link).is_err() || self.is_callers_site(link))
        });
        let offer = Offer::Moves(controls.into(), ground.other_moves(&self.trail, self.sought().is_some()));
        let action = self.session.target_inquiry("action", &self.task, offer, ground.scope);
        let inquiries = [action].into_iter().chain(open.iter().map(|(_, input)| bind(input))).collect_vec();
        let mut decided = self.session.counsel.decide(seen, &inquiries).await?.into_iter();
        let action = decided.next().ok_or_else(|| Failure::new(Reason::PolicyError, "the policies gave no verdict"))?;
        let verdicts: Vec<Leftover> = open.iter().map(|(index, _)| *index).zip(decided).collect();

        if let Some(leftover) = verdicts.iter().find(|(_, verdict)| verdict.ruling == Ruling::Ambiguous) {
            return Ok(Turn::Stuck(self.unplaced(seen, std::slice::from_ref(leftover))));
        }
        let bindings = verdicts.iter().filter_map(|(index, verdict)| Some((*index, verdict.node()?))).collect_vec();
        if let Some(n) = bindings.iter().map(|(_, n)| *n).duplicates().next() {
            return Ok(Turn::Stuck(Failure::new(
                Reason::Ambiguous,
                format!("two inputs both fit {}", seen.page.label(n)),
            )));
        }
        if !bindings.is_empty() {
            return Ok(Turn::Write(bindings));
        }
        Ok(match action.key().and_then(|key| Move::from_key(seen, key)) {
            Some(next) => Turn::Take(next, verdicts),
            None => Turn::Stuck(self.no_way_on(ground, &action, verdicts)),
        })
    }

    fn no_way_on(&self, ground: &Ground, action: &Decided, mut leftovers: Vec<Leftover>) -> Failure {
        let seen = ground.seen;
        leftovers.retain(|(index, _)| self.inputs[*index].is_pending());
        let form = ground.held.first().and_then(|n| seen.page.get(*n)).map(|field| field.form);
        if let Some(missing) = form.and_then(|form| filling::missing_values(seen, form)) {
            return missing;
        }
        let best = action.nodes().next().map(|n| format!(" ({})", seen.page.label(n))).unwrap_or_default();
        match action.ruling {
            Ruling::Unsure => {
                Failure::new(Reason::Unsure, format!("the next action is not certain: {}{best}", action.why))
            }
            Ruling::Ambiguous => Failure::new(Reason::Ambiguous, format!("more than one action fits: {}", action.why)),
            _ if !leftovers.is_empty() => self.unplaced(seen, &leftovers),
            _ if self.goal.until.is_some() => {
                Failure::new(Reason::Unverified, format!("`until` is not met, and {}", action.why))
            }
            _ => Failure::new(Reason::Unverified, format!("nothing proves the task done, and {}", action.why)),
        }
    }

    fn enter_phase(&self, phase: &str) {
        let task = &mut self.session.counsel.current().task;
        task.phase = Some(phase.to_owned());
        task.inputs = self.inputs.iter().map(Input::for_policies).collect();
    }

    fn note_evidence(&self, evidence: &str) {
        let evidence = self.session.safe(evidence);
        self.session.counsel.current().result.evidence.push(evidence);
    }

    /// Adds what was tried, and where it ended.
    fn with_story(&self, seen: &Seen, failure: Failure) -> Failure {
        let tried = if self.trail.words.is_empty() {
            "nothing was clicked".to_owned()
        } else {
            format!("tried: {}", self.trail.words.join(", "))
        };
        Failure { message: format!("{} ({tried}; now at {})", failure.message, seen.page.url()), ..failure }
    }

    fn check_step_limit(&self, seen: &Seen) -> Result<()> {
        let most = self.goal.max_steps.unwrap_or(DEFAULT_STEPS);
        if self.trail.words.len() < most as usize {
            return Ok(());
        }
        Err(self.with_story(seen, Failure::new(Reason::StepLimit, format!("the goal has taken its {most} steps"))))
    }
}
