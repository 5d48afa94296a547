//! Cases: one call of a policy, written by hand, with the reply that it should get.

mod input;
mod reply;
mod request;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use indexmap::IndexMap;
use jevhost_core::{Answer, Page, Question, Shape};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::active::{ActivePolicy, StackEntry};
use crate::budget::Used;
use crate::decide::{decide, revise};
use crate::{Answered, Asker, Asking, Call, CallError, Interface, Pending, Policy, PolicyError, Reply, View, wit};
use input::{Input, Task};

/// A case that cannot be run as it is written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CaseError(String);

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    /// A file that `jevhost snapshot` printed.
    pub page: Option<PathBuf>,
    /// The same, for the page before the last action.
    pub before: Option<PathBuf>,
    call: Function,
    #[serde(default)]
    task: Task,
    #[serde(default)]
    input: Input,
    /// In the order in which the policy asks.
    #[serde(default)]
    answers: Vec<Given>,
    pub settings: Option<Value>,
    /// What the policy's budgets hold.
    #[serde(default)]
    budgets: Arc<Used>,
    follows_instructions: Option<bool>,
    /// A part of the reply; a word stands for `{reply: WORD}`.
    #[serde(default)]
    pub expect: Value,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Function {
    Revise,
    Decide,
    Assess,
    Respond,
    Review,
    Grade,
    Label,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "the probability of yes, a key, a level, a node's name, or a map of those to probabilities"
)]
enum Given {
    Sure(bool),
    Yes(f64),
    Best(String),
    Shares(IndexMap<String, f64>),
}

impl Case {
    /// Calls the policy, checks its reply as a run would, and gives it as `expect` would state it.
    pub async fn run(&self, policy: &Policy, page: Page, before: Option<Page>) -> Result<Value, CaseError> {
        let view = View::new(Arc::new(page), self.follows_instructions.unwrap_or(true));
        let view = before.into_iter().fold(view, |view, before| view.after(Arc::new(before)));
        let view = View { time: Some(self.task.time()?), used: self.budgets.clone(), ..view };
        let view = view.with_named_fields(self.input.named_fields());
        let call = self.input.call(self.call, &view)?;
        let interface = call.as_ref().map_or(Interface::Labels, Call::interface);
        if !policy.has(interface) {
            return Err(CaseError(format!("policy {} does not export `{interface}`", policy.name())));
        }
        let Some(call) = call else { return Ok(reply::labels(&self.input.labels_among(policy.labels()))) };
        let task = self.task.build(&view, &call)?;
        let entry = StackEntry::new(policy.clone());
        let script = Script { page: view.page(), answers: Mutex::new(self.answers.iter().collect()) };
        match run_call(ActivePolicy::new(0, &entry, &view, false), &task, &call, &script).await {
            Ok(reply) => Ok(reply),
            Err(CallError::Policy(PolicyError::Failed { cause, .. })) => {
                Ok(json!({"reply": "error", "why": cause.to_string()}))
            }
            Err(CallError::Policy(other)) => Err(CaseError(other.to_string())),
            Err(CallError::Asker(ScriptFailure::Unanswered(questions))) => Ok(reply::questions(&questions)),
            Err(CallError::Asker(ScriptFailure::Mismatch(error))) => Err(error),
        }
    }

    /// Whether a reply holds all that `expect` states. A case that states nothing is not met.
    pub fn is_met_by(&self, reply: &Value) -> bool {
        match &self.expect {
            Value::String(word) => reply["reply"] == *word,
            Value::Object(parts) => !parts.is_empty() && holds(reply, &self.expect),
            _ => false,
        }
    }
}

fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(_), Value::Object(parts)) => parts.iter().all(|(key, part)| holds(&whole[key], part)),
        (Value::Array(all), Value::Array(parts)) => {
            all.len() == parts.len() && all.iter().zip(parts).all(|(whole, part)| holds(whole, part))
        }
        (Value::Number(a), Value::Number(b)) => a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() < 1e-9),
        _ => whole == part,
    }
}

async fn run_call(
    active: ActivePolicy<'_>,
    task: &wit::Task,
    call: &Call,
    script: &Script<'_>,
) -> Result<Value, CallError<ScriptFailure>> {
    let view = active.view.clone();
    match call {
        Call::Revise(drafts) => {
            let mut drafts: Vec<Pending> = drafts.iter().cloned().map(Pending::new).collect();
            // A missing vocabulary is no failure here: another policy of a real stack could supply it.
            match revise(&[active], &view, task, &mut drafts).await {
                Err(failed @ PolicyError::Failed { .. }) => Err(failed.into()),
                _ => Ok(reply::edit(view.page(), drafts.pop().and_then(|pending| pending.draft.edit))),
            }
        }
        Call::Decide(drafts) => {
            let drafts: Vec<Pending> = drafts.iter().cloned().map(Pending::new).collect();
            let decided = decide(&[active], &view, task, &drafts, script).await?.pop().flatten();
            Ok(reply::verdict(view.page(), drafts.first().zip(decided)))
        }
        _ => {
            let Some(call) = active.shown(call) else { return Ok(reply::ruling(view.page(), &Reply::Abstain)) };
            let (reply, _) = active.checked_reply(task, &call, script).await?;
            Ok(reply::adding(reply::ruling(view.page(), &reply), &active.take_charges()))
        }
    }
}

/// Stands in for the judge.
struct Script<'a> {
    page: &'a Page,
    answers: Mutex<VecDeque<&'a Given>>,
}

enum ScriptFailure {
    Unanswered(Vec<Question>),
    Mismatch(CaseError),
}

#[async_trait]
impl Asker for Script<'_> {
    type Error = ScriptFailure;

    async fn ask(&self, Asking { questions, .. }: Asking) -> Result<Answered, ScriptFailure> {
        let mut left = self.answers.lock();
        if left.len() < questions.len() {
            return Err(ScriptFailure::Unanswered(questions));
        }
        let answers = left.drain(..questions.len()).zip(&questions).map(|(given, question)| {
            given.answer(self.page, question).ok_or_else(|| {
                ScriptFailure::Mismatch(CaseError(format!(
                    "an answer does not fit its question, which is {}",
                    reply::question(question)
                )))
            })
        });
        Ok(Answered { answers: answers.collect::<Result<_, _>>()?, cut: false })
    }
}

impl Given {
    fn answer(&self, page: &Page, question: &Question) -> Option<Answer> {
        let key = |word: &str| match &question.shape {
            Shape::YesNo => ["yes", "no"].contains(&word).then(|| word.to_owned()),
            Shape::Score(levels) => levels.iter().position(|level| level == word).map(|level| level.to_string()),
            Shape::Choice(options) => {
                let named = || options.iter().find(|option| option.node.is_some_and(|n| page.named(word).contains(&n)));
                options.iter().find(|option| option.key == word).or_else(named).map(|option| option.key.clone())
            }
        };
        let shares = match self {
            Self::Sure(yes) => vec![(if *yes { "yes" } else { "no" }, 1.0)],
            Self::Yes(yes) => vec![("yes", *yes), ("no", 1.0 - yes)],
            Self::Best(word) => vec![(word.as_str(), 1.0)],
            Self::Shares(shares) => shares.iter().map(|(word, share)| (word.as_str(), *share)).collect(),
        };
        let checked =
            |(word, share): (&str, f64)| Some((key(word)?, Some(share).filter(|share| (0.0..=1.0).contains(share))?));
        let probabilities: IndexMap<String, f64> = shares.into_iter().map(checked).collect::<Option<_>>()?;
        let best = probabilities.iter().max_by(|a, b| a.1.total_cmp(b.1))?.0.clone();
        Some(Answer { id: question.id.clone(), best, probabilities })
    }
}
