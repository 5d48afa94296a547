//! `--pause-on-failure`: handing a flow's page to a person, and going on from there.

use jevhost_core::{Reason, Status};
use jevhost_flow::Step;

use super::owner::{Section, Session};
use super::tryout::{Origin, Tryout};
use crate::failure::{Failure, Result};
use crate::prompt::{OpenPage, Pause, Resume};

impl Session {
    /// What to do about a step that did not pass.
    pub(super) async fn pause_at(&mut self, step: &Step, failure: &Failure, may_have_saved: bool) -> Resume {
        // Whether a flow that should fail has done so is known only at its end.
        let may_be_expected = self.flow.expect_status.is_some_and(|status| status != Status::Passed);
        if may_be_expected || self.section == Section::Teardown {
            return Resume::End;
        }
        let pause = Pause { failure: failure.clone(), place: Some(step.place.clone()), may_have_saved };
        let resume = match self.pause(&pause).await {
            Resume::Retry if may_have_saved => Resume::End,
            resume => resume,
        };
        if resume != Resume::End {
            self.pauses.are_off = false;
            self.pauses.passed_over.get_or_insert_with(|| failure.clone());
            // The person may have changed those fields, and meant to.
            self.unsent.clear();
        }
        resume
    }

    /// Pauses at a failure that no step has paused at, and gives the flow's outcome with those that it went on from.
    pub(super) async fn end_pauses(&mut self, outcome: Result<()>) -> Result<()> {
        if let Err(failure) = &outcome {
            self.pause(&Pause { failure: failure.clone(), place: None, may_have_saved: false }).await;
        }
        match (self.pauses.passed_over.take(), outcome) {
            (Some(first), Err(last)) if last.status() > first.status() && !last.status().is_ok() => Err(last),
            (Some(first), _) => Err(Failure { message: format!("{first}; the flow went on after a pause"), ..first }),
            (None, outcome) => outcome,
        }
    }

    async fn pause(&mut self, pause: &Pause) -> Resume {
        let Some(hook) = self.policies.host.settings().failure_hook.clone() else { return Resume::End };
        let is_fault = !pause.failure.status().is_ok() && pause.failure.reason != Reason::Interrupted;
        if !is_fault || self.pauses.are_off || self.page.opened().is_none() {
            return Resume::End;
        }
        self.pauses.are_off = true;
        self.halt.reset();
        let mut page = Tryout::new(self, Origin::Pause);
        if page.is_gone() { Resume::End } else { hook.pause(&mut page, pause).await }
    }
}
