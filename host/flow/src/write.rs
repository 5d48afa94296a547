//! Steps back into the words of a flow.

use serde_json::{Map, Value as Json, json};

use crate::{
    Actual, Check, Condition, DialogAnswer, Error, FieldKind, Goal, GoalValues, Modifiers, Options, Property, ScrollTo,
    Step, StepKind, Tab, Value,
};

/// The text of a flow file with these steps.
pub fn write_flow(name: &str, url: Option<&str>, steps: &[Step]) -> Result<String, Error> {
    let url = url.map(|url| text(&crate::Template::literal(url)));
    let flow = object([("name", Some(json!(name))), ("url", url), ("steps", Some(list(steps)))]);
    serde_yaml::to_string(&flow).map_err(Error::new)
}

impl Step {
    /// The step as a flow says it, unexpanded.
    pub fn to_json(&self) -> Json {
        let (value, beside) = parts(&self.kind);
        let entries = [(self.kind.name(), Some(value))].into_iter().chain(beside).chain(modifiers(&self.modifiers));
        match object(entries) {
            Json::Object(only) if only.len() == 1 && only.values().all(Json::is_boolean) => json!(self.kind.name()),
            step => step,
        }
    }
}

/// Every step, with those of included files.
pub(crate) fn spelled_out(steps: &[Step]) -> Json {
    fn with_children(step: &Step) -> Json {
        let own = match &step.kind {
            StepKind::Include { with, .. } => value(&Value::Map(with.clone())),
            _ => step.to_json(),
        };
        std::iter::once(own).chain(step.kind.children().map(with_children)).collect()
    }
    steps.iter().map(with_children).collect()
}

type Pair = (&'static str, Option<Json>);

fn object(entries: impl IntoIterator<Item = Pair>) -> Json {
    Json::Object(entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect::<Map<_, _>>())
}

fn text(text: &impl ToString) -> Json {
    Json::String(text.to_string())
}

fn list(steps: &[Step]) -> Json {
    steps.iter().map(Step::to_json).collect()
}

fn one_or_list(mut items: Vec<Json>) -> Json {
    if items.len() == 1 { items.remove(0) } else { Json::Array(items) }
}

fn value(written: &Value) -> Json {
    match written {
        Value::Text(template) => text(template),
        Value::List(items) => items.iter().map(value).collect(),
        Value::Map(entries) => entries.iter().map(|(key, inner)| (key, value(inner))).collect(),
    }
}

/// The value of the step's own key, and what stands beside it.
fn parts(kind: &StepKind) -> (Json, Vec<Pair>) {
    use StepKind::*;
    let beside = match kind {
        Goto { status, .. } | Back { status } | Reload { status } => vec![("status", status.map(Json::from))],
        Act { value, .. } => vec![("value", value.as_ref().map(text))],
        Extract { each, .. } => vec![("each", each.as_ref().map(text))],
        If { then, otherwise, .. } => {
            vec![("then", Some(list(then))), ("else", (!otherwise.is_empty()).then(|| list(otherwise)))]
        }
        For { steps, .. } | Repeat { steps, .. } => vec![("do", Some(list(steps)))],
        Include { with, .. } => vec![("with", (!with.is_empty()).then(|| value(&Value::Map(with.clone()))))],
        _ => Vec::new(),
    };
    let own = match kind {
        Back { .. } | Reload { .. } => json!(true),
        Click(target) | DblClick(target) | RightClick(target) | Hover(target) | Check(target) | Uncheck(target) => {
            text(target)
        }
        Scroll(ScrollTo::Target(target)) => text(target),
        Goto { url: said, .. } | Press(said) | Act { instruction: said, .. } | Ask(said) | Screenshot(said) => {
            text(said)
        }
        Fill { target, value } | Type { target, value } => json!({"target": text(target), "value": text(value)}),
        Select { target, value: options } => json!({"target": text(target), "value": value(options)}),
        Form(fields) => fields.iter().map(|(label, written)| (label.to_string(), value(written))).collect(),
        Upload { target, files } => json!({"target": text(target), "files": value(files)}),
        Download { target, to } => object([("target", Some(text(target))), ("to", to.as_ref().map(text))]),
        Drag { source, target } => json!({"source": text(source), "target": text(target)}),
        Scroll(ScrollTo::Top) => json!("top"),
        Scroll(ScrollTo::Bottom) => json!("bottom"),
        Tab(choice) => tab(choice),
        Expect(claims) => one_or_list(claims.iter().map(text).collect()),
        Assert(checks) => one_or_list(checks.iter().map(check).collect()),
        Wait(condition) | If { condition, .. } => match condition {
            Condition::Sentence(sentence) => text(sentence),
            Condition::Check(tested) => check(tested),
        },
        Choose { question, options: own, is } => {
            object([("question", Some(text(question))), options("options", own), ("is", is.as_ref().map(text))])
        }
        Rate { question, scale, at_least } => object([
            ("question", Some(text(question))),
            options("scale", scale),
            ("at_least", at_least.as_ref().map(text)),
        ]),
        Extract { fields, .. } => {
            let field = |field: &crate::Field| match field.kind {
                FieldKind::Text => text(&field.description),
                kind => json!({"description": text(&field.description), "type": text(&kind)}),
            };
            fields.iter().map(|(name, described)| (name, field(described))).collect()
        }
        For { list, .. } => value(list),
        Repeat { until, max, .. } => json!({"until": check(until), "max": max}),
        Goal(task) => goal(task),
        Include { file, .. } => text(&file.display()),
    };
    (own, beside)
}

fn tab(choice: &Tab) -> Json {
    match choice {
        Tab::First => json!("first"),
        Tab::Last => json!("last"),
        Tab::Close => json!("close"),
        Tab::Matching(part) => text(part),
    }
}

fn options(key: &'static str, options: &Options) -> Pair {
    match options {
        Options::Own(own) => (key, Some(value(own))),
        Options::Vocabulary(name) => ("vocabulary", Some(text(name))),
    }
}

fn goal(goal: &Goal) -> Json {
    let values = match &goal.values {
        GoalValues::Row => Some(json!("row")),
        GoalValues::Given(given) => Some(value(given)).filter(|given| *given != json!({})),
    };
    object([
        ("task", Some(text(&goal.task))),
        ("values", values),
        ("until", goal.until.as_ref().map(check)),
        ("max_steps", goal.max_steps.map(Json::from)),
        ("private", (!goal.private).then_some(json!(false))),
    ])
}

pub(crate) fn check(check: &Check) -> Json {
    let property = |property: &Property| match property {
        Property::Value(value) => ("value", Some(text(value))),
        Property::Text(value) => ("text", Some(text(value))),
        Property::Checked(state) => ("checked", Some(json!(state))),
        Property::Enabled(state) => ("enabled", Some(json!(state))),
        Property::Visible(state) => ("visible", Some(json!(state))),
        Property::Count(count) => ("count", Some(text(count))),
    };
    match check {
        Check::Text(part) => json!({"text": text(part)}),
        Check::NoText(part) => json!({"no_text": text(part)}),
        Check::Url(part) => json!({"url": text(part)}),
        Check::Title(part) => json!({"title": text(part)}),
        Check::Target { target, properties } => {
            object([("target", Some(text(target)))].into_iter().chain(properties.iter().map(property)))
        }
        Check::Equals { value, expected } => json!({"value": text(value), "equals": text(expected)}),
        Check::Matches { value, pattern } => json!({"value": text(value), "matches": text(pattern)}),
    }
}

fn modifiers(beside: &Modifiers) -> [Pair; 10] {
    let dialog = |answer: &DialogAnswer| match answer {
        DialogAnswer::Accept => json!("accept"),
        DialogAnswer::Dismiss => json!("dismiss"),
        DialogAnswer::Text(typed) => json!({"text": text(typed)}),
    };
    let actual = |actual: &Actual| match actual {
        Actual::Value(value) => text(value),
        Actual::Target(target) => json!({"target": text(target)}),
    };
    [
        ("as", beside.output.as_ref().map(text)),
        ("within", beside.within.as_ref().map(text)),
        ("timeout", beside.timeout.map(|timeout| text(&humantime::format_duration(timeout)))),
        ("optional", beside.optional.then_some(json!(true))),
        ("dialog", beside.dialog.as_ref().map(dialog)),
        ("commit", beside.commit.map(Json::from)),
        ("rejected", beside.rejected.then_some(json!(true))),
        ("threshold", beside.threshold.map(Json::from)),
        ("state", beside.state.as_ref().map(text)),
        ("actual", beside.actual.as_ref().map(actual)),
    ]
}
