//! The rows of `--data`: CSV as spreadsheets save it, or JSON Lines.

mod json_lines;
mod margins;
mod table;

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use indexmap::IndexMap;
use jevhost_core::text::fold;

use crate::error::ticked;
use crate::{Error, Value, limits, text};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Data {
    pub file: PathBuf,
    /// As the header spells them, less stray spaces.
    pub columns: Vec<String>,
    /// Never empty.
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// Counted from 1, as `--redo` counts.
    pub number: u32,
    pub line: u32,
    /// One for each column, in order. Only JSON Lines can give a list or a map.
    pub cells: IndexMap<String, Value<String>>,
}

/// What a flow asks of its data. It tells the header from a title, and one delimiter from another.
#[derive(Debug, Clone, Default)]
pub struct Wanted {
    pub required: Vec<String>,
    /// Names that have a default under `values`.
    pub optional: Vec<String>,
    /// A goal says `values: row`.
    pub whole_row: bool,
}

impl Row {
    /// The cell of a column, named in any letter case.
    pub fn get(&self, column: &str) -> Option<&Value<String>> {
        self.cells.get(column).or_else(|| {
            let column = fold(column);
            self.cells.iter().find(|(name, _)| fold(name) == column).map(|(_, cell)| cell)
        })
    }
}

impl Data {
    /// Reads and checks the whole file. The encoding is UTF-8, unless a label or a byte-order mark says otherwise.
    pub fn load(file: &Path, encoding: Option<&str>, wanted: &Wanted) -> Result<Self, Error> {
        let named = |label: &str| {
            let unknown = || Error::new(format_args!("there is no encoding {}", ticked(label)));
            Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| unknown().hint("use a label such as windows-1252, windows-1250, shift_jis or gbk"))
        };
        let encoding = encoding.map_or(Ok(UTF_8), named)?;
        let bytes = text::read_bytes(file, limits::TEXT_BYTES)?;
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        if matches!(extension.as_str(), "xlsx" | "xls" | "ods" | "numbers") {
            return Err(Error::new("this is a workbook, not text").in_file(file).hint("save it as \"CSV UTF-8\""));
        }
        let remedy = "save it as \"CSV UTF-8\", or name its code page, as in --encoding windows-1252";
        let text = text::unix_lines(text::decode(file, &bytes, encoding, remedy)?);
        if text.trim_start().starts_with("```") {
            return Err(Error::new("the file is inside a Markdown fence").in_file(file).hint(text::UNFENCE));
        }
        let is_json = matches!(extension.as_str(), "jsonl" | "ndjson" | "json") || text.trim_start().starts_with("{\"");
        let mut data = Self { file: file.to_owned(), columns: Vec::new(), rows: Vec::new() };
        if is_json { json_lines::read(&text, wanted, &mut data) } else { table::read(&text, wanted, &mut data) }?;
        if data.rows.is_empty() {
            return Err(Error::new("the file has no rows of data")
                .in_file(file)
                .hint("it needs a header, and a row below"));
        }
        Ok(data)
    }

    /// Whether it has a column, named in any letter case.
    pub fn has(&self, column: &str) -> bool {
        let column = fold(column);
        self.columns.iter().any(|name| fold(name) == column)
    }

    fn error(&self, line: u32, title: impl std::fmt::Display) -> Error {
        Error::new(title).at_line(&self.file, line)
    }

    fn add_column(&mut self, line: u32, name: String) -> Result<(), Error> {
        if self.has(&name) {
            return Err(self.error(line, format_args!("two columns are named {}", ticked(&name))).hint("rename one"));
        }
        if self.columns.len() == limits::COLUMNS {
            return Err(self.error(line, format_args!("there are more columns than the limit of {}", limits::COLUMNS)));
        }
        self.columns.push(name);
        Ok(())
    }

    fn add_row(&mut self, line: u32, cells: IndexMap<String, Value<String>>) -> Result<(), Error> {
        self.rows.push(Row { number: self.rows.len() as u32 + 1, line, cells });
        if self.rows.len() > limits::ROWS || self.rows.len() * self.columns.len() > limits::CELLS {
            let title = format!("there is more than the limit of {} rows or {} cells", limits::ROWS, limits::CELLS);
            return Err(self.error(line, title).hint("split it into several files"));
        }
        Ok(())
    }
}
