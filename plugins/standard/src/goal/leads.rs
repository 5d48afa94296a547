//! The controls that lead towards what a task names.

use jevhost_sdk::{Node, Task, find, page};

use super::brief::Brief;
use super::verbs::{self, CREATING, DECLINING, DEEDS};
use crate::english::{covers, is_form_of, terms};

const MOST_MENUS: usize = 6;

const NAMED: i32 = 4;
const VERB: i32 = 3;
const AROUND: i32 = 3;
const QUOTED: i32 = 8;
const STRAY_WORD: i32 = -3;

pub struct Lead {
    pub node: Node,
    /// The task's terms that it or its row names.
    pub matched: Vec<String>,
    pub has_verb: bool,
    /// Every word of its name is the task's.
    pub is_exact: bool,
    score: i32,
}

/// The one control that fits the task best, if no other fits as well.
pub fn best(brief: &Brief, objects: &[String], controls: &[Node]) -> Option<Lead> {
    let is_here = topic().iter().any(|term| objects.contains(term));
    let clickable = controls.iter().filter(|node| !node.is_field() && node.role != "option" && !node.is("current"));
    let mut leads: Vec<Lead> = clickable.filter_map(|node| weigh(brief, objects, is_here, node)).collect();
    let top = leads.iter().map(|lead| lead.score).max()?;
    leads.retain(|lead| lead.score == top);
    let is_same = |a: &Node, b: &Node| match &a.link {
        Some(_) => a.link == b.link && (a.context == b.context || !a.context.starts_with("row")),
        None => a.text == b.text && a.context == b.context,
    };
    leads.iter().all(|lead| is_same(&lead.node, &leads[0].node)).then(|| leads.swap_remove(0))
}

/// A menu of the site's navigation that has not been opened yet; one with a general name comes first.
pub fn closed_menu<'a>(task: &Task, controls: &'a [Node]) -> Option<&'a Node> {
    let used: Vec<&Node> = task.history.iter().filter_map(|event| event.target.as_ref()).collect();
    let is_menu = |control: &&Node| {
        let is_navigation =
            ["navigation", "banner", "complementary", "menu"].iter().any(|role| control.context.contains(role));
        control.is("collapsed")
            && !control.is_field()
            && is_navigation
            && used.iter().all(|old| old.text != control.text)
    };
    let is_general =
        |menu: &&Node| verbs::says(menu, &["settings", "admin", "administration", "manage", "more", "menu"]);
    let menus = || controls.iter().filter(is_menu);
    let opened = used.iter().filter(|old| old.is("collapsed")).count();
    menus().find(is_general).or_else(|| menus().next()).filter(|_| opened < MOST_MENUS)
}

/// The terms of the page's title and first headings.
pub fn topic() -> Vec<String> {
    let headings = find().roles(&["heading"]).limit(6).all();
    headings.iter().map(|heading| heading.text.as_str()).chain([page().title.as_str()]).flat_map(terms).collect()
}

fn weigh(brief: &Brief, objects: &[String], is_here: bool, node: &Node) -> Option<Lead> {
    let name = verbs::name(node);
    let names = || brief.quotes.iter().filter(|quote| !quote.is_value(brief)).map(|quote| terms(&quote.text));
    if names().any(|quote| !quote.is_empty() && quote == name) {
        return Some(Lead {
            node: node.clone(),
            matched: name,
            has_verb: false,
            is_exact: true,
            score: QUOTED + NAMED,
        });
    }
    let is_wanted = |term: &String| brief.asks_to(term) || objects.contains(term);
    let is_other_deed = |term: &String| {
        [DEEDS, CREATING, DECLINING, &["edit", "change"]].iter().any(|class| is_form_of(term, class))
            && !is_wanted(term)
    };
    if name.iter().any(is_other_deed) {
        return None;
    }
    let has_verb = name.iter().any(|term| brief.asks_to(term));
    let strays = name.iter().filter(|term| !is_wanted(term) && !verbs::is_plain(term)).count();
    let path = node.link.as_deref().and_then(|link| link.splitn(4, '/').nth(3)).unwrap_or_default();
    let around = terms(&format!("{} {path}", nearest_place(node)));
    let (named, near): (Vec<&String>, Vec<&String>) = objects
        .iter()
        .filter(|term| name.contains(term) || around.contains(term))
        .partition(|term| name.contains(term));
    let row = names().find(|quote| has_verb && !quote.is_empty() && covers(&around, quote));
    let is_bare_verb = has_verb && strays == 0 && (is_here || !near.is_empty() || row.is_some() || objects.is_empty());
    if !is_bare_verb && (named.is_empty() || strays > named.len()) {
        return None;
    }
    let is_first = objects.first().is_some_and(|first| named.contains(&first) || near.contains(&first));
    let score = NAMED * named.len() as i32
        + if has_verb { VERB + AROUND * near.len() as i32 } else { near.len().min(1) as i32 }
        + if row.is_some() { QUOTED + NAMED } else { 0 }
        + STRAY_WORD * strays as i32
        + i32::from(is_first);
    let matched = named.into_iter().chain(near).cloned().chain(row.into_iter().flatten()).collect();
    Some(Lead { node: node.clone(), matched, has_verb, is_exact: strays == 0, score })
}

/// The row, card or section right around a node. What lies further out is around its neighbours too.
pub fn nearest_place(node: &Node) -> &str {
    node.context.split("\" in ").next().unwrap_or_default()
}
