//! How one run of a flow differs from another.

use std::sync::Arc;

use async_trait::async_trait;
use jevhost_browser::{Browser, StorageState};
use jevhost_core::result::StepResult;
use jevhost_flow::Row;
use tokio_util::sync::CancellationToken;

use crate::budgets::BudgetBook;
use crate::failure::{Failure, Result};

/// Is told of each step as it ends.
pub type StepListener = Arc<dyn Fn(&StepResult) + Send + Sync>;

/// What is kept of a step that passes. One that does not has its whole trace.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tracing {
    /// Nothing, even of a step that does not pass.
    Never,
    #[default]
    Nothing,
    /// What the judge was sent, and what it said.
    Exchanges,
    /// Its screenshot, snapshot and console too.
    Whole,
}

#[derive(Clone, Default)]
pub struct RunOptions {
    pub row: Option<Row>,
    /// Cookies and storage to start with, in place of the flow's `storage_state`.
    pub storage_state: Option<StorageState>,
    /// Work in this open tab of an attached browser, in place of a fresh context.
    pub attach: Option<String>,
    /// The browser of that tab, in place of the host's.
    pub browser: Option<Browser>,
    /// The steps are an agent's: they open only http and https pages, and their checks cannot spell out a secret.
    pub for_agent: bool,
    /// Hold the first commit's request, and end there.
    pub dry_run: bool,
    pub tracing: Tracing,
    pub gate: Option<Arc<dyn CommitGate>>,
    /// In place of the host's own.
    pub budgets: Option<BudgetBook>,
    pub on_step: Option<StepListener>,
    /// Once it is cancelled, a flow that has not committed ends before its next step.
    pub interrupt: CancellationToken,
}

/// Is called before each commit leaves the browser.
#[async_trait]
pub trait CommitGate: Send + Sync {
    /// An error blocks the commit, and ends the step.
    async fn before_commit(&self) -> Result<(), Failure>;
}
