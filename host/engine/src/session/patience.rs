//! Waiting by what the page does.

use std::time::{Duration, Instant};

use super::Session;
use crate::failure::Result;

/// Some changes, such as the end of a transition, come with no event.
const LONGEST_PAUSE: Duration = Duration::from_millis(200);
/// A page that never rests must not keep a core busy.
const SHORTEST_PAUSE: Duration = Duration::from_millis(20);
/// Nor may it be judged over and over: each round that asked the judge adds this to the pause.
const PAUSE_AFTER_JUDGING: Duration = Duration::from_millis(400);

/// One wait for the page. The time that policies, the judge and people take is left out.
pub(crate) struct Patience {
    began: Instant,
    thinking_before: Duration,
    limit: Duration,
    requests: u64,
    judged_rounds: u32,
}

impl Session {
    /// As long as the step's timeout.
    pub(crate) fn patience(&self) -> Patience {
        self.patience_of(self.timeout())
    }

    pub(crate) fn patience_of(&self, limit: Duration) -> Patience {
        let (thinking_before, requests) = (self.counsel.thinking_time(), self.counsel.usage().requests);
        Patience { began: Instant::now(), thinking_before, limit, requests, judged_rounds: 0 }
    }

    pub(crate) fn waited(&self, patience: &Patience) -> Duration {
        patience.began.elapsed().saturating_sub(self.counsel.thinking_time() - patience.thinking_before)
    }

    /// Waits until it is worth looking again. False once the time is up.
    pub(crate) async fn pause(&self, patience: &mut Patience) -> Result<bool> {
        self.counsel.check_halt()?;
        let left = patience.limit.saturating_sub(self.waited(patience));
        if left.is_zero() {
            return Ok(false);
        }
        let requests = self.counsel.usage().requests;
        let judged = std::mem::replace(&mut patience.requests, requests) < requests;
        patience.judged_rounds += u32::from(judged);
        let shortest = if judged { PAUSE_AFTER_JUDGING * patience.judged_rounds } else { SHORTEST_PAUSE };
        let context = self.context().await?;
        let (changed, ()) =
            tokio::join!(context.changed(left.min(LONGEST_PAUSE)), tokio::time::sleep(left.min(shortest)));
        self.counsel.check_halt()?;
        changed?;
        Ok(true)
    }
}
