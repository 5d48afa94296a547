//! Doing one thing to the page: guards first, then attempts until the control is ready. It is dispatched once at most.

use jevhost_browser::{Acted, Effects, Obstacle};
use jevhost_core::text::{cut, quoted};
use jevhost_core::{Action, Gesture, Reason, State, Target, Typed};
use jevhost_policy::wit;

use super::{Found, Operation, Session};
use crate::controls::Written;
use crate::counsel::Seen;
use crate::failure::{Failure, Result};

/// The clicks that policies get to clear what covers one target.
const CLEARING_CLICKS: usize = 8;
const COVER_CHARS: usize = 120;

/// An action, less the element that it lands on, which may have to be found again.
pub(crate) struct Deed<'a> {
    /// As guards and messages name it.
    operation: Operation,
    action: Box<dyn Fn(Target) -> Action + Send + Sync + 'a>,
    /// Beside the target, guards must see these: the option being chosen, the place of a drop.
    related: Vec<Found>,
    /// The fields that it may send.
    sent: Vec<Written>,
    commits: bool,
    settles: bool,
}

impl<'a> Deed<'a> {
    pub fn new(operation: Operation, action: impl Fn(Target) -> Action + Send + Sync + 'a) -> Self {
        Self {
            operation,
            action: Box::new(action),
            related: Vec::new(),
            sent: Vec::new(),
            commits: false,
            settles: true,
        }
    }

    /// A click, in the service of `operation`.
    pub fn click(operation: Operation) -> Self {
        Self::new(operation, |target| Action::Point { target, gesture: Gesture::Click })
    }

    pub fn related(mut self, related: impl IntoIterator<Item = Found>) -> Self {
        self.related.extend(related);
        self
    }

    pub fn sending(self, sent: Vec<Written>) -> Self {
        Self { sent, ..self }
    }

    /// It is known to commit, whether or not it causes a writing request.
    pub fn committing(self, commits: bool) -> Self {
        Self { commits, ..self }
    }

    /// Whether to wait for the page afterwards.
    pub fn settling(self, settles: bool) -> Self {
        Self { settles, ..self }
    }
}

impl Session {
    /// Waits until the target can take it, and does it. `found` follows the target if the page redraws it.
    pub(crate) async fn perform(&mut self, found: &mut Found, deed: Deed<'_>) -> Result<Effects> {
        let mut patience = self.patience();
        let mut clearing_clicks = 0;
        loop {
            let obstacle = match self.attempt(&found.seen, Some(found), &deed, (deed.action)(found.target)).await? {
                Acted::Done(effects) => return Ok(effects),
                Acted::NotReady(obstacle) => obstacle,
            };
            if obstacle == Obstacle::Rewritten
                && let Some(mismatch) = self.first_mismatch(&mut deed.sent.clone()).await?
            {
                return Err(mismatch);
            }
            let is_covered = matches!(obstacle, Obstacle::Covered { .. });
            if is_covered && clearing_clicks < CLEARING_CLICKS && self.clear_cover(&obstacle).await? {
                clearing_clicks += 1;
            } else if is_final(&obstacle) || !self.pause(&mut patience).await? {
                return Err(self.in_the_way(&found.label(), &obstacle));
            }
            if let Some(again) = self.find_again(found).await? {
                *found = again;
            }
        }
    }

    /// The same for an action with no target of its own: a navigation, a key, a tab.
    pub(crate) async fn perform_on_page(&mut self, operation: Operation, action: Action) -> Result<Effects> {
        let deed = Deed::new(operation, |_| action.clone());
        let mut patience = self.patience();
        loop {
            let needs_page = self.counsel.stack.has_guards() && matches!(action, Action::Press { .. });
            let seen = if needs_page { self.observe().await? } else { self.counsel.last_seen() };
            match self.attempt(&seen, None, &deed, action.clone()).await? {
                Acted::Done(effects) => return Ok(effects),
                Acted::NotReady(obstacle) if is_final(&obstacle) || !self.pause(&mut patience).await? => {
                    return Err(self.in_the_way("the page", &obstacle));
                }
                Acted::NotReady(_) => {}
            }
        }
    }

    async fn attempt(&mut self, seen: &Seen, found: Option<&Found>, deed: &Deed<'_>, action: Action) -> Result<Acted> {
        self.counsel.check_halt()?;
        self.touched = found.map(Found::handle);
        self.counsel.keeper.check_may_act()?;
        let context = self.context().await?.clone();
        let text = match &action {
            Action::Fill { text, .. } | Action::Type { text, .. } => Some(text.clone()),
            _ => None,
        };
        let may_commit = self.counsel.current().may_commit;
        let commits = may_commit && (deed.commits || self.modifiers.commit == Some(true));
        let (intent, what) = self.intent(seen, found, deed, &action, commits).await?;
        let (permit, _) = self.counsel.permit(seen, &intent, &what, action).await?;
        if let (Some(found), Some(text)) = (found, &text) {
            self.prepare_write(found, text).await?;
        }
        if commits {
            self.before_marked_commit(&what).await?;
        }
        // Guards and people may have taken long.
        self.counsel.check_halt()?;
        // Set first, since nothing below runs if the caller drops this future.
        let was_committed = std::mem::replace(&mut self.committed, true);
        let acted = if deed.settles {
            context.act(permit, self.timeout()).await
        } else {
            context.act_unsettled(permit, self.timeout()).await
        };
        self.has_acted |= !matches!(acted, Ok(Acted::NotReady(_)));
        self.committed = was_committed
            || match &acted {
                Ok(Acted::NotReady(_)) => false,
                Ok(Acted::Done(effects)) => commits || (may_commit && self.has_submitted(effects)),
                Err(_) => may_commit && deed.operation != Operation::Navigate,
            };
        self.counsel.check_halt()?;
        Ok(acted?)
    }

    /// What guards are shown, and the same in words.
    async fn intent(
        &self,
        seen: &Seen,
        found: Option<&Found>,
        deed: &Deed<'_>,
        action: &Action,
        commits: bool,
    ) -> Result<(wit::Intent, String)> {
        let mut intent = wit::Intent { commits, ..wit::Intent::new(deed.operation.to_string()) };
        let mut what = vec![deed.operation.to_string()];
        match action {
            Action::Navigate(url) => intent.url = Some(self.counsel.redactor().url(url.as_str())),
            Action::Press { key, .. } => intent.text = Some(key.clone()),
            Action::Fill { text, .. } | Action::Type { text, .. } if text.is_public() => {
                intent.text = Some(self.counsel.redactor().text(text.shown()));
            }
            _ => {}
        }
        what.extend(intent.url.clone().or_else(|| intent.text.clone().filter(|_| deed.operation == Operation::Press)));
        what.extend(found.map(Found::label));
        if self.counsel.stack.has_guards() {
            let (view, _) = self.counsel.frame(seen);
            let target = found.and_then(|found| found.n);
            let activated = self.context().await?.activates(action).await?;
            let others = activated.into_iter().chain(deed.related.iter().map(Found::handle));
            let mut related: Vec<u32> =
                others.filter_map(|handle| seen.capture.number(handle)).filter(|n| Some(*n) != target).collect();
            related.dedup();
            what.extend(related.iter().map(|n| format!("({})", seen.page.label(*n))));
            let nodes = || target.iter().chain(&related).filter_map(|n| seen.page.get(*n));
            let may_commit = self.counsel.current().may_commit;
            intent.commits |=
                may_commit && deed.operation != Operation::Hover && nodes().any(|node| node.is(State::Submit));
            intent.url = intent.url.or_else(|| nodes().find_map(|node| node.link.clone()));
            intent.target = target.and_then(|n| view.node(n));
            intent.related = related.iter().filter_map(|n| view.node(*n)).collect();
        }
        Ok((intent, what.join(" ")))
    }

    async fn prepare_write(&self, found: &Found, text: &Typed) -> Result<()> {
        if !text.secrets().is_empty() {
            // An element that is gone takes no text: the attempt finds that out.
            let inspected = self.context().await?.inspect(&[found.handle()]).await?.pop().flatten();
            inspected.iter().try_for_each(|field| self.counsel.check_secret_sites(text, &field.frame_url))?;
        }
        self.counsel.redactor().note_write(found.handle(), text, &found.seen.capture);
        Ok(())
    }

    /// Lets the policies click one control of what covers a target. That is no commit.
    async fn clear_cover(&mut self, obstacle: &Obstacle) -> Result<bool> {
        let Obstacle::Covered { by: Some(cover), .. } = obstacle else { return Ok(false) };
        let seen = self.observe().await?;
        let Some(n) = seen.capture.number(*cover) else { return Ok(false) };
        let Some(control) = self.counsel.respond_in_page(&seen, "overlay", n).await? else { return Ok(false) };
        let (found, deed) = (Found::at(&seen, control)?, Deed::click(Operation::Click));
        self.note_commits();
        let may_commit = std::mem::replace(&mut self.counsel.current().may_commit, false);
        let acted = self.attempt(&seen, Some(&found), &deed, (deed.action)(found.target)).await;
        self.counsel.current().may_commit = may_commit;
        self.mark = self.context().await?.mark();
        Ok(matches!(acted?, Acted::Done(_)))
    }

    fn in_the_way(&self, label: &str, obstacle: &Obstacle) -> Failure {
        let (reason, message) = match obstacle {
            Obstacle::Gone => (Reason::NotFound, format!("{label} has left the page")),
            Obstacle::Changed => (Reason::Unsteady, format!("{label} has become something else")),
            Obstacle::Hidden => (Reason::Hidden, format!("{label} is not visible")),
            Obstacle::Disabled => (Reason::Disabled, format!("{label} is disabled")),
            Obstacle::Readonly => (Reason::Readonly, format!("{label} is read-only")),
            Obstacle::Moving => (Reason::Unsteady, format!("{label} does not stop moving")),
            Obstacle::Covered { by, description } => {
                let seen = self.counsel.last_seen();
                let known = by.and_then(|cover| seen.capture.number(cover)).map(|n| seen.page.label(n));
                let said = (!description.is_empty())
                    .then(|| quoted(&cut(&self.counsel.redactor().text(description), COVER_CHARS)));
                let cover = known.or(said).unwrap_or_else(|| "an element with no text".to_owned());
                (Reason::Covered, format!("{label} is covered by {cover}"))
            }
            Obstacle::Rewritten => (Reason::Unsteady, format!("a field changes whenever {label} is pressed")),
            Obstacle::Unfocusable => (Reason::WrongControl, format!("{label} does not take the focus")),
            Obstacle::WrongControl => (Reason::WrongControl, format!("{label} is not a control that can do this")),
            Obstacle::BadValue => (
                Reason::ValueMismatch,
                format!("{label} cannot hold this value; write a date as 2026-01-05, and a time as 17:05"),
            ),
            Obstacle::OptionDisabled => (Reason::Disabled, format!("that option of {label} is disabled")),
            Obstacle::Tabs { matching: 0 } => (Reason::NotFound, "there is no such tab".to_owned()),
            Obstacle::Tabs { matching } => (Reason::Ambiguous, format!("{matching} tabs fit")),
            Obstacle::NoHistory => (Reason::Navigation, "there is no page to go back to".to_owned()),
        };
        Failure::new(reason, message)
    }
}

/// No waiting mends it.
fn is_final(obstacle: &Obstacle) -> bool {
    matches!(
        obstacle,
        Obstacle::WrongControl | Obstacle::BadValue | Obstacle::NoHistory | Obstacle::Tabs { matching: 2.. }
    )
}
