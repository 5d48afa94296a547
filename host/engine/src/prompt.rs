//! What a prompt can do with a page that stays open, as under `try` and at a pause.

use std::path::Path;

use async_trait::async_trait;
use futures::future::BoxFuture;
use jevhost_core::Redacted;
use jevhost_core::result::StepResult;
use jevhost_flow::{Error, Loader, Place, Step};

use crate::draft::WrittenFlow;
use crate::failure::{Failure, Result};

/// A flow's page, with its values, secrets and policies. All text that it gives is redacted.
#[async_trait]
pub trait OpenPage: Send + Sync {
    /// Reads and checks one step that a person has typed.
    fn read(&self, loader: &Loader<'_>, line: &str) -> Result<Step, Error>;
    /// A step that does not pass leaves the page open for the next.
    async fn run(&mut self, step: Step, cancelled: BoxFuture<'_, ()>) -> Tried;
    /// The YAML that a judge would see now.
    async fn snapshot(&self) -> Result<String>;
    /// Targets that need no judge, for the controls whose names hold these words. `step` is the key of a step.
    async fn suggest(&self, step: &str, words: &str, most: usize) -> Result<Vec<Suggestion>>;
    /// The steps that have passed, as the text of this file.
    fn write(&self, file: &Path) -> Result<WrittenFlow, Error>;
    /// Leaves the last of them out of that, and says whether there was one.
    fn forget_last(&mut self) -> bool;
    /// Whether a text holds no secret, private value or password that is known so far.
    fn is_public(&self, text: &str) -> bool;
    /// Its last tab, or the browser, has gone.
    fn is_gone(&self) -> bool;
}

/// What came of a step.
#[derive(Debug)]
pub struct Tried {
    /// Several, if it holds others.
    pub steps: Vec<Redacted<StepResult>>,
    pub outcome: Result<()>,
}

#[derive(Debug, Clone)]
pub struct Suggestion {
    pub target: String,
    /// The control's role.
    pub kind: String,
}

/// Where a flow waits for a person.
#[derive(Debug, Clone)]
pub struct Pause {
    pub failure: Failure,
    /// Of the step that did not pass. With none, the flow has no step to go on from.
    pub place: Option<Place>,
    /// That step has sent something that the site has not refused, or may have. It is not run again.
    pub may_have_saved: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resume {
    /// Run the step again.
    Retry,
    /// Go on with the step after it.
    Continue,
    /// Go on with the teardown.
    End,
}

/// Lets a person work on a page as a failed step left it.
#[async_trait]
pub trait FailureHook: Send + Sync {
    async fn pause(&self, page: &mut dyn OpenPage, pause: &Pause) -> Resume;
}
