//! After a save: gathering the evidence, and what the completion policies make of it. Nothing here saves again.

use std::collections::HashSet;

use itertools::Itertools;
use jevhost_browser::{Effects, WriteOutcome};
use jevhost_core::{Action, Changes, Node, Reason};
use jevhost_policy::{Assessment, wit};
use url::Url;

use super::input::Readback;
use super::moves::{Move, Verb};
use super::readback::Later;
use super::{GRACE, Progress, Pursuit};
use crate::Session;
use crate::counsel::{Aftermath, Offer, Seen};
use crate::failure::{Failure, Result};
use crate::session::{Deed, Found, Operation};

/// A move that may have saved, and what is known of it.
pub(super) struct Commit {
    pub before: Seen,
    pub made: Move,
    /// The policies took it for the save, whether or not it sent anything.
    pub is_save: bool,
    requests: Vec<wit::Request>,
    alert: Option<String>,
    was_declined: bool,
    /// The page was fetched after the save, and is not the answer to the save itself, which may only echo the form.
    is_from_server: bool,
}

impl Commit {
    pub fn new(session: &Session, before: &Seen, effects: &Effects, made: Move, dialogs_before: usize) -> Self {
        let writes = session.writes();
        let is_answer = |url: &str| {
            writes
                .iter()
                .any(|write| write.request.url == url && !matches!(write.outcome, WriteOutcome::Status(300..400)))
        };
        let fetched = effects.navigation.as_ref().filter(|page| page.status.is_some() && !is_answer(&page.url));
        let dialogs = session.counsel.current().result.dialogs[dialogs_before..].to_vec();
        Self {
            before: before.clone(),
            made,
            is_save: false,
            requests: writes.iter().map(|write| session.counsel.write_for_policies(before, write)).collect(),
            alert: dialogs.iter().rfind(|dialog| dialog.kind == "alert").map(|dialog| dialog.message.clone()),
            was_declined: dialogs.iter().any(|dialog| dialog.answer == "dismiss"),
            is_from_server: fetched.is_some() && !writes.is_empty(),
        }
    }

    pub fn is_sent(&self) -> bool {
        !self.requests.is_empty()
    }

    pub fn aftermath(&self) -> Aftermath {
        let extras = self.alert.iter().map(|message| ("alert".to_owned(), message.clone())).collect();
        Aftermath { before: self.before.clone(), requests: self.requests.clone(), extras }
    }

    fn changes(&self, seen: &Seen) -> Changes {
        Changes::between(&self.before.capture, &seen.capture)
    }
}

impl Pursuit<'_> {
    pub(super) async fn prove(&mut self, mut commit: Commit) -> Result<Progress> {
        let patience = &mut self.session.patience();
        let mut last: Option<(Seen, String)> = None;
        let (seen, why) = loop {
            let seen = self.look().await?;
            self.note_late_writes(&mut commit).await?;
            let why = match last.take().filter(|(before, _)| before.is(&seen)) {
                Some(_) if self.is_until_met().await? => return Ok(Progress::Passed(Reason::Verified)),
                Some((_, why)) => why,
                None => match self.assess(&commit, &seen).await? {
                    (Some(progress), _) => return Ok(progress),
                    (None, why) => match self.confirm_in_page(&commit, &seen).await? {
                        Some(progress) => return Ok(progress),
                        None => why,
                    },
                },
            };
            let has_sign = commit.is_sent() || commit.was_declined || !commit.changes(&seen).is_empty();
            let has_waited = has_sign && self.goal.until.is_none() && self.session.waited(patience) >= GRACE;
            if has_waited || !self.session.pause(patience).await? {
                break (seen, why);
            }
            last = Some((seen, why));
        };
        let what = commit.made.in_words(&commit.before);
        let failure = if commit.was_declined && !commit.is_sent() {
            Failure::new(Reason::Dialog, format!("the dialog after {what} was dismissed, so nothing was saved"))
        } else if !commit.is_sent() && commit.changes(&seen).is_empty() {
            Failure::new(
                Reason::EffectUnknown,
                format!("nothing shows what became of {what}, and it is not tried again"),
            )
        } else if self.goal.until.is_some() && !self.has_pending() {
            Failure::new(Reason::Unverified, format!("`until` did not hold after {what}, which is not tried again"))
        } else if let Some(progress) = self.look_further(&mut commit, &seen).await? {
            return Ok(progress);
        } else {
            let remedy = if self.has_unsaved() { "" } else { "; a task with no values needs `until`" };
            Failure::new(Reason::Unverified, format!("{what} is not proved, and is not tried again: {why}{remedy}"))
        };
        Err(self.with_story(&seen, failure))
    }

    /// A page may send its request a while after the click.
    async fn note_late_writes(&mut self, commit: &mut Commit) -> Result<()> {
        if self.session.writes().len() > commit.requests.len() {
            self.session.taken(&Effects::default()).await?;
            let shown = |write| self.session.counsel.write_for_policies(&commit.before, write);
            commit.requests = self.session.writes().iter().map(shown).collect();
        }
        Ok(())
    }

    /// What the page decides, or else why it does not. A refusal is an error.
    pub(super) async fn assess(&mut self, commit: &Commit, seen: &Seen) -> Result<(Option<Progress>, String)> {
        let tree = &seen.capture.tree;
        let Changes { appeared, changed, .. } = commit.changes(seen);
        let new: HashSet<u32> = match seen.capture.url == commit.before.capture.url {
            true => appeared.into_iter().chain(changed).collect(),
            false => tree.nodes().iter().map(|node| node.n).collect(),
        };
        Later { tree, new, is_from_server: commit.is_from_server }.compare(&mut self.inputs, &self.baseline);
        let is_until_met = self.is_until_met().await?;
        self.enter_phase("readback");
        let counsel = &self.session.counsel;
        counsel.current().aftermath = Some(commit.aftermath());
        let (view, task) = counsel.frame(seen);
        let Some(evidence) = &task.last else { return Ok((None, String::new())) };
        let ruling = counsel.thinking(counsel.stack.assess(&view, &task, evidence, &counsel.questioner(seen))).await?;
        let Some(ruling) = ruling else { return Ok((None, "no policy assessed it".to_owned())) };
        let said =
            if ruling.standard { ruling.why.clone() } else { format!("policy {}: {}", ruling.policy, ruling.why) };

        // The caller's own condition outranks what `standard` reads into a page, but not a rule that was written for the site.
        if ruling.what == Assessment::Rejected && !(ruling.standard && is_until_met) {
            self.note_evidence(&said);
            return Err(Failure::new(Reason::Rejected, format!("the save was refused: {said}")));
        }
        if is_until_met {
            return Ok((Some(Progress::Passed(Reason::Verified)), said));
        }
        // A wizard's next page may sum up what has been entered, and none of it is stored yet.
        if !commit.is_save && !commit.is_sent() {
            return Ok((None, said));
        }
        let carried = || self.inputs.iter().filter(|input| input.is_unsaved());
        let differences = carried().filter(|input| input.readback == Readback::Different).map(|input| {
            // What is left of a private value is no longer known as one.
            let slot = input.shown_in.first().filter(|_| input.values.iter().all(|value| value.is_public()));
            format!(
                "{}{}",
                input.name,
                slot.map(|n| format!(" (it shows {})", seen.page.describe(*n))).unwrap_or_default()
            )
        });
        let differences = differences.collect_vec().join(", ");
        if !differences.is_empty() && (self.goal.until.is_none() || self.has_pending()) {
            return Err(Failure::new(Reason::ValueMismatch, format!("the saved record differs in {differences}")));
        }
        let is_read_back = carried().any(|input| input.readback == Readback::Equal);
        let progress = match ruling.what {
            Assessment::Incomplete | Assessment::Rejected => return Ok((None, said)),
            Assessment::Saved => Progress::Onward,
            Assessment::Complete if self.has_pending() => Progress::Onward,
            Assessment::Complete if self.goal.until.is_some() => return Ok((None, said)),
            Assessment::Complete => Progress::Passed(if is_read_back { Reason::Readback } else { Reason::Policy }),
        };
        self.note_evidence(&said);
        self.inputs.iter_mut().filter(|input| input.placed.is_some()).for_each(|input| input.is_saved = true);
        Ok((Some(progress), said))
    }

    /// While nothing has been sent, a button that has just appeared may be what the page waits for.
    async fn confirm_in_page(&mut self, commit: &Commit, seen: &Seen) -> Result<Option<Progress>> {
        let appeared = commit.changes(seen).appeared;
        if commit.is_sent() || appeared.is_empty() {
            return Ok(None);
        }
        let ground = self.ground(seen, None);
        let mut buttons = ground.controls(&self.trail, "");
        buttons.retain(|n| appeared.contains(n) && seen.page.get(*n).is_some_and(|node| node.role == "button"));
        let inquiry = self.session.target_inquiry("action", &self.task, Offer::Nodes(buttons.into()), None);
        let Some(n) = self.session.counsel.decide_one(seen, inquiry).await?.node() else { return Ok(None) };
        Box::pin(self.take(&ground, Move { verb: Verb::Click, n: Some(n) }, &[])).await.map(Some)
    }

    /// Follows one new link that names an input, or else loads the form again: what the server sends counts as read back.
    async fn look_further(&mut self, commit: &mut Commit, seen: &Seen) -> Result<Option<Progress>> {
        if !commit.is_sent() || !self.has_unsaved() {
            return Ok(None);
        }
        let names_input = |text: &str| self.inputs.iter().any(|input| input.is_unsaved() && input.is_in(text));
        let is_lead =
            |node: &&Node| node.link.as_ref().is_some_and(|link| self.is_callers_site(link)) && names_input(&node.text);
        let link = commit
            .changes(seen)
            .appeared
            .iter()
            .filter_map(|n| seen.capture.tree.get(*n))
            .find(is_lead)
            .map(|node| node.n);
        // A form that is filled from its own URL would only show the inputs again.
        let form = Url::parse(&commit.before.capture.url)
            .ok()
            .filter(|url| !url.query_pairs().any(|(_, value)| names_input(&value)));
        let effects = match (link, form) {
            (Some(n), _) if matches!(self.saves(seen, Move { verb: Verb::Click, n: Some(n) }).await, Ok(false)) => {
                self.session.perform(&mut Found::at(seen, n)?, Deed::click(Operation::Click)).await?
            }
            (_, Some(url)) => self.session.perform_on_page(Operation::Navigate, Action::Navigate(url)).await?,
            _ => return Ok(None),
        };
        commit.is_from_server = effects.navigation.is_some_and(|page| page.status.is_some_and(|status| status < 300));
        let seen = self.look().await?;
        Ok(self.assess(commit, &seen).await?.0)
    }
}
