//! Making a move once, and answering the dialogs that a save opens.

use jevhost_browser::Effects;
use jevhost_core::{Action, Changes, Reason, Scroll, State, Typed};

use super::commit::Commit;
use super::moves::{Verb, fields_of};
use super::run::GoalRun;
use super::state::{GoalState, PlannedMove};
use crate::action::{ActionRequest, execute, finish_edits};
use crate::controls::{choose_option, set_toggle, write_text};
use crate::failure::{Failure, Result};
use crate::page::Observation;
use crate::target::{Operation, ResolvedTarget};

/// A confirmation may lead to another.
const MOST_CONFIRMATIONS: usize = 3;

impl GoalRun<'_> {
    pub(super) async fn save(&mut self, planned: PlannedMove) -> Result<GoalState> {
        self.make(planned, true).await.map(GoalState::Confirm)
    }

    /// A step of a wizard may be refused, or may turn out to have been the save.
    pub(super) async fn advance(&mut self, planned: PlannedMove) -> Result<GoalState> {
        let submits = planned.submits;
        let commit = self.make(planned, false).await?;
        let seen = self.look().await?;
        let has_moved = seen.capture.url != commit.before.capture.url || fields_of(&seen) != fields_of(&commit.before);
        let is_form_step = commit.made.verb == Verb::Click && (submits || commit.is_sent());
        if is_form_step && self.has_unsaved() {
            if commit.is_sent() && !has_moved && !self.has_pending() {
                return Ok(GoalState::Prove(commit));
            }
            if let Ok(state) = self.assess(&commit, &seen).await? {
                return Ok(state);
            }
        }
        for placed in self.inputs.iter_mut().flat_map(|input| &mut input.placed) {
            let is_gone = seen.capture.number(placed.control.handle()).is_none();
            if has_moved && (is_gone || seen.capture.url != commit.before.capture.url) {
                placed.written.clear();
            }
        }
        Ok(GoalState::Plan)
    }

    async fn make(&mut self, planned: PlannedMove, saves: bool) -> Result<Commit> {
        let (cx, PlannedMove { seen, next, submits }) = (self.cx, &planned);
        self.note_move(seen, next.in_words(seen), next.n).await;
        cx.ledger.begin_move();
        self.note_event(seen, &next.verb.to_string(), next.n, saves || *submits);
        // Any other move may reset a field, which is then written again.
        cx.unsent.clear();
        if saves || *submits {
            let unsaved = self.inputs.iter().filter(|input| !input.is_saved).flat_map(|input| &input.placed);
            cx.unsent.add(unsaved.flat_map(|placed| placed.written.clone()).collect());
        }
        let mut commit = Commit::begin(cx, seen, *next, saves);
        commit.note_effects(cx, &self.act(&planned, saves).await.map_err(as_refusal)?);
        self.history.has_saved |= saves || commit.is_sent();
        Ok(commit)
    }

    async fn act(&self, PlannedMove { seen, next, .. }: &PlannedMove, saves: bool) -> Result<Effects> {
        let cx = self.cx;
        let press = |key: &str, target| Action::Press { key: key.to_owned(), target };
        let Some(n) = next.n else {
            let request = match next.verb {
                Verb::PressEscape => ActionRequest::on_page(Operation::Press, press("Escape", None)),
                _ => ActionRequest::on_page(Operation::Scroll, Action::Scroll(Scroll::Bottom)),
            };
            return execute(cx, request).await;
        };
        let mut found = ResolvedTarget::at(seen, n)?;
        let enter = move |target| press("Enter", Some(target));
        let request = match next.verb {
            Verb::Check | Verb::Uncheck => {
                let written = set_toggle(cx, &mut found, next.verb == Verb::Check, true).await?;
                return finish_edits(cx, vec![written]).await.map(|()| Effects::default());
            }
            Verb::Select => {
                return finish_edits(cx, choose_option(cx, found).await?).await.map(|()| Effects::default());
            }
            Verb::Hover => ActionRequest::point(&mut found, Operation::Hover),
            Verb::PressEnter => ActionRequest::on(&mut found, Operation::Press, enter),
            Verb::Search => {
                let text = self.sought().unwrap_or_else(|| Typed::public(""));
                write_text(cx, &mut found, text, Operation::Type, true).await?;
                ActionRequest::on(&mut found, Operation::Press, enter)
            }
            _ => ActionRequest::point(&mut found, Operation::Click),
        };
        execute(cx, request.committing(saves)).await
    }

    /// A dialog in the page that opened before anything was sent goes to the policies. Confirming it continues the save.
    pub(super) async fn confirm(&self, mut commit: Commit) -> Result<GoalState> {
        let mut before = commit.before.clone();
        for _ in 0..MOST_CONFIRMATIONS {
            if !self.cx.ledger.step_writes().is_empty() {
                break;
            }
            let seen = self.look().await?;
            let Some(dialog) = self.new_dialog(&before, &seen) else { break };
            let Some(button) = self.cx.policies.respond_in_page(&seen, "modal", dialog).await? else { break };
            self.note_move(&seen, format!("click {}", seen.page.label(button)), Some(button)).await;
            self.note_event(&seen, "click", Some(button), true);
            let mut button = ResolvedTarget::at(&seen, button)?;
            let click = ActionRequest::point(&mut button, Operation::Click).committing(true);
            commit.note_effects(self.cx, &execute(self.cx, click).await.map_err(as_refusal)?);
            before = seen;
        }
        Ok(GoalState::Prove(commit))
    }

    /// The topmost dialog that has gained a control, unless it is the form itself.
    fn new_dialog(&self, before: &Observation, seen: &Observation) -> Option<u32> {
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
        dialogs.rfind(|dialog| has_new_control(dialog.n) && !holds_inputs(dialog.n)).map(|dialog| dialog.n)
    }
}

/// A goal reports a form that would not be sent as a refused save.
fn as_refusal(failure: Failure) -> Failure {
    if failure.reason == Reason::InvalidForm { Failure { reason: Reason::Rejected, ..failure } } else { failure }
}
