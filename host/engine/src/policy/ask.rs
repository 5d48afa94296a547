//! The way from a policy's questions to the judge.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use async_trait::async_trait;
use jevhost_core::result::{Exchange, JudgeNote};
use jevhost_core::text::{digest, tokens};
use jevhost_core::{Answer, Excerpt, JudgeState, Question, Reason};
use jevhost_judge::{JudgeError, consult};
use jevhost_policy::{Answered, Asker, Asking, View};

use super::runner::PolicyRunner;
use super::state;
use crate::failure::{Failure, Result};
use crate::lock::LockedAsker;
use crate::page::Observation;

/// Below this many tokens, a page is no longer what makes a request too large.
const SMALLEST_BUDGET: usize = 400;

/// The state for questions that are about words alone. A server takes no empty one.
const NO_PAGE: &str = "Each question has all that it needs.";

/// Asks about one page.
pub(crate) struct PageAsker<'a> {
    pub policies: &'a PolicyRunner,
    pub seen: &'a Observation,
    pub scope: Option<u32>,
    /// The scope that the caller gave, before any narrowing.
    pub given_scope: Option<u32>,
    /// The scope is the host's own narrowing, so the judge sees less than the caller asked about.
    pub narrowed: bool,
    /// Give up on a page that is over the budget, so that a region can be chosen. Otherwise it is cut to fit.
    pub may_narrow: bool,
    /// Show the flow's purpose, which helps a pick and would sway a claim.
    pub with_purpose: bool,
}

pub(crate) enum AskError {
    OverBudget,
    Failed(Failure),
}

impl From<Failure> for AskError {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<AskError> for Failure {
    fn from(error: AskError) -> Self {
        match error {
            AskError::OverBudget => JudgeError::TooLarge.into(),
            AskError::Failed(failure) => failure,
        }
    }
}

impl PolicyRunner {
    /// For the questions of guards, and of policies for dialogs and completion. A lock may have the answers.
    pub fn asker<'a>(&'a self, seen: &'a Observation) -> LockedAsker<'a, PageAsker<'a>> {
        LockedAsker { lock: &self.lock, view: View::new(Arc::clone(&seen.page), false), judge: self.about(seen, None) }
    }

    /// The way to the judge itself.
    pub fn about<'a>(&'a self, seen: &'a Observation, scope: Option<u32>) -> PageAsker<'a> {
        PageAsker {
            policies: self,
            seen,
            scope,
            given_scope: scope,
            narrowed: false,
            may_narrow: false,
            with_purpose: false,
        }
    }

    /// A judge is never asked the same question about the same state twice. `judge` is its place in the chain.
    async fn answers(
        &self,
        judge: usize,
        state: &JudgeState,
        questions: &[Question],
    ) -> Result<Result<Vec<Answer>, JudgeError>> {
        let state_digest = state_digest(judge, state);
        let key = |question: &Question| {
            digest(format!("{state_digest}{:?}", Question { id: String::new(), ..question.clone() }))
        };
        let keys: Vec<String> = questions.iter().map(key).collect();
        let (new_keys, new): (Vec<&String>, Vec<Question>) = {
            let known = &self.judging.lock().answers;
            keys.iter()
                .zip(questions)
                .filter(|(key, _)| !known.contains_key(*key))
                .map(|(key, question)| (key, question.clone()))
                .unzip()
        };
        if !new.is_empty() {
            match self.consult(judge, state, new).await? {
                Ok(answers) => self.judging.lock().answers.extend(new_keys.into_iter().cloned().zip(answers)),
                Err(error) => return Ok(Err(error)),
            }
        }
        let known = &self.judging.lock().answers;
        let recall =
            |(key, question): (&String, &Question)| Some(Answer { id: question.id.clone(), ..known.get(key)?.clone() });
        Ok(Ok(keys.iter().zip(questions).filter_map(recall).collect()))
    }

    fn was_truncated(&self, judge: usize, state: &JudgeState) -> bool {
        let truncated = &self.judging.lock().truncated;
        !truncated.is_empty() && truncated.contains(&state_digest(judge, state))
    }

    async fn consult(
        &self,
        judge: usize,
        state: &JudgeState,
        questions: Vec<Question>,
    ) -> Result<Result<Vec<Answer>, JudgeError>> {
        let (host, in_use) = (&self.host.0, &self.host.0.judges[judge]);
        // Counted before it is sent, so that workers cannot pass the limit together.
        let sent = host.requests.fetch_add(1, Ordering::Relaxed);
        if let Some(most) = host.settings.max_requests.filter(|most| sent >= *most) {
            let message = format!("the judge has had the {most} requests that --max-requests allows");
            return Err(Failure::new(Reason::RequestLimit, message));
        }
        let consultation = self.halt.unless_raised(consult(in_use.judge.as_ref(), state, &questions)).await?;
        host.requests.fetch_add(consultation.usage.requests.saturating_sub(1), Ordering::Relaxed);
        // With no judge, nothing has been sent anywhere.
        if !matches!(consultation.answers, Err(JudgeError::NoJudge(_))) {
            self.judging.lock().usage += consultation.usage;
        }
        if consultation.truncated {
            self.judging.lock().truncated.insert(state_digest(judge, state));
        }
        if consultation.model.is_some() {
            in_use.model.lock().clone_from(&consultation.model);
        }
        let source = self.host.judge_note(judge);
        if source.no_probability {
            self.host.warn(format!(
                "{} gives no probabilities, so each question is asked with its options in two orders, and only equal answers count",
                in_use.judge.name()
            ));
        }
        let answers = consultation.answers.clone().unwrap_or_default();
        let exchange = Exchange {
            state: state.text.clone(),
            questions,
            answers,
            source,
            model: consultation.model,
            usage: consultation.usage,
        };
        self.recorder.current().exchanges.push(exchange);
        Ok(consultation.answers)
    }
}

fn state_digest(judge: usize, state: &JudgeState) -> String {
    format!("{judge} {}", digest(&state.text))
}

#[async_trait]
impl Asker for PageAsker<'_> {
    type Error = AskError;

    async fn ask(&self, asking: Asking) -> Result<Answered, AskError> {
        let Self { policies, seen, .. } = *self;
        let failed = |failure: Failure| {
            AskError::Failed(if asking.standard { failure } else { failure.by_policy(&asking.policy) })
        };
        let judge = asking.judge;
        let judge_failed = |error: JudgeError| {
            let mut failure = Failure::from(error);
            if let Some(name) = self.note(judge).judge {
                failure.message = format!("{name}: {}", failure.message);
            }
            failed(failure)
        };
        let needs_no_page = asking.questions.iter().all(|question| question.slot.is_some());
        let own_text = if needs_no_page { Some(NO_PAGE.to_owned()) } else { policies.recorder.current().state.clone() };
        if let Some(text) = own_text {
            let state = JudgeState { text, ..JudgeState::default() };
            let answers = policies.answers(judge, &state, &asking.questions).await.map_err(failed)?;
            return Ok(Answered {
                answers: answers.map_err(judge_failed)?,
                cut: self.narrowed || policies.was_truncated(judge, &state),
            });
        }
        let purpose = policies
            .purpose
            .as_deref()
            .filter(|_| self.with_purpose)
            .map(|purpose| policies.observer.redactor().message(purpose));
        // Dialogs and requests are of no one frame, so only a policy that sees every frame is told of them.
        let events =
            policies.recorder.current().events.clone().filter(|_| asking.hidden_frames.is_empty()).unwrap_or_default();
        let task = state::task_lines(&policies.recorder.current().task, purpose.as_deref(), &events);
        let focus: Vec<u32> = asking.questions.iter().flat_map(|question| question.focus.iter().copied()).collect();
        let shared_budget = &policies.host.0.judges[judge].page_budget;
        let mut budget = shared_budget.load(Ordering::Relaxed);
        loop {
            let (geometry, hidden_frames) = (asking.geometry, asking.hidden_frames.as_slice());
            let snapshot = seen.page.excerpt(Excerpt {
                within: self.scope,
                focus: &focus,
                budget: Some(budget),
                geometry,
                hidden_frames,
            });
            if snapshot.over_budget && self.may_narrow {
                return Err(AskError::OverBudget);
            }
            let state = JudgeState {
                text: format!("{task}{}", snapshot.text),
                page: Some(Arc::clone(&seen.page)),
                shown: snapshot.shown,
                events: events.clone(),
            };
            match policies.answers(judge, &state, &asking.questions).await.map_err(failed)? {
                Ok(answers) => {
                    return Ok(Answered {
                        answers,
                        cut: snapshot.cut || self.narrowed || policies.was_truncated(judge, &state),
                    });
                }
                Err(JudgeError::TooLarge) if tokens(&snapshot.text).min(budget) / 2 >= SMALLEST_BUDGET => {
                    budget = tokens(&snapshot.text).min(budget) / 2;
                    // Another policy's oversized question must not shrink what `standard` sees.
                    if asking.standard {
                        shared_budget.fetch_min(budget, Ordering::Relaxed);
                    }
                }
                Err(error) => return Err(judge_failed(error)),
            }
        }
    }

    fn note(&self, judge: usize) -> JudgeNote {
        self.policies.host.judge_note(judge)
    }

    fn model(&self) -> Option<String> {
        self.policies.host.judge_info().model
    }
}
