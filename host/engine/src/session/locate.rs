//! Finding an element for the owner of an attached tab, who then uses it. That has an entry in the result and the lock.

use std::time::Instant;

use jevhost_browser::{Marked, Marking};
use jevhost_core::Reason;
use jevhost_flow::{Step, StepKind};

use super::owner::Session;
use crate::failure::{Failure, Result};
use crate::target::Operation;

const NAME: &str = "locate";
/// A page may draw an element anew between its being found and marked.
const ATTEMPTS: usize = 3;

impl Session {
    /// Takes the target and the modifiers of a `hover`. `None` if that is optional, and was skipped.
    pub(crate) async fn locate(&mut self, step: &Step) -> Result<Option<Marked>> {
        let began = Instant::now();
        let (outcome, marked) = match self.find_and_mark(step).await {
            Ok(marked) => (Ok(None), Some(marked)),
            Err(failure) => (Err(failure), None),
        };
        self.end_step(&step.modifiers, began, outcome).await.map(|()| marked)
    }

    async fn find_and_mark(&self, step: &Step) -> Result<Marked> {
        let StepKind::Hover(target) = &step.kind else {
            return Err(Failure::new(Reason::BadValue, format!("`{NAME}` takes a target")));
        };
        let lock = &self.policies.lock;
        let recorded = lock.recorded();
        let cx = self.begin_step(step, &step.modifiers);
        self.recorder.current().result.kind = NAME.to_owned();
        let cx = cx?;
        lock.forget_after(recorded);
        lock.begin(step, |words| cx.redactor().message(&words.replacen(step.kind.name(), NAME, 1)));

        let mut attempt = 1;
        loop {
            let found = cx.find(target, Operation::Inspect).await?;
            match cx.page.adapter().await?.mark(found.handle()).await? {
                Marking::Marked(marked) => return Ok(marked),
                Marking::Gone if attempt < ATTEMPTS => attempt += 1,
                Marking::Gone => return Err(found.gone()),
                Marking::InClosedRoot => {
                    let message = format!("{} is in a closed shadow root, which no locator reaches", found.label());
                    return Err(Failure::new(Reason::WrongControl, message));
                }
            }
        }
    }
}
