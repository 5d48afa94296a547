//! What the host needs decided, on its way through the policies and back.

use std::sync::Arc;

use itertools::Itertools;
use jevhost_core::result::{Candidate, Decision};
use jevhost_core::text::printable;
use jevhost_core::{Node, Reason, Shape};
use jevhost_policy::{self as policy, CallError, Pending, Stake, View, wit};

use super::ask::{AskError, PageAsker};
use super::request::{Decided, DecisionRequest, Offer, Ruling};
use super::runner::PolicyRunner;
use crate::failure::{Failure, Result};
use crate::lock::{Batch, LockedAsker, Source};
use crate::page::Observation;
use crate::recorder::LastAction;

const CANDIDATES_KEPT: usize = 8;
const QUERY_LINES: usize = 100;
const MOST_REGIONS: usize = 200;
/// A region of a region may still be too large.
const NARROWINGS: usize = 3;

impl PolicyRunner {
    pub async fn decide_one(&self, seen: &Observation, request: DecisionRequest) -> Result<Decided> {
        let decided = self.decide(seen, &[request]).await?.pop();
        decided.ok_or_else(|| Failure::new(Reason::PolicyError, "the policies gave no verdict"))
    }

    /// One verdict for each request, with one request to the judge at best. A page over its budget is narrowed by region.
    pub async fn decide(&self, seen: &Observation, requests: &[DecisionRequest]) -> Result<Vec<Decided>> {
        let seen = &self.seen_for(seen, requests);
        self.thinking(async {
            let scope = requests.iter().map(|request| request.scope).all_equal_value().ok().flatten();
            let whole = || self.about(seen, scope);
            let mut current = requests.to_vec();
            let mut asker = PageAsker { may_narrow: true, ..whole() };
            for _ in 0..NARROWINGS {
                let narrowed = asker.narrowed;
                let outer = asker.scope;
                match self.attempt(seen, &current, asker).await {
                    // The region may have been the wrong one.
                    Ok(decided) if narrowed && decided.iter().any(|one| one.ruling == Ruling::None) => break,
                    Ok(decided) => return Ok(decided),
                    Err(AskError::Failed(failure)) => return Err(failure),
                    Err(AskError::OverBudget) => {}
                }
                let Some(region) = self.region(seen, requests, outer).await? else {
                    return Ok(self.attempt(seen, &current, PageAsker { scope: outer, narrowed, ..whole() }).await?);
                };
                current = requests.iter().map(|request| request.narrowed(&seen.page, region)).collect();
                asker = PageAsker { scope: Some(region), narrowed: true, may_narrow: true, ..whole() };
            }
            Ok(self.attempt(seen, requests, whole()).await?)
        })
        .await
    }

    /// Labels come with the grant `vocabulary`, so they bear on no claim, check or secret, and make no commit harmless.
    fn seen_for(&self, seen: &Observation, requests: &[DecisionRequest]) -> Observation {
        let acts = |request: &DecisionRequest| {
            !request.sealed && request.point != "effect" && Stake::of(request.point) == Stake::Acting
        };
        if requests.iter().all(acts) { seen.clone() } else { self.without_labels(seen) }
    }

    /// The page with only its own names.
    pub fn without_labels(&self, seen: &Observation) -> Observation {
        let own = if self.stack.labels().is_empty() { None } else { seen.page.without_given_names() };
        Observation { page: own.map_or_else(|| Arc::clone(&seen.page), Arc::new), capture: Arc::clone(&seen.capture) }
    }

    /// What the page has newly said against an action that was just answered, if anything.
    ///
    /// Only `standard` decides that, and in code, so it is no part of a lock or of the step's decisions.
    pub async fn complaint(
        &self,
        seen: &Observation,
        action: LastAction,
        is_form_open: bool,
    ) -> Result<Option<String>> {
        let seen = &self.without_labels(seen);
        let earlier = self.recorder.current().last_action.replace(action);
        let (view, task) = self.arguments(seen);
        self.recorder.current().last_action = earlier;
        let mut request = DecisionRequest { sealed: true, ..DecisionRequest::new("complaint", "", Offer::YesNo) };
        request.extras.extend(is_form_open.then(|| ("operation", "form-open".to_owned())));
        let drafts = [request.pending(0, &view)];
        let decided = self.thinking(self.stack.decide(&view, &task, &drafts, &self.about(seen, None))).await?;
        Ok(decided
            .into_iter()
            .map(|decided| decided.verdict)
            .find(|verdict| verdict.keys == ["yes"])
            .map(|verdict| verdict.why))
    }

    /// Decides a step that has `actual:`, and records a pair of the verdict and what the person did.
    pub async fn decide_beside(&self, seen: &Observation, request: DecisionRequest, actual: &str) -> Result<Decided> {
        let seen = &self.without_labels(seen);
        self.thinking(async {
            let (view, task) = self.arguments(seen);
            let revised = self.stack.revise(&view, &task, vec![request.pending(0, &view)]).await?.pop();
            let pending = revised.ok_or_else(|| Failure::new(Reason::PolicyError, "the policies dropped a draft"))?;
            let asker = LockedAsker { lock: &self.lock, view: view.clone(), judge: self.about(seen, request.scope) };
            let proposed = self.stack.propose(&view, &task, pending.clone(), &asker).await?;
            self.stack.record_human(&proposed, actual).await;
            Ok(self.noted(seen, &pending, (proposed.decided, Source::Policies)))
        })
        .await
    }

    async fn attempt(
        &self,
        seen: &Observation,
        requests: &[DecisionRequest],
        asker: PageAsker<'_>,
    ) -> Result<Vec<Decided>, AskError> {
        let (view, task) = self.arguments(seen);
        let drafts = requests.iter().enumerate().map(|(index, request)| request.pending(index, &view)).collect();
        self.revise_and_decide(seen, (&view, &task), requests, drafts, asker).await
    }

    /// There is one draft for each request.
    async fn revise_and_decide(
        &self,
        seen: &Observation,
        (view, task): (&View, &wit::Task),
        requests: &[DecisionRequest],
        drafts: Vec<Pending>,
        asker: PageAsker<'_>,
    ) -> Result<Vec<Decided>, AskError> {
        let drafts = self.stack.revise(view, task, drafts).await.map_err(|error| AskError::Failed(error.into()))?;
        self.warn_of_unread_instructions(&drafts);
        let with_purpose = drafts.iter().all(|pending| pending.stake == Stake::Acting);
        let judge = PageAsker { with_purpose, ..asker };
        let key = self.recorder.current().lock_key.clone();
        let batch = Batch { view, task, key: &key, scope: judge.given_scope };
        let verdicts = self.verdicts(&batch, requests, &drafts, &judge).await;
        let verdicts = verdicts.map_err(|error| match error {
            CallError::Policy(error) => AskError::Failed(error.into()),
            CallError::Asker(error) => error,
        })?;
        Ok(drafts.iter().zip(verdicts).map(|(pending, verdict)| self.noted(seen, pending, verdict)).collect())
    }

    fn warn_of_unread_instructions(&self, drafts: &[Pending]) {
        let judge = &self.host.settings().judge;
        for policy in
            drafts.iter().filter_map(|pending| pending.instructed_by.as_ref()).filter(|_| !judge.follows_instructions())
        {
            self.host.warn(format!(
                "policy {policy} gives instructions, which the judge {} does not read; give it hints instead",
                judge.name()
            ));
        }
    }

    /// One verdict for each draft: the caller's own pick, or else that of the lock or the policies.
    async fn verdicts(
        &self,
        batch: &Batch<'_>,
        requests: &[DecisionRequest],
        drafts: &[Pending],
        judge: &PageAsker<'_>,
    ) -> Result<Vec<(policy::Decided, Source)>, CallError<AskError>> {
        let pairs = || requests.iter().zip(drafts);
        let picks = pairs()
            .map(|(request, draft)| request.pinned.map(|n| (self.lock.accept_pick(batch, draft, n), Source::Caller)))
            .collect_vec();
        let open = pairs().filter(|(request, _)| request.pinned.is_none());
        let open = open.map(|(request, draft)| (draft, request.precedence)).collect_vec();
        let others =
            if open.is_empty() { Vec::new() } else { self.lock.decide(&self.stack, batch, &open, judge).await? };
        let mut others = others.into_iter();
        Ok(picks.into_iter().filter_map(|pick| pick.or_else(|| others.next())).collect())
    }

    /// The part of the scope that the requests are about, if there is one.
    async fn region(
        &self,
        seen: &Observation,
        requests: &[DecisionRequest],
        scope: Option<u32>,
    ) -> Result<Option<u32>> {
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
        let (view, task) = self.arguments(seen);
        let stakes = requests.iter().map(|request| request.pending(0, &view).stake).collect_vec();
        let stake = [Stake::Reserved, Stake::Asserting]
            .into_iter()
            .find(|stake| stakes.contains(stake))
            .unwrap_or(Stake::Acting);
        let subject = requests.iter().map(|request| &request.subject).unique().join("; ");
        let request = DecisionRequest { scope, ..DecisionRequest::new("region", &subject, Offer::Nodes(pool)) };
        let draft = request.pending(0, &view).staking(stake);
        let decided =
            self.revise_and_decide(seen, (&view, &task), &[request], vec![draft], self.about(seen, scope)).await?;
        Ok(decided.first().and_then(Decided::node))
    }

    fn noted(&self, seen: &Observation, pending: &Pending, (verdict, source): (policy::Decided, Source)) -> Decided {
        let by = match source {
            Source::Policies => verdict.by(),
            Source::Lock => "lock".to_owned(),
            Source::Caller => "selector".to_owned(),
            Source::EarlierRow => "judge".to_owned(),
        };
        let (judged, answer) = (verdict.judged() || source != Source::Policies, verdict.answer().cloned());
        let wit::Verdict { status, keys, probability, why, extras, .. } = verdict.verdict;
        let ruling = status.parse().unwrap_or(Ruling::Unsure);
        let (no_probability, shape) = (verdict.source.no_probability, pending.draft.shape.clone());
        let decided = Decided { ruling, keys, probability, why, extras, judged, no_probability, answer, shape };
        let asked =
            verdict.asked.iter().find(|asked| asked.answer == decided.answer).map(|asked| &asked.question.shape);
        let describe = |key: &str| match asked {
            Some(Shape::Choice(options)) => {
                options.iter().find(|option| option.key == key).map(|option| option.description.clone())
            }
            _ => None,
        };
        let shares = decided.answer.iter().filter(|_| !no_probability).flat_map(|answer| &answer.probabilities);
        let candidates =
            shares.sorted_by(|a, b| b.1.total_cmp(a.1)).take(CANDIDATES_KEPT).map(|(key, probability)| Candidate {
                description: describe(key)
                    .filter(|text| !text.is_empty())
                    .unwrap_or_else(|| decided.key_in_words(&seen.page, key)),
                probability: *probability,
            });
        self.recorder.note_decision(Decision {
            point: pending.draft.point.clone(),
            subject: pending.draft.subject.clone(),
            by,
            source: verdict.source.clone(),
            status,
            chosen: (ruling == Ruling::Decided)
                .then(|| decided.keys.iter().map(|key| decided.key_in_words(&seen.page, key)).join("; ")),
            probability,
            why: decided.why.clone(),
            query: wit::extra(&decided.extras, "query")
                .into_iter()
                .flat_map(str::lines)
                .take(QUERY_LINES)
                .map(printable)
                .collect(),
            candidates: candidates.collect(),
            edits: pending.edits.clone(),
        });
        decided
    }
}
