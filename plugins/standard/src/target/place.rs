//! `for Havbris`, `in the Billing section`: whether a node lies where a sentence says.

use jevhost_sdk::{Node, find};

use super::description::without_noun;
use crate::english::{covers, is_any, terms};
use crate::sentence::{unquoted, without_article};
use crate::survey::facts;

/// Words that join the parts of a place, and are not on the page.
const JOINING: &[&str] = &["about", "named", "called", "labelled", "labeled", "titled", "whose"];
const RECORDS_OF_A_NAME: u32 = 50;

/// How well the words around a node match a place. A closer match rules out a looser one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// All the words are there.
    Scattered,
    /// They stand side by side.
    Phrase,
    /// They are the whole of a cell, heading or name.
    Whole,
}

fn bare(place: &str) -> &str {
    let place = without_article(place);
    unquoted(without_noun(place).map_or(place, |(name, _)| name))
}

pub fn fit(node: &Node, place: &str) -> Option<Fit> {
    if place.is_empty() {
        return Some(Fit::Whole);
    }
    let around = facts(&node.context).chain(node.column.as_deref());
    let around: Vec<Vec<String>> = around.map(terms).collect();
    let place = place.replace("'s ", " ").replace("’s ", " ");
    let spoken: Vec<&str> = bare(&place).split(' ').filter(|word| !is_any(word, JOINING)).collect();
    let wanted = terms(&spoken.join(" "));
    let has_digit = |term: &String| term.contains(char::is_numeric);
    // `order 1047` is the row that says `1047`.
    let id = wanted.get(1..).filter(|id| id.iter().any(has_digit) && !spoken[0].contains(char::is_uppercase));
    // A number belongs to the words beside it: `invoice 12` is not the row that says `12 May`.
    let stands_alone = |number: &String| around.iter().any(|fact| fact.contains(number) && covers(&wanted, fact));
    if wanted.is_empty() {
        None
    } else if around.iter().any(|fact| *fact == wanted || *fact == terms(&place)) {
        Some(Fit::Whole)
    } else if around.iter().any(|fact| fact.windows(wanted.len()).any(|run| run == wanted)) {
        Some(Fit::Phrase)
    } else {
        let is_covered =
            covers(&around.concat(), &wanted) && wanted.iter().filter(|it| has_digit(it)).all(stands_alone);
        (is_covered || id.is_some_and(|id| around.iter().any(|fact| fact == id))).then_some(Fit::Scattered)
    }
}

/// Keeps the nodes that match the place best.
pub fn narrow(nodes: &mut Vec<Node>, place: &str) {
    let fits: Vec<Option<Fit>> = nodes.iter().map(|node| fit(node, place)).collect();
    let best = fits.iter().copied().max().flatten();
    let mut fits = fits.into_iter();
    nodes.retain(|_| fits.next().flatten().is_some_and(|fit| Some(fit) == best));
}

/// The records that hold a text of exactly that name. This look-up is indexed, so a long table costs no more than a short one.
pub fn records_named(place: &str, scope: Option<u32>) -> Vec<u32> {
    let found = find().within(scope).named(bare(place)).limit(RECORDS_OF_A_NAME).run();
    let record = |text: &Node| text.ancestors().find(|outer| outer.has_role(&["row", "listitem", "card", "article"]));
    let mut records: Vec<u32> = found.nodes.iter().filter_map(record).map(|record| record.n).collect();
    records.dedup();
    if found.total > RECORDS_OF_A_NAME { Vec::new() } else { records }
}
