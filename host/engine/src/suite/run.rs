//! What the workers of one run share: the queue, the results, and the reasons to stop.

use std::sync::Arc;
use std::time::Instant;

use indexmap::IndexMap;
use jevhost_core::result::{FlowResult, Row, RunResult, SCHEMA};
use jevhost_core::{Reason, Status};
use jevhost_policy::Stack;
use parking_lot::Mutex;
use tokio::task::JoinSet;

use super::back_off::BackOff;
use super::job::JobState;
use super::plan::Plan;
use super::{Progress, ProgressListener, Stop};
use crate::Host;
use crate::budgets::BudgetBook;
use crate::failure::{Failure, Result};
use crate::lock::{DecisionCache, Lock, LockFile};
use crate::recorder::millis;
use crate::session::ended;

const BAD_ROWS_IN_A_ROW: u32 = 3;

pub(super) struct Run {
    pub plan: Arc<Plan>,
    pub host: Host,
    pub progress: ProgressListener,
    pub stop: Stop,
    pub workers: usize,
    pub back_off: BackOff,
    pub cache: Option<Arc<DecisionCache>>,
    /// Those of its journal, if it has one.
    pub budgets: Option<BudgetBook>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    next: usize,
    results: Vec<Option<FlowResult>>,
    /// Those that count towards `--bail`.
    bad: u32,
    /// Why no further job starts.
    ending: Option<String>,
    /// What the rows that passed have decided.
    recording: Option<LockFile>,
    /// The policies with `sites`, by the warning that each would get, and whether any flow has matched those.
    sites_matched: IndexMap<String, bool>,
}

impl Run {
    pub fn new(plan: Arc<Plan>, host: Host, progress: ProgressListener, stop: Stop, workers: usize) -> Arc<Self> {
        let state = Mutex::new(State { results: vec![None; plan.jobs.len()], ..State::default() });
        Arc::new(Self {
            cache: plan.data.is_some().then(Arc::default),
            budgets: plan.journal.as_ref().map(|journal| BudgetBook::of(journal, plan.options.dry_run)),
            plan,
            host,
            progress,
            stop,
            workers,
            back_off: BackOff::default(),
            state,
        })
    }

    /// `worker` gives the work of one worker.
    pub async fn finish<W>(self: Arc<Self>, worker: fn(Arc<Self>) -> W) -> RunResult
    where
        W: Future<Output = ()> + Send + 'static,
    {
        let began = Instant::now();
        for warning in self.plan.journal.iter().flat_map(|journal| &journal.warnings) {
            self.host.warn(warning);
        }
        self.report_earlier_jobs();
        let workers: JoinSet<()> = (0..self.workers).map(|_| worker(Arc::clone(&self))).collect();
        workers.join_all().await;

        let mut status = Status::Passed;
        if self.report_unstarted_jobs() && self.stop.is_requested() {
            status = Status::Stopped;
        }
        let State { results, recording, sites_matched, .. } = std::mem::take(&mut *self.state.lock());
        sites_matched.into_iter().filter(|(_, matched)| !matched).for_each(|(warning, _)| self.host.warn(warning));
        if let Some(Err(failure)) = recording.map(|recording| write_lock(&self.plan.members[0].lock, &recording)) {
            status = failure.status();
            self.host.warn(failure.message);
        }
        let flows: Vec<FlowResult> = results.into_iter().flatten().collect();
        status = flows.iter().map(|flow| flow.status).fold(status, Status::max);
        let passed_whole = status.is_ok() && flows.iter().all(|flow| flow.reason != Some(Reason::NotRun));
        if let Some(journal) = self.plan.journal.as_ref().filter(|_| passed_whole && !self.plan.options.dry_run)
            && let Err(message) = journal.mark_run_passed().await
        {
            self.host.warn(message);
        }
        RunResult {
            schema: SCHEMA,
            status,
            judge: self.host.judge_info(),
            shard: self.plan.options.shard,
            duration_ms: millis(began.elapsed()),
            warnings: self.host.warnings(),
            flows,
            other_rows: self.plan.other_rows.clone(),
        }
    }

    /// The job that the next free worker will get.
    pub fn peek(&self) -> Option<usize> {
        self.next_due(&self.state.lock())
    }

    pub fn take(&self) -> Option<usize> {
        let mut state = self.state.lock();
        let job = self.next_due(&state)?;
        state.next = job + 1;
        Some(job)
    }

    fn next_due(&self, state: &State) -> Option<usize> {
        let goes_on = state.ending.is_none() && !self.stop.is_requested();
        (state.next..self.plan.jobs.len()).find(|job| self.plan.jobs[*job].state == JobState::Due).filter(|_| goes_on)
    }

    /// Starts no further job.
    pub fn end(&self, why: impl Into<String>) {
        self.state.lock().ending.get_or_insert_with(|| why.into());
    }

    /// Takes the result of a job that was run.
    pub fn complete(&self, job: usize, result: FlowResult) {
        let has_rows = self.plan.data.is_some();
        let bad = {
            let mut state = self.state.lock();
            state.bad = if !result.status.is_ok() {
                state.bad + 1
            } else if has_rows {
                0
            } else {
                state.bad
            };
            state.bad
        };
        let most = self.plan.options.bail.unwrap_or(if has_rows { BAD_ROWS_IN_A_ROW } else { 0 });
        if most > 0 && bad >= most {
            let counted = if has_rows { "bad rows in a row" } else { "flows that did not pass" };
            self.end(format!("the limit of {most} for {counted} was reached (--bail)"));
        }
        self.report(job, result);
    }

    /// Keeps what a job that passed has decided. The rows of a flow share its lock, which is written after the last.
    pub fn record(&self, job: usize, recording: LockFile) -> Result<()> {
        if self.plan.data.is_none() {
            return write_lock(&self.plan.member(job).lock, &recording);
        }
        self.state.lock().recording.get_or_insert_default().absorb(recording);
        Ok(())
    }

    /// A policy is warned of only if it applied in no flow at all.
    pub fn note_sites(&self, stack: &Stack) {
        let known = &mut self.state.lock().sites_matched;
        for (warning, matched) in stack.site_warnings() {
            *known.entry(warning).or_default() |= matched;
        }
    }

    pub fn blank_result(&self, job: usize) -> FlowResult {
        let flow = &self.plan.member(job).flow;
        let row = self.plan.row(job).map(|row| Row { number: row.number, line: row.line });
        FlowResult { file: flow.file.display().to_string(), name: flow.name.clone(), row, ..FlowResult::default() }
    }

    fn report(&self, job: usize, result: FlowResult) {
        let result = FlowResult { row_id: self.plan.jobs[job].row_id.clone(), ..result };
        (self.progress)(Progress::Finished { job, result: &result });
        self.state.lock().results[job] = Some(result);
    }

    fn report_unrun(&self, job: usize, reason: Reason, message: impl Into<String>) {
        self.report(job, ended(self.blank_result(job), &Err(Failure::new(reason, message))));
    }

    /// Reports the jobs that earlier runs have finished, or have left in doubt.
    fn report_earlier_jobs(&self) {
        for job in 0..self.plan.jobs.len() {
            match self.plan.jobs[job].state {
                JobState::Due => {}
                JobState::Done => self.report_unrun(job, Reason::AlreadyDone, "an earlier run finished it"),
                JobState::InDoubt => {
                    let doubt = "an earlier run may have saved it, and did not prove that";
                    let message = format!("{doubt}: look in the site, and if it is not there, {}", self.remedy(job));
                    self.report_unrun(job, Reason::EffectUnknown, message);
                }
            }
        }
    }

    fn remedy(&self, job: usize) -> String {
        match self.plan.row(job) {
            Some(row) => format!("add --redo {} to this command", row.number),
            None => "run it without --rerun; if it is safe to repeat, give it `repeatable: true`".to_owned(),
        }
    }

    /// Whether any job was left.
    fn report_unstarted_jobs(&self) -> bool {
        let (left, why) = {
            let state = self.state.lock();
            let left: Vec<usize> = (0..state.results.len()).filter(|job| state.results[*job].is_none()).collect();
            (left, state.ending.clone().unwrap_or_else(|| "the run was interrupted".to_owned()))
        };
        left.iter().for_each(|job| self.report_unrun(*job, Reason::NotRun, &why));
        if !left.is_empty() {
            self.host.warn(format!("{} of {} did not run: {why}", left.len(), self.plan.jobs.len()));
        }
        !left.is_empty()
    }
}

fn write_lock(lock: &Lock, recording: &LockFile) -> Result<()> {
    recording.write(&lock.path).map_err(|error| Failure::unwritten(&lock.path, &error))
}
