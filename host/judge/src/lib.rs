//! Who answers jevhost's questions: the [`Judge`] trait, the [`Jev`] transport, and two judges for tests.
//!
//! A judge answers one request. [`consult`] does the rest for every judge alike: it keeps requests
//! within the judge's [`Limits`], tries again after a passing failure, and checks each answer.

mod check;
mod consult;
mod error;
mod jev;
mod scripted;
mod split;

use std::time::Duration;

pub use async_trait::async_trait;
use jevhost_core::{Answer, JudgeState, Question, Usage};

pub use consult::{Consultation, consult};
pub use error::JudgeError;
pub use jev::Jev;
pub use scripted::{ScriptError, Scripted};

/// Something that answers bounded questions about a state. Only [`Judge::ask`] has to be written.
#[async_trait]
pub trait Judge: Send + Sync {
    /// As results show it.
    fn name(&self) -> &str {
        "custom"
    }

    /// The model that it asks for.
    fn model(&self) -> Option<&str> {
        None
    }

    /// False for a judge that reads only a question's subject.
    fn follows_instructions(&self) -> bool {
        true
    }

    fn limits(&self) -> Limits {
        Limits::default()
    }

    /// One attempt at one request, which is within the limits. Every question needs an answer with its id.
    async fn ask(&self, state: &JudgeState, questions: &[Question]) -> Result<Reply, JudgeError>;
}

/// What a judge said to one request.
#[derive(Debug, Clone, Default)]
pub struct Reply {
    pub answers: Vec<Answer>,
    /// The model that answered.
    pub model: Option<String>,
    /// Only the token counts are read: [`consult`] counts requests and questions itself.
    pub usage: Usage,
}

impl From<Vec<Answer>> for Reply {
    fn from(answers: Vec<Answer>) -> Self {
        Self { answers, ..Self::default() }
    }
}

/// What one request to a judge may hold, and how patient to be. The defaults are Jev's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// In one choice.
    pub options: usize,
    /// In one score.
    pub levels: usize,
    /// In one request.
    pub questions: usize,
    /// For the state with any one question.
    pub state_tokens: usize,
    /// For the state with all the questions.
    pub request_tokens: usize,
    /// For one attempt.
    pub timeout: Option<Duration>,
    /// Attempts after the first.
    pub retries: u32,
}

impl Limits {
    /// For a judge in this process, which takes any question and fails for good.
    pub const IN_PROCESS: Self = Self {
        options: usize::MAX,
        levels: usize::MAX,
        questions: usize::MAX,
        state_tokens: 4_000_000,
        request_tokens: 8_000_000,
        timeout: None,
        retries: 0,
    };
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            options: 255,
            levels: 10,
            questions: usize::MAX,
            state_tokens: 32_000,
            request_tokens: 64_000,
            timeout: Some(Duration::from_secs(30)),
            retries: 2,
        }
    }
}

/// `--judge none`: any question is an error, which proves that a flow needs no model.
#[derive(Debug, Clone, Copy, Default)]
pub struct NoJudge;

#[async_trait]
impl Judge for NoJudge {
    fn name(&self) -> &str {
        "none"
    }

    fn limits(&self) -> Limits {
        Limits::IN_PROCESS
    }

    async fn ask(&self, _: &JudgeState, questions: &[Question]) -> Result<Reply, JudgeError> {
        Err(JudgeError::NoJudge(questions.first().map(error::subject).unwrap_or_default()))
    }
}
