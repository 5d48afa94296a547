//! A target that is told by its kind or its look, and has no name: `the row of Tern`, `the three dots`.

use jevhost_sdk::{Node, Verdict};
use jevhost_text::mentions_any;

use crate::case::Case;
use crate::description::{PREPOSITIONS, roles_of};
use crate::page_index::only;
use crate::sentence::{around, without_article};
use crate::terms::{is_form_of, terms};
use crate::{pick, place, verbs};

/// A control that is smaller is not drawn itself, and something else stands for it.
const SMALLEST_DRAWN: u32 = 5;
const DOTS: &[&str] = &["dots", "dot", "ellipsis", "kebab", "meatball", "overflow"];
const BESIDE_DOTS: &[&str] = &["three", "3", "vertical", "horizontal", "menu", "button", "icon", "more"];

pub fn settle(case: &Case) -> Option<Verdict> {
    let sentence = case.draft.subject.trim();
    let mut readings = [(sentence, "")].into_iter().chain(around(sentence, PREPOSITIONS));
    readings.find_map(|(head, place)| {
        let head = without_article(head);
        let records = (!place.is_empty()).then(|| place::records_named(of_row(place), case.draft.scope));
        let record = records.map(only).map_or(Some(None), |record| record.map(Some))?;
        let node = dots(case, head, record).or_else(|| in_record(case, head, record?))?;
        Some(Verdict::node(&node, "it is the only one of that kind"))
    })
}

/// `the row of Tern` is where `Tern` is.
fn of_row(place: &str) -> &str {
    let is_row = |head: &str| roles_of(without_article(head)).is_some_and(|roles| roles.contains(&"row"));
    around(place, PREPOSITIONS).find(|(head, _)| is_row(head)).map_or(place, |(_, name)| name)
}

/// The record itself, or its one checkbox that is drawn as one.
fn in_record(case: &Case, noun: &str, record: u32) -> Option<Node> {
    let roles = roles_of(noun)?;
    let mut nodes = pick::offered(case, &case.draft.candidates().within(record).roles(roles));
    match roles.first() {
        Some(&"row") => nodes.into_iter().find(|node| node.n == record),
        Some(&"checkbox") => {
            pick::prefer(&mut nodes, |node| node.bounds.is_some_and(|at| at.width.min(at.height) >= SMALLEST_DRAWN));
            only(nodes)
        }
        _ => None,
    }
}

/// A person cannot see the label of an icon, which says that it opens a menu.
fn dots(case: &Case, phrase: &str, record: Option<u32>) -> Option<Node> {
    let said = terms(phrase);
    let is_of_dots = |term| is_form_of(term, DOTS) || is_form_of(term, BESIDE_DOTS);
    if !case.wants_control() || !verbs::has(&said, DOTS) || !said.iter().all(is_of_dots) {
        return None;
    }
    let buttons = case.draft.candidates().within(record.or(case.draft.scope)).roles(&["button", "clickable"]);
    let says = |node: &Node, words: &[&str]| {
        mentions_any(&node.text, words) || node.hint.as_ref().is_some_and(|hint| mentions_any(hint, words))
    };
    let is_dots = |node: &Node| says(node, DOTS) || matches!(node.text.trim(), "⋮" | "⋯" | "…" | "..." | "•••");
    let is_icon = |node: &Node| node.bounds.is_some_and(|at| at.width <= 2 * at.height);
    let mut nodes = pick::offered(case, &buttons);
    nodes.retain(|node| {
        let opens_menu =
            says(node, &["menu", "more", "actions", "options"]) && !says(node, &["hamburger", "navigation"]);
        !node.is("covered") && (is_dots(node) || opens_menu && is_icon(node))
    });
    pick::prefer(&mut nodes, is_dots);
    only(nodes)
}
