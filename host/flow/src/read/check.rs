use regex::Regex;

use super::Reader;
use crate::grammar::steps::CHECK;
use crate::yaml::{Entry, Fields, Node};
use crate::{Check, Condition, Error, Property};

impl Reader<'_> {
    pub(super) fn condition(&mut self, node: &Node) -> Result<Condition, Error> {
        if node.is_map() {
            self.check(node).map(Condition::Check)
        } else {
            self.sentence(node).map(Condition::Sentence)
        }
    }

    pub(super) fn check(&mut self, node: &Node) -> Result<Check, Error> {
        if node.as_text().is_some() {
            let hint = "write a check such as `{text: Saved}`; a claim in plain English goes under `expect`";
            return Err(node.expected("a check").hint(hint));
        }
        let fields = node.fields(&[CHECK])?;
        if let Some(target) = fields.get("target") {
            let others = fields.entries().iter().filter(|entry| &*entry.name != "target");
            let properties: Vec<Property> = others.map(|entry| self.property(entry)).collect::<Result<_, _>>()?;
            if properties.is_empty() {
                let hint = "add `value`, `text`, `checked`, `enabled`, `visible` or `count`";
                return Err(node.error("this checks nothing about its target").hint(hint));
            }
            return Ok(Check::Target { target: self.target(target)?, properties });
        }
        let Entry { name, value, .. } = fields
            .exactly_one(&["text", "no_text", "url", "title", "target", "value"])
            .map_err(|error| error.hint("each check tests one thing; `assert` takes a list of them"))?;
        if &**name == "value" {
            return self.comparison(&fields, value);
        }
        only(&fields, &[name])?;
        let text = self.sentence(value)?;
        Ok(match &**name {
            "text" => Check::Text(text),
            "no_text" => Check::NoText(text),
            "url" => Check::Url(text),
            _ => Check::Title(text),
        })
    }

    fn comparison(&mut self, fields: &Fields, value: &Node) -> Result<Check, Error> {
        let test = fields.exactly_one(&["equals", "matches", "target"])?;
        only(fields, &["value", &test.name])?;
        let (value, other) = (self.template(value)?, self.template(&test.value)?);
        if &*test.name == "equals" {
            return Ok(Check::Equals { value, expected: other });
        }
        other.as_literal().map(|pattern| regex(&test.value, pattern)).transpose()?;
        Ok(Check::Matches { value, pattern: other })
    }

    fn property(&mut self, Entry { name, key, value }: &Entry) -> Result<Property, Error> {
        Ok(match &**name {
            "value" => Property::Value(self.template(value)?),
            "text" => Property::Text(self.template(value)?),
            "checked" => Property::Checked(value.boolean()?),
            "enabled" => Property::Enabled(value.boolean()?),
            "visible" => Property::Visible(value.boolean()?),
            "count" => {
                let count = self.template(value)?;
                count.as_literal().map(|_| value.number(0..=1_000_000_u32)).transpose()?;
                Property::Count(count)
            }
            _ => return Err(key.error(format_args!("`{name}` cannot stand beside `target`"))),
        })
    }
}

fn only(fields: &Fields, names: &[&str]) -> Result<(), Error> {
    match fields.entries().iter().find(|entry| !names.contains(&&*entry.name)) {
        Some(other) => {
            Err(other.key.error(format_args!("`{}` cannot stand beside `{}`", other.name, names.join("` and `"))))
        }
        None => Ok(()),
    }
}

pub(crate) fn regex(node: &Node, pattern: &str) -> Result<Regex, Error> {
    Regex::new(pattern).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        node.error(format_args!("this is not a regular expression: {cause}"))
    })
}
