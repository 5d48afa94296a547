//! What a goal may do next on a page, and what it has done and may not do again.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;
use jevhost_core::text::{bare_url, digest, fold};
use jevhost_core::{Handle, Node, State};
use jevhost_policy::{node_of_key, wit};

use crate::page::Observation;
use crate::target::Operation;

const MOST_OF_A_KIND: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Verb {
    Click,
    Check,
    Uncheck,
    Select,
    Hover,
    PressEnter,
    PressEscape,
    Scroll,
    /// Type a quotation of the task that is still to be found, and press Enter.
    Search,
    /// Load the page again that the goal last left.
    Back,
}

/// What the policies expect of a move.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Expectation {
    /// It only leads on, so the task is not done on the page that it brings.
    pub leads_on: bool,
    /// It is only tried, so it may not write, and the goal goes on if it cannot be made.
    pub is_guess: bool,
}

impl Expectation {
    pub fn of(extras: &wit::Extras) -> Self {
        let [leads_on, is_guess] = ["leads-on", "guess"].map(|key| wit::extra(extras, key).is_some());
        Self { leads_on, is_guess }
    }

    pub fn extras(self) -> wit::Extras {
        let flags = [("leads-on", self.leads_on), ("guess", self.is_guess)].into_iter().filter(|(_, is_set)| *is_set);
        flags.map(|(key, _)| (key.to_owned(), true.to_string())).collect()
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Move {
    pub verb: Verb,
    pub n: Option<u32>,
    /// For a search: which of the quotations that are still to be found.
    pub sought: usize,
}

impl Move {
    pub fn new(verb: Verb, n: Option<u32>) -> Self {
        Self { verb, n, sought: 0 }
    }

    /// A node of the pool is used in the one way that suits it.
    pub fn on(node: &Node) -> Self {
        let verb = match node.role.as_str() {
            "option" => Verb::Select,
            _ if !node.is_toggle() => Verb::Click,
            _ if node.is(State::Checked) || node.is(State::Pressed) => Verb::Uncheck,
            _ => Verb::Check,
        };
        Self::new(verb, Some(node.n))
    }

    /// From a verdict's key: `n5`, `hover:n5`, `scroll`, or `search:n5:1` for the second quotation.
    pub fn from_key(seen: &Observation, key: &str) -> Option<Self> {
        if let Some(n) = node_of_key(key) {
            return seen.page.get(n).map(Self::on);
        }
        let (verb, node) = key.split_once(':').unwrap_or((key, ""));
        let (node, sought) = node.split_once(':').unwrap_or((node, "0"));
        Some(Self { verb: verb.parse().ok()?, n: node_of_key(node), sought: sought.parse().ok()? })
    }

    pub fn in_words(self, seen: &Observation) -> String {
        [self.verb.to_string()].into_iter().chain(self.n.map(|n| seen.page.label(n))).join(" ")
    }

    /// `sought` are the names of the quotations that are still to be found.
    fn alternative(self, seen: &Observation, sought: &[&str]) -> wit::Alternative {
        let node = self.n.map(|n| format!("n{n}"));
        let which = (self.sought > 0).then(|| self.sought.to_string());
        let key = [self.verb.to_string()].into_iter().chain(node).chain(which).join(":");
        let words = match self.verb {
            Verb::Search => format!("{} for {}", self.in_words(seen), sought.get(self.sought).unwrap_or(&"")),
            Verb::Back => "go back to the page before".to_owned(),
            _ => self.in_words(seen),
        };
        wit::Alternative { node: self.n, operation: Some(self.verb.to_string()), ..wit::Alternative::new(key, words) }
    }
}

struct PastMove {
    verb: Verb,
    sought: usize,
    label: String,
    context: String,
    url: String,
    /// The fields that were on the page. A save has none, since no change of the page may bring it back.
    fields: Option<String>,
    applied: usize,
}

/// A move comes back only on another page, or after more inputs have been written.
#[derive(Default)]
pub(super) struct MoveHistory {
    past: Vec<PastMove>,
    switched: HashSet<Handle>,
    pub words: Vec<String>,
    /// How many of the moves went back. They do not count as steps.
    pub returns: usize,
    /// Some move was the save, or has sent a write.
    pub has_saved: bool,
}

/// The page on which a move is to be picked.
pub(super) struct GoalPage<'a> {
    pub seen: &'a Observation,
    pub scope: Option<u32>,
    /// The controls that hold inputs, in the order of writing.
    pub held: Vec<u32>,
    /// How many inputs have been written in all.
    pub applied: usize,
}

/// Tells one step of a wizard from the next.
pub(super) fn fields_of(seen: &Observation) -> String {
    digest(seen.capture.tree.nodes().iter().filter(|node| node.is_field()).map(|node| &node.text).join("\n"))
}

impl GoalPage<'_> {
    fn is_free(&self, node: &Node) -> bool {
        !node.is(State::Covered)
            && !node.is(State::Disabled)
            && !self.held.iter().any(|n| self.seen.page.contains(*n, node.n))
    }

    pub fn fields(&self) -> Arc<[u32]> {
        let page = &self.seen.page;
        let fits = |node: &&Node| Operation::Bind.fits(page, node) && self.is_free(node) && !node.is(State::Readonly);
        page.scope(self.scope).iter().filter(fits).map(|node| node.n).collect()
    }

    /// What can be clicked, switched or chosen. Of a long list's options, only those that the task names.
    pub fn controls(&self, history: &MoveHistory, task: &str) -> Vec<u32> {
        let (task, fields) = (fold(task), fields_of(self.seen));
        let is_usable = |node: &&Node| match node.role.as_str() {
            "option" => !node.is(State::Selected) && !node.text.is_empty() && task.contains(&fold(&node.text)),
            "radio" => !node.is(State::Checked),
            _ => node.actionable && (node.is_toggle() || !node.is_field() || node.is(State::Collapsed)),
        };
        let nodes = self.seen.page.scope(self.scope).iter().filter(is_usable).filter(|node| self.is_free(node));
        nodes.filter(|node| !history.has(self, &fields, Move::on(node))).map(|node| node.n).collect()
    }

    /// The moves that are not a node's own.
    pub fn other_moves(&self, history: &MoveHistory, sought: &[&str], can_go_back: bool) -> Vec<wit::Alternative> {
        let (page, fields) = (&self.seen.page, fields_of(self.seen));
        let is_line = |n: &u32| {
            page.get(*n)
                .is_some_and(|node| node.is_writable() && !matches!(node.input.as_deref(), Some("textarea" | "editor")))
        };
        let last_typed = self.held.iter().copied().rfind(is_line);
        let menus = page
            .scope(self.scope)
            .iter()
            .filter(|node| node.is(State::Collapsed) && !node.is_field() && self.is_free(node));
        let is_alone = |field: &&Node| {
            page.nodes().iter().filter(|other| other.form == field.form && other.is_writable()).count() == 1
        };
        let lines = page.scope(self.scope).iter().filter(|node| is_line(&node.n) && self.is_free(node));
        let searches = lines
            .take(MOST_OF_A_KIND)
            .filter(|field| field.role == "searchbox" || field.form.is_none() || is_alone(field));
        let searches = searches.cartesian_product(0..sought.len().min(MOST_OF_A_KIND)).map(|(field, sought)| Move {
            verb: Verb::Search,
            n: Some(field.n),
            sought,
        });
        let has_popup = page.nodes().iter().any(|node| node.has_role(&["dialog", "menu"]) || node.is(State::Popup));
        let moves = (last_typed.map(|n| Move::new(Verb::PressEnter, Some(n))).into_iter())
            .chain(menus.take(MOST_OF_A_KIND).map(|node| Move::new(Verb::Hover, Some(node.n))))
            .chain(searches)
            .chain(has_popup.then_some(Move::new(Verb::PressEscape, None)))
            .chain([Move::new(Verb::Scroll, None)])
            .filter(|next| !history.has(self, &fields, *next))
            .chain(can_go_back.then_some(Move::new(Verb::Back, None)));
        moves.map(|next| next.alternative(self.seen, sought)).collect()
    }
}

impl MoveHistory {
    pub fn note(&mut self, page: &GoalPage, made: Move, saves: bool) {
        self.rule_out(page, made, saves);
        self.words.push(made.in_words(page.seen));
        self.returns += usize::from(made.verb == Verb::Back);
    }

    /// For a guess that is not made, as it may save.
    pub fn pass_over(&mut self, page: &GoalPage, guess: Move) {
        self.rule_out(page, guess, false);
    }

    /// The moves that count against `max_steps`.
    pub fn steps(&self) -> usize {
        self.past.len() - self.returns
    }

    fn rule_out(&mut self, page: &GoalPage, made: Move, saves: bool) {
        let GoalPage { seen, applied, .. } = *page;
        let n = made.n.unwrap_or_default();
        if matches!(made.verb, Verb::Check | Verb::Uncheck) {
            self.switched.extend(seen.capture.handle(n));
        }
        let (tree, fields) = (&seen.capture.tree, (!saves).then(|| fields_of(seen)));
        let (label, context, url) = (tree.label(n), tree.context(n), seen.capture.url.clone());
        self.past.push(PastMove { verb: made.verb, sought: made.sought, label, context, url, fields, applied });
    }

    fn has(&self, page: &GoalPage, fields: &str, next: Move) -> bool {
        let (capture, n) = (&page.seen.capture, next.n.unwrap_or_default());
        let is_same_place = |old: &PastMove| match &old.fields {
            None => true,
            Some(_) if old.verb == Verb::Search => bare_url(&old.url) == bare_url(&capture.url),
            Some(old_fields) => {
                old_fields == fields && old.url == capture.url && old.context == capture.tree.context(n)
            }
        };
        let is_same = |old: &PastMove| {
            (old.verb, old.sought, old.applied) == (next.verb, next.sought, page.applied)
                && old.label == capture.tree.label(n)
                && is_same_place(old)
        };
        capture.handle(n).is_some_and(|handle| self.switched.contains(&handle)) || self.past.iter().any(is_same)
    }
}
