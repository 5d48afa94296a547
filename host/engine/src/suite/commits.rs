//! One row's way through the journal.

use std::sync::Arc;

use async_trait::async_trait;
use jevhost_core::Reason;
use jevhost_core::result::StepResult;
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use crate::CommitGate;
use crate::failure::{Failure, Result};
use crate::journal::{Journal, RowState};

/// One save passes the gate twice at most: as a click that is known to commit, and as its request.
const PASSES_OF_ONE_SAVE: u32 = 2;

/// Marks a row as attempted before its first commit, and afterwards as whatever is known for sure.
pub(super) struct RowGate {
    journal: Arc<Journal>,
    row: usize,
    marked: OnceCell<()>,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    /// Since the last step ended.
    passes: u32,
    /// A step has sent something that the site did not refuse.
    may_have_saved: bool,
    was_refused: bool,
}

impl RowGate {
    pub fn new(journal: Arc<Journal>, row: usize) -> Arc<Self> {
        Arc::new(Self { journal, row, marked: OnceCell::new(), tally: Mutex::default() })
    }

    pub fn note_step(&self, step: &StepResult) {
        let mut tally = self.tally.lock();
        let passes = std::mem::take(&mut tally.passes);
        if passes == 0 && step.commits.is_empty() {
            return;
        }
        let all_refused = step.commits.iter().all(|request| matches!(request.status, Some(400..500)));
        let is_refusal = match step.reason {
            Some(Reason::Rejected) if step.commits.len() > 1 => all_refused,
            // The page may have said no to a request that was answered with 200.
            Some(Reason::Rejected) => passes <= PASSES_OF_ONE_SAVE,
            Some(Reason::InvalidForm) => passes < PASSES_OF_ONE_SAVE && step.commits.is_empty(),
            _ => false,
        };
        tally.was_refused |= is_refusal;
        tally.may_have_saved |= !is_refusal;
    }

    /// To be called once the row's browser context has closed.
    pub async fn settle(&self, outcome: &Result<()>, committed: bool) -> Result<()> {
        let was_only_refused = {
            let tally = self.tally.lock();
            tally.was_refused && !tally.may_have_saved && tally.passes == 0
        };
        let state = match outcome {
            Ok(()) => RowState::Done,
            Err(failure) if failure.reason == Reason::ExpectedStatus => RowState::Done,
            Err(_) if was_only_refused => RowState::Rejected,
            Err(_) if committed => RowState::Attempted,
            Err(failure) if self.marked.initialized() && never_reached_the_page(failure) => {
                self.journal.found(self.row)
            }
            Err(_) => return Ok(()),
        };
        self.mark(state).await
    }

    async fn mark(&self, state: RowState) -> Result<()> {
        let unwritten = |message| Failure { ends_run: true, ..Failure::new(Reason::WriteError, message) };
        self.journal.mark(self.row, state).await.map_err(unwritten)
    }
}

/// The click that was to commit could not be made.
fn never_reached_the_page(failure: &Failure) -> bool {
    matches!(failure.reason, Reason::Disabled | Reason::Covered | Reason::Hidden | Reason::Unsteady | Reason::NotFound)
}

#[async_trait]
impl CommitGate for RowGate {
    async fn before_commit(&self) -> Result<()> {
        self.tally.lock().passes += 1;
        self.marked.get_or_try_init(|| self.mark(RowState::Attempted)).await.map(drop)
    }
}
