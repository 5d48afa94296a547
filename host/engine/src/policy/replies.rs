//! The record of what a flow's policies replied: the log of decisions, and what those in shadow would have changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use jevhost_core::result::{ShadowChange, ShadowResult, StepResult};
use jevhost_policy::{Effect, Notice};
use parking_lot::Mutex;

use super::runner::PolicyRunner;
use crate::decision_log::{Entry, StepNote};
use crate::halt::Halt;
use crate::host::Host;
use crate::page::Observer;
use crate::recorder::Recorder;

/// The different changes that a result keeps, for each policy of a flow. The rest are only counted.
const CHANGES_KEPT: usize = 20;

pub(crate) struct Replies {
    host: Host,
    flow: String,
    row: Option<u32>,
    observer: Arc<Observer>,
    recorder: Arc<Recorder>,
    halt: Arc<Halt>,
    /// By each policy's place in the stack.
    shadows: Mutex<BTreeMap<usize, ShadowResult>>,
}

impl Replies {
    /// Begins to listen to the runner's policies.
    pub fn of(runner: &mut PolicyRunner, flow: String, row: Option<u32>) -> Arc<Self> {
        let replies = Arc::new(Self {
            host: runner.host.clone(),
            flow,
            row,
            observer: Arc::clone(&runner.observer),
            recorder: Arc::clone(&runner.recorder),
            halt: Arc::clone(&runner.halt),
            shadows: Mutex::default(),
        });
        let (listener, is_logged) = (Arc::clone(&replies), runner.host.0.decisions.is_some());
        runner.stack.listen(Arc::new(move |notice: &Notice<'_>| listener.note(notice)), is_logged);
        replies
    }

    pub fn shadows(&self) -> Vec<ShadowResult> {
        self.shadows.lock().values().cloned().collect()
    }

    fn note(&self, notice: &Notice<'_>) {
        let mut step = self.step();
        let redactor = self.observer.redactor();
        step.text = redactor.message(&step.text);
        let [intent, reply, reason] =
            [notice.intent.as_str(), notice.reply.as_str(), notice.reason].map(|text| redactor.release_message(text));
        let shadow = notice.shadow.as_ref().map(|shadow| (shadow.effect, redactor.release_message(&shadow.actual)));
        drop(redactor);

        let abstains = shadow.as_ref().is_some_and(|(effect, _)| *effect == Effect::Abstains);
        if let Some(log) = self.host.0.decisions.as_ref().filter(|_| !abstains) {
            let written = log.append(&Entry {
                run: &self.host.0.run_id,
                flow: &self.flow,
                row: self.row,
                step: &step,
                url: notice.url,
                policy: notice.policy.name(),
                digest: notice.policy.digest(),
                mode: notice.policy.spec().mode.to_string(),
                call: notice.call.name(),
                point: notice.call.point(),
                intent: &intent,
                reply: &reply,
                reason: &reason,
                actual: shadow.as_ref().map(|(_, actual)| actual.as_str()),
            });
            written.unwrap_or_else(|failure| self.halt.raise(failure));
        }
        if let Some((effect, actual)) = shadow {
            let change = ShadowChange { file: step.file, line: step.line, intent, reply, reason, actual, times: 1 };
            self.count(notice, effect, change);
        }
    }

    /// What comes between two steps, or after the last, belongs to the earlier one.
    fn step(&self) -> StepNote {
        let note = |step: &StepResult| StepNote {
            file: step.file.clone(),
            line: step.line,
            kind: step.kind.clone(),
            text: step.text.clone(),
        };
        let running = note(&self.recorder.current().result);
        if !running.kind.is_empty() {
            return running;
        }
        self.recorder.finished().steps.last().map(|step| note(step)).unwrap_or_default()
    }

    fn count(&self, notice: &Notice<'_>, effect: Effect, change: ShadowChange) {
        let mut shadows = self.shadows.lock();
        let shadow = shadows.entry(notice.place).or_insert_with(|| ShadowResult {
            policy: notice.policy.name().to_owned(),
            digest: notice.policy.digest().to_owned(),
            ..ShadowResult::default()
        });
        shadow.decisions += 1;
        shadow.needs_judge += u64::from(effect == Effect::Unknown);
        if effect == Effect::Changes {
            shadow.changed += 1;
            if let Some(same) = shadow.changes.iter_mut().find(|other| other.is_like(&change)) {
                same.times += 1;
            } else if shadow.changes.len() < CHANGES_KEPT {
                shadow.changes.push(change);
            }
        }
    }
}
