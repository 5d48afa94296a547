use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use itertools::Itertools;
use jevhost_core::text::{cut, printable};
use jevhost_core::{Answer, JudgeState, Question, Usage};
use parking_lot::Mutex;

use crate::split::{self, Room};
use crate::{Judge, JudgeError, Limits, Reply, check};

/// Jev starts to refuse at about eight.
const REQUESTS_AT_ONCE: usize = 4;
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_ASKED_WAIT: Duration = Duration::from_secs(60);

/// What came of asking, and what it cost.
#[derive(Debug, Clone)]
pub struct Consultation {
    /// One for each question, in their order. Each has a probability for every offered key, in the offered order.
    pub answers: Result<Vec<Answer>, JudgeError>,
    /// Failed attempts count too.
    pub usage: Usage,
    /// The model that answered.
    pub model: Option<String>,
}

/// Asks any number of questions of any length, in as few requests as the judge's limits allow, and checks the answers.
///
/// [`JudgeError::TooLarge`] means that splitting the questions does not help: ask again with a smaller state.
pub async fn consult(judge: &dyn Judge, state: &JudgeState, questions: &[Question]) -> Consultation {
    let (limits, state_tokens) = (judge.limits(), split::state_size(state));
    let sitting = Sitting { judge, state, limits, state_tokens, spent: Mutex::default() };
    let answers = match check::questions(questions, &limits) {
        Ok(()) => sitting.resolve(questions, Room::beside(state_tokens, &limits)).await,
        Err(error) => Err(error),
    };
    let (usage, model) = sitting.spent.into_inner();
    Consultation { answers, usage, model }
}

struct Sitting<'a> {
    judge: &'a dyn Judge,
    state: &'a JudgeState,
    limits: Limits,
    state_tokens: usize,
    spent: Mutex<(Usage, Option<String>)>,
}

type Answers = Result<Vec<Answer>, JudgeError>;

impl Sitting<'_> {
    fn resolve<'a>(&'a self, questions: &'a [Question], room: Room) -> BoxFuture<'a, Answers> {
        async move {
            if questions.is_empty() {
                return Ok(Vec::new());
            }
            let heats: Vec<_> = questions.iter().map(|one| split::heats(one, room, &self.limits)).try_collect()?;
            let counts = heats.iter().map(Vec::len).collect_vec();
            let batches = split::batches(heats.into_iter().flatten().collect(), room, &self.limits);
            let requests = batches.into_iter().map(|batch| self.send(batch, room).boxed()).collect_vec();
            let mut first = stream::iter(requests).buffered(REQUESTS_AT_ONCE).try_concat().await?.into_iter();
            let heats = counts.into_iter().map(|count| first.by_ref().take(count).collect_vec()).collect_vec();

            let undecided = questions.iter().zip(&heats).filter(|(_, heats)| heats.len() > 1);
            let run_offs = undecided.map(|(question, heats)| split::run_off(question, heats)).collect_vec();
            let mut last = self.resolve(&run_offs, room).await?.into_iter();
            let answers = questions.iter().zip(heats).filter_map(|(question, mut heats)| match heats.len() {
                1 => heats.pop(),
                _ => Some(split::result(question, &heats, &last.next()?)),
            });
            Ok(answers.collect())
        }
        .boxed()
    }

    /// Sizes are estimates, so the judge may still find a request too large. It is then halved, unless it is mostly state.
    async fn send(&self, batch: Vec<Question>, room: Room) -> Answers {
        let tokens: usize = batch.iter().map(split::size).sum();
        match self.persist(&batch).await {
            Ok(reply) => check::answers(&batch, reply.answers),
            Err(JudgeError::TooLarge) if tokens * 4 < self.state_tokens => Err(JudgeError::TooLarge),
            Err(JudgeError::TooLarge) if batch.len() == 1 => self.resolve(&batch, room.at_most(tokens * 2 / 3)).await,
            Err(JudgeError::TooLarge) => {
                let (front, back) = batch.split_at(batch.len() / 2);
                Ok([self.resolve(front, room).await?, self.resolve(back, room).await?].concat())
            }
            Err(error) => Err(error),
        }
    }

    async fn persist(&self, batch: &[Question]) -> Result<Reply, JudgeError> {
        let mut backoff = FIRST_WAIT;
        for _ in 0..self.limits.retries {
            let (cause, retry_after) = match self.attempt(batch).await {
                Err(JudgeError::Unavailable { cause, retry_after }) => (cause, retry_after),
                outcome => return outcome,
            };
            let wait = retry_after.unwrap_or_else(|| backoff.mul_f64(1.0 - fastrand::f64() / 4.0));
            if wait > LONGEST_ASKED_WAIT {
                let cause = format!("{cause}; it asks for a wait of {} s", wait.as_secs());
                return Err(JudgeError::Unavailable { cause, retry_after });
            }
            tracing::info!("the judge is unavailable ({cause}); trying again in {wait:.1?}");
            tokio::time::sleep(wait).await;
            backoff = (backoff * 2).min(LONGEST_WAIT);
        }
        self.attempt(batch).await
    }

    async fn attempt(&self, batch: &[Question]) -> Result<Reply, JudgeError> {
        self.spent.lock().0 += Usage { requests: 1, questions: batch.len() as u64, ..Usage::default() };
        let (asking, started) = (self.judge.ask(self.state, batch), Instant::now());
        let reply = match self.limits.timeout {
            Some(limit) => tokio::time::timeout(limit, asking)
                .await
                .map_err(|_| JudgeError::unavailable(format!("no answer within {limit:?}")))??,
            None => asking.await?,
        };
        tracing::debug!(
            ms = started.elapsed().as_millis(),
            model = reply.model.as_deref().map(printable),
            "the judge answered"
        );
        let (usage, model) = &mut *self.spent.lock();
        *usage += Usage { requests: 0, questions: 0, ..reply.usage };
        if let Some(answering) = &reply.model {
            *model = Some(printable(&cut(answering, 120)));
        }
        Ok(reply)
    }
}
