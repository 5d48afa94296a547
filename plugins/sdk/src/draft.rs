//! What the host needs decided, how a policy may change it, and the verdict.

use crate::bindings::{convert, decider, extra, flag, flagged, wit};
use crate::{Alternative, Node, Pool, Query, Question, Shape, find};

/// Something to be decided, in the caller's words, with the edits of the policies so far already applied.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Draft {
    pub id: String,
    /// Acting: `target`, `operation`, `bind`, `option`, `action`, `effect`.
    /// Asserting: `claim`, `branch`, `outcome`, `choose`, `rate`, `extract`. Either: `region`.
    pub point: String,
    /// The vocabulary that the flow named.
    pub vocabulary: Option<String>,
    pub subject: String,
    pub shape: Shape,
    /// The region that the caller named with `within`.
    pub scope: Option<u32>,
    /// What will be done to a target: `click`, `fill`, ..., `within`, or `inspect` for a check.
    pub operation: Option<String>,
    /// The number of the control whose `effect` is to be decided.
    pub node: Option<u32>,
    /// The host will still wait for the page, so [`Status::Later`] may spare a question.
    pub patient: bool,
    /// The `effect` is that of a guess, whose writes the host will stop.
    pub is_guess: bool,
    /// The caller's own text is judged, and the page is empty.
    pub judges_text: bool,
    /// The query of an earlier verdict on it, which a lock has kept.
    pub query: Option<String>,
    /// Wording that replaces the decider's own.
    pub instructions: Option<String>,
    pub hints: Vec<String>,
    /// Nodes that may not be picked.
    pub without: Vec<u32>,
    pub threshold: Option<f64>,
    /// The keys that a vocabulary has decided on.
    pub settled: Option<Vec<String>>,
    /// It may not be settled by code.
    pub must_ask: bool,
}

impl Draft {
    pub fn pool(&self) -> Option<Pool> {
        match self.shape {
            Shape::Choice { pool, .. } => pool,
            _ => None,
        }
    }

    /// The control whose `effect` is to be decided.
    pub fn control(&self) -> Option<Node> {
        Node::get(self.node?)
    }

    /// Looks among the nodes that are offered.
    pub fn candidates(&self) -> Query {
        self.pool().map_or_else(|| find().among(&[]), Pool::find).within(self.scope)
    }

    /// The options that are offered beside the nodes.
    pub fn options(&self) -> &[Alternative] {
        match &self.shape {
            Shape::Choice { options, .. } => options,
            _ => &[],
        }
    }
}

impl From<wit::Draft> for Draft {
    fn from(draft: wit::Draft) -> Self {
        let mut lifted = Self {
            operation: extra(&draft.extras, "operation"),
            node: extra(&draft.extras, "node").and_then(|n| n.parse().ok()),
            patient: flag(&draft.extras, "patient"),
            is_guess: flag(&draft.extras, "guess"),
            judges_text: extra(&draft.extras, "state").is_some_and(|state| state == "text"),
            query: extra(&draft.extras, "query"),
            id: draft.id,
            point: draft.point,
            vocabulary: draft.name,
            subject: draft.subject,
            shape: draft.shape.into(),
            scope: draft.scope,
            instructions: None,
            hints: Vec::new(),
            without: Vec::new(),
            threshold: None,
            settled: None,
            must_ask: false,
        };
        let Some(edit) = draft.edit else { return lifted };
        apply_options(&mut lifted.shape, convert(edit.options));
        Self {
            subject: edit.subject.unwrap_or(lifted.subject),
            instructions: edit.instructions,
            hints: edit.hints,
            without: edit.without,
            threshold: edit.threshold,
            settled: edit.settled,
            must_ask: edit.must_ask,
            ..lifted
        }
    }
}

fn apply_options(shape: &mut Shape, edited: Vec<Alternative>) {
    match shape {
        Shape::Choice { pool: None, options } if options.is_empty() => *options = edited,
        Shape::Choice { options, .. } => {
            for edit in edited {
                if let Some(option) = options.iter_mut().find(|option| option.key == edit.key) {
                    option.description = edit.description;
                }
            }
        }
        Shape::Score(levels) if levels.is_empty() => levels.extend(edited.into_iter().map(|level| level.description)),
        Shape::Score(_) | Shape::YesNo => {}
    }
}

/// A change to a draft. What it leaves at its default stays as it was.
#[derive(Debug, Clone, Default)]
pub struct Edit {
    pub subject: Option<String>,
    pub instructions: Option<String>,
    /// What the judge should know about this site.
    pub hints: Vec<String>,
    /// For a goal's `action`: the names of the controls that lead to what its task is about, in order.
    pub route: Vec<String>,
    /// Nodes that may not be picked.
    pub without: Vec<u32>,
    /// New descriptions for offered keys, or the options or levels of a vocabulary that the flow named.
    pub options: Vec<Alternative>,
    pub threshold: Option<f64>,
    /// Offered keys: decided, with no judge.
    pub settled: Option<Vec<String>>,
    pub must_ask: bool,
    pub why: String,
}

impl Edit {
    pub(crate) fn lower(self, draft: String) -> wit::Edit {
        let Self { subject, instructions, mut hints, route, without, options, threshold, settled, must_ask, why } =
            self;
        hints.extend((!route.is_empty()).then(|| format!("Route: {}", route.join(" > "))));
        let (options, extras) = (convert(options), Vec::new());
        wit::Edit { draft, subject, instructions, hints, without, options, threshold, settled, must_ask, why, extras }
    }
}

/// What a decider makes of one draft.
#[derive(Debug, Clone)]
pub enum Decision {
    /// The next decider has its turn.
    Abstain,
    Ask(Vec<Question>),
    Done(Verdict),
}

impl From<Verdict> for Decision {
    fn from(verdict: Verdict) -> Self {
        Self::Done(verdict)
    }
}

impl From<Question> for Decision {
    fn from(question: Question) -> Self {
        Self::Ask(vec![question])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Decided,
    /// Nothing fits.
    None,
    /// Several fit equally.
    Ambiguous,
    Unsure,
    /// It may yet appear.
    Later,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Verdict {
    pub status: Status,
    /// Offered keys, or `yes` or `no`.
    pub keys: Vec<String>,
    /// The judge's, if it was asked. For yes or no, that of yes.
    pub probability: Option<f64>,
    pub why: String,
    /// All that the judge gave to it, in the policy's own words. A lock keeps this in place of the verdict, and gives it back with the draft.
    pub query: Option<String>,
    /// For a goal's `action`: the move only leads on, so `until` does not count on the page that it brings.
    pub leads_on: bool,
    /// For a goal's `action`: the move is only tried, so the host stops what it would write.
    pub is_guess: bool,
}

impl Verdict {
    pub fn new(status: Status, why: impl Into<String>) -> Self {
        Self {
            status,
            keys: Vec::new(),
            probability: None,
            why: why.into(),
            query: None,
            leads_on: false,
            is_guess: false,
        }
    }

    pub fn decided(key: impl Into<String>, why: impl Into<String>) -> Self {
        Self::new(Status::Decided, why).keys([key.into()])
    }

    pub fn node(node: &Node, why: impl Into<String>) -> Self {
        Self::decided(node.key(), why)
    }

    pub fn yes_no(yes: bool, why: impl Into<String>) -> Self {
        Self::decided(if yes { "yes" } else { "no" }, why)
    }

    #[must_use]
    pub fn keys(self, keys: impl IntoIterator<Item = String>) -> Self {
        Self { keys: keys.into_iter().collect(), ..self }
    }

    #[must_use]
    pub fn probability(self, probability: f64) -> Self {
        Self { probability: Some(probability), ..self }
    }

    #[must_use]
    pub fn query(self, query: String) -> Self {
        Self { query: Some(query), ..self }
    }

    pub(crate) fn lower(self, draft: String) -> decider::Verdict {
        let status = match self.status {
            Status::Decided => "decided",
            Status::None => "none",
            Status::Ambiguous => "ambiguous",
            Status::Unsure => "unsure",
            Status::Later => "later",
        };
        let Self { keys, probability, why, query, leads_on, is_guess, .. } = self;
        let query = query.map(|query| ("query".to_owned(), query));
        let extras = query.into_iter().chain(flagged("leads-on", leads_on)).chain(flagged("guess", is_guess)).collect();
        decider::Verdict { draft, status: status.into(), keys, probability, why, extras }
    }
}
