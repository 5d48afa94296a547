//! What a lock has to do with the end of a step.

use std::sync::Arc;
use std::time::Duration;

use jevhost_core::{Reason, Status};
use jevhost_policy::View;

use super::Session;
use crate::failure::Result;

/// Long enough for a clock that shows seconds to move.
const BETWEEN_LOOKS: Duration = Duration::from_millis(1100);

impl Session {
    /// A step with a miss cannot pass, and whatever it could not find or decide comes from the miss.
    pub(super) fn against_lock<T>(&self, outcome: Result<T>) -> Result<T> {
        let stands = outcome.as_ref().is_err_and(|failure| {
            failure.status() > Status::Failed || matches!(failure.reason, Reason::EffectUnknown | Reason::Rejected)
        });
        self.counsel.keeper.miss().filter(|_| !stands).map_or(outcome, Err)
    }

    /// After a claim has been recorded, finds what on its page changes by itself.
    pub(super) async fn look_again(&self) {
        let is_about_page = !self.has_acted && self.modifiers.state.is_none() && self.open_context().is_some();
        if !(is_about_page && self.counsel.keeper.wants_second_look()) {
            return;
        }
        let first = self.counsel.last_seen();
        tokio::time::sleep(BETWEEN_LOOKS).await;
        if let Ok(second) = self.observe().await {
            let [first, second] = [first, second].map(|seen| View::new(Arc::clone(&seen.page), false));
            self.counsel.keeper.look_again(&first, &second);
        }
    }
}
