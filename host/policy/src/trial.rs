//! What a policy would do about a frozen subject: the one path for shadow mode, `policy test`, `grade` and `diff`.

use std::convert::Infallible;

use async_trait::async_trait;
use jevhost_core::{Answer, Question};
use parking_lot::Mutex;

use crate::stack::{Entry, Seat, decide, outcome, revise};
use crate::{Answered, Asked, Asker, Asking, Call, CallError, Pair, Pending, Policy, Reply, Subject, wit};

/// What a policy made of a subject.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Proposal {
    /// `None` is an abstention, unless it `needs_judge` or has `failed`.
    pub value: Option<String>,
    /// Its reason, or the cause of its failure.
    pub why: String,
    pub asked: Vec<Asked>,
    pub needs_judge: bool,
    pub failed: bool,
}

/// Answers a trial's questions, or says with `None` that there is no judge for them.
#[async_trait]
pub trait Examiner: Send + Sync {
    type Error: Send;

    async fn answer(&self, subject: &Subject, asking: Asking) -> Result<Option<Answered>, Self::Error>;
}

/// Sends no question.
pub struct Unasked;

#[async_trait]
impl Examiner for Unasked {
    type Error = Infallible;

    async fn answer(&self, _: &Subject, _: Asking) -> Result<Option<Answered>, Infallible> {
        Ok(None)
    }
}

/// Answers from a pair what has been answered before, and hands the rest on.
pub struct Recorded<'a, E> {
    pub pair: &'a Pair,
    pub rest: &'a E,
}

#[async_trait]
impl<E: Examiner> Examiner for Recorded<'_, E> {
    type Error = E::Error;

    async fn answer(&self, subject: &Subject, mut asking: Asking) -> Result<Option<Answered>, E::Error> {
        let mut known = Answered::default();
        asking.questions.retain(|question| {
            let is_same = |asked: &&Asked| Question { id: question.id.clone(), ..asked.question.clone() } == *question;
            let Some(Asked { answer: Some(answer), cut, .. }) = self.pair.asked.iter().find(is_same) else {
                return true;
            };
            known.answers.push(Answer { id: question.id.clone(), ..answer.clone() });
            known.cut |= cut;
            false
        });
        if asking.questions.is_empty() {
            return Ok(Some(known));
        }
        let new = self.rest.answer(subject, asking).await?;
        Ok(new.map(|new| Answered { answers: [known.answers, new.answers].concat(), cut: known.cut || new.cut }))
    }
}

/// One policy on trial, with `standard` below it to decide the drafts that it only edits.
pub struct Trial {
    policy: Entry,
    standard: Entry,
}

impl Trial {
    pub fn new(policy: Policy, standard: Policy) -> Self {
        Self { policy: Entry::new(policy), standard: Entry::new(standard) }
    }

    /// A failure of the policy is a proposal too. Only the examiner's error is an error.
    pub async fn propose<E: Examiner>(&self, subject: &Subject, examiner: &E) -> Result<Proposal, E::Error> {
        propose(&Seat::new(0, &self.policy, &subject.view(), false), Some(&self.standard), subject, examiner).await
    }
}

enum Halt<E> {
    NeedsJudge,
    Examiner(E),
}

/// Keeps every question of a trial, answered or not.
struct Minutes<'a, E> {
    examiner: &'a E,
    subject: &'a Subject,
    asked: Mutex<Vec<Asked>>,
}

#[async_trait]
impl<E: Examiner> Asker for Minutes<'_, E> {
    type Error = Halt<E::Error>;

    async fn ask(&self, asking: Asking) -> Result<Answered, Self::Error> {
        let questions = asking.questions.clone();
        let answered = self.examiner.answer(self.subject, asking).await.map_err(Halt::Examiner)?;
        self.asked.lock().extend(Asked::matched(questions, answered.as_ref()));
        answered.ok_or(Halt::NeedsJudge)
    }
}

pub(crate) async fn propose<E: Examiner>(
    seat: &Seat<'_>,
    standard: Option<&Entry>,
    subject: &Subject,
    examiner: &E,
) -> Result<Proposal, E::Error> {
    let minutes = Minutes { examiner, subject, asked: Mutex::default() };
    let seat = seat.moved(0, subject.view());
    let said = match &subject.input {
        Call::Decide(drafts) | Call::Revise(drafts) => on_draft(seat, standard, subject, drafts, &minutes).await,
        call => on_call(&seat, &subject.task, call, &minutes).await,
    };
    let blank = Proposal { asked: minutes.asked.into_inner(), ..Proposal::default() };
    match said {
        Ok(Some((value, why))) => Ok(Proposal { value: Some(value), why, ..blank }),
        Ok(None) => Ok(blank),
        Err(CallError::Policy(error)) => Ok(Proposal { why: error.to_string(), failed: true, ..blank }),
        Err(CallError::Asker(Halt::NeedsJudge)) => Ok(Proposal { needs_judge: true, ..blank }),
        Err(CallError::Asker(Halt::Examiner(error))) => Err(error),
    }
}

/// A value and its reason, or an abstention.
type Said<E> = Result<Option<(String, String)>, CallError<E>>;

async fn on_call<A: Asker>(seat: &Seat<'_>, task: &wit::Task, call: &Call, asker: &A) -> Said<A::Error> {
    let Some(call) = seat.shown(call) else { return Ok(None) };
    let (reply, _) = seat.rule(task, &call, asker).await?;
    Ok((reply != Reply::Abstain).then(|| (reply.word(), reply.why().to_owned())))
}

async fn on_draft<A: Asker>(
    seat: Seat<'_>,
    standard: Option<&Entry>,
    subject: &Subject,
    drafts: &[wit::Draft],
    asker: &A,
) -> Said<A::Error> {
    let Some(pending) = drafts.first().cloned().map(Pending::new) else { return Ok(None) };
    let stake = subject.stake.unwrap_or(pending.stake);
    let mut drafts = [pending.staking(stake)];
    let view = seat.view.clone();
    let below = standard.filter(|_| !seat.policy.is_standard()).map(|standard| Seat::new(1, standard, &view, false));
    let seats: Vec<_> = std::iter::once(seat).chain(below).collect();
    revise(&seats, &view, &subject.task, &mut drafts).await?;
    let deciders = if drafts[0].editors.contains(&0) { &seats[..] } else { &seats[..1] };
    let decided = decide(deciders, &view, &subject.task, &drafts, asker).await?.pop().flatten();
    Ok(decided.map(|decided| (outcome(&drafts[0].draft.shape, &decided.verdict), decided.verdict.why)))
}
