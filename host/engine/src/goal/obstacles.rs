//! What on a page keeps a goal from going on.

use itertools::Itertools;
use jevhost_core::text::{cut, quoted};
use jevhost_core::{Changes, Node, State};

use super::run::GoalRun;
use crate::failure::Failure;
use crate::page::Observation;

const OBJECTION_CHARS: usize = 300;

impl GoalRun<'_> {
    /// Adds the dialog that covers the page, a disabled button of the filled form, and what the form objects.
    pub(super) fn with_obstacles(&self, seen: &Observation, failure: Failure) -> Failure {
        let (page, nodes) = (&seen.page, seen.page.nodes());
        let is_on_top = |node: &&Node| node.has_role(&["dialog", "alertdialog"]) && !node.is(State::Covered);
        let covers = !self.has_unsaved() && nodes.iter().any(|node| node.is(State::Covered));
        let dialog = nodes.iter().rfind(is_on_top).filter(|_| covers);
        let button = nodes.iter().find(|node| self.has_unsaved() && node.is(State::Submit) && node.is(State::Disabled));
        let obstacles = [
            dialog.map(|dialog| format!("; {} is in the way", page.label(dialog.n))),
            button.map(|button| format!("; {} is disabled", page.label(button.n))),
            self.objection(seen).map(|said| format!("; the page says {said}")),
        ];
        Failure { message: failure.message + &obstacles.into_iter().flatten().join(""), ..failure }
    }

    /// The alerts and errors that have come since the inputs were written, in quotes.
    pub(super) fn objection(&self, seen: &Observation) -> Option<String> {
        let blank = self.blank_form.as_ref().filter(|_| self.has_unsaved())?;
        let Changes { appeared, changed, .. } = Changes::between(&blank.capture, &seen.capture);
        let objects = |node: &&Node| {
            let mut around = std::iter::once(*node).chain(seen.page.ancestors(node.n));
            !node.actionable && !node.is_field() && around.any(|it| it.role == "alert" || it.is(State::Alarming))
        };
        let news = appeared.into_iter().chain(changed).sorted().filter_map(|n| seen.page.get(n));
        let said = news.filter(objects).map(|node| &node.text).filter(|text| !text.is_empty()).join(" ");
        said.contains(char::is_alphabetic).then(|| quoted(&cut(&said, OBJECTION_CHARS)))
    }
}
