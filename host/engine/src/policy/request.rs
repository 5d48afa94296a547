//! One thing that the engine needs decided, and the verdict on it.

use std::sync::Arc;

use itertools::Itertools;
use jevhost_core::{Answer, Page};
use jevhost_policy::{Pending, Stake, View, node_of_key, wit};

use crate::lock::Precedence;

/// One thing to decide, in the caller's words, which are redacted already.
#[derive(Debug, Clone)]
pub(crate) struct DecisionRequest {
    pub point: &'static str,
    pub subject: String,
    pub offer: Offer,
    /// A vocabulary that supplies the options or levels.
    pub vocabulary: Option<String>,
    pub scope: Option<u32>,
    pub threshold: Option<f64>,
    /// Only `standard` may decide it.
    pub sealed: bool,
    pub extras: Vec<(&'static str, String)>,
    /// The host's own, which those of policies are added to.
    pub hints: Vec<String>,
    /// The caller has picked the node itself. The inner `None` means that this node is gone.
    pub pinned: Option<Option<u32>>,
    pub precedence: Precedence,
}

#[derive(Debug, Clone)]
pub(crate) enum Offer {
    YesNo,
    Nodes(Arc<[u32]>),
    Options(Vec<wit::Alternative>),
    /// Nodes, and then options.
    Moves(Arc<[u32]>, Vec<wit::Alternative>),
    Levels(Vec<String>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Ruling {
    Decided,
    None,
    Ambiguous,
    Unsure,
    Later,
}

#[derive(Debug, Clone)]
pub(crate) struct Decided {
    pub ruling: Ruling,
    /// Offered keys. Unless it is decided, they are only candidates.
    pub keys: Vec<String>,
    pub probability: Option<f64>,
    pub why: String,
    pub extras: wit::Extras,
    pub judged: bool,
    /// The judge gives no probabilities, so those of `answer` only count its votes.
    pub no_probability: bool,
    pub answer: Option<Answer>,
    /// What was offered in the end, with a vocabulary's options or levels.
    pub shape: wit::Shape,
}

impl DecisionRequest {
    pub fn new(point: &'static str, subject: &str, offer: Offer) -> Self {
        Self {
            point,
            subject: subject.to_owned(),
            offer,
            vocabulary: None,
            scope: None,
            threshold: None,
            sealed: false,
            extras: Vec::new(),
            hints: Vec::new(),
            pinned: None,
            precedence: Precedence::Required,
        }
    }

    pub fn postponable(self) -> Self {
        Self { precedence: Precedence::Postponable, ..self }
    }

    pub(super) fn pending(&self, index: usize, view: &View) -> Pending {
        let shape = match &self.offer {
            Offer::YesNo => wit::Shape::YesNo,
            Offer::Nodes(pool) => wit::Shape::pick(Some(view.pool(Arc::clone(pool))), Vec::new()),
            Offer::Options(options) => wit::Shape::pick(None, options.clone()),
            Offer::Moves(pool, options) => wit::Shape::pick(Some(view.pool(Arc::clone(pool))), options.clone()),
            Offer::Levels(levels) => wit::Shape::Score(levels.clone()),
        };
        let id = format!("d{index}");
        let edit = wit::Edit { threshold: self.threshold, hints: self.hints.clone(), ..wit::Edit::new(&id) };
        let pending = Pending::new(wit::Draft {
            name: self.vocabulary.clone(),
            scope: self.scope,
            edit: (self.threshold.is_some() || !self.hints.is_empty()).then_some(edit),
            extras: self.extras.iter().map(|(key, value)| ((*key).to_owned(), value.clone())).collect(),
            ..wit::Draft::new(&id, self.point, &self.subject, shape)
        });
        if self.sealed { pending.staking(Stake::Reserved) } else { pending }
    }

    pub(super) fn narrowed(&self, page: &Page, region: u32) -> Self {
        let inside = |n: &u32| page.contains(region, *n);
        let offer = match &self.offer {
            Offer::Nodes(pool) => Offer::Nodes(pool.iter().copied().filter(inside).collect()),
            Offer::Options(options) => Offer::Options(
                options.iter().filter(|option| option.node.as_ref().is_none_or(inside)).cloned().collect(),
            ),
            Offer::Moves(pool, options) => Offer::Moves(pool.iter().copied().filter(inside).collect(), options.clone()),
            other => other.clone(),
        };
        Self { offer, scope: Some(region), ..self.clone() }
    }
}

impl Decided {
    /// The one key that was decided on.
    pub fn key(&self) -> Option<&str> {
        self.keys.iter().exactly_one().ok().filter(|_| self.ruling == Ruling::Decided).map(String::as_str)
    }

    /// The one node that was decided on.
    pub fn node(&self) -> Option<u32> {
        node_of_key(self.key()?)
    }

    pub fn nodes(&self) -> impl Iterator<Item = u32> {
        self.keys.iter().filter_map(|key| node_of_key(key))
    }

    /// How many nodes fit equally, if the policy knows.
    pub fn count(&self) -> Option<usize> {
        match self.ruling {
            Ruling::None => Some(0),
            Ruling::Ambiguous => wit::extra(&self.extras, "count")?.parse().ok(),
            _ => None,
        }
    }

    /// Its reason and probability, to be added to a message.
    pub fn grounds(&self) -> String {
        let probability =
            self.probability.filter(|_| self.judged).map(|probability| format!(" (probability {probability:.2})"));
        let why = Some(&self.why).filter(|why| !why.is_empty()).map(|why| format!(": {why}"));
        why.into_iter().chain(probability).collect()
    }

    pub(super) fn key_in_words(&self, page: &Page, key: &str) -> String {
        match &self.shape {
            wit::Shape::Score(levels) => key.parse().ok().and_then(|level: usize| levels.get(level)).cloned(),
            wit::Shape::Choice(pick) => match pick.options.iter().find(|option| option.key == key) {
                Some(option) => {
                    option.node.map(|n| option.operation.iter().cloned().chain([page.describe(n)]).join(" "))
                }
                None => node_of_key(key).map(|n| page.describe(n)),
            },
            wit::Shape::YesNo => None,
        }
        .unwrap_or_else(|| key.to_owned())
    }
}
