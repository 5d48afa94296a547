//! What a step asks to have done.

use std::time::Duration;

use jevhost_core::{Action, Call, Gesture, Target};

use crate::target::{Operation, ResolvedTarget};

/// What an action is for, which decides the checks around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A click or a key, which may send a form. The unsent fields are checked before it, and its writes after it.
    Activate,
    /// It sends no form, but the page may save something. Its writes are checked after it.
    Manipulate,
    /// A part of setting a control. `finish_edits` checks values and writes once all parts are done.
    Edit,
    /// Going to another page or tab, which leaves the unsent fields behind.
    Leave,
    /// The flow's own request. The page sends what it has put off first, and is then left as it is.
    Call,
    /// Scrolling.
    View,
}

pub(super) enum Subject<'a> {
    /// The action is made anew for each attempt, as the element may have been found again.
    Element(&'a mut ResolvedTarget, Box<dyn Fn(Target) -> Action + Send + Sync + 'a>),
    Page(Action),
}

pub(crate) struct ActionRequest<'a> {
    pub(super) subject: Subject<'a>,
    /// As guards and messages name it.
    pub(super) operation: Operation,
    pub(super) purpose: Purpose,
    /// Beside the target, guards must see these: the option being chosen, the place of a drop.
    pub(super) related: Vec<ResolvedTarget>,
    pub(super) commits: bool,
    pub(super) settles: bool,
    /// How long the target may take to be ready, if that is less than the step's timeout.
    pub(super) patience: Option<Duration>,
}

impl<'a> ActionRequest<'a> {
    /// `found` follows the element if the page redraws it.
    pub fn on(
        found: &'a mut ResolvedTarget,
        operation: Operation,
        action: impl Fn(Target) -> Action + Send + Sync + 'a,
    ) -> Self {
        Self::new(Subject::Element(found, Box::new(action)), operation)
    }

    /// An action with no target of its own: a navigation, a key, a tab.
    pub fn on_page(operation: Operation, action: Action) -> Self {
        Self::new(Subject::Page(action), operation)
    }

    /// Guards are shown its URL as a navigation. If it writes, they review it again as a request.
    pub fn call(call: Call) -> Self {
        let action = Action::Call(Box::new(call));
        Self { purpose: Purpose::Call, settles: false, ..Self::on_page(Operation::Navigate, action) }
    }

    /// The pointer's gesture for `operation`. Any operation that has none of its own takes a click.
    pub fn point(found: &'a mut ResolvedTarget, operation: Operation) -> Self {
        let gesture = match operation {
            Operation::DblClick => Gesture::DoubleClick,
            Operation::RightClick => Gesture::RightClick,
            Operation::Hover => Gesture::Hover,
            _ => Gesture::Click,
        };
        Self::on(found, operation, move |target| Action::Point { target, gesture })
    }

    fn new(subject: Subject<'a>, operation: Operation) -> Self {
        use Operation::*;
        let purpose = match operation {
            Click | DblClick | RightClick | Press | Download => Purpose::Activate,
            Hover | Upload | Drag | Drop => Purpose::Manipulate,
            Fill | Type | Select | Check | Uncheck | Bind => Purpose::Edit,
            Navigate | Tab => Purpose::Leave,
            Scroll | Within | Inspect => Purpose::View,
        };
        Self { subject, operation, purpose, related: Vec::new(), commits: false, settles: true, patience: None }
    }

    /// For a key or a click that only serves to set a control.
    pub fn editing(self) -> Self {
        Self { purpose: Purpose::Edit, ..self }
    }

    /// For a choice that may send a form.
    pub fn activating(self) -> Self {
        Self { purpose: Purpose::Activate, ..self }
    }

    pub fn related(mut self, related: impl IntoIterator<Item = ResolvedTarget>) -> Self {
        self.related.extend(related);
        self
    }

    /// It is known to commit, whether or not it causes a writing request.
    pub fn committing(self, commits: bool) -> Self {
        Self { commits, ..self }
    }

    /// Whether to wait for the page afterwards.
    pub fn settling(self, settles: bool) -> Self {
        Self { settles, ..self }
    }

    pub fn waiting_at_most(self, patience: Option<Duration>) -> Self {
        Self { patience, ..self }
    }

    pub(super) fn target(&self) -> Option<&ResolvedTarget> {
        match &self.subject {
            Subject::Element(found, _) => Some(found),
            Subject::Page(_) => None,
        }
    }

    pub(super) fn action(&self) -> Action {
        match &self.subject {
            Subject::Element(found, action) => match (action(found.target), self.related.first()) {
                // The place of a drop may have been found again too.
                (Action::Drag { source, .. }, Some(place)) => Action::Drag { source, target: place.target },
                (action, _) => action,
            },
            Subject::Page(action) => action.clone(),
        }
    }
}
