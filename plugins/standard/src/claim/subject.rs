//! What a page about one thing says of that thing: its name, and the tags that it bears.

use jevhost_sdk::{Node, Verdict, page};
use jevhost_text::fold;

use crate::page_index::PageIndex;
use crate::sentence::{after_any, around, cuts, unquoted, without_article};
use crate::surroundings::terms_around;
use crate::terms::{covers, terms};

const CALLED: &[&str] = &["is called", "is named", "is titled", "is now called", "is now named"];
const WITH_VALUE: &[&str] = &["with the value", "with a value of", "with value", "set to"];

/// `the boat is called Tern`: the page's first heading.
pub fn name(index: &PageIndex, claim: &str) -> Option<Verdict> {
    let (thing, name) = around(claim, CALLED).next()?;
    let heading = headings(index).next()?;
    let is_it = fold(&heading.text) == fold(unquoted(name)) && is_about(index, thing);
    is_it.then(|| Verdict::yes_no(true, format!("the page is headed \"{}\"", heading.text)))
}

/// `the boat has the tag owner with the value Noor`: a chip that reads `owner: Noor`, under a heading for tags.
pub fn tag(index: &PageIndex, claim: &str) -> Option<Verdict> {
    let (thing, rest) = around(claim, &["has"]).next()?;
    let (tag, value) = around(without_article(rest), WITH_VALUE).next()?;
    let chip = |node: &Node| {
        let rest = index.get(node.n + 1).filter(|next| next.parent == node.parent && next.text.starts_with(':'));
        let text = format!("{}{}", node.text, rest.map_or("", |rest| &rest.text));
        let (own_key, own_value) = text.split_once(':')?;
        let is_named = |(kind, key): (&str, &str)| {
            fold(unquoted(key)) == fold(own_key) && covers(&terms_around(node), &terms(kind))
        };
        let is_of_page = index.record_of(node).is_none() && !index.is_authored(node) && !node.is_field();
        (fold(own_value) == fold(unquoted(value)) && cuts(tag).any(is_named) && is_of_page).then_some(text)
    };
    let chip = index.nodes.iter().find_map(chip).filter(|_| is_about(index, thing))?;
    Some(Verdict::yes_no(true, format!("the page has \"{chip}\"")))
}

fn headings(index: &PageIndex) -> impl Iterator<Item = &Node> {
    let is_apart = |outer: &Node| outer.has_role(&["navigation", "banner", "complementary"]);
    let is_own = move |node: &&Node| {
        index.record_of(node).is_none() && !index.is_authored(node) && !index.ancestors(node).any(is_apart)
    };
    index.nodes.iter().filter(|node| node.role == "heading").filter(is_own)
}

/// The title, a heading, or the link just above the first heading says that the page is of such a thing.
fn is_about(index: &PageIndex, thing: &str) -> bool {
    let Some(noun) = after_any(thing, &["the", "this"]).map(terms).filter(|noun| !noun.is_empty()) else {
        return false;
    };
    let above = headings(index).next().and_then(|first| index.get(first.n - 1)).filter(|node| node.role == "link");
    let title = page().title;
    let mut texts = headings(index).take(2).chain(above).map(|node| node.text.as_str()).chain([title.as_str()]);
    texts.any(|text| covers(&terms(text), &noun))
}
