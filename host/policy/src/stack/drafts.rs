//! `vocabulary` and `decider`.

use itertools::Itertools;
use jevhost_core::Answer;

use super::{Seat, Stack};
use crate::ask::belongs;
use crate::draft::gravity;
use crate::{Actual, Asked, Asker, Call, CallError, Cause, Interface, Mode, Pending, PolicyError, Reply, View, wit};

/// The verdict on one draft. If its status is `decided`, it has at least one key, and each was offered.
#[derive(Debug, Clone)]
pub struct Decided {
    pub verdict: wit::Verdict,
    /// The name of the policy that gave it.
    pub policy: String,
    /// That policy is the built-in `standard`.
    pub standard: bool,
    /// That policy's questions about this draft, with their answers.
    pub asked: Vec<Asked>,
}

impl Decided {
    /// Whether the judge was asked about it.
    pub fn judged(&self) -> bool {
        !self.asked.is_empty()
    }

    /// `judge`, or `policy:NAME`.
    pub fn by(&self) -> String {
        if self.judged() { "judge".to_owned() } else { format!("policy:{}", self.policy) }
    }

    /// Of the answers that could have given its key, the one with the draft's own id, or else the last.
    pub fn answer(&self) -> Option<&Answer> {
        let key = self.verdict.keys.first();
        let answers = self.asked.iter().filter_map(|asked| asked.answer.as_ref());
        let fitting = answers.filter(|answer| key.is_none_or(|key| answer.probabilities.contains_key(key)));
        fitting.max_by_key(|answer| answer.id == self.verdict.draft)
    }

    fn new(seat: &Seat<'_>, verdict: wit::Verdict, asked: Vec<Asked>) -> Self {
        Self { verdict, policy: seat.policy.name().to_owned(), standard: seat.policy.is_standard(), asked }
    }
}

impl Stack {
    /// Lets each `vocabulary` edit the drafts, from the lowest to the highest. They come back in the same order.
    pub async fn revise(
        &self,
        view: &View,
        task: &wit::Task,
        mut drafts: Vec<Pending>,
    ) -> Result<Vec<Pending>, PolicyError> {
        revise(&self.seats(Mode::Enforce, view, &[view.page().url()], false), view, task, &mut drafts).await?;
        Ok(drafts)
    }

    /// One verdict for each revised draft, in the same order: from the highest policy that gives one, then `standard`.
    pub async fn decide<A: Asker + ?Sized>(
        &self,
        view: &View,
        task: &wit::Task,
        drafts: &[Pending],
        asker: &A,
    ) -> Result<Vec<Decided>, CallError<A::Error>> {
        let decided = self.decide_unobserved(view, task, drafts, asker).await?;
        for (pending, decided) in drafts.iter().zip(&decided) {
            let actual = Actual { value: outcome(&pending.draft.shape, &decided.verdict), by: decided.by() };
            self.observe_draft(view, task, pending, &actual.into()).await;
        }
        Ok(decided)
    }

    pub(super) async fn decide_unobserved<A: Asker + ?Sized>(
        &self,
        view: &View,
        task: &wit::Task,
        drafts: &[Pending],
        asker: &A,
    ) -> Result<Vec<Decided>, CallError<A::Error>> {
        let seats = self.seats(Mode::Enforce, view, &[view.page().url()], false);
        let decided = decide(&seats, view, task, drafts, asker).await?;
        let undecided = |pending: &Pending| PolicyError::Failed {
            policy: crate::Builtin::Standard.to_string(),
            cause: Cause::nonsense(format!("no verdict on {:?}", pending.draft.id)),
        };
        Ok(decided
            .into_iter()
            .zip(drafts)
            .map(|(decided, pending)| decided.ok_or_else(|| undecided(pending)))
            .try_collect()?)
    }
}

/// What a verdict comes to, as a pair holds it: its keys, a level's label, or its status.
pub(crate) fn outcome(shape: &wit::Shape, verdict: &wit::Verdict) -> String {
    if verdict.status == "decided" { named(shape, &verdict.keys) } else { format!("__{}__", verdict.status) }
}

pub(super) fn named(shape: &wit::Shape, keys: &[String]) -> String {
    let levels = if let wit::Shape::Score(levels) = shape { levels.as_slice() } else { &[] };
    keys.iter().map(|key| key.parse().ok().and_then(|level: usize| levels.get(level)).unwrap_or(key)).join(", ")
}

pub(crate) async fn revise(
    seats: &[Seat<'_>],
    view: &View,
    task: &wit::Task,
    drafts: &mut [Pending],
) -> Result<(), PolicyError> {
    for seat in seats.iter().rev().filter(|seat| seat.policy.has(Interface::Vocabulary)) {
        let mut open = drafts
            .iter_mut()
            .filter(|pending| pending.is_open_to(seat.policy) || pending.takes_options_from(seat.policy))
            .collect_vec();
        if open.is_empty() {
            continue;
        }
        let call = Call::Revise(open.iter().map(|pending| seat.draft(pending.draft.clone())).collect());
        let Reply::Edits(edits) = seat.call(task, &call, &[]).await? else { continue };
        for edit in edits {
            let place = open.iter().position(|pending| pending.draft.id == edit.draft);
            let pending = open.swap_remove(place.ok_or_else(|| seat.failed(stray(&edit.draft)))?);
            pending.merge(seat.place, seat.policy, &seat.view, view, edit).map_err(|cause| seat.failed(cause))?;
        }
    }
    let is_blank = |shape: &wit::Shape| match shape {
        wit::Shape::Choice(pick) => pick.pool.is_none() && pick.options.is_empty(),
        wit::Shape::Score(levels) => levels.is_empty(),
        wit::Shape::YesNo => false,
    };
    match drafts.iter().filter(|pending| is_blank(&pending.draft.shape)).find_map(|pending| pending.draft.name.clone())
    {
        Some(name) => Err(PolicyError::NoVocabulary { name }),
        None => Ok(()),
    }
}

fn stray(draft: &str) -> Cause {
    Cause::nonsense(format!("it names the draft {draft:?} twice, or was not given it"))
}

/// A draft that a policy settled is decided at that policy's place, so a higher decider still has its say.
pub(crate) async fn decide<A: Asker + ?Sized>(
    seats: &[Seat<'_>],
    view: &View,
    task: &wit::Task,
    drafts: &[Pending],
    asker: &A,
) -> Result<Vec<Option<Decided>>, CallError<A::Error>> {
    let mut decided: Vec<Option<Decided>> = vec![None; drafts.len()];
    // What others made of an `effect`. It counts only where it is graver than what `standard` makes of it.
    let mut floors = decided.clone();
    for seat in seats {
        let undecided = (0..drafts.len()).filter(|index| decided[*index].is_none());
        let (settled, mut open): (Vec<usize>, Vec<usize>) =
            undecided.partition(|index| drafts[*index].settler == Some(seat.place));
        open.retain(|index| drafts[*index].is_open_to(seat.policy));
        let mut given =
            settled.into_iter().filter_map(|index| Some((index, settlement(seat, &drafts[index])?))).collect_vec();
        if seat.policy.has(Interface::Decider) && !open.is_empty() {
            given.extend(verdicts(seat, task, drafts, open, asker).await?);
        }
        for (index, new) in given {
            let pending = &drafts[index];
            if pending.is_effect_for(seat.policy) {
                if weight(Some(&new)) > weight(floors[index].as_ref()) {
                    floors[index] = Some(new);
                }
            } else if new.verdict.status != "none"
                || seat.policy.is_standard()
                || !pending.offers_hidden(&seat.view, view)
            {
                decided[index] = Some(new);
            }
        }
    }
    let graver = |(own, floor): (Option<Decided>, Option<Decided>)| {
        if weight(floor.as_ref()) > weight(own.as_ref()) { floor } else { own }
    };
    Ok(decided.into_iter().zip(floors).map(graver).collect())
}

fn weight(effect: Option<&Decided>) -> u8 {
    effect.filter(|effect| effect.verdict.status == "decided").map_or(0, |effect| gravity(&effect.verdict.keys))
}

fn settlement(seat: &Seat<'_>, pending: &Pending) -> Option<Decided> {
    let edit = pending.draft.edit.as_ref()?;
    let verdict = wit::Verdict {
        draft: pending.draft.id.clone(),
        status: "decided".to_owned(),
        keys: edit.settled.clone()?,
        probability: None,
        why: edit.why.clone(),
        extras: Vec::new(),
    };
    Some(Decided::new(seat, verdict, Vec::new()))
}

async fn verdicts<A: Asker + ?Sized>(
    seat: &Seat<'_>,
    task: &wit::Task,
    drafts: &[Pending],
    mut open: Vec<usize>,
    asker: &A,
) -> Result<Vec<(usize, Decided)>, CallError<A::Error>> {
    let shown = |index: &usize| {
        let mut draft = seat.draft(drafts[*index].draft.clone());
        if draft.point == "effect" {
            draft.edit.iter_mut().for_each(|edit| edit.settled = None);
        }
        draft
    };
    let call = Call::Decide(open.iter().map(shown).collect());
    let (Reply::Done(verdicts), asked) = seat.converse(task, &call, asker).await? else { return Ok(Vec::new()) };
    // A question that names no draft may bear on any of them.
    let is_shared = |asked: &Asked| !drafts.iter().any(|pending| belongs(&asked.question.id, &pending.draft.id));
    let mut given = Vec::new();
    for mut verdict in verdicts {
        let place = open.iter().position(|index| drafts[*index].draft.id == verdict.draft);
        let index = open.swap_remove(place.ok_or_else(|| seat.failed(stray(&verdict.draft)))?);
        drafts[index].check(&seat.view, &mut verdict).map_err(|cause| seat.failed(cause))?;
        let about = asked
            .iter()
            .filter(|asked| belongs(&asked.question.id, &verdict.draft) || is_shared(asked))
            .cloned()
            .collect();
        given.push((index, Decided::new(seat, verdict, about)));
    }
    Ok(given)
}
