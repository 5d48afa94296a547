//! A target's sentence, taken apart: `the Archive button for Havbris`.

use jevhost_sdk::Node;
use jevhost_text::words;

use crate::sentence::{around, unquoted, without_article};
use crate::terms::is_any;

const FIELDS: &[&str] = &["textbox", "searchbox", "combobox", "spinbutton", "slider", "listbox"];
const CHOOSERS: &[&str] = &["combobox", "listbox", "radiogroup"];
const PLACES: &[&str] = &["region", "group", "form", "card", "list", "complementary", "tabpanel", "article"];
pub const CONTAINERS: &[&str] =
    &["row", "listitem", "card", "article", "region", "group", "form", "list", "dialog", "table"];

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
pub const PREPOSITIONS: &[&str] = &["for", "in", "inside", "within", "of", "on", "under", "from", "beside", "next to"];
/// Words that describe a control by what it does or where it is, and so are not part of a name.
#[rustfmt::skip]
const DESCRIBING: &[&str] = &[
    "that", "which", "what", "whatever", "where", "who", "something", "first", "second", "third", "last", "top",
    "bottom", "left", "right",
];
const LONGEST_NAME: usize = 6;

/// One way to read the sentence.
#[derive(Debug)]
pub struct Reading<'a> {
    pub name: &'a str,
    /// Empty if the sentence names no kind.
    pub roles: &'static [&'static str],
    /// What must be around the node: its row, card or section. Empty for anywhere.
    pub place: &'a str,
}

/// Any node of a name, of a kind, or both: `Remove`, `the checkbox`, `the Remove link`.
pub struct Kind(Vec<(Vec<String>, &'static [&'static str])>);

impl Kind {
    pub fn of(phrase: &str) -> Self {
        let named = phrases(phrase, "").into_iter().map(|reading| (words(reading.name), reading.roles));
        let unnamed = roles_of(without_article(phrase)).map(|roles| (Vec::new(), roles));
        Self(named.filter(|(name, _)| !name.is_empty()).chain(unnamed).collect())
    }

    pub fn fits(&self, node: &Node) -> bool {
        let text = words(&node.text);
        self.0.iter().any(|(name, roles)| match (name.is_empty(), roles.is_empty()) {
            (true, _) => node.has_role(roles),
            (false, true) => *name == text && node.actionable,
            (false, false) => *name == text && (node.has_role(roles) || node.actionable && could_pass_for(node, roles)),
        })
    }
}

/// The roles of what people call by this noun.
pub fn roles_of(noun: &str) -> Option<&'static [&'static str]> {
    NOUNS.iter().find(|(own, _)| own.eq_ignore_ascii_case(noun)).map(|(_, roles)| *roles)
}

/// A link may look like a button, and a tab like either; but what takes text is never taken for one of them.
pub fn could_pass_for(node: &Node, roles: &[&str]) -> bool {
    let is_pressed = roles.iter().all(|role| ["button", "link", "tab", "img", "clickable"].contains(role));
    !(is_pressed && node.has_role(&["textbox", "searchbox", "spinbutton"]))
}

/// The most literal reading comes first.
pub fn readings(sentence: &str) -> Vec<Reading<'_>> {
    let sentence = sentence.trim();
    let mut readings = vec![Reading { name: sentence, roles: &[], place: "" }];
    readings.extend(phrases(sentence, ""));
    let placed: Vec<_> = around(sentence, PREPOSITIONS).filter(|(_, place)| !place.is_empty()).collect();
    readings.extend(placed.into_iter().rev().flat_map(|(head, place)| phrases(head, place)));
    let owned = without_article(sentence).split_once("'s ").or_else(|| without_article(sentence).split_once("’s "));
    readings.extend(owned.into_iter().flat_map(|(owner, name)| phrases(name, owner)));
    readings.dedup_by(|a, b| a.name == b.name && a.roles == b.roles && a.place == b.place);
    readings
}

/// `the "Save" button` may name a control `Save button`, or a button `Save`.
fn phrases<'a>(phrase: &'a str, place: &'a str) -> Vec<Reading<'a>> {
    let phrase = without_article(phrase);
    let whole = (phrase, &[] as &'static [&'static str]);
    let reading = |(name, roles)| Reading { name: unquoted(name), roles, place };
    [whole]
        .into_iter()
        .chain(without_noun(phrase))
        .chain(after_noun(phrase))
        .chain(record_of(phrase))
        .map(reading)
        .collect()
}

pub fn without_noun(phrase: &str) -> Option<(&str, &'static [&'static str])> {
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

/// `row of Ada King`, `card for Havbris`: a record, by what it holds.
fn record_of(phrase: &str) -> Option<(&str, &'static [&'static str])> {
    let (noun, name) = around(phrase, &["of", "for"]).next()?;
    roles_of(noun).filter(|roles| roles.contains(&"card") && roles.contains(&"listitem")).map(|roles| (name, roles))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_gives_a_name_a_kind_and_a_place() {
        for (sentence, name, role, place) in [
            ("Sign in", "Sign in", None, ""),
            ("the Archive button for Havbris", "Archive", Some("button"), "Havbris"),
            ("link named Help in the footer", "Help", Some("link"), "the footer"),
            ("the \"Made in Peru\" check box", "Made in Peru", Some("checkbox"), ""),
        ] {
            let is_it = |it: &Reading| (it.name, it.roles.first().copied(), it.place) == (name, role, place);
            assert!(readings(sentence).iter().any(is_it), "{:?}", readings(sentence));
            assert_eq!(readings(sentence)[0].name, sentence);
        }
    }

    #[test]
    fn a_name_is_told_from_a_description() {
        for (sentence, expected) in [
            ("Export", true),
            ("Last name", true),
            ("the export button", true),
            ("the button that exports it", false),
            ("log me out", false),
        ] {
            assert_eq!(looks_like_name(sentence), expected, "{sentence}");
        }
    }
}
