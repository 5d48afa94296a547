//! Each kind of step.

mod act;
mod checks;
mod extract;
mod fields;
mod files;
mod form;
mod navigation;
mod nesting;
mod pointer;
mod questions;
mod text;

use std::sync::atomic::Ordering;
use std::time::Instant;

use futures::FutureExt;
use futures::future::BoxFuture;
use jevhost_core::{Action, Gesture, Reason};
use jevhost_flow::{Condition, Modifiers, Step, StepKind};

use crate::Session;
use crate::failure::{Failure, Result};
use crate::scope::Output;
use crate::session::Operation;

impl Session {
    /// Runs steps until one does not pass.
    pub async fn run_steps(&mut self, steps: &[Step]) -> Result<()> {
        for step in steps {
            if self.counsel.options.interrupt.load(Ordering::Relaxed) && !self.committed && !self.is_tearing_down {
                return Err(Failure::new(
                    Reason::Interrupted,
                    "the run was interrupted before this flow saved anything",
                ));
            }
            self.run_step(step).await?;
        }
        Ok(())
    }

    /// These run whatever became of the others.
    pub(crate) async fn run_teardown(&mut self, steps: &[Step]) -> Result<()> {
        self.is_tearing_down = true;
        self.written.clear();
        self.run_steps(steps).await
    }

    fn run_step<'a>(&'a mut self, step: &'a Step) -> BoxFuture<'a, Result<()>> {
        async move {
            let outer = self.modifiers.clone();
            let own = step.modifiers.clone();
            self.modifiers = Modifiers {
                within: own.within.or_else(|| outer.within.clone()),
                timeout: own.timeout.or(outer.timeout),
                commit: own.commit.or(outer.commit.filter(|commits| !commits)),
                ..own
            };
            let outcome = match &step.kind {
                StepKind::If { condition, then, otherwise } => self.run_if(step, condition, then, otherwise).await,
                StepKind::For { list, steps } => self.run_for(step, list, steps).await,
                StepKind::Repeat { until, max, steps } => self.run_repeat(step, until, *max, steps).await,
                StepKind::Include { with, steps, .. } => self.run_include(step, with, steps).await,
                _ => {
                    let began = Instant::now();
                    let outcome = match self.begin_step(step) {
                        Ok(()) => self.run_plain(step).await,
                        Err(failure) => Err(failure),
                    };
                    self.end_step(began, outcome).await
                }
            };
            self.modifiers = outer;
            outcome
        }
        .boxed()
    }

    /// A step that holds no others.
    pub(crate) async fn run_plain(&mut self, step: &Step) -> Result<Option<Output>> {
        let done: BoxFuture<Result<()>> = match &step.kind {
            StepKind::Goto { url, status } => self.goto(url, *status).boxed(),
            StepKind::Back { status } => self.navigate(Action::Back, *status).boxed(),
            StepKind::Reload { status } => self.navigate(Action::Reload, *status).boxed(),
            StepKind::Tab(tab) => self.tab(tab).boxed(),
            StepKind::Click(target) => self.point(target, Operation::Click, Gesture::Click).boxed(),
            StepKind::DblClick(target) => self.point(target, Operation::DblClick, Gesture::DoubleClick).boxed(),
            StepKind::RightClick(target) => self.point(target, Operation::RightClick, Gesture::RightClick).boxed(),
            StepKind::Hover(target) => self.point(target, Operation::Hover, Gesture::Hover).boxed(),
            StepKind::Drag { source, target } => self.drag(source, target).boxed(),
            StepKind::Scroll(to) => self.scroll(to).boxed(),
            StepKind::Press(key) => self.press(key).boxed(),
            StepKind::Fill { target, value } => self.fill(target, value, Operation::Fill).boxed(),
            StepKind::Type { target, value } => self.fill(target, value, Operation::Type).boxed(),
            StepKind::Select { target, value } => self.select(target, value).boxed(),
            StepKind::Check(target) => self.toggle(target, true).boxed(),
            StepKind::Uncheck(target) => self.toggle(target, false).boxed(),
            StepKind::Form(fields) => self.form(fields).boxed(),
            StepKind::Upload { target, files } => self.upload(&step.place, target, files).boxed(),
            StepKind::Expect(claims) => self.expect(claims).boxed(),
            StepKind::Assert(checks) => self.assert(checks).boxed(),
            StepKind::Wait(Condition::Check(check)) => self.assert(std::slice::from_ref(check)).boxed(),
            StepKind::Wait(Condition::Sentence(claim)) => self.wait_for_claim(claim).boxed(),
            StepKind::Download { target, to } => {
                return self.download(&step.place, target, to.as_ref()).boxed().await.map(Some);
            }
            StepKind::Screenshot(file) => return self.screenshot(&step.place, file).boxed().await.map(Some),
            StepKind::Ask(question) => return self.ask(question).boxed().await.map(|(_, output)| Some(output)),
            StepKind::Choose { question, options, is } => {
                return self.choose(question, options, is.as_ref()).boxed().await.map(Some);
            }
            StepKind::Rate { question, scale, at_least } => {
                return self.rate(question, scale, at_least.as_ref()).boxed().await.map(Some);
            }
            StepKind::Act { instruction, value } => self.act(instruction, value.as_ref()).boxed(),
            StepKind::Goal(goal) => self.goal(&step.place, goal).boxed(),
            StepKind::Extract { fields, each } => return self.extract(fields, each.as_ref()).boxed().await.map(Some),
            StepKind::If { .. } | StepKind::For { .. } | StepKind::Repeat { .. } | StepKind::Include { .. } => {
                return Err(Failure::new(Reason::BadValue, format!("`{}` cannot be run here", step.kind.name())));
            }
        };
        done.await.map(|()| None)
    }
}
