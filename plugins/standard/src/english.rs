//! Just enough English to compare a sentence with a name.

use jevhost_sdk::text::words;

const FILLERS: &[&str] = &[
    "a", "an", "the", "this", "that", "these", "those", "my", "your", "our", "its", "their", "it", "them", "to", "of",
    "for", "in", "on", "at", "as", "by", "with", "from", "is", "are", "be", "please",
];

pub fn is_any(word: &str, list: &[&str]) -> bool {
    list.contains(&word)
}

/// Without its ending, so that `saves`, `saved` and `saving` all meet `save`. The result need not be a word.
pub fn stem(word: &str) -> String {
    let cut = |ending: &str, least: usize| word.strip_suffix(ending).filter(|rest| rest.len() >= least);
    if let Some(rest) = cut("ies", 2).or_else(|| cut("ied", 2)) {
        return format!("{rest}y");
    }
    let plural = || cut("s", 3).filter(|rest| !rest.ends_with(['s', 'u']));
    let mut stem = cut("ing", 3).or_else(|| cut("ed", 3)).or_else(plural).unwrap_or(word).to_owned();
    if stem.len() > 3 && stem.ends_with('e') {
        stem.pop();
    }
    if matches!(stem.as_bytes(), [_, _, .., a, b] if a == b && b.is_ascii_alphabetic()) {
        stem.pop();
    }
    stem
}

/// The stems of the words that carry meaning.
pub fn terms(text: &str) -> Vec<String> {
    words(text).iter().filter(|word| !is_any(word, FILLERS)).map(|word| stem(word)).collect()
}

/// Whether a stem is that of one of these words.
pub fn is_form_of(term: &str, list: &[&str]) -> bool {
    list.iter().any(|word| word.as_bytes().first() == term.as_bytes().first() && stem(word) == term)
}

/// Whether each of `wanted` is among `found`.
pub fn covers(found: &[String], wanted: &[String]) -> bool {
    wanted.iter().all(|term| found.contains(term))
}
