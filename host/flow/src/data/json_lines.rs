use std::fmt;

use indexmap::IndexMap;
use jevhost_core::text::{fold, squeeze};
use serde::de::{Deserializer, Error as _, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Data, Wanted};
use crate::error::ticked;
use crate::{Error, Value, limits};

type Cells = IndexMap<String, Value<String>>;

pub(super) fn read(text: &str, wanted: &Wanted, data: &mut Data) -> Result<(), Error> {
    if text.trim_start().starts_with('[') {
        return Err(data.error(1, "this is a JSON array, not JSON Lines").hint("`jq -c '.[]'` converts it"));
    }
    // The column of each spelling that has been met.
    let mut spellings: IndexMap<String, String> = IndexMap::new();
    for (text, line) in text.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()) {
        let mut cells = Cells::new();
        for (key, value) in object(text, 0).map_err(|error| bad_line(data, line, &error))? {
            if !spellings.contains_key(&key) {
                let folded = fold(&key);
                let known = data.columns.iter().find(|column| fold(column) == folded).cloned();
                if known.is_none() {
                    data.add_column(line, squeeze(&key))?;
                }
                spellings.insert(key.clone(), known.unwrap_or_else(|| squeeze(&key)));
            }
            if cells.insert(spellings[&key].clone(), value).is_some() {
                return Err(data.error(line, format_args!("the key {} is given twice", ticked(&key))));
            }
        }
        data.add_row(line, cells)?;
    }
    fill_gaps(wanted, data)
}

/// A key that a row leaves out is empty, unless the flow reads it by name.
fn fill_gaps(wanted: &Wanted, data: &mut Data) -> Result<(), Error> {
    let read: Vec<String> = wanted.required.iter().chain(&wanted.optional).map(|name| fold(name)).collect();
    for column in &data.columns {
        let folded = fold(column);
        let named = read.iter().any(|name| *name == folded || name.split('.').next() == Some(&folded));
        if let Some(row) = data.rows.iter().find(|row| named && !row.cells.contains_key(column)) {
            let error = data.error(row.line, format_args!("this row has no {}", ticked(column)));
            return Err(error.hint("give it the value \"\" if it is meant to be empty"));
        }
    }
    for row in &mut data.rows {
        let mut given = std::mem::take(&mut row.cells);
        let cell = |column: &String| (column.clone(), given.swap_remove(column).unwrap_or(Value::Text(String::new())));
        row.cells = data.columns.iter().map(cell).collect();
    }
    Ok(())
}

fn bad_line(data: &Data, line: u32, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    // The parser quotes a value of the wrong type, and data may be private.
    let cause = if message.starts_with("invalid type") { "it is another kind of value" } else { &message };
    let cause = cause.split(" at line ").next().unwrap_or_default();
    data.error(line, format_args!("this line is not a JSON object: {cause}"))
        .hint("JSON Lines has one whole {...} on each line")
}

fn object(text: &str, depth: usize) -> Result<Cells, serde_json::Error> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let cells = parser.deserialize_map(Object { depth })?;
    parser.end().map(|()| cells)
}

/// A number keeps its spelling, and `null` is empty.
fn value(raw: &RawValue, depth: usize) -> Result<Value<String>, serde_json::Error> {
    let text = raw.get();
    Ok(match text.as_bytes().first() {
        _ if depth > limits::DEPTH => {
            return Err(serde_json::Error::custom(format_args!("it nests deeper than the limit of {}", limits::DEPTH)));
        }
        Some(b'{') => Value::Map(object(text, depth)?),
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(text)?;
            Value::List(items.into_iter().map(|item| value(item, depth + 1)).collect::<Result<_, _>>()?)
        }
        Some(b'"') => Value::Text(serde_json::from_str(text)?),
        Some(b'n') => Value::Text(String::new()),
        _ => Value::Text(text.to_owned()),
    })
}

struct Object {
    depth: usize,
}

impl<'de> Visitor<'de> for Object {
    type Value = Cells;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Cells, A::Error> {
        let mut cells = Cells::new();
        while let Some((key, raw)) = map.next_entry::<String, &RawValue>()? {
            if cells.contains_key(&key) {
                return Err(A::Error::custom(format_args!("the key {} is given twice", ticked(&key))));
            }
            cells.insert(key, value(raw, self.depth + 1).map_err(A::Error::custom)?);
        }
        Ok(cells)
    }
}
