//! Looking decisions up in the lock, and recording those that the policies make.

use async_trait::async_trait;
use itertools::Itertools;
use jevhost_core::text::quoted;
use jevhost_policy::{Answered, Asker, Asking, CallError, Decided, Pending, Stack, Stake, View, wit};

use super::entry::{Case, DECIDED, Entry, Precedence, query_of};
use super::file::{LockedStep, add_new};
use super::mode::LockMode;
use super::replay::{LockReplay, Miss};

/// Where a verdict came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Policies,
    Lock,
    EarlierRow,
    /// It named the node by its number.
    Caller,
}

/// What the decisions of one call have in common.
pub(crate) struct Batch<'a> {
    pub view: &'a View,
    pub task: &'a wit::Task,
    /// Tells these decisions from equal ones of the same step.
    pub key: &'a str,
    /// The region that the caller asked about.
    pub scope: Option<u32>,
}

impl LockReplay {
    /// Stands in for [`Stack::decide`].
    pub async fn decide<A: Asker>(
        &self,
        stack: &Stack,
        &Batch { view, task, key, scope }: &Batch<'_>,
        drafts: &[(&Pending, Precedence)],
        judge: &A,
    ) -> Result<Vec<(Decided, Source)>, CallError<A::Error>> {
        if self.is_idle() {
            let drafts = drafts.iter().map(|(draft, _)| Pending::clone(draft)).collect_vec();
            let decided = stack.decide(view, task, &drafts, judge).await?;
            return Ok(decided.into_iter().map(|decided| (decided, Source::Policies)).collect());
        }
        let (wording, pick_wording) = self.state.lock().wordings();
        let wording = |pending: &Pending| if pending.stake == Stake::Asserting { &wording } else { &pick_wording };
        let cases = drafts.iter().map(|draft| Case::new(view, *draft, wording(draft.0), scope, key)).collect_vec();
        let mut known = cases.iter().map(|case| self.recall(case, task)).collect_vec();
        skip_fallbacks(&cases, &mut known);
        let unknown = cases.iter().zip(&known).filter(|(_, known)| known.is_err()).map(|(case, _)| case).collect_vec();
        let open = unknown.iter().map(|case| self.with_query(case)).collect_vec();
        let fresh = match self.mode() {
            _ if open.is_empty() => Vec::new(),
            LockMode::Replay => match stack.decide(view, task, &open, &NoJudge).await {
                Ok(decided) => decided,
                Err(CallError::Asker(())) => Vec::new(),
                Err(CallError::Policy(error)) => return Err(error.into()),
            },
            _ => stack.decide(view, task, &open, judge).await?,
        };

        let is_led = unknown.iter().zip(&fresh).any(|(case, decided)| {
            let leads = matches!(case.precedence, Precedence::Leading | Precedence::Fallback);
            leads && decided.judged() && decided.verdict.status == DECIDED
        });
        let mut fresh = fresh.into_iter();
        let mut all = Vec::new();
        for (case, known) in cases.iter().zip(known) {
            let outcome = match (known, self.mode()) {
                (Ok(known), _) => Ok(known),
                (Err(miss), LockMode::Replay) => self.accept_code(case, fresh.next(), miss),
                (Err(miss), _) => fresh.next().map(|decided| self.accept(case, task, decided, is_led)).ok_or(miss),
            };
            if let Ok((decided, Source::Lock | Source::EarlierRow)) = &outcome {
                stack.replayed(view, task, case.pending, &decided.verdict.keys).await;
            }
            self.note_miss(case, outcome.as_ref().err());
            all.push(outcome.unwrap_or_else(|miss| (case.undecided(&miss), Source::Lock)));
        }
        Ok(all)
    }

    /// The verdict for a node that the caller has picked, or none if that is gone. It is recorded as a judge's would be.
    pub fn accept_pick(&self, batch: &Batch<'_>, pending: &Pending, n: Option<u32>) -> Decided {
        let (wording, pick_wording) = self.state.lock().wordings();
        let wording = if pending.stake == Stake::Asserting { &wording } else { &pick_wording };
        let case = Case::new(batch.view, (pending, Precedence::Required), wording, batch.scope, batch.key);
        let key = n.and_then(|n| case.key_of(n));
        let (status, why) = match (&key, n) {
            (Some(_), _) => (DECIDED, ""),
            (None, Some(_)) => ("none", "this step cannot use that node"),
            (None, None) => ("none", "that node has left the page or changed; take a new snapshot"),
        };
        let mut decided = case.undecided(why);
        (decided.verdict.status, decided.verdict.keys) = (status.to_owned(), key.into_iter().collect());
        self.note(&case, || case.record_as(&decided, true));
        decided
    }

    /// What the lock or an earlier row says, or else why the lock says nothing.
    fn recall(&self, case: &Case<'_>, task: &wit::Task) -> Result<(Decided, Source), String> {
        let is_judged_again = self.mode() == LockMode::Heal && case.is_claim();
        let entries = self.entries(case).filter(|entry| entry.settled_by.is_none() && !is_judged_again);
        let recalled = entries.map(|entry| case.recall(entry, "as the lock has it").map(|decided| (entry, decided)));
        let (mut hits, misses): (Vec<_>, Vec<_>) = recalled.partition_result();
        // The recording may also hold a look at the page while it was loading, in which nothing fitted.
        if hits.iter().any(|(entry, _)| entry.status.is_none()) {
            hits.retain(|(entry, _)| entry.status.is_none());
        }
        let agree = hits.iter().map(|(_, decided)| &decided.verdict.keys).all_equal();
        if let Some((entry, decided)) = hits.pop().filter(|_| agree) {
            self.note(case, || entry.clone());
            return Ok((decided, Source::Lock));
        }
        if let Some(decided) = self.cache().and_then(|cache| cache.recall(case, task)) {
            self.note_judged(case, &decided);
            return Ok((decided, Source::EarlierRow));
        }
        Err(match misses.into_iter().next_back() {
            _ if !agree => "more than one recorded answer fits".to_owned(),
            Some(miss) => miss,
            None if self.entries(case).next().is_some() => "code settled it, and now only a judge could".to_owned(),
            None => "it is new or was edited".to_owned(),
        })
    }

    /// The draft, with the query that the lock or an earlier row has for it.
    fn with_query(&self, case: &Case<'_>) -> Pending {
        let is_judged_again = self.mode() == LockMode::Heal && case.is_claim();
        let mut entries = self.entries(case).filter(|entry| entry.given == case.blank.given && !is_judged_again);
        let recorded = entries.find_map(|entry| Some(case.wording.unnamed(entry.query.as_ref()?)));
        let mut pending = case.pending.clone();
        let query = recorded.or_else(|| self.cache()?.recall_query(case));
        pending.draft.extras.extend(query.map(|query| ("query".to_owned(), query)));
        pending
    }

    /// If a judge made the leading decision, the undecided ones are recorded too, or a replay would decide them here.
    fn accept(&self, case: &Case<'_>, task: &wit::Task, decided: Decided, is_led: bool) -> (Decided, Source) {
        let query = query_of(&decided);
        if let Some(query) = query.filter(|_| decided.judged()) {
            self.cache().inspect(|cache| cache.keep_query(case, query));
            if !case.is_claim() {
                self.note_healed();
            }
        }
        if query.is_none() && (decided.judged() || (is_led && decided.verdict.status != DECIDED)) {
            self.cache().inspect(|cache| cache.keep(case, task, &decided));
            self.note_judged(case, &decided);
        } else if decided.verdict.status == DECIDED || wit::extra(&case.pending.draft.extras, "patient").is_none() {
            self.note(case, || case.record(&decided));
        }
        (decided, Source::Policies)
    }

    /// In a replay code decides again what it decided before, and must come to the same control.
    fn accept_code(
        &self,
        case: &Case<'_>,
        decided: Option<Decided>,
        miss: String,
    ) -> Result<(Decided, Source), String> {
        let is_known = |step: &LockedStep| self.state.lock().current().is_some_and(|own| own.step == step.step);
        let decided = decided.filter(|_| self.lock.recorded.steps.iter().any(is_known)).ok_or(miss)?;
        let verdicts = self.entries(case).map(|entry| case.agrees(entry, &decided));
        verdicts.reduce(Result::or).unwrap_or(Ok(())).map(|()| (decided, Source::Policies))
    }

    fn entries<'a>(&'a self, case: &'a Case<'_>) -> impl Iterator<Item = &'a Entry> {
        self.recorded_step().into_iter().flat_map(|step| &step.decisions).filter(|entry| entry.is_about(&case.blank))
    }

    fn note_judged(&self, case: &Case<'_>, decided: &Decided) {
        if !case.is_claim() {
            self.note_healed();
        }
        self.note(case, || case.record_as(decided, true));
    }

    /// A later verdict replaces an earlier one, but the pages on which no control fitted are all kept.
    fn note(&self, case: &Case<'_>, entry: impl FnOnce() -> Entry) {
        let Some(entry) = self.lock.writes.then(entry) else { return };
        if let Some(step) = self.state.lock().current() {
            let is_replaced = |old: &Entry| case.is_opinion() || (old.status.is_none() && entry.status.is_none());
            step.decisions.retain(|old| !(old.is_about(&entry) && is_replaced(old)));
            add_new(&mut step.decisions, entry);
        }
    }

    fn note_miss(&self, case: &Case<'_>, miss: Option<&String>) {
        let is_beside_a_miss = self.entries(case).any(|entry| entry.settled_by.is_some());
        let open = &mut self.state.lock().open;
        open.misses.retain(|miss| !miss.entry.is_about(&case.blank));
        if let Some(miss) = miss {
            let message = format!("the lock has no answer for {}: {miss}", quoted(&case.blank.subject));
            let place = if is_beside_a_miss { open.misses.len() } else { 0 };
            open.misses.insert(place, Miss { entry: case.blank.clone(), message, precedence: case.precedence });
        }
    }
}

/// A fallback that the lock does not hold is not asked for, if the lock has decided another of its batch.
fn skip_fallbacks(cases: &[Case<'_>], known: &mut [Result<(Decided, Source), String>]) {
    let is_decided = |(decided, _): &(Decided, Source)| decided.verdict.status == DECIDED;
    let has_decided =
        cases.iter().zip(&*known).any(|(case, known)| !case.is_fallback() && known.as_ref().is_ok_and(is_decided));
    for (case, known) in
        cases.iter().zip(known).filter(|(case, known)| has_decided && case.is_fallback() && known.is_err())
    {
        let mut later = case.undecided("another decision comes first");
        later.verdict.status = "later".to_owned();
        *known = Ok((later, Source::Lock));
    }
}

/// Lets code decide, and ends the call at its first question.
pub(crate) struct NoJudge;

#[async_trait]
impl Asker for NoJudge {
    type Error = ();

    async fn ask(&self, _: Asking) -> Result<Answered, ()> {
        Err(())
    }
}
