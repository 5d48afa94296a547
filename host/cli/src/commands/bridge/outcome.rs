//! From what the engine gives to what a binding is told.

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use jevhost_core::result::{FlowResult, StepResult};
use jevhost_core::text::printable;
use jevhost_core::{Reason, Status};
use serde_json::json;
use strum::VariantNames;

use super::protocol::{Commit, Failure, Output, Returned, StepReport, StepsReport};
use crate::commands::explain::details;

pub type Outcome<T = Returned> = Result<T, Box<Failure>>;

pub fn bad_input(error: jevhost_flow::Error) -> Box<Failure> {
    let hint = error.remedy().map(|hint| format!(" ({hint})")).unwrap_or_default();
    Box::new(Failure { message: format!("{error}{hint}"), ..Failure::default() })
}

pub fn ended(failure: jevhost_engine::Failure) -> Box<Failure> {
    Box::new(with_reason(failure.status(), Some(failure.reason), &failure.message))
}

fn with_reason(status: Status, reason: Option<Reason>, message: &str) -> Failure {
    let named = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
    let message = format!("{status}{named}: {}", printable(message));
    Failure { status: Some(status), reason, message, ..Failure::default() }
}

pub fn passed(result: FlowResult) -> Outcome<FlowResult> {
    if result.status == Status::Passed {
        return Ok(result);
    }
    let mut failure = with_reason(result.status, result.reason, result.message().unwrap_or_default());
    if let Some(step) = result.steps.last().filter(|step| !step.status.is_ok()) {
        let title = format!("{}: {}", step.kind, step.text);
        let lines = details(&result, step, false).into_iter().map(|line| format!("  {}", printable(&line)));
        failure.explanation = std::iter::once(printable(&title)).chain(lines).join("\n");
        if let Some(trace) = &step.trace {
            failure.snapshot = Some(trace.snapshot.clone()).filter(|snapshot| !snapshot.is_empty());
            failure.screenshot = trace.screenshot.as_ref().map(|png| BASE64_STANDARD.encode(png));
        }
    }
    Err(Box::new(failure))
}

/// What the call of one step gives: its output or its report, or the reports of the steps that it holds.
pub fn of_step(name: &str, holds_steps: bool, result: &FlowResult) -> Outcome {
    let Some(step) = result.steps.last().filter(|_| !holds_steps) else { return Ok(of_steps(result)) };
    if !Output::VARIANTS.contains(&name) {
        return Ok(Returned::Step(report(step)));
    }
    let Some(output) = &step.output else { return Ok(Returned::Nothing) };
    let unreadable = |error| ended(jevhost_engine::Failure::new(Reason::BadValue, format!("its output: {error}")));
    let typed: Output = serde_json::from_value(json!({ name: output })).map_err(unreadable)?;
    Ok(Returned::Output(json!(typed)[name].take()))
}

pub fn of_steps(result: &FlowResult) -> Returned {
    Returned::Steps(StepsReport {
        steps: result.steps.iter().map(|step| report(step)).collect(),
        outputs: result.outputs.iter().map(|(name, output)| (name.clone(), json!(output))).collect(),
    })
}

fn report(step: &StepResult) -> StepReport {
    let commits = step.commits.iter().cloned();
    StepReport {
        kind: step.kind.clone(),
        text: step.text.clone(),
        status: step.status,
        chosen: step.decisions.iter().filter_map(|decision| decision.chosen.clone()).collect(),
        commits: commits.map(|note| Commit { method: note.method, url: note.url, status: note.status }).collect(),
        evidence: step.evidence.clone(),
    }
}
