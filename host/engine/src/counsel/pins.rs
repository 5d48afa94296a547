//! Targets that the caller has picked by number. They stand in a step as words, so that a lock can keep them.

use itertools::Itertools;
use jevhost_policy::{CallError, Decided, Pending, View, wit};

use super::Counsel;
use super::ask::{Questioner, Unasked};
use crate::lock::Source;

impl Counsel {
    /// One verdict for each draft: the caller's own pick, or else that of the lock or the policies.
    pub(super) async fn verdicts(
        &self,
        view: &View,
        task: &wit::Task,
        drafts: &[Pending],
        judge: &Questioner<'_>,
    ) -> Result<Vec<(Decided, Source)>, CallError<Unasked>> {
        let picked = |pending: &Pending| {
            let wit::Draft { point, subject, .. } = &pending.draft;
            let pin =
                self.pins.lock().get(subject).filter(|_| matches!(point.as_str(), "target" | "bind"))?.on(judge.seen);
            let decided = self.keeper.accept_pick(view, task, pending, judge.given_scope, pin.and_then(|pin| pin.n));
            Some((decided, Source::Caller))
        };
        let picks = drafts.iter().map(picked).collect_vec();
        let open =
            drafts.iter().zip(&picks).filter(|(_, pick)| pick.is_none()).map(|(draft, _)| draft.clone()).collect_vec();
        if open.is_empty() {
            return Ok(picks.into_iter().flatten().collect());
        }
        let mut others =
            self.keeper.decide(&self.stack, view, task, &open, judge.given_scope, judge).await?.into_iter();
        Ok(picks.into_iter().filter_map(|pick| pick.or_else(|| others.next())).collect())
    }
}
