//! The controls that come nearest to a target that fits none, each as a target that would find it.

use itertools::Itertools;
use jevhost_core::text::{cut, fold};
use jevhost_core::{Node, State, Tree};

use crate::naming::by_order;

const SUGGESTED: usize = 3;
/// Of so many of the nearest, some will have words that tell them from the rest.
const CONSIDERED: usize = 12;
const LONGEST_NAME: usize = 60;
/// Among more controls of one name, none is suggested.
const MOST_NAMESAKES: usize = 200;

/// `pool` are the nodes that the step could use, in page order. `share` is the judge's probability for a node.
/// With `are_labels`, they are worded as `form` reads them.
pub(crate) fn nearest_targets(
    page: &Tree,
    pool: &[u32],
    subject: &str,
    are_labels: bool,
    share: impl Fn(u32) -> f64,
) -> Vec<String> {
    let subject = fold(&cut(subject, 2 * LONGEST_NAME));
    let is_usable = |node: &Node| {
        (node.actionable || node.is_field()) && !node.is(State::Covered) && pool.binary_search(&node.n).is_ok()
    };
    let has_name = |node: &&Node| (1..=LONGEST_NAME).contains(&node.text.chars().count());
    let nearness = |node: &Node| {
        let is_in_named_row = || {
            let record = page.ancestors(node.n).find(|outer| outer.is_record());
            record.is_some_and(|record| texts_of(page, record.n).any(|text| subject.contains(&fold(text))))
        };
        let spelling = strsim::sorensen_dice(&subject, &fold(&node.text));
        share(node.n) + spelling + if spelling > 0.0 && is_in_named_row() { spelling } else { 0.0 }
    };
    let named = pool.iter().filter_map(|n| page.get(*n)).filter(|node| is_usable(node)).filter(has_name);
    let ranked = named.map(|node| (nearness(node), node)).sorted_by(|a, b| b.0.total_cmp(&a.0));
    let targets = ranked.take(CONSIDERED).filter_map(|(_, node)| target_of(page, node, are_labels, &is_usable));
    targets.unique().take(SUGGESTED).collect()
}

/// The shortest words that name this control and no other.
fn target_of(page: &Tree, node: &Node, is_label: bool, is_usable: &dyn Fn(&Node) -> bool) -> Option<String> {
    let name = &node.text;
    let namesakes = page.named(name).iter().filter_map(|n| page.get(*n));
    let others = namesakes.filter(|other| other.n != node.n && is_usable(other)).collect_vec();
    if others.is_empty() {
        return Some(name.clone());
    } else if !is_label
        && node.has_role(&["button", "link", "tab", "checkbox"])
        && others.iter().all(|it| it.role != node.role)
    {
        return Some(format!("the {name} {}", node.role));
    } else if others.len() > MOST_NAMESAKES {
        return None;
    }
    let elsewhere = others.iter().map(|other| fold(&page.context(other.n))).collect_vec();
    let is_own = |text: &&str| {
        text != name && text.chars().count() <= LONGEST_NAME && !elsewhere.iter().any(|it| it.contains(&fold(text)))
    };
    let places = page.places(node.n);
    let record = page.ancestors(node.n).find(|outer| outer.is_record());
    let in_record = record.and_then(|record| texts_of(page, record.n).find(is_own));
    let in_place = || places.iter().filter_map(|place| place.name.as_deref()).find(is_own);
    if is_label {
        return in_record.or_else(in_place).map(|place| format!("{place} {name}"));
    }
    let placed = in_record.map(|text| format!("{name} for {text}"));
    placed.or_else(|| Some(format!("{name} in {}", in_place()?))).or_else(|| by_order(page, node))
}

/// The first texts of a record, by which a person would call it.
fn texts_of(page: &Tree, record: u32) -> impl Iterator<Item = &str> {
    let is_text = |node: &&Node| !node.text.is_empty() && !node.is_field() && !node.has_role(&["button", "option"]);
    page.descendants(record).iter().filter(is_text).take(SUGGESTED).map(|node| node.text.as_str())
}
