//! The beginning and the end of a step's entry in the result.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jevhost_browser::DialogAnswer;
use jevhost_core::result::{RequestNote, StepResult, Trace};
use jevhost_core::text::cut;
use jevhost_core::{Excerpt, Reason, Status};
use jevhost_flow::{self as flow, Modifiers, Step};
use jevhost_policy::View;

use super::dry_run;
use super::owner::{Section, Session};
use crate::action::check_late_answers;
use crate::context::StepContext;
use crate::failure::{Failure, Result};
use crate::ledger::StepMode;
use crate::options::Tracing;
use crate::recorder::{CurrentStep, millis};
use crate::scope::Output;
use crate::steps::{self, step_words};

const CONSOLE_CHARS: usize = 2000;
const TRACE_TOKENS: usize = 100_000;
/// A page that is stuck gets no more than this to be traced.
const TRACE_TIME: Duration = Duration::from_secs(8);
/// Long enough for a clock that shows seconds to move.
const BETWEEN_LOOKS: Duration = Duration::from_millis(1100);

impl Session {
    /// Runs a step that holds no others, and leaves it out of the result.
    pub(crate) async fn run_unrecorded(&self, step: &Step, modifiers: &Modifiers) -> Result<Option<Output>> {
        steps::renew_codes_before(&self.context(modifiers), step).await;
        steps::run(&self.begin_step(step, modifiers)?, step).await
    }

    pub(super) fn begin_step<'a>(&'a self, step: &Step, modifiers: &'a Modifiers) -> Result<StepContext<'a>> {
        let cx = self.context(modifiers);
        self.note_late_commits();
        self.policies.lock.begin(step, |words| cx.redactor().message(words));
        let mut current = CurrentStep::new(StepResult {
            file: (*step.place.file != *self.flow.file && step.place.line > 0)
                .then(|| step.place.file.display().to_string()),
            line: step.place.line,
            kind: step.kind.name().to_owned(),
            text: step_words(&cx, &step.kind, true),
            started_ms: self.recorder.elapsed_ms(),
            ..StepResult::default()
        });
        current.task.instruction = step_words(&cx, &step.kind, false);
        current.has_fields_after = self.ledger.dry_run && dry_run::has_fields_after(&self.flow, step);
        *self.recorder.current() = current;
        self.ledger.begin_step(match (modifiers.commit, self.section) {
            (Some(false), _) | (None, Section::Login) => StepMode::Harmless,
            (None, Section::Setup) => StepMode::Preparing,
            _ => StepMode::Committing,
        });
        let dialog = match &modifiers.dialog {
            None => None,
            Some(flow::DialogAnswer::Accept) => Some(DialogAnswer::Accept(None)),
            Some(flow::DialogAnswer::Dismiss) => Some(DialogAnswer::Dismiss),
            Some(flow::DialogAnswer::Text(text)) => {
                Some(DialogAnswer::Accept(Some(cx.input("dialog", self.scope.text(text)?))))
            }
        };
        self.recorder.current().dialog = dialog;
        self.halt.check().map(|()| cx)
    }

    /// What comes between two steps, or after the last, belongs to the earlier one.
    pub(crate) fn note_late_commits(&self) {
        let mut commits = std::mem::take(&mut self.recorder.current().result.commits);
        commits.extend(self.unreported_commits());
        let stubbed = std::mem::take(&mut self.recorder.current().result.stubbed);
        if let Some(last) = self.recorder.finished().steps.last_mut() {
            let redactor = self.page.observer.redactor();
            redactor.release_commits(last, commits);
            redactor.release_stubbed(last, stubbed);
        }
    }

    fn unreported_commits(&self) -> Vec<RequestNote> {
        self.ledger.take_unreported().iter().map(|write| self.policies.write_note(write)).collect()
    }

    /// Enters the step in the result. An `Ok` means that the flow goes on.
    pub(super) async fn end_step(
        &mut self,
        modifiers: &Modifiers,
        began: Instant,
        outcome: Result<Option<Output>>,
    ) -> Result<()> {
        let cx = self.context(modifiers);
        // A write that went wrong is the likelier cause of whatever else did.
        let outcome = match self.halt.check().and(outcome) {
            Err(failure) if failure.status() > Status::Failed => Err(failure),
            outcome => check_late_answers(&cx).await.and(outcome),
        };
        let outcome = outcome.map_err(|failure| self.redacted(dry_run::explain(&cx, failure)));
        let (mut result, exchanges, has_acted) = {
            let mut current = self.recorder.current();
            (current.dialog, current.state, current.last_action) = (None, None, None);
            current.result.picked = current.picks.values().cloned().collect();
            (std::mem::take(&mut current.result), std::mem::take(&mut current.exchanges), current.has_acted)
        };
        result.commits.extend(self.unreported_commits());
        result.duration_ms = millis(began.elapsed());
        let is_claim = matches!(result.kind.as_str(), "expect" | "wait" | "assert" | "choose" | "rate" | "goal");
        let is_missing = |failure: &Failure| {
            matches!(failure.reason, Reason::NotFound | Reason::Hidden | Reason::Unsure | Reason::Ambiguous)
        };
        let skips = modifiers.optional && !is_claim && !has_acted && outcome.as_ref().is_err_and(is_missing);
        let outcome = against_lock(&cx, outcome);
        match &outcome {
            Ok(output) => {
                if !has_acted {
                    note_volatile_parts(&cx).await;
                }
                (result.status, result.output) = (Status::Passed, output.as_ref().map(|output| output.json.clone()));
            }
            Err(failure) => {
                result.status = if skips { Status::Skipped } else { failure.status() };
                (result.reason, result.message) = (Some(failure.reason), Some(failure.message.clone()));
            }
        }
        let trace = trace(&cx, &result).await;
        result.trace = trace.map(|trace| Box::new(Trace { exchanges, requests: result.commits.clone(), ..trace }));
        let result = cx.redactor().release_step(result);
        if let Some(listener) = &self.options.on_step {
            listener(&result);
        }
        let is_request = result.kind == "request";
        let mut finished = self.recorder.finished();
        finished.healed.extend(self.policies.lock.has_healed().then_some(result.line));
        finished.outputs.extend(modifiers.output.clone().zip(result.redacted_output()));
        finished.steps.push(result);
        match (outcome, &modifiers.output) {
            (Ok(Some(output)), Some(name)) => {
                // Headers hold common words, which say nothing of this run.
                match is_request {
                    true => self.policies.lock.name_output(&format!("{name}.json"), &output.json["json"]),
                    false => self.policies.lock.name_output(name, &output.json),
                }
                self.scope.define(name, output.value);
                Ok(())
            }
            (Err(failure), _) if !skips => Err(failure),
            _ => Ok(()),
        }
    }
}

/// A step that missed its lock cannot pass, and the miss is the cause of whatever it could not find or decide.
fn against_lock<T>(cx: &StepContext<'_>, outcome: Result<T>) -> Result<T> {
    let stands = outcome.as_ref().is_err_and(|failure| {
        failure.status() > Status::Failed || matches!(failure.reason, Reason::EffectUnknown | Reason::Rejected)
    });
    cx.policies.lock.miss().filter(|_| !stands).map_or(outcome, Err)
}

/// After a claim has been recorded in a lock, looks again to find what on its page changes by itself.
async fn note_volatile_parts(cx: &StepContext<'_>) {
    if cx.modifiers.state.is_some() || !cx.policies.lock.wants_second_look() || cx.page.opened().is_none() {
        return;
    }
    let first = cx.page.observer.latest();
    tokio::time::sleep(BETWEEN_LOOKS).await;
    if let Ok(second) = cx.observe().await {
        let [first, second] = [first, second].map(|seen| View::new(Arc::clone(&seen.page), false));
        cx.policies.lock.look_again(&first, &second);
    }
}

async fn trace(cx: &StepContext<'_>, result: &StepResult) -> Option<Trace> {
    match cx.options.tracing {
        Tracing::Never => None,
        Tracing::Nothing if result.status.is_ok() => None,
        Tracing::Exchanges if result.status.is_ok() => Some(Trace::default()),
        _ => Some(tokio::time::timeout(TRACE_TIME, trace_page(cx, result)).await.unwrap_or_default()),
    }
}

async fn trace_page(cx: &StepContext<'_>, result: &StepResult) -> Trace {
    let Some(adapter) = cx.page.opened() else { return Trace::default() };
    let line = |line: &String| cut(&cx.redactor().text(line), CONSOLE_CHARS).into_owned();
    let console = adapter.console().iter().map(line).collect();
    let excerpt = Excerpt { budget: Some(TRACE_TOKENS), ..Excerpt::default() };
    let path_pictures = std::mem::take(&mut cx.recorder.current().path_pictures);
    let left_page = cx.recorder.current().left_page.take().filter(|_| !result.status.is_ok());
    if let Some((seen, picture)) = left_page {
        let snapshot = seen.page.excerpt(excerpt).text;
        return Trace { screenshot: Some(picture), path_pictures, snapshot, console, ..Trace::default() };
    }
    // With no fresh capture it is not known what a picture would have to cover.
    let is_broken = result.reason == Some(Reason::BrowserError);
    let fresh = if is_broken { None } else { adapter.capture(TRACE_TIME).await.ok() };
    let mut screenshot = None;
    if let Some(capture) = fresh {
        let touched = cx.recorder.current().touched;
        screenshot = cx.page.screenshot(&cx.page.observer.observe(capture), touched).await.ok();
    }
    let snapshot = cx.page.observer.latest().page.excerpt(excerpt).text;
    Trace { screenshot, path_pictures, snapshot, console, ..Trace::default() }
}
