//! From options to the list of what is to run. All bad input is found here.

use std::sync::Arc;

use itertools::Itertools;
use jevhost_core::result::OtherRow;
use jevhost_flow::{Data, Error, Flow, Loader, Row};

use super::discover::flow_files;
use super::job::{Job, JobState};
use super::options::SuiteOptions;
use super::rerun::Rerun;
use super::rows::{RowPlan, plan_rows};
use super::select::{all, read, select};
use crate::journal::Journal;
use crate::lock::Lock;

pub(super) struct Plan {
    pub options: SuiteOptions,
    /// The selected flows of all shards.
    pub members: Vec<Member>,
    /// What this shard reports on, in order.
    pub jobs: Vec<Job>,
    pub data: Option<Data>,
    pub journal: Option<Arc<Journal>>,
    pub other_rows: Vec<OtherRow>,
}

pub(super) struct Member {
    pub flow: Arc<Flow>,
    pub lock: Arc<Lock>,
}

impl Plan {
    pub fn member(&self, job: usize) -> &Member {
        &self.members[self.jobs[job].member]
    }

    pub fn row(&self, job: usize) -> Option<&Row> {
        self.data.as_ref()?.rows.get(self.jobs[job].row?)
    }

    pub fn load(loader: &Loader<'_>, options: SuiteOptions) -> Result<Self, Vec<Error>> {
        let alone = |error| vec![error];
        options.check().map_err(alone)?;
        let files = flow_files(&options.paths, options.output.as_deref(), loader.config).map_err(alone)?;
        let (flows, data) = read(loader, &files, &options)?;
        let rerun =
            options.rerun.as_deref().map(|path| Rerun::read(path, data.is_some())).transpose().map_err(alone)?;
        let flows = select(flows, &options, rerun.as_ref()).map_err(alone)?;
        let members = all(flows.into_iter().map(|flow| {
            let lock = Lock::of(&flow, options.lock, options.update)?;
            Ok(Member { flow: Arc::new(flow), lock: Arc::new(lock) })
        }))?;
        let locked = members.iter().filter(|member| member.lock.is_used());
        if let Some(second) = locked.duplicates_by(|member| &member.lock.path).next() {
            let title = format!("another flow has the lock {} too", second.lock.path.display());
            return Err(vec![Error::new(title).in_file(&second.flow.file).hint("rename one of them")]);
        }

        let RowPlan { jobs, journal, other_rows } = match &data {
            Some(data) => plan_rows(&members[0].flow, data, &options, rerun.as_ref()).map_err(alone)?,
            None => RowPlan { jobs: flow_jobs(&members, &options, rerun.as_ref()), ..RowPlan::default() },
        };
        Ok(Self { options, members, jobs, data, journal: journal.map(Arc::new), other_rows })
    }
}

fn flow_jobs(members: &[Member], options: &SuiteOptions, rerun: Option<&Rerun>) -> Vec<Job> {
    let job = |member: usize| {
        let in_doubt = rerun.is_some_and(|rerun| rerun.doubts(&members[member].flow));
        Job { member, row: None, row_id: None, state: if in_doubt { JobState::InDoubt } else { JobState::Due } }
    };
    (0..members.len()).filter(|member| options.takes(*member)).map(job).collect()
}
