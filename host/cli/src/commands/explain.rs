use std::path::PathBuf;

use jevhost_core::QuerySlot;
use jevhost_core::Status;
use jevhost_core::result::{Decision, FlowResult, StepResult};
use jevhost_core::text::printable;

use crate::fault::Outcome;
use crate::flags::DEFAULT_OUTPUT;
use crate::report::{self, RunFolder};
use crate::terminal::lines::{self, Stream};
use crate::terminal::{print, print_json};

const BAR: usize = 20;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A run's folder, or the output folder for its newest run
    #[arg(default_value = DEFAULT_OUTPUT)]
    folder: PathBuf,
    /// Also tell the steps that passed, and print the exact state that the judge was sent
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args, json: bool) -> Outcome {
    let folder = RunFolder::find(&args.folder)?;
    let result = folder.read()?;
    if json {
        return print_json(&result).map(|()| Status::Passed);
    }
    let all = args.all || result.status.is_ok();
    let mut output = vec![format!("{}: {}", folder.path().display(), Stream::Out.summary(&result))];
    output.push(printable(&format!("judge: {}", lines::judge(&result.judge))));
    output.extend(result.warnings.iter().map(|warning| format!("warning: {}", printable(warning))));
    for (flow_index, flow) in result.flows.iter().enumerate().filter(|(_, flow)| all || !flow.status.is_ok()) {
        output.push(format!("\n{}", Stream::Out.flow_beside_steps(flow)));
        for (step_index, step) in flow.steps.iter().enumerate() {
            output.push(Stream::Out.step(&flow.file, step));
            if all || !step.status.is_ok() {
                let files = [("picture", "png"), ("snapshot", "snapshot.txt"), ("trace", "json")];
                let files =
                    files.map(|(label, extension)| (label, folder.trace_file(flow_index, step_index, extension)));
                let kept = files
                    .iter()
                    .filter(|(_, file)| file.exists())
                    .map(|(label, file)| format!("{label}: {}", file.display()));
                let step = StepResult { trace: folder.read_trace(flow_index, step_index)?, ..StepResult::clone(step) };
                let details = details(flow, &step, args.all).into_iter().chain(kept);
                output.extend(details.map(|line| format!("       {}", printable(&line))));
            }
        }
    }
    print(output.join("\n")).map(|()| Status::Passed)
}

pub(super) fn details(flow: &FlowResult, step: &StepResult, with_state: bool) -> Vec<String> {
    let mut lines: Vec<String> = step.decisions.iter().flat_map(decision).collect();
    if step.file.is_none() && flow.healed.contains(&step.line) {
        lines.push("the lock did not fit, so this was judged afresh".to_owned());
    }
    let new = report::facts(step).into_iter().filter(|(label, _)| !matches!(*label, "output" | "dry run"));
    lines.extend(new.map(|(label, text)| format!("{label}: {text}")));
    for exchange in step.trace.iter().flat_map(|trace| &trace.exchanges) {
        // The query shows what came of the questions about single words.
        for question in
            exchange.questions.iter().filter(|question| with_state || question.slot != Some(QuerySlot::Role))
        {
            lines.push(format!("asked: {}", question.instructions));
            lines
                .push(format!("  answer: {}", report::answer(exchange, question).unwrap_or_else(|| "none".to_owned())));
        }
        lines.extend(exchange.state.lines().filter(|_| with_state).map(|line| format!("  | {line}")));
    }
    lines
}

fn decision(decision: &Decision) -> Vec<String> {
    let mut lines =
        vec![format!("{}: {}", decision.point, decision.subject), format!("  {}", report::ruling(decision))];
    lines.extend(decision.query.iter().map(|slot| format!("  query: {slot}")));
    lines.extend(decision.edits.iter().map(|edit| format!("  edit: {edit}")));
    lines.extend(report::top_candidates(decision).map(|candidate| {
        let bar = "#".repeat((candidate.probability.clamp(0.0, 1.0) * BAR as f64).round() as usize);
        format!("  {:.2} {bar:.<BAR$} {}", candidate.probability, candidate.description)
    }));
    lines
}
