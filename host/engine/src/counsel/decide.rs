//! What the host needs decided, on its way through the policies and back.

use std::sync::Arc;

use itertools::Itertools;
use jevhost_core::result::{Candidate, Decision};
use jevhost_core::{Answer, Node, Page, Reason, Shape};
use jevhost_policy::{self as policy, CallError, Pending, Stake, View, node_of_key, wit};

use super::ask::{Questioner, Unasked};
use super::{Counsel, Seen};
use crate::failure::{Failure, Result};
use crate::lock::{LockedAsker, Source};

const CANDIDATES_KEPT: usize = 8;
const MOST_REGIONS: usize = 200;
/// A region of a region may still be too large.
const NARROWINGS: usize = 3;

/// One thing to decide, in the caller's words, which are redacted already.
#[derive(Debug, Clone)]
pub(crate) struct Inquiry {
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
    pub answer: Option<Answer>,
    /// What was offered in the end, with a vocabulary's options or levels.
    pub shape: wit::Shape,
}

impl Inquiry {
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
        }
    }

    fn pending(&self, index: usize, view: &View) -> Pending {
        let shape = match &self.offer {
            Offer::YesNo => wit::Shape::YesNo,
            Offer::Nodes(pool) => wit::Shape::pick(Some(view.pool(Arc::clone(pool))), Vec::new()),
            Offer::Options(options) => wit::Shape::pick(None, options.clone()),
            Offer::Moves(pool, options) => wit::Shape::pick(Some(view.pool(Arc::clone(pool))), options.clone()),
            Offer::Levels(levels) => wit::Shape::Score(levels.clone()),
        };
        let id = format!("d{index}");
        let pending = Pending::new(wit::Draft {
            name: self.vocabulary.clone(),
            scope: self.scope,
            edit: self.threshold.map(|threshold| wit::Edit { threshold: Some(threshold), ..wit::Edit::new(&id) }),
            extras: self.extras.iter().map(|(key, value)| ((*key).to_owned(), value.clone())).collect(),
            ..wit::Draft::new(&id, self.point, &self.subject, shape)
        });
        if self.sealed { pending.staking(Stake::Reserved) } else { pending }
    }

    fn narrowed(&self, page: &Page, region: u32) -> Self {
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

    fn key_in_words(&self, page: &Page, key: &str) -> String {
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

impl Counsel {
    pub async fn decide_one(&self, seen: &Seen, inquiry: Inquiry) -> Result<Decided> {
        let decided = self.decide(seen, &[inquiry]).await?.pop();
        decided.ok_or_else(|| Failure::new(Reason::PolicyError, "the policies gave no verdict"))
    }

    /// One verdict for each inquiry, with one request to the judge at best. A page over its budget is narrowed by region.
    pub async fn decide(&self, seen: &Seen, inquiries: &[Inquiry]) -> Result<Vec<Decided>> {
        self.thinking(async {
            let scope = inquiries.iter().map(|inquiry| inquiry.scope).all_equal_value().ok().flatten();
            let whole = || self.about(seen, scope);
            let mut current = inquiries.to_vec();
            let mut questioner = Questioner { may_narrow: true, ..whole() };
            for _ in 0..NARROWINGS {
                let narrowed = questioner.narrowed;
                let outer = questioner.scope;
                match self.attempt(seen, &current, questioner).await {
                    // The region may have been the wrong one.
                    Ok(decided) if narrowed && decided.iter().any(|one| one.ruling == Ruling::None) => break,
                    Ok(decided) => return Ok(decided),
                    Err(Unasked::Failed(failure)) => return Err(failure),
                    Err(Unasked::OverBudget) => {}
                }
                let Some(region) = self.region(seen, inquiries, outer).await? else {
                    return Ok(self.attempt(seen, &current, Questioner { scope: outer, narrowed, ..whole() }).await?);
                };
                current = inquiries.iter().map(|inquiry| inquiry.narrowed(&seen.page, region)).collect();
                questioner = Questioner { scope: Some(region), narrowed: true, may_narrow: true, ..whole() };
            }
            Ok(self.attempt(seen, inquiries, whole()).await?)
        })
        .await
    }

    /// Decides a step that has `actual:`, and records a pair of the verdict and what the person did.
    pub async fn decide_beside(&self, seen: &Seen, inquiry: Inquiry, actual: &str) -> Result<Decided> {
        self.thinking(async {
            let (view, task) = self.frame(seen);
            let revised = self.stack.revise(&view, &task, vec![inquiry.pending(0, &view)]).await?.pop();
            let pending = revised.ok_or_else(|| Failure::new(Reason::PolicyError, "the policies dropped a draft"))?;
            let questioner =
                LockedAsker { keeper: &self.keeper, view: view.clone(), judge: self.about(seen, inquiry.scope) };
            let proposed = self.stack.propose(&view, &task, pending.clone(), &questioner).await?;
            self.stack.record_human(&proposed, actual).await;
            Ok(self.noted(seen, &pending, (proposed.decided, Source::Policies)))
        })
        .await
    }

    async fn attempt(
        &self,
        seen: &Seen,
        inquiries: &[Inquiry],
        questioner: Questioner<'_>,
    ) -> Result<Vec<Decided>, Unasked> {
        let (view, task) = self.frame(seen);
        let drafts = inquiries.iter().enumerate().map(|(index, inquiry)| inquiry.pending(index, &view)).collect();
        self.settle(seen, (&view, &task), drafts, questioner).await
    }

    async fn settle(
        &self,
        seen: &Seen,
        (view, task): (&View, &wit::Task),
        drafts: Vec<Pending>,
        questioner: Questioner<'_>,
    ) -> Result<Vec<Decided>, Unasked> {
        let drafts = self.stack.revise(view, task, drafts).await.map_err(|error| Unasked::Failed(error.into()))?;
        let with_purpose = drafts.iter().all(|pending| pending.stake == Stake::Acting);
        let judge = Questioner { with_purpose, ..questioner };
        let verdicts = self.verdicts(view, task, &drafts, &judge).await;
        let verdicts = verdicts.map_err(|error| match error {
            CallError::Policy(error) => Unasked::Failed(error.into()),
            CallError::Asker(unasked) => unasked,
        })?;
        Ok(drafts.iter().zip(verdicts).map(|(pending, verdict)| self.noted(seen, pending, verdict)).collect())
    }

    /// The part of the scope that the inquiries are about, if there is one.
    async fn region(&self, seen: &Seen, inquiries: &[Inquiry], scope: Option<u32>) -> Result<Option<u32>> {
        let size = seen.page.scope(scope).len();
        let is_region = |node: &&Node| {
            let inner = seen.page.descendants(node.n).len();
            inner > 0
                && inner + 1 < size
                && !node.is_field()
                && !node.has_role(&["row", "listitem", "cell", "gridcell"])
        };
        let regions = seen.page.scope(scope).iter().filter(is_region);
        let outermost = regions.sorted_by_cached_key(|node| seen.page.ancestors(node.n).count()).take(MOST_REGIONS);
        let pool: Arc<[u32]> = outermost.map(|node| node.n).sorted().collect();
        if pool.len() < 2 {
            return Ok(None);
        }
        let (view, task) = self.frame(seen);
        let stakes = inquiries.iter().map(|inquiry| inquiry.pending(0, &view).stake).collect_vec();
        let stake = [Stake::Reserved, Stake::Asserting]
            .into_iter()
            .find(|stake| stakes.contains(stake))
            .unwrap_or(Stake::Acting);
        let subject = inquiries.iter().map(|inquiry| &inquiry.subject).unique().join("; ");
        let draft =
            Inquiry { scope, ..Inquiry::new("region", &subject, Offer::Nodes(pool)) }.pending(0, &view).staking(stake);
        let decided = self.settle(seen, (&view, &task), vec![draft], self.about(seen, scope)).await?;
        Ok(decided.first().and_then(Decided::node))
    }

    fn noted(&self, seen: &Seen, pending: &Pending, (verdict, source): (policy::Decided, Source)) -> Decided {
        let by = match source {
            Source::Policies => verdict.by(),
            Source::Lock => "lock".to_owned(),
            Source::Caller => "selector".to_owned(),
            Source::EarlierRow => "judge".to_owned(),
        };
        let (judged, answer) = (verdict.judged() || source != Source::Policies, verdict.answer().cloned());
        let wit::Verdict { status, keys, probability, why, extras, .. } = verdict.verdict;
        let ruling = status.parse().unwrap_or(Ruling::Unsure);
        let decided =
            Decided { ruling, keys, probability, why, extras, judged, answer, shape: pending.draft.shape.clone() };
        let asked =
            verdict.asked.iter().find(|asked| asked.answer == decided.answer).map(|asked| &asked.question.shape);
        let describe = |key: &str| match asked {
            Some(Shape::Choice(options)) => {
                options.iter().find(|option| option.key == key).map(|option| option.description.clone())
            }
            _ => None,
        };
        let shares = decided.answer.iter().flat_map(|answer| &answer.probabilities);
        let candidates =
            shares.sorted_by(|a, b| b.1.total_cmp(a.1)).take(CANDIDATES_KEPT).map(|(key, probability)| Candidate {
                description: describe(key)
                    .filter(|text| !text.is_empty())
                    .unwrap_or_else(|| decided.key_in_words(&seen.page, key)),
                probability: *probability,
            });
        self.note_decision(Decision {
            point: pending.draft.point.clone(),
            subject: pending.draft.subject.clone(),
            by,
            status,
            chosen: (ruling == Ruling::Decided)
                .then(|| decided.keys.iter().map(|key| decided.key_in_words(&seen.page, key)).join("; ")),
            probability,
            why: decided.why.clone(),
            candidates: candidates.collect(),
            edits: pending.edits.clone(),
        });
        decided
    }
}
