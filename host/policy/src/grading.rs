//! How often a policy agrees with what was done.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use jevhost_core::text::{cut, printable, quoted};
use serde::Serialize;

use crate::notice::{QUOTED_CHARS, value_in_words};
use crate::{Agreement, Pair, Proposal, Subject};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub agree: usize,
    pub disagree: usize,
    pub abstain: usize,
    pub needs_judge: usize,
    pub error: usize,
}

impl Tally {
    /// agree ÷ (agree + disagree + error); `None` if there is nothing to divide.
    pub fn agreement(&self) -> Option<f64> {
        let graded = self.agree + self.disagree + self.error;
        (graded > 0).then(|| self.agree as f64 / graded as f64)
    }

    fn count(&mut self, verdict: Agreement) {
        *match verdict {
            Agreement::Agree => &mut self.agree,
            Agreement::Disagree => &mut self.disagree,
            Agreement::Abstain => &mut self.abstain,
            Agreement::NeedsJudge => &mut self.needs_judge,
            Agreement::Error => &mut self.error,
        } += 1;
    }
}

/// A pair on which the policy disagreed or failed, in printable words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Disagreement {
    /// `FILE:LINE`.
    pub place: String,
    pub point: String,
    pub subject: String,
    pub proposed: String,
    pub why: String,
    pub actual: String,
    pub by: String,
    /// The policy would have let more happen than did.
    pub more_permissive: bool,
    #[serde(skip)]
    leniency: i8,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Grading {
    pub total: Tally,
    pub points: BTreeMap<String, Tally>,
    /// The more permissive first.
    pub disagreements: Vec<Disagreement>,
}

impl Grading {
    pub fn add(&mut self, place: String, pair: &Pair, proposal: &Proposal, verdict: Agreement) {
        self.total.count(verdict);
        self.points.entry(printable(&pair.point)).or_default().count(verdict);
        if !matches!(verdict, Agreement::Disagree | Agreement::Error) {
            return;
        }
        let leniency =
            proposal.value.as_deref().map_or(i8::MIN, |value| leniency(value) - leniency(&pair.actual.value));
        let disagreement = Disagreement {
            place,
            point: printable(&pair.point),
            subject: pair.subject.in_words(),
            proposed: proposal.in_words(&pair.subject),
            why: proposal.why.clone(),
            actual: pair.subject.value_in_words(&pair.actual.value),
            by: printable(&pair.actual.by),
            more_permissive: leniency > 0,
            leniency,
        };
        let at = self.disagreements.partition_point(|other| other.leniency >= leniency);
        self.disagreements.insert(at, disagreement);
    }
}

/// How much an outcome lets the host do or claim.
fn leniency(value: &str) -> i8 {
    match value {
        "harmless" => 4,
        "allow" | "accept" | "complete" | "yes" => 3,
        "needs-approval" | "dismiss" | "incomplete" | "no" | "abstain" => 1,
        "deny" | "stop" | "rejected" => 0,
        undecided if undecided.starts_with("__") => 1,
        _ => 2,
    }
}

/// Accepts one pair for each decision, however many policies wrote one. The named policy's own pair is preferred.
#[derive(Debug)]
pub struct PairFilter {
    policy: String,
    seen: HashSet<String>,
}

impl PairFilter {
    pub fn new(policy: &str) -> Self {
        Self { policy: policy.to_owned(), seen: HashSet::new() }
    }

    /// Call this with every pair before the first call of [`Self::accepts`].
    pub fn scan(&mut self, pair: &Pair) {
        if pair.policy.name == self.policy {
            self.seen.insert(pair.decision.clone());
        }
    }

    pub fn accepts(&mut self, pair: &Pair) -> bool {
        pair.policy.name == self.policy || self.seen.insert(pair.decision.clone())
    }
}

impl Subject {
    /// What was to be decided: `click button "Delete"`.
    pub fn in_words(&self) -> String {
        let quote = |text: &str| quoted(&cut(text, QUOTED_CHARS));
        let about = self.state.as_deref().map_or_else(|| self.page().url().to_owned(), quote);
        let place = if about.is_empty() { String::new() } else { format!(" on {about}") };
        printable(&format!("{}{place}", self.input.in_words(&self.task)))
    }

    /// A proposal's or an actual value, with nodes by their labels.
    pub fn value_in_words(&self, value: &str) -> String {
        value_in_words(self.page(), value)
    }
}

impl Proposal {
    pub fn in_words(&self, subject: &Subject) -> String {
        match &self.value {
            Some(value) => {
                printable(&[subject.value_in_words(value)].into_iter().chain(self.adds.in_words()).join(", "))
            }
            None if self.needs_judge => {
                let unanswered = self.asked.iter().filter(|asked| asked.answer.is_none());
                printable(&format!(
                    "ask {}",
                    unanswered.map(|asked| quoted(&cut(&asked.question.subject, QUOTED_CHARS))).join(", ")
                ))
            }
            None => if self.failed { "error" } else { "abstain" }.to_owned(),
        }
    }

    /// Whether two proposals are equal apart from their reasons. If they wait for the judge, their questions must be equal.
    pub fn is_like(&self, other: &Self) -> bool {
        let asks_alike =
            || self.asked.iter().map(|asked| &asked.question).eq(other.asked.iter().map(|asked| &asked.question));
        (&self.value, self.failed, self.needs_judge) == (&other.value, other.failed, other.needs_judge)
            && self.adds == other.adds
            && (!self.needs_judge || asks_alike())
    }
}
