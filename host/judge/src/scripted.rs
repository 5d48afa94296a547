//! `--judge answers:FILE`: fixed answers and failures, for testing a flow's branches.

use std::path::{Path, PathBuf};

use async_trait::async_trait;
use itertools::Itertools;
use jevhost_core::text::{fold, printable};
use jevhost_core::{Answer, JudgeState, Question, Shape};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_saphyr::Spanned;

use crate::error::{excerpt, subject};
use crate::{Judge, JudgeError, Limits, Reply, check};

const VERSION: u32 = 1;
const LARGEST_FILE: u64 = 4 << 20;

/// A judge that answers from a file. It proves a flow's plumbing, and nothing about a page.
#[derive(Debug)]
pub struct Scripted {
    file: PathBuf,
    rules: Mutex<Vec<Spanned<Rule>>>,
}

/// A file of answers that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {message}", file.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct ScriptError {
    pub file: PathBuf,
    pub line: Option<u64>,
    pub message: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Script {
    version: Option<Spanned<u32>>,
    answers: Vec<Spanned<Rule>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    question: Option<String>,
    answer: Option<String>,
    probability: Option<f64>,
    error: Option<Failure>,
    times: Option<u32>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Failure {
    Unavailable,
    Refused,
    OutOfCredit,
}

impl Scripted {
    pub fn load(file: impl AsRef<Path>) -> Result<Self, ScriptError> {
        let file = file.as_ref();
        let unusable = |message| ScriptError { file: file.to_owned(), line: None, message };
        if file.metadata().is_ok_and(|about| about.len() > LARGEST_FILE) {
            return Err(unusable(format!("a file of answers holds at most {} MB", LARGEST_FILE >> 20)));
        }
        let text = std::fs::read_to_string(file).map_err(|error| unusable(format!("cannot be read: {error}")))?;
        Self::parse(file, &text)
    }

    /// `file` is only named in messages.
    pub fn parse(file: impl AsRef<Path>, yaml: &str) -> Result<Self, ScriptError> {
        let file = file.as_ref();
        let fault = |line, message: &str| ScriptError { file: file.to_owned(), line, message: printable(message) };
        let script: Script = serde_saphyr::from_str(yaml)
            .map_err(|error| fault(error.location().map(|at| at.line()), &error.without_snippet().to_string()))?;
        if let Some(version) = script.version.filter(|version| version.value != VERSION) {
            return Err(fault(Some(version.referenced.line()), &format!("this jevhost reads version {VERSION}")));
        }
        for rule in &script.answers {
            rule.value.check().map_err(|message| fault(Some(rule.referenced.line()), message))?;
        }
        Ok(Self { file: file.to_owned(), rules: Mutex::new(script.answers) })
    }

    fn answer(&self, state: &JudgeState, question: &Question) -> Result<Answer, JudgeError> {
        let asked = fold(&question.subject);
        for Spanned { value: rule, referenced, .. } in self.rules.lock().iter_mut() {
            if rule.times == Some(0) || rule.question.as_ref().is_some_and(|part| !asked.contains(&fold(part))) {
                continue;
            }
            let place = format!("{}:{}", self.file.display(), referenced.line());
            let said = rule.answer.as_deref().unwrap_or_default();
            let outcome = match (rule.error, meant(said, state, question).as_slice()) {
                (Some(failure), _) => Err(failure.error(format!("as {place} says"))),
                (None, []) => continue,
                (None, [key]) => Ok(spread(question, key, rule.probability.unwrap_or(1.0))),
                (None, keys) => {
                    Err(JudgeError::Failed(format!("{place}: {} fits {} options; say more", excerpt(said), keys.len())))
                }
            };
            rule.times = rule.times.map(|left| left - 1);
            return outcome;
        }
        let wanted = if question.shape == Shape::YesNo { "yes or no" } else { "one of its options" };
        Err(JudgeError::Failed(format!(
            "no rule in {} answers {} with {wanted}",
            self.file.display(),
            subject(question)
        )))
    }
}

impl Rule {
    fn check(&self) -> Result<(), &'static str> {
        let has_answer = self.answer.as_ref().is_some_and(|answer| !answer.trim().is_empty());
        if has_answer == self.error.is_some() {
            Err("a rule needs `answer` or `error`, and not both")
        } else if self.probability.is_some_and(|probability| !has_answer || !(0.0..=1.0).contains(&probability)) {
            Err("`probability` is a number from 0 to 1, beside `answer`")
        } else {
            Ok(())
        }
    }
}

impl Failure {
    fn error(self, cause: String) -> JudgeError {
        match self {
            Self::Unavailable => JudgeError::unavailable(cause),
            Self::Refused => JudgeError::Refused(cause),
            Self::OutOfCredit => JudgeError::OutOfCredit(cause),
        }
    }
}

/// The keys that an answer names: by a whole key, name or description, or else by a part of a description.
fn meant(said: &str, state: &JudgeState, question: &Question) -> Vec<String> {
    let said = fold(said);
    let polar = match said.as_str() {
        "yes" | "true" => Some("yes"),
        "no" | "false" => Some("no"),
        _ => None,
    };
    let name = |node: Option<u32>| Some(state.page.as_ref()?.get(node?)?.text.as_str());
    let options: Vec<(String, &str, Option<&str>)> = match &question.shape {
        Shape::YesNo => return polar.map(str::to_owned).into_iter().collect(),
        Shape::Choice(options) => {
            options.iter().map(|one| (one.key.clone(), &*one.description, name(one.node))).collect()
        }
        Shape::Score(levels) => {
            levels.iter().enumerate().map(|(level, text)| (level.to_string(), &**text, None)).collect()
        }
    };
    let whole = options.iter().filter(|(key, description, name)| {
        let names = [key.trim_matches('_'), description, name.unwrap_or_default()];
        polar == Some(key.as_str()) || names.iter().any(|name| fold(name) == said)
    });
    let whole = whole.map(|(key, ..)| key.clone()).collect_vec();
    if !whole.is_empty() || polar.is_some() {
        return whole;
    }
    options.into_iter().filter(|(_, description, _)| fold(description).contains(&said)).map(|(key, ..)| key).collect()
}

/// The other options share what is left.
fn spread(question: &Question, best: &str, probability: f64) -> Answer {
    let keys = check::keys(question);
    // Rounded, so that `no` at 0.9 leaves exactly 0.1 for `yes`.
    let rest = ((1.0 - probability) / (keys.len() - 1).max(1) as f64 * 1e9).round() / 1e9;
    let probabilities =
        keys.into_iter().map(|key| if key == best { (key, probability) } else { (key, rest) }).collect();
    Answer { id: question.id.clone(), best: best.to_owned(), probabilities }
}

#[async_trait]
impl Judge for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    fn limits(&self) -> Limits {
        Limits::IN_PROCESS
    }

    async fn ask(&self, state: &JudgeState, questions: &[Question]) -> Result<Reply, JudgeError> {
        questions.iter().map(|question| self.answer(state, question)).collect::<Result<Vec<_>, _>>().map(Reply::from)
    }
}
