use async_trait::async_trait;
use jevhost_core::{self as shared, JudgeState, Shape};
use jevhost_judge as engine;

/// Why a judge has no answer. The step then ends as `judge-error`: an error is never a "no".
pub type JudgeError = Box<dyn std::error::Error + Send + Sync>;

/// Something that answers bounded questions. It can only weigh the options that it is given.
#[async_trait]
pub trait Judge: Send + Sync + 'static {
    /// For each question, a probability for each of its options, both in the order given.
    ///
    /// `state` is a page as YAML, or the caller's own text, with no secret and no private value in it.
    async fn answer(&self, state: &str, questions: &[Question]) -> Result<Vec<Vec<f64>>, JudgeError>;

    /// As results show it.
    fn name(&self) -> &str {
        "custom"
    }

    /// False for a judge that reads only a question's subject. Policies then ask it only plain statements.
    fn follows_instructions(&self) -> bool {
        true
    }

    /// What one request may hold. Larger pages are narrowed, and longer choices split.
    fn limits(&self) -> JudgeLimits {
        JudgeLimits::default()
    }
}

/// The most that a [`Judge`] takes at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct JudgeLimits {
    /// In one choice. By default 255; no fewer than 4 are ever offered.
    pub options: usize,
    /// For the state with any one question. By default 32,000.
    pub state_tokens: usize,
}

impl Default for JudgeLimits {
    fn default() -> Self {
        let engine::Limits { options, state_tokens, .. } = engine::Limits::default();
        Self { options, state_tokens }
    }
}

/// One question, as a policy worded it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// What its options are.
    pub kind: QuestionKind,
    /// Stands alone: a statement for yes or no, and a description for a choice.
    pub subject: String,
    /// The whole question.
    pub instructions: String,
    /// Two or more.
    pub options: Vec<Alternative>,
}

/// What a question's options are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum QuestionKind {
    /// `yes`, then `no`.
    YesNo,
    /// Controls of the page, or the caller's own options.
    Choice,
    /// Levels, lowest first.
    Scale,
}

/// One option of a question.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alternative {
    /// Its name within the question.
    pub key: String,
    /// Such as `button "Save" in form "Address"`.
    pub description: String,
    /// Choosing it is choosing nothing, as with "none of these".
    pub abstains: bool,
}

impl Question {
    fn of(question: &shared::Question) -> Self {
        let plain = |key: String, text: &str| Alternative { key, description: text.to_owned(), abstains: false };
        let offered = |option: &shared::Alternative| Alternative {
            abstains: option.abstains(),
            ..plain(option.key.clone(), &option.description)
        };
        let (kind, options) = match &question.shape {
            Shape::YesNo => (QuestionKind::YesNo, ["yes", "no"].map(|key| plain(key.to_owned(), key)).into()),
            Shape::Choice(options) => (QuestionKind::Choice, options.iter().map(offered).collect()),
            Shape::Score(levels) => {
                (QuestionKind::Scale, levels.iter().enumerate().map(|(at, text)| plain(at.to_string(), text)).collect())
            }
        };
        Self { kind, subject: question.subject.clone(), instructions: question.instructions.clone(), options }
    }
}

/// A user's judge, as the engine takes one.
pub(super) struct Adapter<J>(pub J);

#[async_trait]
impl<J: Judge> engine::Judge for Adapter<J> {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn follows_instructions(&self) -> bool {
        self.0.follows_instructions()
    }

    fn limits(&self) -> engine::Limits {
        let JudgeLimits { options, state_tokens } = self.0.limits();
        let request_tokens = state_tokens.saturating_mul(2);
        engine::Limits { options: options.max(4), state_tokens, request_tokens, ..engine::Limits::IN_PROCESS }
    }

    async fn ask(&self, state: &JudgeState, asked: &[shared::Question]) -> Result<engine::Reply, engine::JudgeError> {
        let questions: Vec<Question> = asked.iter().map(Question::of).collect();
        let answers = self.0.answer(&state.text, &questions).await;
        let answers = answers.map_err(|error| engine::JudgeError::Failed(error.to_string()))?;
        if !answers.iter().map(Vec::len).eq(questions.iter().map(|question| question.options.len())) {
            let fault = "it needs one list for each question, with one probability for each option";
            return Err(engine::JudgeError::BadReply(fault.to_owned()));
        }
        let answer = |((asked, question), shares): ((&shared::Question, Question), Vec<f64>)| {
            let probabilities: indexmap::IndexMap<_, _> =
                question.options.into_iter().map(|option| option.key).zip(shares).collect();
            let best = probabilities.iter().max_by(|a, b| a.1.total_cmp(b.1)).map(|(key, _)| key.clone());
            shared::Answer { id: asked.id.clone(), best: best.unwrap_or_default(), probabilities }
        };
        Ok(asked.iter().zip(questions).zip(answers).map(answer).collect::<Vec<_>>().into())
    }
}
