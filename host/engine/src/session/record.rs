//! The beginning and the end of a step's entry in the result.

use std::time::{Duration, Instant};

use jevhost_browser::DialogAnswer;
use jevhost_core::result::{StepResult, Trace};
use jevhost_core::text::{cut, printable};
use jevhost_core::{Excerpt, Reason, Status};
use jevhost_flow::{self as flow, Step};

use super::{Session, Tracing};
use crate::counsel::Current;
use crate::failure::{Failure, Result};
use crate::scope::Output;

const MESSAGE_CHARS: usize = 2000;
const TRACE_TOKENS: usize = 100_000;
/// A page that is stuck gets no more than this to be traced.
const TRACE_TIME: Duration = Duration::from_secs(8);

pub(crate) fn millis(duration: Duration) -> u64 {
    u64::try_from(duration.as_millis()).unwrap_or(u64::MAX)
}

impl Session {
    pub(crate) fn begin_step(&mut self, step: &Step) -> Result<()> {
        // What came between two steps belongs to the earlier one.
        self.note_commits();
        (self.touched, self.has_acted) = (None, false);
        let text = self.step_text(step);
        self.counsel.keeper.begin(step, |words| self.counsel.redactor().message(words));
        let mut current = Current::new(StepResult {
            file: (*step.place.file != *self.flow.file && step.place.line > 0)
                .then(|| step.place.file.display().to_string()),
            line: step.place.line,
            kind: step.kind.name().to_owned(),
            text: text.for_people,
            started_ms: millis(self.began.elapsed()),
            ..StepResult::default()
        });
        current.task.instruction = text.for_policies;
        current.may_commit = self.modifiers.commit.unwrap_or(self.counts_commits);
        *self.counsel.current() = current;
        let dialog = self.modifiers.dialog.as_ref().map(|answer| -> Result<DialogAnswer> {
            Ok(match answer {
                flow::DialogAnswer::Accept => DialogAnswer::Accept(None),
                flow::DialogAnswer::Dismiss => DialogAnswer::Dismiss,
                flow::DialogAnswer::Text(text) => {
                    DialogAnswer::Accept(Some(self.input("dialog", self.scope.text(text)?)))
                }
            })
        });
        let dialog = dialog.transpose()?;
        self.counsel.current().dialog = dialog;
        self.counsel.check_halt()
    }

    /// Enters the step in the result. An `Ok` means that the flow goes on.
    pub(crate) async fn end_step(&mut self, began: Instant, outcome: Result<Option<Output>>) -> Result<()> {
        self.note_commits();
        let outcome = self.counsel.check_halt().and(outcome);
        let outcome = outcome.map_err(|failure| Failure { message: self.safe(&failure.message), ..failure });
        let is_forgiven = |failure: &Failure| {
            self.modifiers.optional
                && !self.has_acted
                && matches!(failure.reason, Reason::NotFound | Reason::Hidden | Reason::Unsure | Reason::Ambiguous)
        };
        let (mut result, exchanges) = {
            let mut current = self.counsel.current();
            (current.dialog, current.state, current.aftermath) = (None, None, None);
            (std::mem::take(&mut current.result), std::mem::take(&mut current.exchanges))
        };
        result.duration_ms = millis(began.elapsed());
        let is_claim = matches!(result.kind.as_str(), "expect" | "wait" | "assert" | "choose" | "rate" | "goal");
        let skips = !is_claim && outcome.as_ref().is_err_and(is_forgiven);
        let outcome = match self.against_lock(outcome) {
            Ok(output) => {
                self.look_again().await;
                result.status = Status::Passed;
                result.output = output.as_ref().map(|output| output.json.clone());
                if let (Some(name), Some(output)) = (&self.modifiers.output, output) {
                    self.counsel.keeper.name_output(name, &output.json);
                    self.outputs.insert(name.clone(), output.json);
                    self.scope.define(name, output.value);
                }
                Ok(())
            }
            Err(failure) => {
                result.status = if skips { Status::Skipped } else { failure.status() };
                (result.reason, result.message) = (Some(failure.reason), Some(failure.message.clone()));
                if skips { Ok(()) } else { Err(failure) }
            }
        };
        self.healed.extend(self.counsel.keeper.has_healed().then_some(result.line));
        let tracing = self.counsel.options.tracing;
        let trace = match if result.status.is_ok() || tracing == Tracing::Never { tracing } else { Tracing::Whole } {
            Tracing::Never | Tracing::Nothing => None,
            Tracing::Exchanges => Some(Trace::default()),
            Tracing::Whole => {
                Some(tokio::time::timeout(TRACE_TIME, self.trace(result.reason)).await.unwrap_or_default())
            }
        };
        result.trace = trace.map(|trace| Box::new(Trace { exchanges, requests: result.commits.clone(), ..trace }));
        if let Some(listener) = &self.counsel.options.on_step {
            listener(&result);
        }
        self.steps.push(result);
        outcome
    }

    /// A last pass over a message, in case a browser's error quotes the page.
    pub(crate) fn safe(&self, message: &str) -> String {
        printable(&cut(&self.counsel.redactor().message(message), MESSAGE_CHARS))
    }

    async fn trace(&self, reason: Option<Reason>) -> Trace {
        let Some(context) = self.open_context() else { return Trace::default() };
        let console = context
            .console()
            .iter()
            .map(|line| cut(&self.counsel.redactor().text(line), MESSAGE_CHARS).into_owned())
            .collect();
        // With no fresh capture it is not known what a picture would have to cover.
        let fresh = if reason == Some(Reason::BrowserError) { None } else { context.capture(TRACE_TIME).await.ok() };
        let mut screenshot = None;
        if let Some(capture) = fresh {
            let cover = self.counsel.redactor().revealing(&capture);
            self.counsel.see(capture);
            screenshot = context.screenshot(&cover, self.touched).await.ok();
        }
        let snapshot =
            self.counsel.last_seen().page.excerpt(Excerpt { budget: Some(TRACE_TOKENS), ..Excerpt::default() }).text;
        Trace { screenshot, snapshot, console, ..Trace::default() }
    }
}
