//! A result in words. Text from pages and policies is made printable here.

use console::{Style, StyledObject};
use itertools::Itertools;
use jevhost_core::result::{FlowResult, JudgeInfo, RequestNote, RunResult, StepResult};
use jevhost_core::text::{cut, printable, quoted};
use jevhost_core::{Reason, Status, Usage};

/// The stream that a line is for, since each has colour or not by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
    /// A file.
    Plain,
}

impl Stream {
    pub fn style(self) -> Style {
        match self {
            Self::Out => Style::new().for_stdout(),
            Self::Err => Style::new().for_stderr(),
            Self::Plain => Style::new().force_styling(false),
        }
    }

    pub fn paint<T>(self, status: Status, text: T) -> StyledObject<T> {
        let style = self.style();
        let style = match status {
            Status::Passed => style.green(),
            Status::Skipped => style.dim(),
            Status::Inconclusive => style.yellow(),
            Status::Stopped => style.magenta(),
            Status::Failed | Status::Error => style.red(),
        };
        style.apply_to(text)
    }

    fn dim<T>(self, text: T) -> StyledObject<T> {
        self.style().dim().apply_to(text)
    }

    pub fn mark(self, status: Status) -> StyledObject<String> {
        let mark = match status {
            Status::Passed => "ok",
            Status::Skipped => "skip",
            Status::Inconclusive => "?",
            Status::Failed => "FAIL",
            Status::Stopped => "STOP",
            Status::Error => "ERR",
        };
        self.paint(status, format!("{mark:<4}"))
    }

    /// One line, and under it what went wrong or was held back.
    pub fn step(self, flow_file: &str, step: &StepResult) -> String {
        let (mark, took) = (self.mark(step.status), self.dim(duration(step.duration_ms)));
        let picked = picked(step).map(|picked| self.dim(printable(&cut(&picked, 160))).to_string()).unwrap_or_default();
        let mut lines = vec![format!("  {mark} {}{picked}  {took}", printable(&cut(&said(step), 160)))];
        // The message of a goal that did not pass tells its way.
        let moves = step.path.iter().filter(|_| step.status.is_ok());
        lines.extend(moves.map(|made| format!("       {}", self.dim(printable(&cut(made, 160))))));
        if let Some(why) = why(step.reason, step.message.as_deref()).filter(|_| step.status != Status::Passed) {
            let place = printable(&place(flow_file, step));
            lines.push(format!("       {} {}", self.dim(place), self.paint(step.status, printable(&why))));
        }
        if let Some(output) = &step.output {
            lines.push(format!("       {}", self.dim(printable(&cut(&output.to_string(), 200)))));
        }
        lines.extend(held(step).map(|line| format!("       {line}")));
        let stubbed = step.stubbed.iter().map(request).unique();
        lines.extend(stubbed.map(|line| format!("       {}", self.dim(printable(&format!("stubbed: {line}"))))));
        lines.join("\n")
    }

    /// How a flow or a row ended.
    pub fn flow(self, flow: &FlowResult) -> String {
        self.ending(flow, flow.message())
    }

    /// The same beside its steps, without a message that one of them has told.
    pub fn flow_beside_steps(self, flow: &FlowResult) -> String {
        let is_new = |message: &&str| flow.steps.iter().all(|step| step.message.as_deref() != Some(message));
        self.ending(flow, flow.message().filter(is_new))
    }

    fn ending(self, flow: &FlowResult, message: Option<&str>) -> String {
        let attempts = if flow.attempts > 1 { format!(", {} attempts", flow.attempts) } else { String::new() };
        let healed = if flow.healed.is_empty() { String::new() } else { format!(", {} healed", flow.healed.len()) };
        let why = why(flow.reason, message).map(|why| format!(": {}", printable(&why)));
        let took = self.dim(format!("{}{attempts}{healed}", duration(flow.duration_ms)));
        format!(
            "{} {}{}  {took}",
            self.paint(flow.status, flow.status),
            printable(&title(flow)),
            why.unwrap_or_default()
        )
    }

    pub fn summary(self, result: &RunResult) -> String {
        let counts = result.flows.iter().map(|flow| flow.status).sorted().dedup_with_count();
        let counts = counts.map(|(count, status)| self.paint(status, format!("{count} {status}"))).join(", ");
        let counts = if counts.is_empty() { "nothing to run".to_owned() } else { counts };
        format!("{counts} in {}; {}", duration(result.duration_ms), cost(total_usage(result)))
    }
}

/// The request that a dry run held, with its fields.
pub fn held(step: &StepResult) -> impl Iterator<Item = String> {
    let requests = step.commits.iter().filter(|_| step.reason == Some(Reason::DryRun));
    requests.flat_map(|held| {
        let fields =
            held.fields.iter().map(|(name, value)| printable(&format!("  {} = {}", quoted(name), quoted(value))));
        std::iter::once(printable(&format!("not sent: {} {}", held.method, held.url))).chain(fields)
    })
}

pub fn request(request: &RequestNote) -> String {
    let status = request.status.map_or("no answer".to_owned(), |status| status.to_string());
    format!("{} {} ({status})", request.method, request.url)
}

pub fn said(step: &StepResult) -> String {
    format!("{} {}", step.kind, step.text).trim_end().to_owned()
}

/// What follows a step's own words, if its controls have other names.
pub fn picked(step: &StepResult) -> Option<String> {
    (!step.picked.is_empty()).then(|| format!(" → {}", step.picked.join(", ")))
}

pub fn place(flow_file: &str, step: &StepResult) -> String {
    let file = step.file.as_deref().unwrap_or(flow_file);
    if step.line == 0 { file.to_owned() } else { format!("{file}:{}", step.line) }
}

pub fn title(flow: &FlowResult) -> String {
    match flow.row {
        Some(row) => format!("{}, row {} (line {})", flow.name, row.number, row.line),
        None => flow.name.clone(),
    }
}

pub fn why(reason: Option<Reason>, message: Option<&str>) -> Option<String> {
    match (reason, message) {
        (Some(reason), Some(message)) => Some(format!("{reason}: {message}")),
        (reason, message) => reason.map(|reason| reason.to_string()).or(message.map(str::to_owned)),
    }
}

pub fn duration(ms: u64) -> String {
    match ms {
        0..1000 => format!("{ms}ms"),
        1000..60_000 => format!("{:.1}s", ms as f64 / 1000.0),
        _ => format!("{}m {}s", ms / 60_000, ms / 1000 % 60),
    }
}

pub fn judge(judge: &JudgeInfo) -> String {
    judge.model.as_ref().map_or_else(|| judge.name.clone(), |model| format!("{} ({model})", judge.name))
}

pub fn total_usage(result: &RunResult) -> Usage {
    let mut total = Usage::default();
    result.flows.iter().for_each(|flow| total += flow.usage);
    total
}

pub fn cost(usage: Usage) -> String {
    if usage.requests == 0 {
        return "no judge requests".to_owned();
    }
    let tokens = [(usage.input_tokens, "input token"), (usage.output_tokens, "output token")];
    let tokens = tokens.into_iter().filter_map(|(tokens, unit)| Some(count(tokens?, unit)));
    [count(usage.requests, "judge request"), count(usage.questions, "question")].into_iter().chain(tokens).join(", ")
}

pub fn count(number: u64, unit: &str) -> String {
    format!("{number} {unit}{}", if number == 1 { "" } else { "s" })
}
