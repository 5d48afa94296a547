//! A target's sentence, taken apart: `the Archive button for Havbris`.

use jevhost_sdk::text::words;

use crate::english::{is_any, terms};

const FIELDS: &[&str] = &["textbox", "searchbox", "combobox", "spinbutton", "slider", "listbox"];
const CHOOSERS: &[&str] = &["combobox", "listbox", "radiogroup"];
const PLACES: &[&str] = &["region", "group", "form", "card", "list", "complementary", "tabpanel", "article"];

/// What people call each kind of node. A longer noun comes before its last word.
const NOUNS: &[(&str, &[&str])] = &[
    ("radio button", &["radio", "menuitemradio"]),
    ("radio group", &["radiogroup"]),
    ("check box", &["checkbox", "switch", "menuitemcheckbox"]),
    ("text field", FIELDS),
    ("text box", FIELDS),
    ("text area", FIELDS),
    ("input field", FIELDS),
    ("menu item", &["menuitem", "menuitemcheckbox", "menuitemradio"]),
    ("list item", &["listitem"]),
    ("button", &["button"]),
    ("icon", &["button", "link", "img", "clickable"]),
    ("link", &["link"]),
    ("tab", &["tab"]),
    ("checkbox", &["checkbox", "switch", "menuitemcheckbox"]),
    ("switch", &["switch", "checkbox"]),
    ("toggle", &["switch", "checkbox", "button"]),
    ("radio", &["radio", "menuitemradio"]),
    ("option", &["option", "radio", "menuitem"]),
    ("field", FIELDS),
    ("input", FIELDS),
    ("textbox", FIELDS),
    ("textarea", FIELDS),
    ("editor", FIELDS),
    ("box", &["textbox", "searchbox", "combobox", "spinbutton", "checkbox"]),
    ("slider", &["slider"]),
    ("dropdown", CHOOSERS),
    ("drop-down", CHOOSERS),
    ("combobox", CHOOSERS),
    ("select", CHOOSERS),
    ("picker", FIELDS),
    ("list", &["listbox", "combobox", "list"]),
    ("menu", &["menu", "combobox", "button", "menuitem"]),
    ("heading", &["heading"]),
    ("image", &["img", "image"]),
    ("row", &["row", "listitem", "card", "article"]),
    ("card", &["card", "article", "listitem", "region", "group"]),
    ("item", &["listitem", "card", "menuitem", "treeitem", "option", "row"]),
    ("table", &["table", "grid", "treegrid"]),
    ("form", &["form"]),
    ("dialog", &["dialog", "alertdialog"]),
    ("section", PLACES),
    ("panel", PLACES),
    ("group", &["group", "radiogroup"]),
    ("column", PLACES),
];
const PREPOSITIONS: &[&str] = &["for", "in", "inside", "within", "of", "on", "under", "from", "beside", "next to"];
/// Words that describe a control by what it does or where it is, and so are not part of a name.
const DESCRIBING: &[&str] = &[
    "that",
    "which",
    "what",
    "whatever",
    "where",
    "who",
    "something",
    "first",
    "second",
    "third",
    "last",
    "top",
    "bottom",
    "left",
    "right",
];
const LONGEST_NAME: usize = 6;

/// One way to read the sentence.
#[derive(Debug)]
pub struct Reading<'a> {
    pub name: &'a str,
    /// Empty if the sentence names no kind.
    pub roles: &'static [&'static str],
    /// Terms that must be around the node: its row, card or section.
    pub place: Vec<String>,
}

/// The most literal reading comes first.
pub fn readings(sentence: &str) -> Vec<Reading<'_>> {
    let sentence = sentence.trim();
    let mut readings = vec![Reading { name: sentence, roles: &[], place: Vec::new() }];
    readings.extend(phrases(sentence, &[]));
    let lower = sentence.to_ascii_lowercase();
    for preposition in PREPOSITIONS {
        for (at, joint) in lower.match_indices(&format!(" {preposition} ")) {
            let place = &sentence[at + joint.len()..];
            let place = terms(without_noun(place).map_or(place, |(name, _)| name));
            if !place.is_empty() {
                readings.extend(phrases(&sentence[..at], &place));
            }
        }
    }
    readings.dedup_by(|a, b| a.name == b.name && a.roles == b.roles && a.place == b.place);
    readings
}

/// `the "Save" button` may name a control `Save button`, or a button `Save`.
fn phrases<'a>(phrase: &'a str, place: &[String]) -> Vec<Reading<'a>> {
    let phrase = without_article(phrase);
    let whole = (phrase, &[] as &'static [&'static str]);
    let reading = |(name, roles)| Reading { name: unquoted(name), roles, place: place.to_vec() };
    [whole].into_iter().chain(without_noun(phrase)).chain(after_noun(phrase)).map(reading).collect()
}

fn without_article(phrase: &str) -> &str {
    match phrase.split_once(' ') {
        Some((first, rest)) if ["the", "a", "an"].iter().any(|article| first.eq_ignore_ascii_case(article)) => rest,
        _ => phrase,
    }
}

fn without_noun(phrase: &str) -> Option<(&str, &'static [&'static str])> {
    let lower = phrase.to_ascii_lowercase();
    NOUNS.iter().find_map(|(noun, roles)| Some((&phrase[..lower.strip_suffix(noun)?.strip_suffix(' ')?.len()], *roles)))
}

/// `button "Save"`, `link named Help`.
fn after_noun(phrase: &str) -> Option<(&str, &'static [&'static str])> {
    let lower = phrase.to_ascii_lowercase();
    NOUNS.iter().find_map(|(noun, roles)| {
        let rest = lower.strip_prefix(noun)?.strip_prefix(' ')?;
        let named = ["named ", "called ", "labelled ", "labeled "].iter().find_map(|word| rest.strip_prefix(word));
        let name = named.or(rest.starts_with(['"', '“', '\'']).then_some(rest))?;
        Some((&phrase[phrase.len() - name.len()..], *roles))
    })
}

fn unquoted(name: &str) -> &str {
    let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
    pairs.iter().find_map(|(open, close)| name.strip_prefix(*open)?.strip_suffix(*close)).unwrap_or(name)
}

/// Whether it reads as what a control is called, rather than as a description of one.
pub fn looks_like_name(sentence: &str) -> bool {
    let phrase = without_article(sentence.trim());
    let all = words(phrase);
    if phrase.starts_with(['"', '“', '\'']) {
        return true;
    }
    let is_capitalised = phrase.starts_with(|c: char| !c.is_lowercase());
    let describes = all.iter().skip(usize::from(is_capitalised)).any(|word| is_any(word, DESCRIBING));
    !describes && all.len() <= LONGEST_NAME && (is_capitalised || without_noun(phrase).is_some())
}
