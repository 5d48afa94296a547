//! One move of a goal: its effect is judged, it is made once, and a dialog that it opens is answered.

use jevhost_browser::Effects;
use jevhost_core::{Action, Changes, Gesture, Reason, Scroll, State, Typed};
use jevhost_policy::wit;

use super::moves::{Ground, Move, Verb, fields_of};
use super::proof::Commit;
use super::{Leftover, Progress, Pursuit};
use crate::counsel::{Inquiry, Offer, Seen};
use crate::failure::{Failure, Result};
use crate::session::{Deed, Found, Operation};

/// A confirmation may lead to another.
const MOST_CONFIRMATIONS: usize = 3;

impl Pursuit<'_> {
    pub(super) async fn take(&mut self, ground: &Ground<'_>, next: Move, leftovers: &[Leftover]) -> Result<Progress> {
        let seen = ground.seen;
        self.check_step_limit(seen)?;
        let saves = self.saves(seen, next).await?;
        let (tree, n) = (&seen.capture.tree, next.n.unwrap_or_default());
        let submits = next.verb == Verb::PressEnter || tree.get(n).is_some_and(|node| node.is(State::Submit));
        let record = tree.ancestors(n).find(|outer| outer.is_record()).map(|record| record.n);
        if next.verb != Verb::Search {
            self.note_named(if saves && record.is_none() { tree.nodes() } else { tree.subtree(record.unwrap_or(n)) });
        }
        if (saves || submits)
            && let Some(progress) = self.hold_back(ground, next.n, leftovers).await?
        {
            return Ok(progress);
        }

        self.session.note_commits();
        self.trail.note(ground, next, saves);
        self.session.note_event(seen, &next.verb.to_string(), next.n, saves || submits);
        let dialogs_before = self.session.counsel.current().result.dialogs.len();
        let mut effects = self.make(seen, next, saves).await?;
        let mut before = seen.clone();
        for _ in 0..if saves { MOST_CONFIRMATIONS } else { 0 } {
            let Some((page, confirmed)) = self.confirm(&before).await? else { break };
            (before, effects) = (page, confirmed);
        }
        self.session.taken(&effects).await.map_err(|failure| match failure.reason {
            Reason::InvalidForm => Failure { reason: Reason::Rejected, ..failure },
            _ => failure,
        })?;

        let mut commit = Commit::new(self.session, seen, &effects, next, dialogs_before);
        commit.is_save = saves;
        self.has_committed |= saves || commit.is_sent();
        self.session.counsel.current().aftermath = Some(commit.aftermath());
        if saves { self.prove(commit).await } else { self.after_advance(commit, submits).await }
    }

    /// Whether it commits the task. A move that the policies forbid ends the goal.
    pub(super) async fn saves(&mut self, seen: &Seen, next: Move) -> Result<bool> {
        let options = ["advance", "commit", "forbidden"].map(|key| wit::Alternative::new(key, key));
        let mut inquiry = Inquiry::new("effect", &self.task, Offer::Options(options.into()));
        inquiry.extras.push(("operation", next.verb.to_string()));
        inquiry.extras.extend(next.n.map(|n| ("node", n.to_string())));
        let effect = self.session.counsel.decide_one(seen, inquiry).await?;
        match effect.key() {
            Some("advance") => Ok(false),
            Some("forbidden") => {
                let failure =
                    Failure::new(Reason::Denied, format!("the goal may not {}: {}", next.in_words(seen), effect.why));
                Err(self.with_story(seen, failure))
            }
            _ => Ok(true),
        }
    }

    async fn make(&mut self, seen: &Seen, next: Move, saves: bool) -> Result<Effects> {
        let (sought, session) = (self.sought(), &mut *self.session);
        let press = |key: &str, target| Action::Press { key: key.to_owned(), target };
        let Some(n) = next.n else {
            return match next.verb {
                Verb::PressEscape => session.perform_on_page(Operation::Press, press("Escape", None)).await,
                _ => session.perform_on_page(Operation::Scroll, Action::Scroll(Scroll::Bottom)).await,
            };
        };
        let mut found = Found::at(seen, n)?;
        let deed = match next.verb {
            Verb::Check | Verb::Uncheck => {
                let written = session.set_toggle(&mut found, next.verb == Verb::Check).await?;
                return session.confirm(vec![written]).await.map(|()| Effects::default());
            }
            Verb::Select => return session.choose_option(found).await.map(|()| Effects::default()),
            Verb::Hover => Deed::new(Operation::Hover, |target| Action::Point { target, gesture: Gesture::Hover }),
            Verb::PressEnter => Deed::new(Operation::Press, move |target| press("Enter", Some(target))),
            Verb::Search => {
                let text = sought.unwrap_or_else(|| Typed::public(""));
                session.write_text(&mut found, text, Operation::Type, true).await?;
                Deed::new(Operation::Press, move |target| press("Enter", Some(target)))
            }
            _ => Deed::click(Operation::Click),
        };
        session.perform(&mut found, deed.committing(saves)).await
    }

    /// A dialog in the page that opened before anything was sent goes to the policies. Confirming it continues the commit.
    async fn confirm(&mut self, before: &Seen) -> Result<Option<(Seen, Effects)>> {
        if !self.session.writes().is_empty() {
            return Ok(None);
        }
        let seen = self.look().await?;
        let appeared = Changes::between(&before.capture, &seen.capture).appeared;
        let has_new_control = |n: u32| {
            seen.page
                .descendants(n)
                .iter()
                .any(|inner| inner.actionable && !inner.is_field() && appeared.contains(&inner.n))
        };
        let mut dialogs = seen
            .page
            .nodes()
            .iter()
            .filter(|node| node.has_role(&["dialog", "alertdialog"]) && !node.is(State::Covered));
        let holds_inputs = |n: u32| {
            self.inputs
                .iter()
                .flat_map(|input| &input.placed)
                .filter_map(|placed| seen.capture.number(placed.control.handle()))
                .any(|field| seen.page.contains(n, field))
        };
        let Some(dialog) = dialogs.rfind(|dialog| has_new_control(dialog.n) && !holds_inputs(dialog.n)) else {
            return Ok(None);
        };
        let Some(button) = self.session.counsel.respond_in_page(&seen, "modal", dialog.n).await? else {
            return Ok(None);
        };
        self.session.note_event(&seen, "click", Some(button), true);
        let effects = self
            .session
            .perform(&mut Found::at(&seen, button)?, Deed::click(Operation::Click).committing(true))
            .await?;
        Ok(Some((seen, effects)))
    }

    /// A step of a wizard may be refused, or may turn out to have been the save.
    async fn after_advance(&mut self, commit: Commit, submits: bool) -> Result<Progress> {
        let seen = self.look().await?;
        let has_moved = seen.capture.url != commit.before.capture.url || fields_of(&seen) != fields_of(&commit.before);
        let is_form_step = commit.made.verb == Verb::Click && (submits || commit.is_sent());
        if is_form_step && self.has_unsaved() {
            if commit.is_sent() && !has_moved && !self.has_pending() {
                return self.prove(commit).await;
            }
            if let Some(progress) = self.assess(&commit, &seen).await?.0 {
                return Ok(progress);
            }
        }
        for placed in self.inputs.iter_mut().flat_map(|input| &mut input.placed) {
            let is_gone = seen.capture.number(placed.control.handle()).is_none();
            if has_moved && (is_gone || seen.capture.url != commit.before.capture.url) {
                placed.written.clear();
            }
        }
        Ok(Progress::Onward)
    }
}

impl crate::Session {
    /// Chooses an option that is on the page, and reads it back where it has a list around it.
    pub(crate) async fn choose_option(&mut self, mut option: Found) -> Result<()> {
        let (seen, n) = (option.seen.clone(), option.n.unwrap_or_default());
        let native = seen.page.ancestors(n).find(|outer| outer.input.as_deref() == Some("select"));
        let written = match (native, seen.capture.tree.get(n)) {
            (Some(list), Some(node)) => {
                let label = self.counsel.redactor().copied(&node.text);
                self.choose_options(&mut Found::at(&seen, list.n)?, vec![label]).await?
            }
            (_, Some(node)) if node.is_toggle() => vec![self.set_toggle(&mut option, true).await?],
            _ => return self.perform(&mut option, Deed::click(Operation::Select)).await.map(drop),
        };
        self.confirm(written).await
    }
}
