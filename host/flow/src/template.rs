use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;

/// Text that may read values, secrets and outputs: `Dear ${customer.name}`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Template {
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Part {
    Literal(String),
    /// `${place.days.0}` is `["place", "days", "0"]`. Never empty.
    ///
    /// A data column is named in any letter case, and its name may hold dots: see [`crate::Row::get`].
    Reference(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum TemplateError {
    #[error("this `${{` is never closed")]
    Unclosed,
    #[error("`${{}}` names nothing")]
    Empty,
}

impl Template {
    /// Text that is never expanded, whatever it holds.
    pub fn literal(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { parts: if text.is_empty() { Vec::new() } else { vec![Part::Literal(text)] } }
    }

    /// The text, if it reads nothing.
    pub fn as_literal(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [] => Some(""),
            [Part::Literal(text)] => Some(text),
            _ => None,
        }
    }

    /// The path, if it is one reference and nothing else. It may then stand for a list or a map.
    pub fn as_reference(&self) -> Option<&[String]> {
        match self.parts.as_slice() {
            [Part::Reference(path)] => Some(path),
            _ => None,
        }
    }

    pub fn references(&self) -> impl Iterator<Item = &[String]> {
        self.parts.iter().filter_map(|part| match part {
            Part::Reference(path) => Some(path.as_slice()),
            Part::Literal(_) => None,
        })
    }
}

impl FromStr for Template {
    type Err = TemplateError;

    fn from_str(mut rest: &str) -> Result<Self, TemplateError> {
        let (mut parts, mut literal) = (Vec::new(), String::new());
        while let Some((before, after)) = rest.split_once("${") {
            // Before a brace, `$$` is one dollar sign: `$${` is a literal `${`, and `$$${price}` is a price in dollars.
            let text = before.trim_end_matches('$');
            let dollars = before.len() - text.len() + 1;
            literal.push_str(text);
            literal.push_str(&"$".repeat(dollars / 2));
            if dollars % 2 == 0 {
                literal.push('{');
                rest = after;
                continue;
            }
            let (name, after) = after.split_once('}').ok_or(TemplateError::Unclosed)?;
            if name.trim().is_empty() {
                return Err(TemplateError::Empty);
            }
            parts.extend(Self::literal(std::mem::take(&mut literal)).parts);
            parts.push(Part::Reference(name.trim().split('.').map(str::to_owned).collect()));
            rest = after;
        }
        parts.extend(Self::literal(literal + rest).parts);
        Ok(Self { parts })
    }
}

/// As a flow spells it.
impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doubled = |text: &str| format!("{text}{}", &text[text.trim_end_matches('$').len()..]);
        for (index, part) in self.parts.iter().enumerate() {
            match part {
                Part::Reference(path) => write!(f, "${{{}}}", path.join("."))?,
                Part::Literal(text) => {
                    let mut rest = text.as_str();
                    while let Some((before, after)) = rest.split_once('{') {
                        write!(f, "{}{{", doubled(before))?;
                        rest = after;
                    }
                    let last = index + 1 == self.parts.len();
                    f.write_str(&if last { rest.to_owned() } else { doubled(rest) })?;
                }
            }
        }
        Ok(())
    }
}

/// A value whose scalars keep their spelling: `007` and `no` are text. `Value<String>` is one that reads nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value<T = Template> {
    Text(T),
    List(Vec<Value<T>>),
    Map(IndexMap<String, Value<T>>),
}

impl<T> Value<T> {
    /// The same shape, with each text converted.
    pub fn map<U>(&self, convert: &mut impl FnMut(&T) -> U) -> Value<U> {
        match self {
            Self::Text(text) => Value::Text(convert(text)),
            Self::List(items) => Value::List(items.iter().map(|item| item.map(convert)).collect()),
            Self::Map(entries) => {
                Value::Map(entries.iter().map(|(key, value)| (key.clone(), value.map(convert))).collect())
            }
        }
    }

    /// A map's entry, or a list's element by its number from 0.
    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Text(_) => None,
            Self::List(items) => items.get(key.parse::<usize>().ok()?),
            Self::Map(entries) => entries.get(key),
        }
    }

    pub fn as_text(&self) -> Option<&T> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}
