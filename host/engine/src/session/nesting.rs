//! Running a list of steps, and the steps that hold others. Of those, only `if` has an entry in the result when it passes.

use std::time::Instant;

use futures::FutureExt;
use futures::future::BoxFuture;
use jevhost_core::Reason;
use jevhost_flow::{Check, Condition, Modifiers, Step, StepKind, Value};

use super::owner::{Section, Session};
use crate::checks::holds;
use crate::failure::{Failure, Result};
use crate::prompt::Resume;
use crate::scope::Names;
use crate::steps::decide_branch;

/// A step, with the modifiers that it has inherited.
#[derive(Clone, Copy)]
struct Running<'a> {
    step: &'a Step,
    modifiers: &'a Modifiers,
}

impl Session {
    /// Runs steps until one does not pass.
    pub async fn run_steps(&mut self, steps: &[Step]) -> Result<()> {
        self.run_inside(&Modifiers::default(), steps).await
    }

    fn run_inside<'a>(&'a mut self, outer: &'a Modifiers, steps: &'a [Step]) -> BoxFuture<'a, Result<()>> {
        async move {
            for step in steps {
                let may_stop = !self.ledger.has_committed() && self.section != Section::Teardown;
                if self.options.interrupt.is_cancelled() && may_stop {
                    let message = "the run was interrupted before this flow saved anything";
                    return Err(Failure::new(Reason::Interrupted, message));
                }
                let own = step.modifiers.clone();
                let modifiers = Modifiers {
                    within: own.within.or_else(|| outer.within.clone()),
                    timeout: own.timeout.or(outer.timeout),
                    commit: own.commit.or(outer.commit.filter(|commits| !commits)),
                    ..own
                };
                self.run_or_pause(Running { step, modifiers: &modifiers }).await?;
            }
            Ok(())
        }
        .boxed()
    }

    async fn run_or_pause(&mut self, running: Running<'_>) -> Result<()> {
        loop {
            let (recorded, position) = (self.policies.lock.recorded(), self.ledger.position());
            let Err(failure) = self.run_step(running).await else { return Ok(()) };
            match self.pause_at(running.step, &failure, self.ledger.may_have_saved_since(position)).await {
                Resume::Retry => self.policies.lock.forget_after(recorded),
                Resume::Continue => return Ok(()),
                Resume::End => return Err(failure),
            }
        }
    }

    async fn run_step(&mut self, running: Running<'_>) -> Result<()> {
        let Running { step, modifiers } = running;
        match &step.kind {
            StepKind::If { condition, then, otherwise } => self.run_if(running, condition, then, otherwise).await,
            StepKind::For { list, steps } => self.run_for(running, list, steps).await,
            StepKind::Repeat { until, max, steps } => self.run_repeat(running, until, *max, steps).await,
            StepKind::Include { with, steps, .. } => match self.scope.names(with) {
                Ok(names) => {
                    let cx = self.context(modifiers);
                    let names = names.into_iter().map(|(name, value)| (name.clone(), cx.given(&name, value))).collect();
                    self.run_with(modifiers, names, steps).await
                }
                Err(failure) => self.fail(running, failure).await,
            },
            _ => {
                let began = Instant::now();
                let outcome = self.run_unrecorded(step, modifiers).await;
                self.end_step(modifiers, began, outcome).await
            }
        }
    }

    async fn run_if(
        &mut self,
        running: Running<'_>,
        condition: &Condition,
        then: &[Step],
        otherwise: &[Step],
    ) -> Result<()> {
        let Running { step, modifiers } = running;
        let began = Instant::now();
        let answered = async { decide_branch(&self.begin_step(step, modifiers)?, condition).await }.await;
        let branch = match answered {
            // Beside `actual:` the answer is only a proposal, and is never acted on.
            Ok((true, _)) if modifiers.actual.is_none() => then,
            Ok((false, _)) if modifiers.actual.is_none() => otherwise,
            _ => &[],
        };
        self.end_step(modifiers, began, answered.map(|(_, output)| Some(output))).await?;
        self.run_inside(modifiers, branch).await
    }

    async fn run_for(&mut self, running: Running<'_>, list: &Value, steps: &[Step]) -> Result<()> {
        let items = match self.scope.value(list).map(|list| self.context(running.modifiers).given("item", list)) {
            Ok(Value::List(items)) => items,
            Ok(_) => return self.fail(running, Failure::new(Reason::BadValue, "`for` needs a list")).await,
            Err(failure) => return self.fail(running, failure).await,
        };
        for item in items {
            self.run_with(running.modifiers, Names::from([("item".to_owned(), item)]), steps).await?;
        }
        Ok(())
    }

    async fn run_repeat(&mut self, running: Running<'_>, until: &Check, max: u32, steps: &[Step]) -> Result<()> {
        let Running { step, modifiers } = running;
        for round in 0..=max {
            match async { holds(&self.begin_step(step, modifiers)?, until).await }.await {
                Ok(true) => return Ok(()),
                Ok(false) if round < max => self.run_inside(modifiers, steps).await?,
                Ok(false) => {}
                Err(failure) => return self.end_step(modifiers, Instant::now(), Err(failure)).await,
            }
        }
        self.fail(running, Failure::new(Reason::RepeatLimit, format!("`until` is still false after {max} rounds")))
            .await
    }

    async fn run_with(&mut self, modifiers: &Modifiers, names: Names, steps: &[Step]) -> Result<()> {
        self.scope.open(names);
        let outcome = self.run_inside(modifiers, steps).await;
        self.scope.close();
        outcome
    }

    /// Gives a step that holds others an entry, for a failure of its own.
    async fn fail(&mut self, Running { step, modifiers }: Running<'_>, failure: Failure) -> Result<()> {
        let outcome = self.begin_step(step, modifiers).and(Err(failure));
        self.end_step(modifiers, Instant::now(), outcome).await
    }
}
