//! What a policy would do about a recorded subject. It serves shadow mode, `policy test`, `grade` and `diff`.

use std::convert::Infallible;

use async_trait::async_trait;
use jevhost_core::{Answer, Question};
use parking_lot::Mutex;

use crate::active::{ActivePolicy, StackEntry};
use crate::decide::{decide, outcome, revise};
use crate::{
    Answered, Asked, Asker, Asking, Call, CallError, Charges, Pair, Pending, Policy, Proposal, Reply, Subject, wit,
};

/// Answers a trial's questions, or says with `None` that there is no judge for them.
#[async_trait]
pub trait Examiner: Send + Sync {
    type Error: Send;

    async fn answer(&self, subject: &Subject, asking: Asking) -> Result<Option<Answered>, Self::Error>;
}

/// Sends no question.
pub struct NoAnswers;

#[async_trait]
impl Examiner for NoAnswers {
    type Error = Infallible;

    async fn answer(&self, _: &Subject, _: Asking) -> Result<Option<Answered>, Infallible> {
        Ok(None)
    }
}

/// Answers from a pair what has been answered before, and passes the other questions to `rest`.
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
            let (id, hints) = (&question.id, &question.hints);
            // Hints are a part of the instructions too, and not every pair has them apart.
            let is_same = |asked: &&Asked| {
                Question { id: id.clone(), hints: hints.clone(), ..asked.question.clone() } == *question
            };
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

/// The policy under test, with `standard` below it to decide the drafts that it only edits.
pub struct Trial {
    policy: StackEntry,
    standard: StackEntry,
}

impl Trial {
    pub fn new(policy: Policy, standard: Policy) -> Self {
        Self { policy: StackEntry::new(policy), standard: StackEntry::new(standard) }
    }

    /// A failure of the policy is reported in the proposal. Only the examiner's failure is an `Err`.
    pub async fn propose<E: Examiner>(&self, subject: &Subject, examiner: &E) -> Result<Proposal, E::Error> {
        propose(&ActivePolicy::new(0, &self.policy, &subject.view(), false), Some(&self.standard), subject, examiner)
            .await
    }
}

enum NoAnswer<E> {
    NeedsJudge,
    Examiner(E),
}

/// Keeps every question of a trial, answered or not.
struct QuestionLog<'a, E> {
    examiner: &'a E,
    subject: &'a Subject,
    asked: Mutex<Vec<Asked>>,
}

#[async_trait]
impl<E: Examiner> Asker for QuestionLog<'_, E> {
    type Error = NoAnswer<E::Error>;

    async fn ask(&self, asking: Asking) -> Result<Answered, Self::Error> {
        let questions = asking.questions.clone();
        let answered = self.examiner.answer(self.subject, asking).await.map_err(NoAnswer::Examiner)?;
        self.asked.lock().extend(Asked::matched(questions, answered.as_ref()));
        answered.ok_or(NoAnswer::NeedsJudge)
    }
}

pub(crate) async fn propose<E: Examiner>(
    active: &ActivePolicy<'_>,
    standard: Option<&StackEntry>,
    subject: &Subject,
    examiner: &E,
) -> Result<Proposal, E::Error> {
    let log = QuestionLog { examiner, subject, asked: Mutex::default() };
    let active = active.moved(0, subject.view());
    let mut adds = Charges::default();
    let said = match &subject.input {
        Call::Decide(drafts) | Call::Revise(drafts) => on_draft(active, standard, subject, drafts, &log).await,
        call => on_call(&active, &subject.task, call, &log).await.inspect(|_| adds = active.take_charges()),
    };
    let blank = Proposal { asked: log.asked.into_inner(), ..Proposal::default() };
    match said {
        Ok(Some((value, why))) => Ok(Proposal { value: Some(value), why, adds, ..blank }),
        Ok(None) => Ok(blank),
        Err(CallError::Policy(error)) => Ok(Proposal { why: error.to_string(), failed: true, ..blank }),
        Err(CallError::Asker(NoAnswer::NeedsJudge)) => Ok(Proposal { needs_judge: true, ..blank }),
        Err(CallError::Asker(NoAnswer::Examiner(error))) => Err(error),
    }
}

/// A value and its reason, or an abstention.
type Outcome<E> = Result<Option<(String, String)>, CallError<E>>;

async fn on_call<A: Asker>(active: &ActivePolicy<'_>, task: &wit::Task, call: &Call, asker: &A) -> Outcome<A::Error> {
    let Some(call) = active.shown(call) else { return Ok(None) };
    let (reply, _) = active.checked_reply(task, &call, asker).await?;
    Ok((reply != Reply::Abstain).then(|| (reply.word(), reply.why().to_owned())))
}

async fn on_draft<A: Asker>(
    active: ActivePolicy<'_>,
    standard: Option<&StackEntry>,
    subject: &Subject,
    drafts: &[wit::Draft],
    asker: &A,
) -> Outcome<A::Error> {
    let Some(pending) = drafts.first().cloned().map(Pending::new) else { return Ok(None) };
    let stake = subject.stake.unwrap_or(pending.stake);
    let mut drafts = [pending.staking(stake)];
    let view = active.view.clone();
    let below =
        standard.filter(|_| !active.policy.is_standard()).map(|standard| ActivePolicy::new(1, standard, &view, false));
    let policies: Vec<_> = std::iter::once(active).chain(below).collect();
    revise(&policies, &view, &subject.task, &mut drafts).await?;
    let deciders = if drafts[0].editors.contains(&0) { &policies[..] } else { &policies[..1] };
    let decided = decide(deciders, &view, &subject.task, &drafts, asker).await?.pop().flatten();
    Ok(decided.map(|decided| (outcome(&drafts[0].draft.shape, &decided.verdict), decided.verdict.why)))
}
