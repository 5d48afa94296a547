//! One job after another: its attempts, its sign-in, its row in the journal and its lock.

use std::sync::Arc;

use itertools::Itertools;
use jevhost_core::result::{FlowResult, StepResult};
use jevhost_core::{Reason, Status};

use super::Progress;
use super::back_off::LONGEST_WAIT;
use super::login::SignIns;
use super::row_gate::RowGate;
use super::run::Run;
use crate::failure::{Failure, Result};
use crate::lock::{LockFile, LockReplay};
use crate::session::ended;
use crate::{CommitGate, RunOptions, Session};

pub(super) struct Worker {
    run: Arc<Run>,
    sign_ins: SignIns,
    /// The next job, whose browser context was made while the last one ran.
    ready: Option<Attempt>,
}

struct Attempt {
    job: usize,
    session: Session,
    gate: Option<Arc<RowGate>>,
    /// What its sign-in is known by, if it has a `login`.
    sign_in: Option<String>,
}

struct Attempted {
    result: FlowResult,
    outcome: Result<()>,
    committed: bool,
}

impl Worker {
    pub fn new(run: Arc<Run>) -> Self {
        Self { run, sign_ins: SignIns::default(), ready: None }
    }

    pub async fn work(mut self) {
        while let Some(job) = self.run.take() {
            let result = self.run_job(job).await;
            self.run.complete(job, result);
        }
        if let Some(unused) = self.ready.take() {
            unused.session.close().await;
        }
    }

    async fn run_job(&mut self, job: usize) -> FlowResult {
        let run = Arc::clone(&self.run);
        let flow = &run.plan.member(job).flow;
        let mut earlier = run.blank_result(job);
        loop {
            let attempt = earlier.attempts + 1;
            (run.progress)(Progress::Started { job, flow, row: earlier.row, attempt });
            let Attempted { mut result, outcome, committed } = self.attempt(job).await;
            result.attempts = attempt;
            result.usage += earlier.usage;
            result.duration_ms += earlier.duration_ms;
            let Err(failure) = outcome else { return result };
            if failure.ends_run {
                run.end(&failure.message);
            }
            if attempt > run.plan.options.retries || !is_worth_retrying(&failure) || run.stop.is_requested() {
                return result;
            }
            if committed && !flow.repeatable {
                let remedy = "if that is safe, give it `repeatable: true`";
                run.host.warn(format!("{} had committed, so it was not tried again: {remedy}", flow.file.display()));
                return result;
            }
            earlier = result;
        }
    }

    async fn attempt(&mut self, job: usize) -> Attempted {
        let host = self.run.host.clone();
        let has_profile = self.run.plan.member(job).flow.browser.profile.is_some();
        let _turn = if has_profile { Some(host.0.profile_turn.lock().await) } else { None };
        let prepared = match self.ready.take_if(|ready| ready.job == job) {
            Some(ready) => Ok(ready),
            None => self.prepare(job).await,
        };
        let Attempt { mut session, gate, sign_in, .. } = match prepared {
            Ok(attempt) => attempt,
            Err(failure) => {
                let outcome = Err(failure);
                return Attempted { result: ended(self.run.blank_result(job), &outcome), outcome, committed: false };
            }
        };

        if let Some(site) = &session.base {
            self.run.stop.0.run_until_cancelled(self.run.back_off.wait(site)).await;
        }
        session.recorder.restart_clock();
        let opened = match &sign_in {
            Some(key) => self.sign_ins.enter(key, &mut session).await,
            None => session.open().await,
        };
        // A context that was made before this sign-in would start without it.
        if let Some(stale) = self.ready.take() {
            stale.session.close().await;
        }
        let looks_ahead =
            opened.is_ok() && session.page.opened().is_some() && session.flow.browser.save_state.is_none();
        let (mut outcome, ready) = tokio::join!(session.run_opened(opened), self.prepare_next(looks_ahead));
        self.ready = ready;
        session.close().await;
        // A request may have left in the moment before that.
        session.note_late_commits();
        self.run.note_sites(&session.policies.stack);

        if let Some((site, wait)) = session.base.as_ref().zip(session.ledger.retry_after()) {
            self.run.back_off.note(site, wait);
            if wait > LONGEST_WAIT {
                self.run.end(format!("the site asks for a wait of {} minutes (Retry-After)", wait.as_secs() / 60));
            }
        }
        if let Some(gate) = gate {
            outcome = gate.settle(&outcome, &session.ledger).await.and(outcome);
        }
        if outcome.as_ref().err().is_none_or(|failure| failure.reason == Reason::ExpectedStatus) {
            let login = sign_in.and_then(|key| self.sign_ins.recording(&key));
            outcome = self.record(job, &session, login).and(outcome);
        }
        let healed = session.recorder.finished().healed.iter().copied().unique().collect();
        let result = FlowResult { healed, ..session.result(&outcome) };
        Attempted { result, outcome, committed: session.ledger.has_committed() }
    }

    async fn prepare(&self, job: usize) -> Result<Attempt> {
        let Run { plan, host, cache, stop, .. } = &*self.run;
        let (member, row) = (plan.member(job), plan.row(job));
        let journal = plan.journal.as_ref().filter(|_| !plan.options.dry_run);
        let gate = journal
            .zip(plan.jobs[job].row)
            .map(|(journal, row)| Arc::new(RowGate { journal: Arc::clone(journal), row }));
        let sign_in = SignIns::key(&member.flow, row, &host.0.run_id)?;
        let progress = Arc::clone(&self.run.progress);
        let on_step = move |step: &StepResult| progress(Progress::Step { job, step });
        let options = RunOptions {
            row: row.cloned(),
            storage_state: sign_in
                .as_ref()
                .and_then(|key| self.sign_ins.state(key))
                .filter(|_| member.flow.browser.profile.is_none()),
            dry_run: plan.options.dry_run,
            tracing: plan.options.tracing,
            gate: gate.clone().map(|gate| gate as Arc<dyn CommitGate>),
            budgets: self.run.budgets.clone(),
            on_step: Some(Arc::new(on_step)),
            interrupt: stop.0.clone(),
            ..RunOptions::default()
        };
        let lock = LockReplay::new(Arc::clone(&member.lock), cache.clone(), &member.flow.ignore, &host.0.run_id);
        let session = Session::with_lock(host, Arc::clone(&member.flow), options, lock).await?;
        Ok(Attempt { job, session, gate, sign_in })
    }

    /// With one worker, creates the next context while this flow runs, as that is a large part of a short flow.
    async fn prepare_next(&self, looks_ahead: bool) -> Option<Attempt> {
        let settings = self.run.host.settings();
        let is_unseen = !settings.headed && settings.cdp.is_none();
        let job = self.run.peek().filter(|_| looks_ahead && is_unseen && self.run.workers == 1)?;
        if self.run.plan.member(job).flow.browser.profile.is_some() {
            return None;
        }
        // Whatever goes wrong here is met again, and reported, when the job's turn comes.
        let attempt = self.prepare(job).await.ok()?;
        attempt.session.page.adapter().await.ok()?;
        Some(attempt)
    }

    fn record(&self, job: usize, session: &Session, login: Option<LockFile>) -> Result<()> {
        let lock = &self.run.plan.member(job).lock;
        if lock.writes && !self.run.plan.options.dry_run {
            let mut recording = login.unwrap_or_default();
            recording.absorb(session.policies.lock.recording());
            return self.run.record(job, recording);
        }
        if !session.recorder.finished().healed.is_empty() {
            self.run.host.warn(format!("{} is out of date: --update writes what was healed", lock.path.display()));
        }
        Ok(())
    }
}

/// Whether another attempt could go differently, and may be made. What a policy has stopped or broken stays so.
fn is_worth_retrying(failure: &Failure) -> bool {
    matches!(failure.status(), Status::Failed | Status::Inconclusive | Status::Error)
        && !matches!(failure.reason, Reason::PolicyError | Reason::WriteError)
        && failure.policy.is_none()
        && !failure.ends_run
}
