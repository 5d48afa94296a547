//! One file for people, with no script in it. The template escapes every text.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;
use jevhost_core::result::{Decision, Exchange, FlowResult, RunResult, StepResult};
use jevhost_core::text::printable;
use minijinja::{Environment, Value, context};

use crate::terminal::lines;

pub fn render(result: &RunResult) -> Result<String, minijinja::Error> {
    let counts = result.flows.iter().map(|flow| flow.status).sorted().dedup_with_count();
    let page = context! {
        style => Value::from_safe_string(include_str!("report.css").to_owned()),
        status => result.status.to_string(),
        counts => counts.map(|(count, status)| context! { count, status => status.to_string() }).collect::<Value>(),
        took => lines::duration(result.duration_ms),
        judge => lines::judge(&result.judge),
        cost => lines::cost(lines::total_usage(result)),
        warnings => result.warnings.clone(),
        shadows => super::shadows::summary(result),
        flows => result.flows.iter().map(flow).collect::<Value>(),
    };
    let html = Environment::new().render_named_str("report.html", include_str!("report.html"), page)?;
    // HTML escaping leaves control characters, which would act on a terminal that prints the file.
    Ok(html.split('\n').map(printable).join("\n"))
}

fn flow(flow: &FlowResult) -> Value {
    let policies = flow
        .policies
        .iter()
        .map(|policy| format!("{} ({}, {})", policy.name, policy.mode, lines::count(policy.calls, "call")));
    context! {
        title => lines::title(flow),
        file => flow.file.as_str(),
        status => flow.status.to_string(),
        ok => flow.status.is_ok(),
        why => lines::why(flow.reason, flow.message()),
        took => lines::duration(flow.duration_ms),
        attempts => flow.attempts,
        policies => policies.collect::<Value>(),
        steps => flow.steps.iter().map(|own| step(flow, own)).collect::<Value>(),
    }
}

fn step(flow: &FlowResult, step: &StepResult) -> Value {
    let share = |ms: u64| percent(ms as f64 / flow.duration_ms.max(1) as f64);
    let trace = step.trace.as_deref();
    let encoded = |png: &Option<Vec<u8>>| png.as_ref().map(|png| Value::from_safe_string(STANDARD.encode(png)));
    let picture = trace.and_then(|trace| encoded(&trace.screenshot));
    let path = step.path.iter().enumerate().map(|(at, words)| {
        context! { words => words.as_str(), picture => trace.and_then(|trace| encoded(trace.path_pictures.get(at)?)) }
    });
    context! {
        kind => step.kind.as_str(),
        text => step.text.as_str(),
        picked => lines::picked(step),
        path => path.collect::<Value>(),
        place => lines::place(&flow.file, step),
        status => step.status.to_string(),
        ok => step.status.is_ok(),
        healed => step.file.is_none() && flow.healed.contains(&step.line),
        why => lines::why(step.reason, step.message.as_deref()),
        took => lines::duration(step.duration_ms),
        start => share(step.started_ms),
        length => share(step.duration_ms),
        facts => super::facts(step).into_iter().map(|(label, text)| context! { label, text }).collect::<Value>(),
        decisions => step.decisions.iter().map(decision).collect::<Value>(),
        picture,
        snapshot => trace.map(|trace| trace.snapshot.as_str()),
        exchanges => trace.iter().flat_map(|trace| &trace.exchanges).map(exchange).collect::<Value>(),
    }
}

fn decision(decision: &Decision) -> Value {
    let candidates = super::top_candidates(decision).map(|candidate| {
        let figure = format!("{:.2}", candidate.probability);
        context! { text => candidate.description.as_str(), figure, length => percent(candidate.probability) }
    });
    context! {
        point => decision.point.as_str(),
        subject => decision.subject.as_str(),
        verdict => super::ruling(decision),
        edits => decision.edits.clone(),
        candidates => candidates.collect::<Value>(),
    }
}

fn exchange(exchange: &Exchange) -> Value {
    let questions = exchange.questions.iter().map(|question| {
        let answer = super::answer(exchange, question);
        context! { subject => question.subject.as_str(), instructions => question.instructions.as_str(), answer }
    });
    context! { state => exchange.state.as_str(), questions => questions.collect::<Value>() }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share.clamp(0.0, 1.0) * 100.0)
}
