//! A row of units above the data, or of totals below it, would be entered as a record.

use jevhost_core::text::fold;

use super::{Data, Row};
use crate::Error;

const TOTAL_WORDS: &[&str] =
    &["total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "totaal", "totale", "totalt", "summa"];

pub(super) fn check(data: &Data) -> Result<(), Error> {
    let hint = "take it out; if it is a record, move it between two others";
    match data.rows.as_slice() {
        [first, rest @ ..] if rest.len() > 1 && holds_units(first, rest) => {
            Err(data.error(first.line, "this row looks like units or notes on the header").hint(hint))
        }
        [_, _, .., last] if holds_totals(last) => Err(data.error(last.line, "this row looks like a total").hint(hint)),
        _ => Ok(()),
    }
}

fn cell(row: &Row, column: usize) -> &str {
    row.cells.get_index(column).and_then(|(_, cell)| cell.as_text()).map_or("", |text| text.trim())
}

fn filled(row: &Row) -> impl Iterator<Item = (usize, &str)> {
    (0..row.cells.len()).map(|column| (column, cell(row, column))).filter(|(_, text)| !text.is_empty())
}

fn is_figure(text: &str) -> bool {
    text.chars().any(char::is_numeric) && !text.chars().any(char::is_alphabetic)
}

/// Its first cell is empty, and it has only words, each above a column of figures.
fn holds_units(row: &Row, below: &[Row]) -> bool {
    let has_figures = |column| below.iter().all(|other| is_figure(cell(other, column)));
    filled(row).all(|(column, text)| column > 0 && !is_figure(text) && has_figures(column))
}

/// It has the word, and after it only figures.
fn holds_totals(row: &Row) -> bool {
    let mut cells = filled(row).map(|(_, text)| text);
    cells.next().is_some_and(|label| TOTAL_WORDS.contains(&fold(label).trim_end_matches(':')))
        && row.cells.len() > 1
        && cells.all(is_figure)
}
