//! `target`: which node a sentence means.

mod description;

use jevhost_sdk::text::{fold, words};
use jevhost_sdk::{Decision, Node, Query, Verdict, find};

use crate::english::{covers, terms};
use crate::{Case, pick};
pub use description::looks_like_name;
use description::{Reading, readings};

const NEAR_NAMES: u32 = 200;
const CONTAINERS: &[&str] =
    &["row", "listitem", "card", "article", "region", "group", "form", "list", "dialog", "table"];

pub fn decide(case: &Case) -> Decision {
    let sentence = &case.draft.subject;
    if case.may_settle {
        if let Some(verdict) = settle(case) {
            return verdict.into();
        }
        if case.draft.patient && looks_like_name(sentence) {
            return pick::absent(case, "nothing has that name yet").into();
        }
    }
    let instructions = format!("Which element of the page is this: {sentence}\nIt is the one {}.", purpose(case));
    pick::ask(case, sentence, instructions)
}

fn purpose(case: &Case) -> &'static str {
    match case.draft.operation.as_deref().unwrap_or_default() {
        "click" | "dblclick" | "rightclick" => "to be clicked",
        "hover" => "to be pointed at",
        "fill" | "type" => "to be typed into",
        "select" => "in which an option is to be chosen",
        "check" | "uncheck" => "to be turned on or off",
        "upload" => "that takes the files",
        "download" => "that starts the download",
        "drag" => "to be dragged",
        "drop" => "on which something is to be dropped",
        "within" => "that holds the part of the page to work in",
        _ => "to be looked at",
    }
}

/// By name, in the most literal reading that names anything.
fn settle(case: &Case) -> Option<Verdict> {
    let readings = readings(&case.draft.subject);
    let exactly = readings.iter().map(|reading| (reading, exactly_named as Lookup));
    let nearly = readings.iter().map(|reading| (reading, nearly_named as Lookup));
    let mut plain_text = None;
    for (reading, lookup) in exactly.chain(nearly) {
        let nodes = matches(case, reading, lookup);
        // A heading "Save" must not hide the button "Save »".
        if wants_control(case) && !nodes.iter().any(|node| node.actionable) {
            plain_text = plain_text.or(pick::sole(&nodes, "it has that name"));
        } else if !nodes.is_empty() {
            return pick::sole(&nodes, "it has that name");
        }
    }
    plain_text
}

type Lookup = fn(Query, &str) -> Vec<Node>;

fn exactly_named(query: Query, name: &str) -> Vec<Node> {
    query.named(name).all()
}

/// The same words, with other marks around them: `Name:`, `Email *`, `Next »`.
fn nearly_named(query: Query, name: &str) -> Vec<Node> {
    let wanted = words(name);
    let Some(longest) = wanted.iter().max_by_key(|word| word.len()) else { return Vec::new() };
    let found = query.containing(longest).limit(NEAR_NAMES).run();
    let is_same = |node: &Node| words(&node.text) == wanted && fold(&node.text).contains(&fold(name));
    if found.total > NEAR_NAMES { Vec::new() } else { found.nodes.into_iter().filter(is_same).collect() }
}

fn wants_control(case: &Case) -> bool {
    matches!(case.draft.operation.as_deref(), Some("click" | "dblclick" | "rightclick" | "hover" | "download"))
}

fn matches(case: &Case, reading: &Reading, lookup: Lookup) -> Vec<Node> {
    let wants_region = case.draft.operation.as_deref() == Some("within");
    let wants_container = reading.roles.first().map_or(wants_region, |role| CONTAINERS.contains(role));
    let mut nodes = lookup(case.draft.candidates(), reading.name);
    if wants_container && !nodes.iter().any(|node| node.has_role(reading.roles)) {
        let around = containers(case, reading, lookup);
        if !around.is_empty() {
            nodes = around;
        }
    }
    nodes.retain(|node| !case.draft.without.contains(&node.n) && is_in_place(node, &reading.place));
    if !reading.roles.is_empty() && !wants_container && wants_control(case) {
        nodes.retain(|node| node.actionable || node.has_role(reading.roles));
    }
    pick::prefer(&mut nodes, |node| node.has_role(reading.roles));
    pick::prefer(&mut nodes, |node| node.actionable);
    pick::prefer(&mut nodes, |node| !node.is("covered"));
    nodes
}

/// The nearest offered container of the named kind around each text with that name.
fn containers(case: &Case, reading: &Reading, lookup: Lookup) -> Vec<Node> {
    let roles = if reading.roles.is_empty() { CONTAINERS } else { reading.roles };
    let texts = lookup(find().within(case.draft.scope), reading.name);
    let around = |text: &Node| Some(text.ancestors().find(|outer| outer.has_role(roles))?.n);
    let numbers: Vec<u32> = texts.iter().take(20).filter_map(around).collect();
    case.draft.candidates().among(&numbers).all()
}

fn is_in_place(node: &Node, place: &[String]) -> bool {
    place.is_empty() || covers(&terms(&format!("{} {}", node.context, node.column.as_deref().unwrap_or(""))), place)
}
