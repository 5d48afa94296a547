//! The frozen page of a call, and how much of it one policy sees.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use jevhost_core::{Node, Page, Place};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::budget::Used;
use crate::{NamedFields, wit};

/// The nodes of a pool. None of these is copied for a call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Members {
    All,
    /// Every node that is `actionable`.
    Actionable,
    /// They are kept in page order, each once.
    Listed(Arc<[u32]>),
}

impl From<Vec<u32>> for Members {
    fn from(numbers: Vec<u32>) -> Self {
        Self::Listed(numbers.into())
    }
}

impl From<Arc<[u32]>> for Members {
    fn from(numbers: Arc<[u32]>) -> Self {
        Self::Listed(numbers)
    }
}

impl Members {
    pub(crate) fn holds(&self, node: &Node) -> bool {
        match self {
            Self::All => true,
            Self::Actionable => node.actionable,
            Self::Listed(numbers) => numbers.binary_search(&node.n).is_ok(),
        }
    }

    fn ordered(self) -> Self {
        match self {
            Self::Listed(numbers) if !numbers.is_sorted_by(|a, b| a < b) => {
                let mut numbers = numbers.to_vec();
                numbers.sort_unstable();
                numbers.dedup();
                numbers.into()
            }
            ordered => ordered,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pool {
    pub members: Members,
    /// Its numbers are those of the page before the last action.
    pub before: bool,
}

/// One capture, less the frames that are hidden from a policy.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Sight {
    pub page: Arc<Page>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden_frames: Vec<u32>,
    #[serde(skip)]
    origins: Arc<OnceLock<Vec<String>>>,
}

impl Sight {
    fn of(page: Arc<Page>) -> Self {
        Self { page, ..Self::default() }
    }

    fn frame_urls(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.page.url()).chain(self.page.frames().iter().skip(1).map(|frame| frame.url.as_str()))
    }

    fn narrow(&mut self, sees: &impl Fn(&str) -> bool) {
        let frames = self.frame_urls().zip(0..);
        self.hidden_frames = frames
            .filter(|(url, frame)| self.hidden_frames.contains(frame) || !sees(url))
            .map(|(_, frame)| frame)
            .collect();
    }

    pub fn shows(&self, node: &Node) -> bool {
        !self.hidden_frames.contains(&node.frame)
    }

    pub fn get(&self, n: u32) -> Option<&Node> {
        self.page.get(n).filter(|node| self.shows(node))
    }

    pub fn origin(&self, frame: u32) -> &str {
        let origins = self.origins.get_or_init(|| self.frame_urls().map(origin).collect());
        origins.get(frame as usize).map_or("", String::as_str)
    }

    /// The visible nodes of a pool, in page order.
    pub fn members<'a>(&'a self, members: &'a Members) -> Box<dyn Iterator<Item = &'a Node> + 'a> {
        match members {
            Members::Listed(numbers) => Box::new(numbers.iter().filter_map(|n| self.get(*n))),
            _ => Box::new(self.page.nodes().iter().filter(|node| members.holds(node) && self.shows(node))),
        }
    }

    /// Whether a hidden frame lies around a node, so that its context would reveal that frame's text.
    fn is_enclosed(&self, node: &Node) -> bool {
        !self.hidden_frames.is_empty() && self.page.ancestors(node.n).any(|outer| !self.shows(outer))
    }

    pub fn describe(&self, node: &Node) -> String {
        if self.is_enclosed(node) { self.page.label(node.n) } else { self.page.describe(node.n) }
    }

    pub fn lower(&self, node: &Node) -> wit::Node {
        let enclosed = self.is_enclosed(node);
        let places = if enclosed { Vec::new() } else { self.page.places(node.n) };
        let continues = self.page.continues_sentence(node.n).then(|| true.to_string());
        let row = self.page.row_kind(node.n).map(|kind| kind.to_string());
        let shared = self.page.shared_cells(node.n).map(|cell| ("shares".to_owned(), cell.n.to_string()));
        let given = node.given_names.iter().map(|name| ("given-name".to_owned(), name.clone()));
        let extras = [
            ("row", &row),
            ("hint", &node.hint),
            ("input", &node.input),
            ("link", &node.link),
            ("continues", &continues),
        ];
        let extras = extras.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value.clone()?)));
        wit::Node {
            n: node.n,
            parent: node.parent,
            role: node.role.clone(),
            text: node.text.clone(),
            value: node.value.clone(),
            context: Place::in_words(&places),
            column: self.page.column(node.n).filter(|_| !enclosed).map(str::to_owned),
            origin: self.origin(node.frame).to_owned(),
            form: node.form,
            actionable: node.actionable,
            state: node.state.iter().map(|state| <&str>::from(state).to_owned()).collect(),
            bounds: node.bounds.map(|at| wit::Rect { x: at.x, y: at.y, width: at.width, height: at.height }),
            extras: extras.chain(shared).chain(given).chain(places.into_iter().map(place_extra)).collect(),
        }
    }
}

fn place_extra(Place { role, name }: Place) -> (String, String) {
    ("place".to_owned(), name.map_or_else(|| role.clone(), |name| format!("{role} {name}")))
}

fn origin(url: &str) -> String {
    match Url::parse(url) {
        Ok(url) if url.scheme() == "file" => "file://".to_owned(),
        Ok(url) => url.origin().ascii_serialization(),
        Err(_) => String::new(),
    }
}

/// What policies can read in one decision. Clones are cheap, and share their pools.
#[derive(Debug, Clone, Default)]
pub struct View {
    pub(crate) now: Sight,
    pub(crate) before: Option<Sight>,
    pub(crate) pools: Arc<Mutex<BTreeMap<wit::Pool, Pool>>>,
    pub(crate) follows_instructions: bool,
    /// The place in the chain of the judge that questions go to.
    pub(crate) judge: usize,
    pub(crate) judges: Arc<[Abilities]>,
    pub(crate) state: Option<Arc<str>>,
    pub(crate) events: Option<Arc<[String]>>,
    /// When the decision began. A pair of an earlier release has none.
    pub(crate) time: Option<Timestamp>,
    /// The budgets of the policy that has this view.
    pub(crate) used: Arc<Used>,
    pub(crate) named_fields: Option<Arc<NamedFields>>,
}

/// What policies are told of a judge.
#[derive(Debug, Clone, Copy)]
pub struct Abilities {
    pub follows_instructions: bool,
    pub slots: Option<jevhost_core::Slots>,
}

impl View {
    /// `follows_instructions` is false for a judge that reads only a question's subject.
    pub fn new(page: Arc<Page>, follows_instructions: bool) -> Self {
        Self { now: Sight::of(page), follows_instructions, time: Some(Timestamp::now()), ..Self::default() }
    }

    /// Adds every judge of the run, in the order of their chain.
    #[must_use]
    pub fn chained(self, judges: impl IntoIterator<Item = Abilities>) -> Self {
        Self { judges: judges.into_iter().collect(), ..self }
    }

    /// The same for each judge after this one, in turn.
    pub(crate) fn for_later_judges(&self) -> Vec<Self> {
        let later = self.judges.iter().enumerate().skip(self.judge + 1);
        later
            .map(|(judge, &Abilities { follows_instructions, .. })| Self {
                judge,
                follows_instructions,
                ..self.clone()
            })
            .collect()
    }

    /// The task, with the way in which this judge fills the slots of a query.
    pub(crate) fn with_slots(&self, task: &wit::Task) -> wit::Task {
        let mut task = task.clone();
        let slots = self.judges.get(self.judge).and_then(|judge| judge.slots);
        task.extras.extend(slots.map(|slots| ("slots".to_owned(), slots.to_string())));
        task
    }

    /// Adds the page as it was before the last action.
    #[must_use]
    pub fn after(self, before: Arc<Page>) -> Self {
        Self { before: Some(Sight::of(before)), ..self }
    }

    /// Notes the caller's own text that is judged in place of the page. Policies do not read it; pairs keep it for grading.
    #[must_use]
    pub fn judging(self, state: &str) -> Self {
        Self { state: Some(state.into()), ..self }
    }

    /// Adds what the judge is told beside the page. No policy can read it, and a lock keeps it.
    #[must_use]
    pub fn with_events(self, events: &[String]) -> Self {
        Self { events: Some(events.into()), ..self }
    }

    /// Adds the parts of the request under review that guards have named.
    #[must_use]
    pub fn with_named_fields(self, named: NamedFields) -> Self {
        Self { named_fields: Some(Arc::new(named)), ..self }
    }

    pub fn events(&self) -> Option<&[String]> {
        self.events.as_deref()
    }

    pub fn page(&self) -> &Arc<Page> {
        &self.now.page
    }

    pub fn state(&self) -> Option<&str> {
        self.state.as_deref()
    }

    /// Registers nodes of the page.
    pub fn pool(&self, members: impl Into<Members>) -> wit::Pool {
        self.register(members.into(), false)
    }

    /// Registers nodes of the page before the last action.
    pub fn pool_before(&self, members: impl Into<Members>) -> wit::Pool {
        self.register(members.into(), true)
    }

    pub fn node(&self, n: u32) -> Option<wit::Node> {
        self.now.get(n).map(|node| self.now.lower(node))
    }

    /// The numbers in a pool, in page order.
    pub fn members(&self, pool: wit::Pool) -> Vec<u32> {
        self.open(pool).map_or_else(Vec::new, |(sight, members)| sight.members(&members).map(|node| node.n).collect())
    }

    pub(crate) fn register(&self, members: Members, before: bool) -> wit::Pool {
        let mut pools = self.pools.lock();
        let number = pools.last_key_value().map_or(0, |(last, _)| last.saturating_add(1));
        pools.insert(number, Pool { members: members.ordered(), before });
        number
    }

    /// A pool's members, and the page that they are of.
    pub(crate) fn open(&self, pool: wit::Pool) -> Option<(&Sight, Members)> {
        let Pool { members, before } = self.pools.lock().get(&pool)?.clone();
        Some(match (&self.before, before) {
            (Some(sight), true) => (sight, members),
            (None, true) => (&self.now, Vec::new().into()),
            (_, false) => (&self.now, members),
        })
    }

    /// The same view, less the frames whose URL `sees` refuses.
    pub(crate) fn narrowed(&self, sees: impl Fn(&str) -> bool) -> Self {
        let mut view = self.clone();
        std::iter::once(&mut view.now).chain(&mut view.before).for_each(|sight| sight.narrow(&sees));
        view
    }

    pub(crate) fn hides(&self, n: u32) -> bool {
        self.now.page.get(n).is_some_and(|node| !self.now.shows(node))
    }
}
