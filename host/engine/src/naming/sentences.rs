//! Sentences that may name a node, the plainest and steadiest first. Only the policies know whether one does.

use itertools::Itertools;
use jevhost_core::{Node, Place, Rect, State, Tree};

const LONGEST_NAME: usize = 120;
const LONGEST_FACT: usize = 60;
const FACTS_OF_A_RECORD: usize = 3;
const ANCHORS: usize = 3;
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// As the target of a step.
pub(crate) fn sentences_for(page: &Tree, node: &Node) -> Vec<String> {
    let (name, noun) = (name_of(node), noun_of(node));
    let kind = |noun| name.map_or_else(|| format!("the {noun}"), |name| format!("the {name} {noun}"));
    let heads = name.map(str::to_owned).into_iter().chain(name.and(noun).map(kind)).collect_vec();
    let places = page.places(node.n).iter().flat_map(|place| phrases_for(place, &node.text)).collect_vec();
    let placed = places.iter().cartesian_product(&heads).map(|(place, head)| format!("{head} {place}"));
    let mut sentences = heads.iter().cloned().chain(placed).collect_vec();
    if let Some(noun) = noun {
        if name.is_none() && !page.descendants(node.n).is_empty() {
            sentences.extend(facts_of(&page.summary(node.n), "").map(|fact| format!("the {fact} {noun}")));
        }
        sentences.extend(positions_of(page, node).map(|position| format!("{} {position}", kind(noun))));
    }
    sentences.extend(by_order(page, node));
    // A flow would read that as a selector.
    sentences.into_iter().filter(|sentence| !sentence.starts_with("css=")).unique().collect()
}

/// As a label of `form`.
pub(crate) fn labels_for(page: &Tree, node: &Node) -> Vec<String> {
    let Some(name) = name_of(node).filter(|name| !name.starts_with("css=")) else { return Vec::new() };
    let places = page.places(node.n);
    let groups = places.iter().filter_map(|place| facts_of(place.name.as_deref()?, name).next());
    std::iter::once(name.to_owned()).chain(groups.map(|group| format!("{group} {name}"))).collect()
}

fn name_of(node: &Node) -> Option<&str> {
    Some(node.text.as_str()).filter(|name| (1..=LONGEST_NAME).contains(&name.chars().count()))
}

fn noun_of(node: &Node) -> Option<&'static str> {
    Some(match node.role.as_str() {
        "button" => "button",
        "link" => "link",
        "tab" => "tab",
        "checkbox" => "checkbox",
        "switch" => "switch",
        "radio" => "radio button",
        "radiogroup" => "radio group",
        "option" => "option",
        "menuitem" | "menuitemcheckbox" | "menuitemradio" => "menu item",
        "menu" => "menu",
        "textbox" | "searchbox" | "spinbutton" => "field",
        "combobox" | "listbox" => "dropdown",
        "slider" => "slider",
        "heading" => "heading",
        "img" => "image",
        "clickable" if node.text.is_empty() => "icon",
        "row" => "row",
        "card" | "article" => "card",
        "listitem" | "treeitem" => "item",
        "list" => "list",
        "region" | "group" => "section",
        _ => return None,
    })
}

/// The parts of a summary by which a person would call its record. Counts and dates may change, so they come last.
fn facts_of<'a>(summary: &'a str, besides: &'a str) -> impl Iterator<Item = &'a str> {
    let is_usable = move |fact: &&str| {
        *fact != besides && fact.contains(char::is_alphanumeric) && fact.chars().count() <= LONGEST_FACT
    };
    let facts = summary.split(['|', '·', '•']).map(str::trim).filter(is_usable).filter(|fact| !fact.ends_with('…'));
    facts.sorted_by_key(|fact| fact.contains(char::is_numeric)).take(FACTS_OF_A_RECORD)
}

fn phrases_for(place: &Place, own_name: &str) -> Vec<String> {
    let role = &place.role;
    let facts = facts_of(place.name.as_deref().unwrap_or_default(), own_name);
    match role.as_str() {
        "row" => facts.flat_map(|fact| [format!("in the row of {fact}"), format!("for {fact}")]).collect(),
        "listitem" | "card" | "article" => facts.map(|fact| format!("for {fact}")).collect(),
        "dialog" | "navigation" | "banner" | "menu" | "toolbar" | "form" | "table" => {
            std::iter::once(format!("in the {role}")).chain(facts.map(|fact| format!("in {fact}"))).collect()
        }
        _ => facts.map(|fact| format!("in {fact}")).collect(),
    }
}

/// `to the right of Search`: beside the nearest texts that the page has only once.
fn positions_of<'a>(page: &'a Tree, node: &Node) -> impl Iterator<Item = String> + 'a {
    let spans = |it: Rect| {
        let (x, y) = (i64::from(it.x), i64::from(it.y));
        ((x, x + i64::from(it.width)), (y, y + i64::from(it.height)))
    };
    let beside = |anchor: &'a Node| {
        let ((own_x, own_y), (x, y)) = (spans(node.bounds?), spans(anchor.bounds?));
        let overlap = |a: (i64, i64), b: (i64, i64)| a.0 < b.1 && b.0 < a.1;
        let (gap, side) = match (overlap(own_x, x), overlap(own_y, y)) {
            (false, true) if own_x.0 >= x.1 => (own_x.0 - x.1, "to the right of"),
            (false, true) => (x.0 - own_x.1, "to the left of"),
            (true, false) if own_y.0 >= y.1 => (own_y.0 - y.1, "below"),
            (true, false) => (y.0 - own_y.1, "above"),
            _ => return None,
        };
        let is_usable = facts_of(&anchor.text, "").eq([anchor.text.as_str()]) && page.named(&anchor.text).len() == 1;
        // A text of the same row or card says most of what the node is for.
        let is_apart = anchor.parent != node.parent;
        is_usable.then_some(((is_apart, anchor.text.contains(char::is_numeric), gap), side, &anchor.text))
    };
    let nearest = page.nodes().iter().filter_map(beside).k_smallest(ANCHORS);
    nearest.map(|(_, side, text)| format!("{side} {text}"))
}

/// `the second Remove button`.
pub(crate) fn by_order(page: &Tree, node: &Node) -> Option<String> {
    let (name, noun) = (name_of(node), noun_of(node));
    let is_alike = |other: &&Node| {
        let is_namesake = name.is_none() || other.text == node.text;
        is_namesake && noun_of(other) == noun && other.actionable == node.actionable && !other.is(State::Covered)
    };
    let place = page.nodes().iter().filter(is_alike).position(|other| other.n == node.n)?;
    let counted = Some(name.into_iter().chain(noun).join(" ")).filter(|counted| !counted.is_empty())?;
    Some(format!("the {} {counted}", ORDINALS.get(place)?))
}
