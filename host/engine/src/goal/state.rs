//! The states of a goal.

use jevhost_core::Reason;

use super::commit::Commit;
use super::moves::{Expectation, Move};
use crate::page::Observation;
use crate::policy::Decided;

/// What a goal does next.
pub(super) enum GoalState {
    /// Look at the page. One call of the policies binds the inputs that are left, and picks the next move.
    Plan,
    /// Write inputs. Each binding is an input's place in the goal's list, and the node of its control.
    Fill {
        seen: Observation,
        bindings: Vec<(usize, u32)>,
    },
    /// Make a move that leads to the form, or through it.
    Advance(PlannedMove),
    /// Make a move that only looks for the form, or take the last of those back.
    Explore(PlannedMove),
    /// Make the move that saves.
    Save(PlannedMove),
    /// Answer the dialogs that the save has opened.
    Confirm(Commit),
    /// Wait for evidence of the save.
    Prove(Commit),
    Done(Reason),
}

pub(super) struct PlannedMove {
    pub seen: Observation,
    pub next: Move,
    /// It sends a form, which need not be the save.
    pub submits: bool,
    pub expected: Expectation,
}

/// How far the goal has come, in the words that policies are told.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Phase {
    FindInputs,
    BindInputs,
    InputsApplied,
    Readback,
}

/// The place of an input that has no control on this page, and why it has none.
pub(super) type Unbound = (usize, Decided);
