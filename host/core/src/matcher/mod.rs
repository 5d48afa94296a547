//! Finds a value in text, however the page wrote it. Reading back and redaction both use it, so what one sees the other hides.

mod decoded;
mod formats;

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use unicode_normalization::char::is_combining_mark;

use self::decoded::Decoded;
pub use self::formats::{field_holds, numbers_in};

/// Shorter values are too common to be told from other words.
const SHORT_CHARS: usize = 4;
/// Shorter runs of base64 turn up in ordinary words.
const BASE64_CHARS: usize = 7;

/// One value, in any letter case, spacing, escaping, base64, or number, date or phone format.
#[derive(Clone)]
pub struct Matcher {
    /// The value first, then its other formats; all folded.
    spellings: Vec<String>,
    base64: Vec<String>,
    number: Option<String>,
    /// Its letters and digits, if it is the kind of code that a page groups with spaces and dashes.
    code: Option<Vec<char>>,
    whole_words: bool,
}

/// A text with its escapes undone, made once for all the values that are looked for in it.
pub(crate) struct Haystack<'a> {
    text: &'a str,
    readings: Vec<Decoded>,
}

impl<'a> Haystack<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, readings: decoded::readings(text) }
    }
}

impl Matcher {
    /// Matches as whole words; under four characters, only as a whole text.
    pub fn words(value: &str) -> Self {
        Self::new(value, true)
    }

    /// Matches wherever it stands, also inside a word.
    pub fn anywhere(value: &str) -> Self {
        Self::new(value, false)
    }

    fn new(value: &str, whole_words: bool) -> Self {
        let trimmed = value.trim();
        let mut spellings = vec![decoded::folded(trimmed)];
        spellings.extend(formats::other_spellings(trimmed));
        spellings.retain(|spelling| !spelling.is_empty());
        let base64 =
            if trimmed.is_empty() || (whole_words && is_short(trimmed)) { Vec::new() } else { base64_runs(value) };
        Self { spellings, base64, number: formats::number(trimmed), code: formats::code(trimmed), whole_words }
    }

    pub(crate) fn is_for_words(&self) -> bool {
        self.whole_words
    }

    pub(crate) fn is_one_word(&self) -> bool {
        self.spellings.first().is_some_and(|value| value.chars().all(is_word))
    }

    pub fn is_in(&self, text: &str) -> bool {
        !self.find(&Haystack::new(text)).is_empty()
    }

    /// Where it stands in the text. The ranges may overlap.
    pub(crate) fn find(&self, haystack: &Haystack) -> Vec<Range<usize>> {
        let Some(value) = self.spellings.first() else { return Vec::new() };
        let mut found = Vec::new();
        for reading in &haystack.readings {
            let text = reading.text.as_str();
            let mut here: Vec<_> = self.spellings.iter().flat_map(|spelling| occurrences(text, spelling)).collect();
            if self.whole_words {
                here.retain(|range| stands_alone(text, range, self.number.is_some()));
            }
            here.extend(self.number.iter().flat_map(|number| formats::find_number(text, number)));
            here.extend(self.code.iter().flat_map(|code| formats::find_code(text, code)));
            if self.whole_words && is_short(value) && self.spellings.len() == 1 {
                here.retain(|range| !text[..range.start].chars().chain(text[range.end..].chars()).any(is_word));
            }
            here.extend(
                self.base64.iter().flat_map(|run| occurrences(text, run)).map(|range| whole_token(text, range)),
            );
            found.extend(here.into_iter().map(|range| reading.source(range)));
        }
        found.retain(|range| haystack.text.get(range.clone()).is_some());
        found
    }
}

fn is_short(value: &str) -> bool {
    value.chars().filter(|c| !is_combining_mark(*c)).count() < SHORT_CHARS
}

/// Scripts from CJK onwards put no spaces between words, so their letters never continue one.
fn is_word(c: char) -> bool {
    (c.is_alphanumeric() && c < '\u{2e80}') || is_combining_mark(c)
}

/// Overlapping ones too, or `abab` in `ababab` would leave its tail behind.
fn occurrences<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let step = needle.chars().next().map_or(1, char::len_utf8);
    std::iter::successors(text.find(needle), move |at| text[at + step..].find(needle).map(|next| at + step + next))
        .map(|at| at..at + needle.len())
}

fn stands_alone(text: &str, range: &Range<usize>, is_number: bool) -> bool {
    let continues = |edge: Option<char>, mut beyond: Box<dyn Iterator<Item = char> + '_>| match beyond.next() {
        Some('.' | ',') => is_number && beyond.next().is_some_and(|c| c.is_ascii_digit()),
        next => edge.is_some_and(is_word) && next.is_some_and(is_word),
    };
    let inside = &text[range.clone()];
    !continues(inside.chars().next(), Box::new(text[..range.start].chars().rev()))
        && !continues(inside.chars().next_back(), Box::new(text[range.end..].chars()))
}

/// Base64 spells a value in three ways, by where it starts in a longer text, and in two alphabets.
fn base64_runs(value: &str) -> Vec<String> {
    let mut runs = vec![STANDARD.encode(value)];
    for shift in 0..3 {
        let encoded = STANDARD_NO_PAD.encode([&[0; 2][..shift], value.as_bytes()].concat());
        let own = (shift * 8).div_ceil(6)..(shift + value.len()) * 8 / 6;
        runs.extend(encoded.get(own).filter(|run| run.len() >= BASE64_CHARS).map(str::to_owned));
    }
    let url_safe: Vec<_> =
        runs.iter().filter(|run| run.contains(['+', '/'])).map(|run| run.replace('+', "-").replace('/', "_")).collect();
    runs.into_iter().chain(url_safe).map(|run| run.to_ascii_lowercase()).collect()
}

/// The characters around a run of base64 hold bits of the value too.
fn whole_token(text: &str, range: Range<usize>) -> Range<usize> {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '-' | '_');
    let rest = text[range.end..].trim_start_matches(is_base64).trim_start_matches('=');
    text[..range.start].trim_end_matches(is_base64).len()..text.len() - rest.len()
}
