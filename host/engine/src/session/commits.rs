//! What a step has sent that must not be sent again, and what the site made of it.

use itertools::Itertools;
use jevhost_browser::{Effects, Write, WriteOutcome};
use jevhost_core::Reason;
use jevhost_core::text::{cut, quoted};
use url::Url;

use super::Session;
use crate::failure::{Failure, Result};

const SITE_MESSAGE_CHARS: usize = 300;

impl Session {
    /// The running step's writing requests that count.
    pub(crate) fn writes(&self) -> Vec<Write> {
        let mut writes = self.open_context().map(|context| context.writes_since(self.mark)).unwrap_or_default();
        writes.retain(|write| self.counsel.counts(write));
        writes
    }

    /// Enters them in the step's result. Each is entered once, as the mark then moves on.
    pub(crate) fn note_commits(&mut self) {
        let (writes, may_commit) = (self.writes(), self.counsel.current().may_commit);
        if may_commit {
            self.committed |= !writes.is_empty();
            let notes = writes.iter().map(|write| self.counsel.write_note(write)).collect_vec();
            self.counsel.current().result.commits.extend(notes);
        }
        self.mark = self.open_context().map(|context| context.mark()).unwrap_or_default();
    }

    /// A form whose requests were all harmless, or were all kept in, has committed nothing.
    pub(super) fn has_submitted(&self, effects: &Effects) -> bool {
        effects.writes.iter().any(|write| self.counsel.counts(write))
            || (effects.submitted && effects.writes.is_empty())
    }

    /// For an action that is known to commit. It may do so by GET or over a socket, where no request can be held.
    pub(super) async fn before_marked_commit(&self, what: &str) -> Result<()> {
        if self.counsel.options.dry_run && self.modifiers.commit == Some(true) {
            return Err(Failure::new(Reason::DryRun, format!("held back: {what}")));
        }
        if self.counsel.options.dry_run { Ok(()) } else { self.counsel.before_commit().await }
    }

    /// Waits for the answers to the step's writes, for as long as its timeout.
    pub(crate) async fn await_writes(&self) -> Result<Vec<Write>> {
        let mut patience = self.patience();
        let is_pending = |writes: &[Write]| writes.iter().any(|write| write.outcome == WriteOutcome::Pending);
        let mut writes = self.writes();
        if is_pending(&writes) {
            while is_pending(&writes) && self.pause(&mut patience).await? {
                writes = self.writes();
            }
            self.context().await?.settle(self.timeout()).await?;
        }
        Ok(self.writes())
    }

    /// A plain step passes only if the site took what it sent, or with `rejected: true`, only if it did not.
    pub(crate) async fn check_taken(&mut self, effects: &Effects) -> Result<()> {
        let outcome = self.taken(effects).await;
        self.expect_refusal(outcome)
    }

    /// Turns an outcome round if the step says `rejected: true`.
    pub(crate) fn expect_refusal(&self, outcome: Result<()>) -> Result<()> {
        match (self.modifiers.rejected, outcome) {
            (true, Ok(())) => Err(Failure::new(
                Reason::UnexpectedStatus,
                "the site did not refuse it, though the step says `rejected: true`",
            )),
            (true, Err(failure)) if matches!(failure.reason, Reason::Rejected | Reason::InvalidForm) => {
                self.counsel.current().result.evidence.push(failure.message);
                Ok(())
            }
            (_, outcome) => outcome,
        }
    }

    pub(crate) async fn taken(&mut self, effects: &Effects) -> Result<()> {
        // A long poll that a harmless step starts would never be answered.
        let writes = if self.modifiers.commit == Some(false) { self.writes() } else { self.await_writes().await? };
        // A request that was sent again, as after a token was renewed, counts by its last answer.
        for write in writes.iter().rev().unique_by(|write| (&write.request.method, &write.request.url)) {
            let note = self.counsel.write_note(write);
            let request = format!("{} {}", note.method, note.url);
            let (reason, fate) = match &write.outcome {
                WriteOutcome::Status(status @ 400..=499) => {
                    (Reason::Rejected, format!("the site refused {request} with {status}"))
                }
                WriteOutcome::Status(status @ 500..) => {
                    (Reason::EffectUnknown, format!("{request} got {status}, so its effect is unknown"))
                }
                WriteOutcome::Pending if self.modifiers.commit != Some(false) && is_own(write) => {
                    (Reason::EffectUnknown, format!("{request} was sent, and no answer came in time"))
                }
                // Leaving a page cuts off its requests, and that is no fault of theirs.
                WriteOutcome::Failed(why) if is_own(write) && !why.contains("ABORTED") => {
                    (Reason::EffectUnknown, format!("{request} got no answer: {why}"))
                }
                _ => continue,
            };
            let said = self.site_message().await.map(|message| format!(": {message}")).unwrap_or_default();
            return Err(Failure::new(reason, format!("{fate}{said}")));
        }
        if !effects.invalid.is_empty() && !effects.submitted && writes.is_empty() {
            let seen = self.observe().await?;
            let faults = effects.invalid.iter().map(|(field, why)| {
                let label = seen.capture.number(*field).map_or_else(|| "a field".to_owned(), |n| seen.page.label(n));
                format!("{label}: {}", self.counsel.redactor().text(why))
            });
            return Err(Failure::new(
                Reason::InvalidForm,
                format!("the form was not sent: {}", faults.collect_vec().join("; ")),
            ));
        }
        match effects.navigation.as_ref().filter(|navigation| navigation.status.is_none()) {
            Some(jevhost_browser::Navigation { url, error: Some(why), .. }) => Err(Failure::new(
                Reason::Navigation,
                format!("{} did not load: {why}", self.counsel.redactor().url(url)),
            )),
            _ => Ok(()),
        }
    }

    /// What the page's alerts say.
    pub(crate) async fn site_message(&self) -> Option<String> {
        let page = self.observe().await.ok()?.page;
        let alerts = page.nodes().iter().filter(|node| node.role == "alert").map(|node| page.summary(node.n));
        let message = alerts.filter(|text| !text.is_empty()).join(" ");
        (!message.is_empty()).then(|| quoted(&cut(&message, SITE_MESSAGE_CHARS)))
    }
}

/// It goes to the site of the frame that sent it. A stranger's counter that cannot be reached is no lost save.
fn is_own(write: &Write) -> bool {
    let site = |url: &str| Some(Url::parse(url).ok()?.host_str()?.rsplit('.').take(2).join("."));
    site(&write.request.url) == site(&write.request.frame_url)
}
