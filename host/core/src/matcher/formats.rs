//! The ways in which a page may rewrite a number, a date or a code without changing it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const CODE_CHARS: usize = 6;
const CODE_MARKS: &str = " -./()\u{2010}\u{2011}\u{2013}";

/// Digits in groups of three (or of two, as in India), or ungrouped; then decimals.
static NUMBER: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let grouped = r"[0-9]{1,3}(?:(?:,[0-9]{2,3})*,[0-9]{3}|(?:\.[0-9]{3})+|(?:['’\s][0-9]{3})+)(?:[.,][0-9]+)?(?-u:\b)";
    Regex::new(&format!(r"{grouped}|[0-9]+(?:[.,][0-9]+)?")).ok()
});

/// A plain decimal number in its shortest spelling. `007` is a code and no number.
pub(super) fn number(value: &str) -> Option<String> {
    let (sign, digits) = value.strip_prefix('-').map_or(("", value), |digits| ("-", digits));
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    (is_digits(whole) && is_digits(decimals) && (whole.len() == 1 || !whole.starts_with('0')))
        .then(|| format!("{sign}{whole}.{}", decimals.trim_end_matches('0')).trim_end_matches('.').to_owned())
}

/// Each number in a text, with what it may mean. `1,234` has two meanings: the one with thousands comes first.
pub fn numbers_in(text: &str) -> impl Iterator<Item = (Range<usize>, Vec<String>)> {
    NUMBER.iter().flat_map(move |pattern| pattern.find_iter(text)).map(|found| {
        let before = text[..found.start()].trim_end_matches(is_currency);
        let is_negative = before.strip_suffix(['-', '−']).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric));
        let digits = |part: &str| part.chars().filter(char::is_ascii_digit).collect::<String>();
        let written = found.as_str();
        let mut meanings = Vec::new();
        match written.rfind(['.', ',']).map(|at| (&written[..at], &written[at..=at], &written[at + 1..])) {
            None => meanings.push(digits(written)),
            Some((whole, mark, _)) if whole.contains(mark) => meanings.push(digits(written)),
            Some((whole, _, last)) => {
                if last.len() == 3 && whole.len() <= 3 && !whole.starts_with('0') {
                    meanings.push(digits(written));
                }
                meanings.push(format!("{}.{last}", digits(whole)));
            }
        }
        let sign = if is_negative { "-" } else { "" };
        (found.range(), meanings.iter().filter_map(|meaning| number(&format!("{sign}{meaning}"))).collect())
    })
}

pub(super) fn find_number<'a>(text: &'a str, wanted: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    numbers_in(text)
        .filter(move |(range, meanings)| meanings.iter().any(|meaning| meaning == wanted) && is_bounded(text, range))
        .map(|(range, _)| range)
}

fn is_bounded(text: &str, range: &Range<usize>) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    !text[..range.start].ends_with(is_plain) && !text[range.end..].starts_with(is_plain)
}

fn is_currency(c: char) -> bool {
    matches!(c, '$' | '£' | '¥' | '¢' | '\u{20a0}'..='\u{20cf}')
}

/// The letters and digits of a phone, card or account number.
pub(super) fn code(value: &str) -> Option<Vec<char>> {
    let body = value.strip_prefix('+').unwrap_or(value);
    let chars: Vec<char> = body.chars().filter(|c| !CODE_MARKS.contains(*c)).map(|c| c.to_ascii_lowercase()).collect();
    let has_decimals_or_sign = number(value).is_some() && value.contains(['.', '-']);
    let digits = chars.iter().filter(|c| c.is_ascii_digit()).count();
    (digits >= CODE_CHARS && chars.iter().all(char::is_ascii_alphanumeric) && !has_decimals_or_sign).then_some(chars)
}

pub(super) fn find_code<'a>(text: &'a str, code: &'a [char]) -> impl Iterator<Item = Range<usize>> + 'a {
    let starts = text.char_indices().filter(|(_, c)| code.first() == Some(c));
    starts.filter_map(move |(start, _)| {
        let mut rest = &text[start..];
        for wanted in code {
            let next = rest.trim_start_matches(|c| CODE_MARKS.contains(c));
            rest = next.strip_prefix(*wanted).filter(|_| rest[..rest.len() - next.len()].chars().count() <= 3)?;
        }
        let range = start..text.len() - rest.len();
        let gained_decimals = text[range.clone()].matches('.').count() == 1 && number(&text[range.clone()]).is_some();
        (is_bounded(text, &range) && !gained_decimals).then_some(range)
    })
}

/// The usual spellings of an ISO date or a time of day, folded.
pub(super) fn other_spellings(value: &str) -> Vec<String> {
    let parts = |mark: char, widths: &[usize]| -> Option<Vec<usize>> {
        let fits = value.split(mark).map(str::len).eq(widths.iter().copied());
        value.split(mark).map(|part| part.parse().ok().filter(|_| fits)).collect()
    };
    if let Some(&[year, month @ 1..=12, day @ 1..=31]) = parts('-', &[4, 2, 2]).as_deref() {
        return date_spellings(year, month, day);
    }
    if let Some(&[hour @ 0..=23, minute @ 0..=59]) = parts(':', &[2, 2]).as_deref() {
        let halves = if hour < 12 { ["am", "a.m."] } else { ["pm", "p.m."] };
        let hour = (hour + 11) % 12 + 1;
        return halves
            .iter()
            .flat_map(|half| [format!("{hour}:{minute:02} {half}"), format!("{hour:02}:{minute:02} {half}")])
            .collect();
    }
    Vec::new()
}

fn date_spellings(year: usize, month: usize, day: usize) -> Vec<String> {
    let mut spellings = Vec::new();
    for (d, m) in [(format!("{day:02}"), format!("{month:02}")), (day.to_string(), month.to_string())] {
        spellings.extend([format!("{m}/{d}/{year}"), format!("{year}/{m}/{d}")]);
        spellings.extend(['/', '.', '-'].map(|mark| format!("{d}{mark}{m}{mark}{year}")));
    }
    let ordinal = match day {
        1 | 21 | 31 => "st",
        2 | 22 => "nd",
        3 | 23 => "rd",
        _ => "th",
    };
    let full = MONTHS[month - 1];
    let short = &full[..3];
    let dotted = format!("{short}.");
    let sept = (month == 9).then_some(["sept", "sept."]).into_iter().flatten();
    for name in [full, short, &dotted].into_iter().chain(sept) {
        for d in [day.to_string(), format!("{day:02}"), format!("{day}{ordinal}")] {
            spellings.extend([
                format!("{name} {d}, {year}"),
                format!("{name} {d} {year}"),
                format!("{d} {name} {year}"),
            ]);
            spellings.extend([format!("{d} {name}, {year}"), format!("{d}-{name}-{year}")]);
        }
    }
    spellings.sort();
    spellings.dedup();
    spellings
}

/// Whether a field that shows `shown` took `typed`. A mask may add or regroup punctuation; no other character may be
/// added, lost or changed, and a number must keep its value.
pub fn field_holds(typed: &str, shown: &str) -> bool {
    let even = |text: &str| text.trim().replace("\r\n", "\n").replace(['\u{a0}', '\u{202f}'], " ");
    let (typed, shown) = (even(typed), even(shown));
    if typed == shown {
        return true;
    }
    let is_mark = |c: char| {
        c.is_ascii_punctuation()
            || c.is_whitespace()
            || is_currency(c)
            || CODE_MARKS.contains(c)
            || matches!(c, '’' | '\u{200b}' | '\u{feff}')
    };
    if let Some(wanted) = number(&typed) {
        let numbers: Vec<_> = numbers_in(&shown).collect();
        if let [(range, meanings)] = numbers.as_slice()
            && shown[..range.start].chars().chain(shown[range.end..].chars()).all(is_mark)
            && !meanings.is_empty()
        {
            return meanings.contains(&wanted);
        }
    }
    let is_grouped = number(&typed).is_none()
        && typed.contains(|c: char| c.is_ascii_digit())
        && typed.chars().all(|c| c.is_ascii_digit() || " -()+/".contains(c));
    let mut wanted = typed.chars().filter(|c| !(is_grouped && CODE_MARKS.contains(*c))).peekable();
    shown.chars().all(|c| wanted.next_if_eq(&c).is_some() || is_mark(c)) && wanted.next().is_none()
}
