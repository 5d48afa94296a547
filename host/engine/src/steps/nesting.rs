//! The steps that hold other steps. Only `if` has an entry of its own in the result, unless one of the others fails by itself.

use std::time::Instant;

use indexmap::IndexMap;
use jevhost_core::{Reason, Typed};
use jevhost_flow::{Check, Condition, Step, Value};

use crate::Session;
use crate::failure::{Failure, Result};
use crate::scope::{Names, Output, hide};

impl Session {
    pub(super) async fn run_if(
        &mut self,
        step: &Step,
        condition: &Condition,
        then: &[Step],
        otherwise: &[Step],
    ) -> Result<()> {
        let began = Instant::now();
        let answered = async {
            self.begin_step(step)?;
            match condition {
                Condition::Sentence(question) => self.ask(question).await,
                Condition::Check(check) => {
                    let holds = self.holds(check).await?;
                    Ok((holds, Output::from(serde_json::json!({ "answer": holds }))))
                }
            }
        };
        let answered = answered.await;
        // Beside `actual:` the answer is only a proposal, and is never acted on.
        let branch = answered
            .as_ref()
            .ok()
            .filter(|_| self.modifiers.actual.is_none())
            .map(|(holds, _)| if *holds { then } else { otherwise });
        self.end_step(began, answered.map(|(_, output)| Some(output))).await?;
        self.run_steps(branch.unwrap_or_default()).await
    }

    pub(super) async fn run_for(&mut self, step: &Step, list: &Value, steps: &[Step]) -> Result<()> {
        let items = match self.scope.value(list).map(|list| self.given("item", list)) {
            Ok(Value::List(items)) => items,
            Ok(_) => return self.fail_by_itself(step, Failure::new(Reason::BadValue, "`for` needs a list")).await,
            Err(failure) => return self.fail_by_itself(step, failure).await,
        };
        for item in items {
            self.run_with(Names::from([("item".to_owned(), item)]), steps).await?;
        }
        Ok(())
    }

    pub(super) async fn run_repeat(&mut self, step: &Step, until: &Check, max: u32, steps: &[Step]) -> Result<()> {
        for round in 0..=max {
            let holds = match self.begin_step(step) {
                Ok(()) => self.holds(until).await,
                Err(failure) => Err(failure),
            };
            match holds {
                Ok(true) => return Ok(()),
                Ok(false) if round < max => self.run_steps(steps).await?,
                Ok(false) => {}
                Err(failure) => return self.end_step(Instant::now(), Err(failure)).await,
            }
        }
        self.fail_by_itself(
            step,
            Failure::new(Reason::RepeatLimit, format!("`until` is still false after {max} rounds")),
        )
        .await
    }

    pub(super) async fn run_include(
        &mut self,
        step: &Step,
        with: &IndexMap<String, Value>,
        steps: &[Step],
    ) -> Result<()> {
        match self.scope.names(with) {
            Ok(names) => {
                let names = names.into_iter().map(|(name, value)| (name.clone(), self.given(&name, value))).collect();
                self.run_with(names, steps).await
            }
            Err(failure) => self.fail_by_itself(step, failure).await,
        }
    }

    /// A value of the caller's, which `private: true` hides under this name.
    pub(crate) fn given(&self, name: &str, value: Value<Typed>) -> Value<Typed> {
        if self.flow.private { hide(name, value, &mut self.counsel.redactor()) } else { value }
    }

    async fn run_with(&mut self, names: Names, steps: &[Step]) -> Result<()> {
        self.scope.open(names);
        let outcome = self.run_steps(steps).await;
        self.scope.close();
        outcome
    }

    async fn fail_by_itself(&mut self, step: &Step, failure: Failure) -> Result<()> {
        let outcome = self.begin_step(step).and(Err(failure));
        self.end_step(Instant::now(), outcome).await
    }
}
