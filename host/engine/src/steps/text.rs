//! What a step says, for the result and for policies. No value that it types is part of that.

use itertools::Itertools;
use jevhost_flow::{Check, Condition, Flow, GoalValues, ScrollTo, Step, StepKind, Tab, Target, Template, Value};

use crate::Session;
use crate::scope::hide;

pub(crate) struct StepText {
    pub for_people: String,
    /// The same, with `[selector]` for each selector.
    pub for_policies: String,
}

impl Session {
    pub(crate) fn step_text(&self, step: &Step) -> StepText {
        StepText { for_people: self.words(&step.kind, true), for_policies: self.words(&step.kind, false) }
    }

    /// A template as it reads now, or as it was written if it cannot be expanded.
    pub(crate) fn shown(&self, template: &Template) -> String {
        self.scope
            .text(template)
            .map_or_else(|_| template.to_string(), |text| self.counsel.redactor().message(text.shown()))
    }

    pub(crate) fn target_words(&self, target: &Target, with_selectors: bool) -> String {
        match target {
            Target::Sentence(sentence) => self.shown(sentence),
            _ if with_selectors => target.to_string(),
            _ => "[selector]".to_owned(),
        }
    }

    fn check_words(&self, check: &Check, with_selectors: bool) -> String {
        match check {
            Check::Text(text) => format!("text {:?}", self.shown(text)),
            Check::NoText(text) => format!("no text {:?}", self.shown(text)),
            Check::Url(text) => format!("url {:?}", self.shown(text)),
            Check::Title(text) => format!("title {:?}", self.shown(text)),
            Check::Target { target, .. } => self.target_words(target, with_selectors),
            Check::Equals { value, expected } => format!("{value} equals {:?}", self.shown(expected)),
            Check::Matches { value, pattern } => format!("{value} matches {:?}", self.shown(pattern)),
        }
    }

    fn words(&self, kind: &StepKind, with_selectors: bool) -> String {
        use StepKind as Kind;
        let target = |target| self.target_words(target, with_selectors);
        let check = |check| self.check_words(check, with_selectors);
        match kind {
            Kind::Goto { url, .. } => self.counsel.redactor().url(&self.shown_url(url)),
            Kind::Back { .. } | Kind::Reload { .. } | Kind::For { .. } => String::new(),
            Kind::Click(one)
            | Kind::DblClick(one)
            | Kind::RightClick(one)
            | Kind::Hover(one)
            | Kind::Check(one)
            | Kind::Uncheck(one) => target(one),
            Kind::Fill { target: one, .. } | Kind::Type { target: one, .. } | Kind::Select { target: one, .. } => {
                target(one)
            }
            Kind::Upload { target: one, .. }
            | Kind::Download { target: one, .. }
            | Kind::Scroll(ScrollTo::Target(one)) => target(one),
            Kind::Form(fields) => fields.iter().map(|(label, _)| target(label)).join(", "),
            Kind::Drag { source, target: place } => format!("{} to {}", target(source), target(place)),
            Kind::Scroll(ScrollTo::Top) => "top".to_owned(),
            Kind::Scroll(ScrollTo::Bottom) => "bottom".to_owned(),
            Kind::Tab(Tab::First) => "first".to_owned(),
            Kind::Tab(Tab::Last) => "last".to_owned(),
            Kind::Tab(Tab::Close) => "close".to_owned(),
            Kind::Tab(Tab::Matching(text)) | Kind::Press(text) | Kind::Ask(text) | Kind::Screenshot(text) => {
                self.shown(text)
            }
            Kind::Act { instruction: text, .. }
            | Kind::Choose { question: text, .. }
            | Kind::Rate { question: text, .. } => self.shown(text),
            Kind::Wait(Condition::Sentence(text)) | Kind::If { condition: Condition::Sentence(text), .. } => {
                self.shown(text)
            }
            Kind::Wait(Condition::Check(one))
            | Kind::If { condition: Condition::Check(one), .. }
            | Kind::Repeat { until: one, .. } => check(one),
            Kind::Expect(claims) => claims.iter().map(|claim| self.shown(claim)).join("; "),
            Kind::Assert(checks) => checks.iter().map(check).join("; "),
            Kind::Extract { fields, .. } => fields.keys().join(", "),
            Kind::Goal(goal) => self.shown(&goal.task),
            Kind::Include { file, .. } => file.display().to_string(),
        }
    }

    fn shown_url(&self, url: &Template) -> String {
        self.scope.text(url).map_or_else(|_| url.to_string(), |text| text.shown().to_owned())
    }

    /// The name under which a literal for this field is hidden.
    pub(crate) fn field_name(&self, target: &Target) -> String {
        match target {
            Target::Sentence(sentence) => sentence.as_literal().unwrap_or("value").replace(['[', ']'], ""),
            _ => "value".to_owned(),
        }
    }

    /// Makes private now what later steps will type as private, so that no earlier page shows it.
    pub(crate) fn hide_coming_inputs(&self, flow: &Flow) {
        let hide_now =
            |name: &str, value: Option<Value<_>>| value.map(|value| hide(name, value, &mut self.counsel.redactor()));
        let field = |target: &Target, value: &Value| hide_now(&self.field_name(target), self.scope.value(value).ok());
        for step in flow.all_steps() {
            match &step.kind {
                StepKind::Goal(goal) if goal.private => {
                    let values = match &goal.values {
                        GoalValues::Given(values) => self.scope.value(values).ok(),
                        GoalValues::Row => Some(Value::Map(self.scope.row().clone())),
                    };
                    if let Some(Value::Map(values)) = values {
                        values.into_iter().for_each(|(name, value)| drop(hide_now(&name, Some(value))));
                    }
                }
                _ if !self.flow.private => {}
                StepKind::Fill { target, value } | StepKind::Type { target, value } => {
                    drop(field(target, &Value::Text(value.clone())))
                }
                StepKind::Select { target, value } => drop(field(target, value)),
                StepKind::Form(fields) => fields.iter().for_each(|(target, value)| drop(field(target, value))),
                _ => {}
            }
        }
    }
}
