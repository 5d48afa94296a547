//! A YAML document as a tree that keeps each scalar's spelling and place.

mod fields;
mod parse;

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use fields::Fields;
use regex::Regex;
use serde_json::Value as Json;
use strum::VariantNames;

use crate::error::ticked;
use crate::{Error, Place, limits};

#[derive(Debug)]
struct Source {
    file: Arc<Path>,
    text: String,
}

#[derive(Debug, Clone)]
pub(crate) struct Node {
    source: Arc<Source>,
    span: Range<usize>,
    /// Where its text ends. The span of a list or a mapping holds only its start.
    end: usize,
    line: u32,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    /// Nothing was written.
    Empty,
    Scalar {
        text: Arc<str>,
        quoted: bool,
    },
    List(Arc<[Node]>),
    Map(Arc<[Entry]>),
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub name: Arc<str>,
    pub key: Node,
    pub value: Node,
}

impl Node {
    pub fn place(&self) -> Place {
        Place { file: self.source.file.clone(), line: self.line }
    }

    /// All of its text, as bytes of its file.
    pub fn bytes(&self) -> Range<usize> {
        let text = self.source.text.get(self.span.start..self.end).unwrap_or_default();
        self.span.start..self.span.start + text.trim_end().len()
    }

    pub fn error(&self, title: impl Display) -> Error {
        match self.line {
            0 => Error::new(title),
            _ => Error::new(title).at(&self.place()).showing(&self.source.text, self.span.clone()),
        }
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match &self.kind {
            Kind::Empty => "nothing".to_owned(),
            Kind::Scalar { text, .. } => ticked(text),
            Kind::List(_) => "a list".to_owned(),
            Kind::Map(_) => "a mapping".to_owned(),
        };
        self.error(format_args!("expected {what}, found {found}"))
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.kind, Kind::Map(_))
    }

    pub fn text(&self) -> Result<&str, Error> {
        self.as_text().ok_or_else(|| {
            self.expected("text").hint(match self.kind {
                Kind::Empty => "write \"\" for empty text; put text in quotes if it has a `#`, or a comma inside { }",
                _ => "put text in quotes if it has `: ` in it, or starts with `[` or `{`",
            })
        })
    }

    /// Text that is not blank.
    pub fn words(&self) -> Result<&str, Error> {
        Some(self.text()?).filter(|text| !text.trim().is_empty()).ok_or_else(|| self.error("this cannot be blank"))
    }

    pub fn string(&self) -> Result<String, Error> {
        self.words().map(str::to_owned)
    }

    pub fn path(&self) -> Result<PathBuf, Error> {
        Ok(self.place().resolve(self.words()?))
    }

    pub fn boolean(&self) -> Result<bool, Error> {
        let text = self.as_text().unwrap_or_default();
        text.to_ascii_lowercase().parse().map_err(|_| self.expected("`true` or `false`"))
    }

    pub fn number<T: FromStr + PartialOrd + Display>(&self, range: RangeInclusive<T>) -> Result<T, Error> {
        let number = self.as_text().and_then(|text| text.parse().ok()).filter(|number| range.contains(number));
        let kind = if "0.5".parse::<T>().is_ok() { "a number" } else { "a whole number" };
        number.ok_or_else(|| self.expected(&format!("{kind} from {} to {}", range.start(), range.end())))
    }

    /// That of a final HTTP answer.
    pub fn status(&self) -> Result<u16, Error> {
        self.number(200..=599).map_err(|error| error.hint("write one HTTP status, such as 404"))
    }

    pub fn duration(&self) -> Result<Duration, Error> {
        let duration = self.as_text().and_then(|text| humantime::parse_duration(text).ok());
        duration.filter(|duration| duration.as_secs() <= limits::SECONDS).ok_or_else(|| {
            self.expected("a duration").hint("write it with its unit, as in `500ms`, `5s` or `2m`, up to `24h`")
        })
    }

    pub fn one_of<'a>(&self, words: &[&'a str]) -> Result<&'a str, Error> {
        let text = self.text()?;
        words.iter().copied().find(|word| *word == text).ok_or_else(|| self.unknown_word(text, words))
    }

    pub fn variant<T: FromStr + VariantNames>(&self) -> Result<T, Error> {
        let text = self.text()?;
        text.parse().map_err(|_| self.unknown_word(text, T::VARIANTS))
    }

    fn unknown_word(&self, text: &str, words: &[&str]) -> Error {
        self.error(format_args!("{} is not known here", ticked(text))).suggesting(text, words.iter().copied())
    }

    pub fn parsed<T: FromStr<Err: Display>>(&self) -> Result<T, Error> {
        self.words()?.parse().map_err(|error| self.error(error))
    }

    /// Compiles `pattern`, which was read from this node.
    pub fn regex(&self, pattern: &str) -> Result<Regex, Error> {
        Regex::new(pattern).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
            self.error(format_args!("this is not a regular expression: {cause}"))
        })
    }

    /// Refuses an empty list or mapping, which would pass without doing anything.
    pub fn non_empty<T, L: AsRef<[T]>>(&self, items: L) -> Result<L, Error> {
        if items.as_ref().is_empty() { Err(self.error("this cannot be empty")) } else { Ok(items) }
    }

    /// The elements of a list; anything else counts as a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.kind {
            Kind::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn each<T>(&self, read: impl FnMut(&Node) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        self.items().iter().map(read).collect()
    }

    pub fn entries(&self) -> Result<&[Entry], Error> {
        match &self.kind {
            Kind::Map(entries) => Ok(entries),
            Kind::Scalar { text, .. } if text.contains([':', '：']) => {
                Err(self.expected("a mapping").hint("a key ends with a plain `:` and a space"))
            }
            _ => Err(self.expected("a mapping")),
        }
    }

    /// For a policy's settings. A scalar is a boolean or a number only if JSON would spell it the same.
    pub fn to_json(&self) -> Json {
        match &self.kind {
            Kind::Empty => Json::Null,
            Kind::Scalar { text, quoted: true } => Json::from(&**text),
            Kind::Scalar { text, quoted: false } => {
                let spelled_alike = |json: &Json| json.to_string().eq_ignore_ascii_case(text);
                let typed = text.to_ascii_lowercase().parse::<Json>().ok().filter(spelled_alike);
                typed.or_else(|| decimal(text)).unwrap_or_else(|| Json::from(&**text))
            }
            Kind::List(items) => items.iter().map(Self::to_json).collect(),
            Kind::Map(entries) => entries.iter().map(|entry| (&*entry.name, entry.value.to_json())).collect(),
        }
    }

    /// A tree with no lines, whose paths are relative to `file`.
    pub fn from_json(json: &Json, file: &Path) -> Result<Self, Error> {
        let source = Arc::new(Source { file: file.into(), text: String::new() });
        Self { source, span: 0..0, end: 0, line: 0, kind: Kind::Empty }.with_json(json, 0)
    }

    fn with_json(&self, json: &Json, depth: usize) -> Result<Self, Error> {
        if depth > limits::DEPTH {
            return Err(parse::too_deep(self));
        }
        let entry = |(name, value): (&String, &Json)| {
            let key = self.with_json(&Json::from(name.as_str()), depth)?;
            Ok(Entry { name: name.as_str().into(), key, value: self.with_json(value, depth + 1)? })
        };
        let kind = match json {
            Json::Null => Kind::Empty,
            Json::String(text) => Kind::Scalar { text: text.as_str().into(), quoted: true },
            Json::Bool(_) | Json::Number(_) => Kind::Scalar { text: json.to_string().into(), quoted: false },
            Json::Array(items) => {
                Kind::List(items.iter().map(|item| self.with_json(item, depth + 1)).collect::<Result<_, _>>()?)
            }
            Json::Object(entries) => Kind::Map(entries.iter().map(entry).collect::<Result<_, Error>>()?),
        };
        Ok(Self { kind, ..self.clone() })
    }
}

/// `0.90` is a number too.
fn decimal(text: &str) -> Option<Json> {
    text.parse::<Json>().ok().filter(|json| json.is_f64() && text.contains('.'))
}
