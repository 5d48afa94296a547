//! Patterns with `*`, which ignore case, spacing and invisible characters.

use std::fmt;

use jevhost_sdk::Node;
use jevhost_text::fold;
use serde::Deserialize;
use wildmatch::WildMatchPattern;

/// How much of a sentence is searched, since the search tries every run of its words.
const SENTENCE_WORDS: usize = 40;
const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE"];

/// A question mark is common in a dialog and stands for itself, so the one-character wildcard is one that nobody types.
type Pattern = WildMatchPattern<'*', '\0'>;

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Glob {
    written: String,
    pattern: Pattern,
}

impl TryFrom<String> for Glob {
    type Error = &'static str;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        match fold(&written) {
            folded if folded.is_empty() => Err("a pattern is empty"),
            folded => Ok(Self { pattern: Pattern::new(&folded), written }),
        }
    }
}

impl Glob {
    /// The whole text matches, with or without the icons and punctuation around it.
    pub fn matches(&self, text: &str) -> bool {
        let text = fold(text);
        let mark = |c: char| !c.is_alphanumeric();
        [&text, text.trim_start_matches(mark), text.trim_matches(mark)].iter().any(|text| self.pattern.matches(text))
    }

    /// A button's tooltip counts as a name, since an icon may have no other. A hint joins several texts with `; `.
    pub fn names(&self, control: &Node) -> bool {
        let hint = control.hint.as_deref().filter(|_| !control.is_field());
        self.matches(&control.text)
            || control.given_names.iter().any(|name| self.matches(name))
            || hint.is_some_and(|hint| self.matches(hint) || hint.split("; ").any(|part| self.matches(part)))
    }

    /// Some run of a sentence's words matches.
    pub fn is_in(&self, sentence: &str) -> bool {
        let words: Vec<&str> = sentence.split_whitespace().take(SENTENCE_WORDS).collect();
        (0..words.len()).any(|start| (start..words.len()).any(|end| self.matches(&words[start..=end].join(" "))))
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

/// `[METHOD ]GLOB`, on a URL without its query.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct RequestGlob {
    written: String,
    method: Option<String>,
    url: Pattern,
}

impl TryFrom<String> for RequestGlob {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let (method, url) = match written.split_whitespace().collect::<Vec<_>>()[..] {
            [url] => (None, url),
            [method, url] if METHODS.contains(&method.to_ascii_uppercase().as_str()) => (Some(method.to_owned()), url),
            _ => return Err(format!("`{written}` is not `[METHOD ]URL`, as in `DELETE */projects/*`")),
        };
        if url.contains('?') {
            return Err(format!("`{written}` has a query, and URLs are matched without theirs"));
        }
        let url = url.to_lowercase();
        if !url.starts_with('*') && !url.contains("://") {
            return Err(format!("`{written}` can match no whole URL: start it with `*` or `https://`"));
        }
        Ok(Self { method, url: Pattern::new(&url), written })
    }
}

impl RequestGlob {
    pub fn is_for_get(&self) -> bool {
        self.method.as_ref().is_some_and(|method| method.eq_ignore_ascii_case("GET"))
    }

    /// The same however it is spaced, and in any letter case.
    pub fn canonical(&self) -> String {
        let method = self.method.as_ref().map(|method| format!("{} ", method.to_ascii_uppercase()));
        format!("{}{}", method.unwrap_or_default(), self.url)
    }

    pub fn matches(&self, method: &str, url: &str) -> bool {
        let url = url.split(['?', '#']).next().unwrap_or(url);
        self.method.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(method)) && self.url.matches(&url.to_lowercase())
    }
}

impl fmt::Display for RequestGlob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_what_a_reader_sees() {
        for (pattern, text, expected) in [
            ("Löschen*", "Lo\u{308}schen", true),
            ("Delete*", "🗑 De\u{ad}lete all", true),
            ("Schließen", "\u{2068}SCHLIESSEN\u{2069}", true),
            ("Delete", "Ｄｅｌｅｔｅ", true),
            ("Leave?", "Leaves", false),
            ("Delete*", "Undelete", false),
        ] {
            assert_eq!(Glob::try_from(pattern.to_owned()).map(|glob| glob.matches(text)), Ok(expected), "{text}");
        }
    }
}
