//! What the policies would decide in code alone.

use itertools::Itertools;
use jevhost_core::Reason;
use jevhost_policy::{CallError, node_of_key, wit};

use super::request::{DecisionRequest, Ruling};
use super::runner::PolicyRunner;
use crate::failure::{Failure, Result};
use crate::lock::NoJudge;
use crate::page::Observation;

impl PolicyRunner {
    pub fn has_no_judge(&self) -> bool {
        self.host.settings().judge.name() == "none"
    }

    /// Only a judge could decide it on this page, and there is none. Code may yet decide it on a later one.
    pub fn lacks_judge(&self, failure: &Failure) -> bool {
        failure.reason == Reason::JudgeError && self.has_no_judge()
    }

    /// The node that each request of a step of this kind would get, unless one gets none or needs a judge. That is no
    /// part of the running step, or of a lock.
    pub async fn nodes_by_code(
        &self,
        seen: &Observation,
        step: &str,
        requests: &[DecisionRequest],
    ) -> Result<Option<Vec<u32>>> {
        let (view, current) = self.arguments(seen);
        let instruction = requests.iter().map(|request| &request.subject).join(", ");
        let task = wit::Task { extras: current.extras, ..wit::Task::new(step, &instruction) };
        let drafts = requests.iter().enumerate().map(|(index, request)| request.pending(index, &view)).collect();
        let drafts = self.stack.revise(&view, &task, drafts).await?;
        let decided = match self.stack.decide_unobserved(&view, &task, &drafts, &NoJudge).await {
            Ok(decided) => decided,
            Err(CallError::Asker(())) => return Ok(None),
            Err(CallError::Policy(error)) => return Err(error.into()),
        };
        let node = |verdict: &wit::Verdict| {
            let is_decided = verdict.status.parse() == Ok(Ruling::Decided);
            verdict.keys.iter().exactly_one().ok().filter(|_| is_decided).and_then(|key| node_of_key(key))
        };
        Ok(decided.iter().map(|decided| node(&decided.verdict)).collect())
    }
}
