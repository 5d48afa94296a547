//! For agents and scripts: the verdict first, then each question with the exact state that was judged.

use itertools::Itertools;
use jevhost_core::result::{Exchange, RunResult, StepResult};
use jevhost_core::text::printable;

use crate::terminal::lines::{self, Stream};

pub fn render(result: &RunResult) -> String {
    let mut blocks = vec![
        super::verdict(result.status.is_ok()).to_owned(),
        format!("{}. Judge: {}.", Stream::Plain.summary(result), code(&lines::judge(&result.judge))),
    ];
    blocks.extend(result.warnings.iter().map(|warning| format!("Warning: {}", code(warning))));
    blocks.extend(super::shadows::summary(result).iter().map(|line| code(line.trim())));
    for flow in &result.flows {
        blocks.push(format!("## {} {}", flow.status, code(&lines::title(flow))));
        blocks.extend(lines::why(flow.reason, flow.message()).map(|why| code(&why)));
        flow.steps.iter().for_each(|step| blocks.extend(step_blocks(&flow.file, step)));
    }
    format!("{}\n", blocks.join("\n\n"))
}

fn step_blocks(flow_file: &str, step: &StepResult) -> Vec<String> {
    let place = Some(lines::place(flow_file, step)).filter(|place| !place.is_empty());
    let mut facts: Vec<String> = place.iter().map(|place| format!("- Place: {}", code(place))).collect();
    facts.push(format!("- Time: {}", lines::duration(step.duration_ms)));
    facts.extend(lines::why(step.reason, step.message.as_deref()).map(|why| format!("- Why: {}", code(&why))));
    facts.extend(step.output.iter().map(|output| format!("- Output: {}", code(&output.to_string()))));
    facts.extend(step.evidence.iter().map(|evidence| format!("- Evidence: {}", code(evidence))));
    facts.extend(lines::held(step).map(|line| format!("- {}", code(line.trim()))));
    let exchanges = step.trace.iter().flat_map(|trace| &trace.exchanges).flat_map(exchange_blocks);
    [format!("### {} {}", step.status, code(&lines::said(step))), facts.join("\n")]
        .into_iter()
        .chain(exchanges)
        .collect()
}

fn exchange_blocks(exchange: &Exchange) -> Vec<String> {
    let mut facts = Vec::new();
    for question in &exchange.questions {
        facts.push(format!("- Question: {}", code(&question.subject)));
        facts.push(format!("  - Instructions: {}", code(&question.instructions)));
        facts.push(format!(
            "  - Answer: {}",
            super::answer(exchange, question).map_or("none".to_owned(), |answer| code(&answer))
        ));
    }
    let tokens = |count: Option<u64>| count.map_or("not given".to_owned(), |count| count.to_string());
    facts.push(format!("- Model: {}", exchange.model.as_deref().map_or("not given".to_owned(), code)));
    facts.push(format!(
        "- Tokens: input {}, output {}",
        tokens(exchange.usage.input_tokens),
        tokens(exchange.usage.output_tokens)
    ));
    let fence = fence(&exchange.state, 3);
    let state = exchange.state.lines().map(printable).join("\n");
    vec![facts.join("\n"), format!("State:\n\n{fence}text\n{state}\n{fence}")]
}

/// More backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

/// Inline code, in which no markup has any effect.
fn code(text: &str) -> String {
    let (fence, space) = (fence(text, 1), if text.contains('`') || text.is_empty() { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", printable(text))
}
