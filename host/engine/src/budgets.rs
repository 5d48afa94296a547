//! The budgets of a run's policies: reserved in memory, and written to the journal before anything is sent.

use std::sync::Arc;

use jevhost_core::Reason;
use jevhost_policy::{Amount, Bill, Budgets};

use crate::failure::{Failure, Result};
use crate::journal::Journal;

/// The budgets that the flows of a run share. Clones are cheap, and share them too.
#[derive(Clone, Default)]
pub struct BudgetBook {
    pub(crate) budgets: Arc<Budgets>,
    journal: Option<Arc<Journal>>,
}

impl BudgetBook {
    /// It goes on from what the journal holds. A dry run writes nothing there.
    pub(crate) fn of(journal: &Arc<Journal>, dry_run: bool) -> Self {
        let earlier = journal.budgets.iter().map(|(policy, name, used)| (policy.clone(), name.clone(), Amount(*used)));
        Self { budgets: Arc::new(earlier.collect()), journal: (!dry_run).then(|| Arc::clone(journal)) }
    }

    /// Takes a bill from the budgets in one step, or denies `what`.
    pub(crate) fn reserve(&self, bill: Bill, what: &str) -> Result<Reservation<'_>> {
        self.budgets.reserve(&bill).map_err(|refusal| Failure::refused(what, &refusal))?;
        Ok(Reservation { book: self, bill, is_spent: false })
    }

    async fn write(&self, bill: &Bill, sign: i64) -> Result<()> {
        let changes: Vec<_> = bill.enforced().map(|(policy, name, amount)| (policy, name, sign * amount.0)).collect();
        let Some(journal) = self.journal.as_ref().filter(|_| !changes.is_empty()) else { return Ok(()) };
        let unwritten = |message| Failure { ends_run: true, ..Failure::new(Reason::WriteError, message) };
        journal.add_to_budgets(changes).await.map_err(unwritten)
    }
}

/// A part of the budgets that is held for one intent. It is given back if this is dropped unspent.
pub(crate) struct Reservation<'a> {
    book: &'a BudgetBook,
    bill: Bill,
    is_spent: bool,
}

impl Reservation<'_> {
    /// To be awaited before the intent is sent, so that a killed run may count too much and never too little.
    pub async fn spend(&mut self) -> Result<()> {
        self.is_spent = true;
        self.book.write(&self.bill, 1).await
    }

    /// For an intent that turned out not to be sent after [`Self::spend`].
    pub async fn refund(mut self) -> Result<()> {
        self.book.write(&self.bill, -1).await?;
        self.is_spent = false;
        Ok(())
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        if !self.is_spent {
            self.book.budgets.release(&self.bill);
        }
    }
}
