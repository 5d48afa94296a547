//! Cutting a sentence at its joints. Case is ignored, and what stands in quotes is never a joint.

const NUMBERS: &[&str] = &[
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

/// What follows the first of these openings that the sentence has, and what that opening means.
pub fn after<'a, T: Copy>(sentence: &'a str, openings: &[(&str, T)]) -> Option<(T, &'a str)> {
    openings.iter().find_map(|&(opening, meaning)| Some((meaning, after_any(sentence, &[opening])?)))
}

/// What follows the first of these openings that the sentence has.
pub fn after_any<'a>(sentence: &'a str, openings: &[&str]) -> Option<&'a str> {
    openings.iter().find_map(|opening| {
        let (start, rest) = sentence.split_at_checked(opening.len())?;
        (start.eq_ignore_ascii_case(opening) && (rest.is_empty() || rest.starts_with(' '))).then(|| rest.trim_start())
    })
}

/// What comes before the first of these endings that the sentence has.
pub fn before_any<'a>(sentence: &'a str, endings: &[&str]) -> Option<&'a str> {
    endings.iter().find_map(|ending| {
        let (rest, end) = sentence.split_at_checked(sentence.len().checked_sub(ending.len())?)?;
        (end.eq_ignore_ascii_case(ending) && rest.ends_with(' ')).then(|| rest.trim_end())
    })
}

/// Every cut between two words, from the left.
pub fn cuts(sentence: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_unquoted = |before: &str| before.matches(['"', '“', '”']).count().is_multiple_of(2);
    let halves = sentence.match_indices(' ').map(|(at, _)| (&sentence[..at], &sentence[at + 1..]));
    halves.filter(move |(before, _)| is_unquoted(before))
}

/// Every way to cut the sentence at one of these joints: what comes before, and after.
pub fn around<'a>(sentence: &'a str, joints: &'a [&str]) -> impl Iterator<Item = (&'a str, &'a str)> {
    cuts(sentence).filter_map(|(before, rest)| Some((before, after_any(rest, joints)?)))
}

pub fn without_article(phrase: &str) -> &str {
    after_any(phrase, &["the", "a", "an"]).filter(|rest| !rest.is_empty()).unwrap_or(phrase)
}

/// What stands between quotes, if the whole phrase does.
pub fn quotation(phrase: &str) -> Option<&str> {
    let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
    pairs.iter().find_map(|(open, close)| phrase.strip_prefix(*open)?.strip_suffix(*close))
}

pub fn unquoted(phrase: &str) -> &str {
    quotation(phrase).unwrap_or(phrase)
}

/// The number that opens a phrase, in digits or in a word, and the rest.
pub fn number(phrase: &str) -> Option<(usize, &str)> {
    let (word, rest) = phrase.split_once(' ')?;
    let spelled = NUMBERS.iter().position(|number| number.eq_ignore_ascii_case(word));
    Some((spelled.or_else(|| word.parse().ok())?, rest))
}

/// Whether it can only be a name or a value, and not a description: `Ada King`, `INV-12`, `"draft"`.
pub fn is_literal(phrase: &str) -> bool {
    let is_marked = |word: &str| word.chars().any(|c| c.is_uppercase() || c.is_numeric() || c == '@');
    quotation(phrase).is_some() || !phrase.is_empty() && phrase.split(' ').all(is_marked)
}
