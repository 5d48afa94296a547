//! The judge's answers to guards, and to policies for dialogs and completion. Those policies themselves always run.

use std::collections::HashMap;

use async_trait::async_trait;
use indexmap::IndexMap;
use itertools::Itertools;
use jevhost_core::text::{digest, quoted};
use jevhost_core::{Answer, Question, Reason, Shape};
use jevhost_policy::{Answered, Asker, Asking, View};
use serde::{Deserialize, Serialize};

use super::entry::all_rounded;
use super::evidence::Evidence;
use super::file::is_default;
use super::wording::Wording;
use super::{Keeper, LockMode};
use crate::failure::Failure;

/// One round of a policy's questions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reply {
    policy: String,
    questions: Vec<Settled>,
    /// The judge saw only a part of the page.
    #[serde(default, skip_serializing_if = "is_default")]
    cut: bool,
    evidence: Evidence,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settled {
    subject: String,
    /// A digest of its instructions and options.
    wording: String,
    answer: String,
    /// Options at 0 are left out.
    probabilities: IndexMap<String, f64>,
}

/// Asks the judge only what neither the lock nor an earlier row has an answer to.
pub(crate) struct LockedAsker<'a, A> {
    pub keeper: &'a Keeper,
    pub view: View,
    pub judge: A,
}

#[async_trait]
impl<A: Asker<Error: From<Failure>>> Asker for LockedAsker<'_, A> {
    type Error = A::Error;

    async fn ask(&self, asking: Asking) -> Result<Answered, A::Error> {
        let keeper = self.keeper;
        if keeper.is_idle() {
            return self.judge.ask(asking).await;
        }
        let wording = keeper.wording();
        let evidence = Evidence::of(&self.view, None, &wording);
        let prints = asking.questions.iter().map(|question| print(question, &wording)).collect_vec();

        let mut miss = "it is not in the lock".to_owned();
        let recorded = keeper.recorded_step().into_iter().flat_map(|step| &step.answers);
        for reply in recorded.filter(|reply| reply.policy == asking.policy) {
            let Some(answered) = reply.answers(&asking, &prints, &wording) else { continue };
            let Some(difference) = reply.evidence.difference(&evidence, &wording) else {
                keeper.note_reply(reply.clone());
                return Ok(answered);
            };
            miss = format!("the page is not as it was recorded ({difference})");
        }
        if keeper.mode() == LockMode::Replay {
            let subjects = asking.questions.iter().map(|question| quoted(&question.subject)).join(", ");
            let message = format!("policy {} asks {subjects}, and {miss}", asking.policy);
            return Err(Failure::new(Reason::ReplayMiss, message).into());
        }
        keeper.note_healed();

        let key = digest(format!("{:?}{}", (&asking.policy, &prints), evidence.text()));
        let remembered = keeper.memo().and_then(|memo| memo.recall_reply(&key));
        let answered = match remembered.and_then(|reply| reply.answers(&asking, &prints, &wording)) {
            Some(answered) => answered,
            None => self.judge.ask(asking.clone()).await?,
        };
        let reply = Reply::of(&asking, &prints, &answered, &wording);
        keeper.memo().inspect(|memo| memo.keep_reply(key, reply.clone()));
        keeper.note_reply(Reply { evidence, ..reply });
        Ok(answered)
    }

    fn model(&self) -> Option<String> {
        self.judge.model()
    }
}

impl Reply {
    fn of(asking: &Asking, prints: &[String], answered: &Answered, wording: &Wording) -> Self {
        let settled = |(question, print): (&Question, &String)| {
            let answer = answered.answers.iter().find(|answer| answer.id == question.id)?;
            let (options, shares) = (options(question, wording), all_rounded(&answer.probabilities));
            let shares = shares.into_iter().filter(|(_, share)| *share > 0.0);
            Some(Settled {
                subject: wording.named(&question.subject).into_owned(),
                wording: print.clone(),
                answer: options.get(&answer.best)?.clone(),
                probabilities: shares.filter_map(|(key, share)| Some((options.get(&key)?.clone(), share))).collect(),
            })
        };
        let questions = asking.questions.iter().zip(prints).filter_map(settled).collect();
        Self { policy: asking.policy.clone(), questions, cut: answered.cut, evidence: Evidence::default() }
    }

    /// `None` unless it answers exactly these questions.
    fn answers(&self, asking: &Asking, prints: &[String], wording: &Wording) -> Option<Answered> {
        let answer = |(question, settled): (&Question, &Settled)| {
            let options = options(question, wording);
            let (best, _) = options.iter().find(|(_, words)| **words == settled.answer)?;
            let share = |words: &String| settled.probabilities.get(words).map_or(0.0, |share| share.clamp(0.0, 1.0));
            let probabilities = options.iter().map(|(key, words)| (key.clone(), share(words))).collect();
            Some(Answer { id: question.id.clone(), best: best.clone(), probabilities })
        };
        if !self.questions.iter().map(|settled| &settled.wording).eq(prints) {
            return None;
        }
        let answers = asking.questions.iter().zip(&self.questions).map(answer).collect::<Option<_>>()?;
        Some(Answered { answers, cut: self.cut })
    }
}

/// Each key, with the words that stand for it in a lock: for a node, its description.
fn options(question: &Question, wording: &Wording) -> IndexMap<String, String> {
    let plain = |key: String| (key.clone(), key);
    match &question.shape {
        Shape::YesNo => ["yes", "no"].map(str::to_owned).map(plain).into(),
        Shape::Score(levels) => (0..levels.len()).map(|level| plain(level.to_string())).collect(),
        Shape::Choice(offered) => {
            let mut seen = HashMap::new();
            let mut words =
                |description: &str| match *seen.entry(description.to_owned()).and_modify(|n| *n += 1).or_insert(1) {
                    1 => wording.named(description).into_owned(),
                    twin => format!("{} ({twin})", wording.named(description)),
                };
            let pairs = offered.iter().map(|option| match option.node {
                Some(_) => (option.key.clone(), words(&option.description)),
                None => plain(option.key.clone()),
            });
            pairs.collect()
        }
    }
}

fn print(question: &Question, wording: &Wording) -> String {
    let options = match &question.shape {
        Shape::YesNo => String::new(),
        Shape::Score(levels) => levels.join("\n"),
        Shape::Choice(offered) => offered.iter().map(|option| &option.description).join("\n"),
    };
    let whole = format!("{}\n{}\n{options}", question.subject, question.instructions);
    digest(wording.named(&whole).as_bytes())[..16].to_owned()
}
