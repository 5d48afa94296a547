//! From a caller's words to one real element, in one look at the page.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use jevhost_core::result::Decision;
use jevhost_core::text::quoted;
use jevhost_core::{Node, Reason, Target, Typed};
use parking_lot::Mutex;

use crate::failure::{Failure, Result};
use crate::nearest::nearest_targets;
use crate::page::{Observation, PageDriver};
use crate::policy::{Decided, DecisionRequest, Offer, PolicyRunner, Ruling};
use crate::target::{Locator, Operation, Query, ResolvedTarget};

const NAMED_IN_MESSAGE: usize = 4;
/// A verdict may leave some out of a longer list.
const MOST_SAME_LINKS: usize = 4;

/// What one look at the page gave.
pub(crate) enum Resolution {
    One(ResolvedTarget),
    /// Why not, and how many fit equally well if that is known.
    Not(Failure, Option<usize>),
}

impl Resolution {
    pub fn into_result(self) -> Result<ResolvedTarget> {
        match self {
            Self::One(found) => Ok(found),
            Self::Not(failure, _) => Err(failure),
        }
    }
}

/// The page on which to look, and the node of the region to keep to.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub driver: &'a PageDriver,
    pub seen: &'a Observation,
    pub scope: Option<u32>,
}

pub(crate) struct Resolver {
    policies: Arc<PolicyRunner>,
    /// Nodes that an agent has picked by number. They stand in a step as words, so that a lock can keep them.
    pins: Mutex<HashMap<String, ResolvedTarget>>,
}

impl Resolver {
    pub fn new(policies: Arc<PolicyRunner>) -> Self {
        Self { policies, pins: Mutex::default() }
    }

    /// Words that mean this very element until the pins are cleared.
    pub fn pin(&self, mut words: String, found: ResolvedTarget) -> String {
        let mut pins = self.pins.lock();
        while pins.get(&words).is_some_and(|twin| twin.n != found.n) {
            words.insert_str(0, "another ");
        }
        pins.insert(words.clone(), found);
        words
    }

    pub fn clear_pins(&self) {
        self.pins.lock().clear();
    }

    /// While `patient`, a policy may put off asking the judge.
    pub async fn resolve(&self, search: Search<'_>, locator: &Locator, patient: bool) -> Result<Resolution> {
        let sentence = match &locator.query {
            Query::Sentence(sentence) => sentence,
            Query::Css(selector) => return self.select(search, locator, selector).await,
        };
        let mut request = self.request("target", search, locator, sentence);
        request.extras.push(("operation", locator.operation.to_string()));
        request.extras.extend(patient.then(|| ("patient", true.to_string())));
        let subject = request.subject.clone();
        let decided = self.policies.decide_one(search.seen, request).await;
        let decided = decided.map_err(|failure| self.with_advice(failure, search, locator.operation, &subject))?;
        if locator.operation == Operation::Click
            && let Some(n) = same_link(search, &decided).await?
        {
            let (point, by, status) = ("target".into(), "host".into(), "decided".into());
            let (chosen, why) = (Some(search.seen.page.describe(n)), "the links that fit have one address".into());
            self.policies.recorder.note_decision(Decision {
                point,
                subject,
                by,
                status,
                chosen,
                why,
                ..Decision::default()
            });
            let (found, judged) = (ResolvedTarget::at(search.seen, n)?, decided.judged);
            return Ok(Resolution::One(ResolvedTarget { locator: Some(locator.clone()), judged, ..found }));
        }
        resolution(search, locator, &subject, &decided, decided.judged)
    }

    /// The fields of a form, with one call of the policies for all of them.
    pub async fn bind(&self, search: Search<'_>, locators: &[&Locator]) -> Result<Vec<Resolution>> {
        let request = |locator: &&Locator| match &locator.query {
            Query::Sentence(label) => Some(self.request("bind", search, locator, label).postponable()),
            Query::Css(_) => None,
        };
        let requests = locators.iter().filter_map(request).collect_vec();
        let decided =
            if requests.is_empty() { Ok(Vec::new()) } else { self.policies.decide(search.seen, &requests).await };
        let decided = decided.map_err(|failure| {
            let mut labels = requests.iter().map(|request| request.subject.as_str());
            let unknown = labels.find(|label| search.seen.page.named(label).is_empty()).unwrap_or_default();
            self.with_advice(failure, search, Operation::Bind, unknown)
        })?;
        let mut verdicts = requests.iter().zip(decided);
        let mut bindings = Vec::new();
        for locator in locators {
            let verdict = matches!(locator.query, Query::Sentence(_)).then(|| verdicts.next()).flatten();
            bindings.push(match verdict {
                Some((request, decided)) => resolution(search, locator, &request.subject, &decided, true)?,
                None => self.resolve(search, locator, false).await?,
            });
        }
        Ok(bindings)
    }

    /// Words that only a judge could read, in a run that has none, are answered with some that code can.
    fn with_advice(&self, failure: Failure, search: Search<'_>, operation: Operation, subject: &str) -> Failure {
        if !self.policies.lacks_judge(&failure) || matches!(operation, Operation::Inspect | Operation::Within) {
            return failure;
        }
        let (page, are_labels) = (&search.seen.page, operation == Operation::Bind);
        with_nearest(failure, &nearest_targets(page, &operation.pool(page, search.scope), subject, are_labels, |_| 0.0))
    }

    fn request(&self, point: &'static str, search: Search<'_>, locator: &Locator, sentence: &Typed) -> DecisionRequest {
        let Search { driver, seen, scope } = search;
        let subject = driver.observer.redactor().sentence(sentence);
        let pinned = self.pins.lock().get(&subject).map(|pin| pin.on(seen).and_then(|pin| pin.n));
        let offer = Offer::Nodes(locator.operation.pool(&seen.page, scope));
        let Locator { sealed, threshold, .. } = *locator;
        DecisionRequest { scope, sealed, threshold, pinned, ..DecisionRequest::new(point, &subject, offer) }
    }

    async fn select(&self, search: Search<'_>, locator: &Locator, selector: &Typed) -> Result<Resolution> {
        let Search { driver, seen, scope } = search;
        let mut targets = driver.adapter().await?.select(selector.expose()).await?;
        let number = |target: &Target| seen.capture.number(target.reviewed?);
        targets.retain(|target| scope.is_none_or(|outer| number(target).is_some_and(|n| seen.page.contains(outer, n))));
        let label = &locator.label;
        let failure = match *targets.as_slice() {
            [target] => {
                let (n, locator) = (number(&target), Some(locator.clone()));
                self.note_selector(seen, n);
                return Ok(Resolution::One(ResolvedTarget { target, seen: seen.clone(), n, locator, judged: false }));
            }
            [] => Failure::new(Reason::NotFound, format!("nothing matches {label}")),
            _ => Failure::new(
                Reason::Ambiguous,
                format!("{label} matches {} elements, and must match one", targets.len()),
            ),
        };
        Ok(Resolution::Not(failure, Some(targets.len())))
    }

    fn note_selector(&self, seen: &Observation, n: Option<u32>) {
        let (point, subject, by, status) = ("target".into(), "[selector]".into(), "selector".into(), "decided".into());
        let chosen = n.map(|n| seen.page.describe(n));
        self.policies.recorder.note_decision(Decision { point, subject, by, status, chosen, ..Decision::default() });
    }
}

/// The first of several links that fit equally, if they are one target. Policies are not shown the query that may differ.
async fn same_link(Search { driver, seen, .. }: Search<'_>, decided: &Decided) -> Result<Option<u32>> {
    let nodes = decided.nodes().filter_map(|n| seen.capture.tree.get(n)).collect_vec();
    let record = |node: &&Node| {
        seen.page.ancestors(node.n).find(|outer| outer.has_role(&["row", "card", "article"])).map(|it| it.n)
    };
    let are_alike = decided.ruling == Ruling::Ambiguous
        && (2..=MOST_SAME_LINKS).contains(&nodes.len())
        && nodes.iter().all(|node| node.link.is_some() && record(node).is_none())
        && nodes.iter().map(|node| &node.text).all_equal();
    if !are_alike {
        return Ok(None);
    }
    let handles = nodes.iter().filter_map(|node| seen.capture.handle(node.n)).collect_vec();
    let attributes = driver.adapter().await?.attributes(&handles).await?;
    let address = attributes.into_iter().map(|own| own?.href).all_equal_value().ok().flatten();
    // A link to the page itself is a script's button, and its address says nothing.
    let without_fragment = |url: &str| url.split('#').next().map(str::to_owned);
    let leads_away =
        |url: &String| url.starts_with("http") && without_fragment(url) != without_fragment(&seen.capture.url);
    Ok(address.filter(leads_away).and(nodes.first()).map(|first| first.n))
}

fn resolution(
    Search { seen, scope, .. }: Search<'_>,
    locator: &Locator,
    subject: &str,
    decided: &Decided,
    judged: bool,
) -> Result<Resolution> {
    Ok(match decided.node() {
        Some(n) => {
            Resolution::One(ResolvedTarget { locator: Some(locator.clone()), judged, ..ResolvedTarget::at(seen, n)? })
        }
        None if matches!(locator.operation, Operation::Inspect | Operation::Within) => {
            Resolution::Not(no_pick(seen, subject, decided), decided.count())
        }
        None => {
            let pool = locator.operation.pool(&seen.page, scope);
            Resolution::Not(
                no_control(seen, &pool, subject, decided, locator.operation == Operation::Bind),
                decided.count(),
            )
        }
    })
}

/// Why a choice among the controls of `pool` gave none, and what the caller could write instead.
pub(crate) fn no_control(
    seen: &Observation,
    pool: &[u32],
    subject: &str,
    decided: &Decided,
    are_labels: bool,
) -> Failure {
    let equals = decided.nodes().collect_vec();
    let share = |n: u32| {
        let judged = decided.answer.as_ref().map_or(0.0, |answer| answer.probability(&format!("n{n}")));
        judged + f64::from(u8::from(equals.contains(&n)))
    };
    with_nearest(no_pick(seen, subject, decided), &nearest_targets(&seen.page, pool, subject, are_labels, share))
}

fn with_nearest(failure: Failure, targets: &[String]) -> Failure {
    let nearest = targets.iter().map(|it| format!("`{it}`")).join(", ");
    match nearest.is_empty() {
        true => failure,
        false => Failure { message: format!("{failure}; the nearest targets are {nearest}"), ..failure },
    }
}

/// Why a choice among nodes gave none.
pub(crate) fn no_pick(seen: &Observation, subject: &str, decided: &Decided) -> Failure {
    let subject = quoted(subject);
    let equals = decided.nodes().take(NAMED_IN_MESSAGE).map(|n| seen.page.describe(n)).join("; ");
    let detail = [decided.why.as_str(), &equals]
        .into_iter()
        .filter(|part| !part.is_empty())
        .map(|part| format!(": {part}"))
        .join("");
    match decided.ruling {
        Ruling::Ambiguous => Failure::new(Reason::Ambiguous, format!("more than one control fits {subject}{detail}")),
        Ruling::Unsure | Ruling::Decided => {
            Failure::new(Reason::Unsure, format!("it is not certain what {subject} means{detail}"))
        }
        Ruling::None | Ruling::Later => {
            Failure::new(Reason::NotFound, format!("nothing on the page fits {subject}{detail}"))
        }
    }
}
