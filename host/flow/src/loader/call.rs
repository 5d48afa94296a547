//! A step that a program gives as a call: the step's name, and its arguments as JSON.

use std::path::Path;

use serde_json::{Map, Value as Json, json};

use super::Loader;
use crate::error::ticked;
use crate::grammar::Shape;
use crate::reader::Meaning;
use crate::step::VERBS;
use crate::yaml::Node;
use crate::{Error, Step, Template};

impl Loader<'_> {
    /// `arguments` has the keys inside the step and those beside it in one mapping. A value that is no mapping of known
    /// keys, such as the target of a `click`, stands under the step's name.
    ///
    /// Text is never expanded, except in the steps that a step holds. `{SECRET_KEY: name}` stands for a secret.
    pub fn called_step(
        &self,
        name: &str,
        arguments: &Map<String, Json>,
        secret_key: &str,
        outputs: &[String],
    ) -> Result<Vec<Step>, Error> {
        let unknown = || Error::new(format_args!("unknown step {}", ticked(name)));
        let verb = VERBS.iter().find(|verb| verb.key.name == name).ok_or_else(unknown)?;
        let mut reader = self.reader_after(outputs)?;
        let is_secret =
            |meaning: &Meaning| matches!(meaning, Meaning::Secret | Meaning::OneTimeCode | Meaning::Unreadable(_));
        let secrets = reader.names.iter().filter(|(_, meaning)| is_secret(meaning)).map(|(name, _)| name.as_str());
        let literals = Literals { secret_key, secrets: secrets.collect() };

        let own_keys = if let Shape::Object(tables) = verb.key.shape { tables } else { &[] };
        let (mut own, mut step) = (Map::new(), Map::new());
        for (key, value) in arguments {
            let holds_steps = verb.beside.iter().any(|known| known.name == key && matches!(known.shape, Shape::Steps));
            let value = match value {
                _ if holds_steps => value.clone(),
                // The labels of a form are targets, and so the only keys that are expanded.
                Json::Object(fields) if name == "form" && key == name => {
                    let field = |(label, value): (&String, &Json)| Ok((escaped(label), literals.spell(value)?));
                    Json::Object(fields.iter().map(field).collect::<Result<_, Error>>()?)
                }
                _ => literals.spell(value)?,
            };
            let is_own = own_keys.iter().flat_map(|table| table.iter()).any(|known| known.name == key);
            if is_own { &mut own } else { &mut step }.insert(key.clone(), value);
        }
        if own_keys.is_empty() {
            step.entry(name).or_insert(Json::Null);
        } else {
            step.insert(name.to_owned(), own.into());
        }
        reader.steps(&Node::from_json(&json!([step]), Path::new(""))?)
    }
}

struct Literals<'a> {
    secret_key: &'a str,
    secrets: Vec<&'a str>,
}

impl Literals<'_> {
    /// A value as a flow would have to spell it.
    fn spell(&self, value: &Json) -> Result<Json, Error> {
        Ok(match value {
            Json::String(text) => escaped(text).into(),
            Json::Array(items) => items.iter().map(|item| self.spell(item)).collect::<Result<_, _>>()?,
            Json::Object(entries) => match entries.get(self.secret_key).and_then(Json::as_str) {
                Some(name) if self.secrets.contains(&name) => format!("${{{name}}}").into(),
                Some(name) => {
                    let error = Error::new(format_args!("there is no secret {}", ticked(name)));
                    return Err(error.hint("give it under `secrets`, in the options or in the configuration"));
                }
                None => {
                    let entry = |(key, value): (&String, &Json)| Ok((key.clone(), self.spell(value)?));
                    Json::Object(entries.iter().map(entry).collect::<Result<_, Error>>()?)
                }
            },
            other => other.clone(),
        })
    }
}

fn escaped(text: &str) -> String {
    Template::literal(text).to_string()
}
