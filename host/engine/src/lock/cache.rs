//! What the judge has said in earlier rows of this run.

use std::collections::HashMap;

use itertools::Itertools;
use jevhost_core::text::digest;
use jevhost_core::{Page, State};
use jevhost_policy::{Decided, wit};
use parking_lot::Mutex;

use super::answers::Reply;
use super::control::is_listed;
use super::entry::{Case, DECIDED, Entry};
use super::evidence::without_numbers;
use super::wording::path_of;

/// What one form needs comes in the first rows, and what comes later is mostly about a single row.
const CAPACITY: usize = 2_000;

/// An answer is used again on the very same page. A pick outside any list is also used where only the lists, the
/// numbers and the values in fields are different, as they are from row to row.
#[derive(Default)]
pub(crate) struct DecisionCache {
    entries: Mutex<HashMap<String, Entry>>,
    replies: Mutex<HashMap<String, Reply>>,
    queries: Mutex<HashMap<String, String>>,
    /// For each goal that had to search, the names of the controls that led to its form.
    ways: Mutex<HashMap<String, Vec<String>>>,
}

impl DecisionCache {
    pub(super) fn recall(&self, case: &Case<'_>, task: &wit::Task) -> Option<Decided> {
        let find = |surroundings: &str| self.entries.lock().get(&key(case, task, surroundings)).cloned();
        let on_this_form = if case.is_opinion() { None } else { find(&outline(case.view.page())) };
        let on_this_page = || Some(Entry { evidence: Some(case.evidence().clone()), ..find(case.evidence().text())? });
        let entry = on_this_form.or_else(on_this_page)?;
        case.recall(&entry, "the judge said so for an earlier row").ok()
    }

    pub(super) fn keep(&self, case: &Case<'_>, task: &wit::Task, decided: &Decided) {
        let (page, mut entry) = (case.view.page(), case.record_as(decided, true));
        let stands_alone = |n: u32| {
            let has_namesake = page.get(n).is_some_and(|node| page.named(&node.text).len() > 1);
            !has_namesake && !page.get(n).into_iter().chain(page.ancestors(n)).any(|outer| is_listed(page, outer))
        };
        let is_about_the_form = entry.evidence.is_none()
            && (decided.verdict.status == DECIDED || entry.point == "bind" || case.is_fallback())
            && decided.verdict.keys.iter().filter_map(|key| case.node_of(key)).all(stands_alone);
        let key = match is_about_the_form {
            true => key(case, task, &outline(page)),
            false => key(case, task, case.evidence().text()),
        };
        // The key stands for the page from here on.
        entry.among = None;
        entry.evidence = None;
        insert(&self.entries, key, entry);
    }

    pub(super) fn recall_query(&self, case: &Case<'_>) -> Option<String> {
        self.queries.lock().get(&query_key(case)).cloned()
    }

    pub(super) fn keep_query(&self, case: &Case<'_>, query: &str) {
        insert(&self.queries, query_key(case), query.to_owned());
    }

    pub(super) fn recall_way(&self, goal: &str) -> Option<Vec<String>> {
        self.ways.lock().get(goal).cloned()
    }

    pub(super) fn keep_way(&self, goal: &str, way: Vec<String>) {
        insert(&self.ways, goal.to_owned(), way);
    }

    pub(super) fn recall_reply(&self, key: &str) -> Option<Reply> {
        self.replies.lock().get(key).cloned()
    }

    pub(super) fn keep_reply(&self, key: String, reply: Reply) {
        insert(&self.replies, key, reply);
    }
}

fn insert<T>(map: &Mutex<HashMap<String, T>>, key: String, value: T) {
    let mut map = map.lock();
    if map.len() < CAPACITY {
        map.insert(key, value);
    }
}

fn query_key(case: &Case<'_>) -> String {
    digest(format!("{:?}", (&case.blank.point, &case.pending.draft.subject, &case.blank.given)))
}

fn key(case: &Case<'_>, task: &wit::Task, surroundings: &str) -> String {
    let Entry { point, subject, when, given, .. } = &case.blank;
    // A label is bound alike whichever other cells its row has filled.
    let inputs =
        task.inputs.iter().filter(|_| point != "bind").map(|input| (&input.name, input.applied, &input.readback));
    let task = (&task.step, &task.instruction, task.until, inputs.collect_vec());
    let scope = case.scope.map(|n| case.view.page().label(n));
    digest(format!("{:?}{surroundings}", (point, subject, when, given, task, scope)))
}

/// A page less its lists, its numbers and what its fields hold.
fn outline(page: &Page) -> String {
    let mut outline = path_of(page.url());
    let mut next = 1;
    while let Some(node) = page.get(next) {
        if is_listed(page, node) {
            next += page.subtree(node.n).len() as u32;
        } else {
            outline += &format!("\n{} {:?} {}", node.role, node.text, node.is(State::Disabled));
            next += 1;
        }
    }
    without_numbers(&outline)
}
