//! The parts of an `extract` step.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use strum::VariantNames;

use super::StepKind;
use crate::grammar::Shape::{Integer, Text, Words};
use crate::grammar::{Key, key, need};
use crate::reader::Reader;
use crate::write::{Pair, text};
use crate::yaml::{Entry, Fields, Node};
use crate::{Error, Part, Target, Template, limits};

#[derive(Debug, Clone, PartialEq)]
pub struct Extract {
    pub fields: IndexMap<String, Field>,
    pub each: Option<Target>,
    pub next: Option<NextPage>,
    /// The most records to read.
    pub max: Option<usize>,
    /// A `.csv` or `.jsonl` file.
    pub to: Option<Template>,
}

/// What brings more rows.
#[derive(Debug, Clone, PartialEq)]
pub enum NextPage {
    Click(Target),
    Scroll,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub description: Target,
    pub kind: FieldKind,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum FieldKind {
    #[default]
    Text,
    Number,
    Date,
    Link,
}

pub(super) const EXTRACT: &[Key] = &[
    key("each", Text, "Give a record for each row or card of this description"),
    key("next", Text, "The control that brings more rows, or `scroll`"),
    key("max", Integer, "Stop after this many records"),
    key("to", Text, "Also write the records to this .csv or .jsonl file"),
];

pub(super) const FIELD: &[Key] = &[
    need("description", Text, "What to copy, or css=SELECTOR"),
    key("type", Words(FieldKind::VARIANTS), "What to convert it to"),
];

impl Reader<'_> {
    pub(super) fn extract(&mut self, node: &Node, beside: &Fields) -> Result<StepKind, Error> {
        let each = beside.read("each", |each| self.target(each))?;
        let field = |entry: &Entry| Ok((entry.key.string()?, self.field(&entry.value)?));
        let fields = node.non_empty(node.entries()?)?.iter().map(field).collect::<Result<_, Error>>()?;
        if let Some(entry) = beside.entry("next").or(beside.entry("max")).filter(|_| each.is_none()) {
            let hint = "say which rows to read, as in `each: a row`";
            return Err(entry.key.error(format_args!("`{}` needs `each` beside it", entry.name)).hint(hint));
        }
        let next = beside.read("next", |next| match next.text()? {
            "scroll" => Ok(NextPage::Scroll),
            _ => self.target(next).map(NextPage::Click),
        })?;
        let hint = "it counts records, not pages";
        let max = beside.read("max", |max| max.number(1..=limits::ROWS).map_err(|error| error.hint(hint)))?;
        let to = beside.read("to", |file| self.file_of_records(file))?;
        Ok(StepKind::Extract(Extract { fields, each, next, max, to }))
    }

    fn file_of_records(&mut self, node: &Node) -> Result<Template, Error> {
        let file = self.file(node)?;
        let is_known = |end: &str| [".csv", ".jsonl"].iter().any(|kind| end.to_ascii_lowercase().ends_with(kind));
        match file.parts.last() {
            Some(Part::Literal(end)) if is_known(end) => Ok(file),
            _ => Err(node.error("records are written as CSV or JSON Lines").hint("end the name with .csv or .jsonl")),
        }
    }

    fn field(&mut self, node: &Node) -> Result<Field, Error> {
        if !node.is_map() {
            return Ok(Field { description: self.target(node)?, kind: FieldKind::Text });
        }
        let fields = node.fields(&[FIELD])?;
        let kind = fields.read("type", Node::variant)?.unwrap_or_default();
        Ok(Field { description: self.target(fields.need("description")?)?, kind })
    }
}

impl Extract {
    pub(super) fn beside(&self) -> Vec<Pair> {
        let next = self.next.as_ref().map(|next| match next {
            NextPage::Click(target) => text(target),
            NextPage::Scroll => json!("scroll"),
        });
        let (each, to) = (self.each.as_ref().map(text), self.to.as_ref().map(text));
        vec![("each", each), ("next", next), ("max", self.max.map(Json::from)), ("to", to)]
    }
}

impl Field {
    pub(super) fn to_json(&self) -> Json {
        match self.kind {
            FieldKind::Text => text(&self.description),
            kind => json!({"description": text(&self.description), "type": text(&kind)}),
        }
    }
}
