//! Comparing the words of a caller with those of a page.

/// Lower case, with one space between words and no invisible characters.
pub fn fold(text: &str) -> String {
    let invisible = |c: char| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    text.replace(invisible, "").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The runs of letters and digits, in lower case. An apostrophe does not end a word: `Don't` is `dont`.
pub fn words(text: &str) -> Vec<String> {
    let folded = fold(text).replace(['\'', '’'], "");
    folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Whether `text` holds the words of `phrase`, next to each other and in order.
pub fn mentions(text: &str, phrase: &str) -> bool {
    mentions_any(text, &[phrase])
}

/// Whether `text` [`mentions`] one of the phrases.
pub fn mentions_any(text: &str, phrases: &[&str]) -> bool {
    let text = words(text);
    phrases.iter().map(|phrase| words(phrase)).any(|run| !run.is_empty() && text.windows(run.len()).any(|w| w == run))
}
