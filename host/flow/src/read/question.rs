//! The steps that put a question or a task to the judge.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::step::some;
use super::{Columns, Reader};
use crate::error::ticked;
use crate::grammar::steps;
use crate::yaml::{Entry, Fields, Kind, Node};
use crate::{Error, Field, FieldKind, Goal, GoalValues, Options, StepKind, Template, Value};

impl Reader<'_> {
    pub(super) fn choose(&mut self, node: &Node) -> Result<StepKind, Error> {
        let fields = node.fields(&[steps::CHOOSE])?;
        let options = self.options(&fields, "options")?;
        let is = fields.read("is", |answer| self.answer(answer, &options))?;
        Ok(StepKind::Choose { question: self.sentence(fields.need("question")?)?, options, is })
    }

    pub(super) fn rate(&mut self, node: &Node) -> Result<StepKind, Error> {
        let fields = node.fields(&[steps::RATE])?;
        let scale = self.options(&fields, "scale")?;
        let at_least = fields.read("at_least", |answer| self.answer(answer, &scale))?;
        Ok(StepKind::Rate { question: self.sentence(fields.need("question")?)?, scale, at_least })
    }

    fn options(&mut self, fields: &Fields, own: &str) -> Result<Options, Error> {
        let Entry { name, value: node, .. } = fields.exactly_one(&[own, "vocabulary"])?;
        if &**name == "vocabulary" {
            return node.string().map(Options::Vocabulary);
        }
        let (count, options) = match &node.kind {
            Kind::List(labels) => {
                let mut seen = HashSet::new();
                if let Some(again) = labels.iter().find(|label| label.as_text().is_some_and(|text| !seen.insert(text)))
                {
                    return Err(again.error(format_args!("{} is given twice", ticked(again.text()?))));
                }
                (labels.len(), Value::List(node.each(|label| self.sentence(label).map(Value::Text))?))
            }
            Kind::Map(entries) if own == "options" => {
                let option = |entry: &Entry| Ok((entry.key.string()?, Value::Text(self.sentence(&entry.value)?)));
                (entries.len(), Value::Map(entries.iter().map(option).collect::<Result<_, Error>>()?))
            }
            _ => return self.reference(node, "a list").map(Options::Own),
        };
        if count < 2 { Err(node.error("there must be at least two to choose from")) } else { Ok(Options::Own(options)) }
    }

    /// An answer that the step insists on must be one that it can get.
    fn answer(&mut self, node: &Node, options: &Options) -> Result<Template, Error> {
        let answer = self.sentence(node)?;
        let possible: Option<Vec<&str>> = match options {
            Options::Own(Value::List(labels)) => labels.iter().map(|label| label.as_text()?.as_literal()).collect(),
            Options::Own(Value::Map(entries)) => Some(entries.keys().map(String::as_str).collect()),
            _ => None,
        };
        match (answer.as_literal(), possible) {
            (Some(text), Some(possible)) if !possible.contains(&text) => {
                Err(node.error(format_args!("{} is not one of the answers", ticked(text))).suggesting(text, possible))
            }
            _ => Ok(answer),
        }
    }

    pub(super) fn extract(&mut self, node: &Node, beside: &Fields) -> Result<StepKind, Error> {
        let each = beside.read("each", |each| self.sentence(each))?;
        let field = |entry: &Entry| Ok((entry.key.string()?, self.field(&entry.value)?));
        let fields = some(node, node.entries()?)?.iter().map(field).collect::<Result<_, Error>>()?;
        Ok(StepKind::Extract { fields, each })
    }

    fn field(&mut self, node: &Node) -> Result<Field, Error> {
        if !node.is_map() {
            return Ok(Field { description: self.sentence(node)?, kind: FieldKind::Text });
        }
        let fields = node.fields(&[steps::FIELD])?;
        let kind = fields.read("type", Node::variant)?.unwrap_or_default();
        Ok(Field { description: self.sentence(fields.need("description")?)?, kind })
    }

    pub(super) fn goal(&mut self, node: &Node) -> Result<Goal, Error> {
        let none = GoalValues::Given(Value::Map(IndexMap::new()));
        if !node.is_map() {
            return Ok(Goal { task: self.sentence(node)?, values: none, until: None, max_steps: None, private: true });
        }
        let fields = node.fields(&[steps::GOAL])?;
        Ok(Goal {
            task: self.sentence(fields.need("task")?)?,
            values: fields.read("values", |values| self.goal_values(values))?.unwrap_or(none),
            until: fields.read("until", |check| self.check(check))?,
            max_steps: fields.read("max_steps", |steps| steps.number(1..=1000))?,
            private: fields.read("private", Node::boolean)?.unwrap_or(true),
        })
    }

    fn goal_values(&mut self, node: &Node) -> Result<GoalValues, Error> {
        if node.is_map() {
            return self.value(node).map(GoalValues::Given);
        }
        if node.as_text() != Some("row") {
            return self.reference(node, "a mapping, `row`").map(GoalValues::Given);
        }
        match &mut self.columns {
            Columns::None => return Err(node.error("there is no row of data").hint("name a file with --data")),
            Columns::Wanted(wanted) => wanted.whole_row = true,
            Columns::Known(data) => self.unread.retain(|name| !data.has(name)),
        }
        Ok(GoalValues::Row)
    }
}
