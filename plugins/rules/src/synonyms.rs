//! The caller's words, turned into the site's.

use std::collections::BTreeMap;

/// Replaces whole words in one pass, the longest phrase first. `None` if there is nothing to replace.
pub fn replace(sentence: &str, synonyms: &BTreeMap<String, String>) -> Option<String> {
    let mut replaced = String::new();
    let (mut rest, mut in_word) = (sentence, false);
    while let Some(next) = rest.chars().next() {
        let found = synonyms.iter().filter_map(|(phrase, ours)| Some((prefix(rest, phrase)?, ours)));
        let (length, text) = match found.max_by_key(|(length, _)| *length) {
            // The name of a private value is the host's, and not one of the caller's words.
            _ if rest.starts_with("[input:") => rest.find(']').map_or((rest.len(), rest), |end| (end, &rest[..end])),
            Some((length, ours)) if !in_word => (length, ours.as_str()),
            _ => (next.len_utf8(), &rest[..next.len_utf8()]),
        };
        replaced.push_str(text);
        in_word = rest[..length].ends_with(char::is_alphanumeric);
        rest = &rest[length..];
    }
    (replaced != sentence).then_some(replaced)
}

/// The length of `phrase` at the start of `text`, if a word ends there. `po_number` reads as `po number`.
fn prefix(text: &str, phrase: &str) -> Option<usize> {
    let plain = |c: char| if c == '_' { ' ' } else { c }.to_lowercase();
    let mut rest = text.chars();
    let same = phrase.trim().chars().all(|wanted| rest.next().is_some_and(|found| plain(found).eq(plain(wanted))));
    (same && !rest.as_str().starts_with(char::is_alphanumeric)).then(|| text.len() - rest.as_str().len())
}
