//! Finding a step's target: inside its `within`, and waiting until it is there.

use std::time::Duration;

use jevhost_core::{Node, Reason};
use jevhost_flow::Target;

use super::step_context::StepContext;
use super::wait::{Probe, Rest, SkipUnchanged};
use crate::failure::{Failure, Result};
use crate::page::Observation;
use crate::resolver::{Resolution, Search};
use crate::target::{Locator, Operation, Query, ResolvedTarget};

/// How long an exact name may take to turn up before the judge is asked what else it could mean.
const WAIT_FOR_NAME: Duration = Duration::from_millis(600);
/// How long two equal controls may take to become one, as when a list is being replaced.
const WAIT_FOR_ONE: Duration = Duration::from_secs(1);
/// How long a page may stay as it is before a target that is unsure on it is given up.
const WAIT_AT_REST: Duration = Duration::from_secs(2);
/// An earlier request with no answer has failed, or is a long poll.
const LATEST_REQUESTS: usize = 3;

impl StepContext<'_> {
    pub fn locator(&self, target: &Target, operation: Operation) -> Result<Locator> {
        let query = match target {
            Target::Sentence(sentence) => Query::Sentence(self.scope.text(sentence)?),
            Target::Css(selector) => Query::Css(self.scope.text(selector)?),
        };
        let (sealed, threshold) = (operation == Operation::Inspect, self.modifiers.threshold);
        Ok(Locator { query, label: target.to_string(), operation, sealed, threshold })
    }

    /// Waits for a target to be there.
    pub async fn find(&self, target: &Target, operation: Operation) -> Result<ResolvedTarget> {
        self.locate(&self.locator(target, operation)?).await
    }

    pub async fn locate(&self, locator: &Locator) -> Result<ResolvedTarget> {
        let deadline = self.deadline();
        let (while_patient, afterwards) = <(SkipUnchanged, SkipUnchanged)>::default();
        let rest = Rest::default();
        let found = self.wait_until(&deadline, || async {
            let seen = self.observe().await?;
            let patient = self.name_may_come(&seen, deadline.waited());
            let look = async {
                Ok(match self.look_for(&seen, locator, patient).await?.into_result() {
                    Err(failure) if failure.reason == Reason::Ambiguous => Probe::RetryWithin(WAIT_FOR_ONE, failure),
                    // The wait may not end on a look in which the judge was not yet asked.
                    Err(_) if patient && deadline.waited() >= self.timeout() => Probe::Again,
                    other => other.into(),
                })
            };
            let probe = match locator.query {
                // A selector may match what no capture holds.
                Query::Css(_) => look.await?,
                Query::Sentence(_) => if patient { &while_patient } else { &afterwards }.probe(&seen, look).await?,
            };
            Ok(if patient { probe } else { self.unless_at_rest(probe, &seen, &rest, deadline.waited()) })
        });
        found.await.inspect(|found| self.note_pick(locator, found))
    }

    /// For the step's line. What a step only looks at, or looks in, is left out.
    pub fn note_pick(&self, locator: &Locator, found: &ResolvedTarget) {
        match &locator.query {
            _ if matches!(locator.operation, Operation::Inspect | Operation::Within) => {}
            Query::Sentence(words) => self.recorder.note_pick(words.shown(), found),
            Query::Css(_) => self.recorder.note_pick(&locator.label, found),
        }
    }

    /// The judge would say the same of the same page, so a doubt ends the wait once nothing more is on its way.
    /// A step with a `timeout` of its own expects a slow page, and waits on.
    fn unless_at_rest<T>(&self, probe: Probe<T>, seen: &Observation, rest: &Rest, waited: Duration) -> Probe<T> {
        match probe {
            Probe::RetryWithin(limit, failure)
                if failure.reason == Reason::Unsure && self.modifiers.timeout.is_none() =>
            {
                let since = rest.since(seen, self.is_loading(seen), waited);
                Probe::RetryWithin(limit.min(since + WAIT_AT_REST), failure)
            }
            other => other,
        }
    }

    /// The page says that it is busy, or one of its latest requests has no answer yet.
    pub fn is_loading(&self, seen: &Observation) -> bool {
        let log = self.page.opened().map(|adapter| adapter.requests()).unwrap_or_default();
        seen.page.is_busy(None) || log.requests.iter().rev().take(LATEST_REQUESTS).any(|it| it.status.is_none())
    }

    /// Whether to go on waiting for an exact name. A busy page, or a run with no judge, gets nearly the whole timeout.
    fn name_may_come(&self, seen: &Observation, waited: Duration) -> bool {
        let short = WAIT_FOR_NAME.min(self.timeout() / 2);
        waited < short || waited + short < self.timeout() && (self.policies.has_no_judge() || seen.page.is_busy(None))
    }

    /// The same target, after the page has moved, redrawn or reused its element.
    pub async fn find_again(&self, found: &ResolvedTarget) -> Result<Option<ResolvedTarget>> {
        let same = found.on(&self.observe().await?);
        match &found.locator {
            Some(locator) if same.is_none() || !found.judged => self.locate(locator).await.map(Some),
            _ => Ok(same),
        }
    }

    /// The element as it is now, unredacted. For a selector it may be no node of the capture.
    pub async fn current_node(&self, found: &ResolvedTarget) -> Result<Node> {
        let is_captured = found.target.reviewed == Some(found.handle());
        let captured = found.n.filter(|_| is_captured).and_then(|n| found.seen.capture.tree.get(n));
        if let Some(node) = captured.filter(|node| !node.is_toggle()) {
            return Ok(node.clone());
        }
        let inspected = self.page.inspect(found.handle()).await?;
        inspected.map(|element| element.node).or_else(|| captured.cloned()).ok_or_else(|| found.gone())
    }

    /// One look, with no waiting. While `patient`, a policy may put off asking the judge.
    pub async fn look_for(&self, seen: &Observation, locator: &Locator, patient: bool) -> Result<Resolution> {
        match self.region(seen, locator.sealed, patient).await? {
            Ok(scope) => match self.resolver.resolve(Search { driver: self.page, seen, scope }, locator, patient).await
            {
                Err(failure) if patient && self.policies.lacks_judge(&failure) => Ok(Resolution::Not(failure, None)),
                resolution => resolution,
            },
            Err(failure) => Ok(Resolution::Not(failure, None)),
        }
    }

    /// The node of the step's `within`, if it has one. The inner error says why that is not on the page.
    pub async fn region(&self, seen: &Observation, sealed: bool, patient: bool) -> Result<Result<Option<u32>>> {
        let Some(target) = &self.modifiers.within else { return Ok(Ok(None)) };
        let locator = Locator { sealed, ..self.locator(target, Operation::Within)? };
        let search = Search { driver: self.page, seen, scope: None };
        Ok(self.resolver.resolve(search, &locator, patient).await?.into_result().and_then(|found| match found.n {
            Some(n) if found.target.reviewed == Some(found.handle()) => Ok(Some(n)),
            _ => Err(Failure::new(
                Reason::WrongControl,
                format!("{} is no region: name a form, row, card, dialog or section", found.label()),
            )),
        }))
    }

    /// Waits for the step's `within`, and gives the page with it.
    pub async fn observe_region(&self, sealed: bool) -> Result<(Observation, Option<u32>)> {
        self.wait_until(&self.deadline(), || async {
            let seen = self.observe().await?;
            Ok(self.region(&seen, sealed, false).await?.map(|scope| (seen, scope)).into())
        })
        .await
    }

    /// Waits until `probe` is ready on the page and its region. It is skipped while the page is unchanged.
    pub async fn wait_in_region<T, F>(&self, sealed: bool, probe: impl Fn(Observation, Option<u32>) -> F) -> Result<T>
    where
        F: Future<Output = Result<Result<T>>>,
    {
        let skip = SkipUnchanged::default();
        self.wait_until(&self.deadline(), || async {
            let (seen, scope) = self.observe_region(sealed).await?;
            skip.probe(&seen, async { Ok(probe(seen.clone(), scope).await?.into()) }).await
        })
        .await
    }
}
