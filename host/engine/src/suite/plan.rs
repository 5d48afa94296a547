//! From options to the list of what is to run. All bad input is found here.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use jevhost_core::Reason;
use jevhost_core::result::{FlowResult, Shard};
use jevhost_flow::{Data, Error, Flow, Loader, Row};
use regex::RegexBuilder;

use super::discover::flow_files;
use super::{SuiteOptions, read_result};
use crate::journal::{Identities, Journal, Opening, RowState};
use crate::lock::Lock;

/// What did not pass in an earlier run, by file and row number.
type Unfinished = HashMap<(PathBuf, Option<u32>), FlowResult>;

pub(super) struct Plan {
    pub options: SuiteOptions,
    /// The selected flows of all shards.
    pub members: Vec<Member>,
    /// What this shard reports on, in order.
    pub jobs: Vec<Job>,
    pub data: Option<Data>,
    pub journal: Option<Arc<Journal>>,
}

pub(super) struct Member {
    pub flow: Arc<Flow>,
    pub lock: Arc<Lock>,
}

/// A flow, or a flow with one row.
pub(super) struct Job {
    pub member: usize,
    pub row: Option<usize>,
    pub standing: Standing,
}

/// What earlier runs have left of a job.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Due,
    Done,
    /// It was sent, and never proved.
    InDoubt,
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
        let files = flow_files(&options.paths, options.output.as_deref()).map_err(alone)?;
        let (flows, data) = read(loader, &files, &options)?;
        let unfinished = options.rerun.as_deref().map(unfinished).transpose().map_err(alone)?;
        let flows = select(flows, &options, unfinished.as_ref()).map_err(alone)?;
        let members = all(flows.into_iter().map(|flow| {
            let lock = Lock::of(&flow, options.lock, options.update)?;
            Ok(Member { flow: Arc::new(flow), lock: Arc::new(lock) })
        }))?;
        let locked = members.iter().filter(|member| member.lock.is_used());
        if let Some(second) = locked.duplicates_by(|member| &member.lock.path).next() {
            let title = format!("another flow has the lock {} too", second.lock.path.display());
            return Err(vec![Error::new(title).in_file(&second.flow.file).hint("rename one of them")]);
        }

        let mut plan = Self { members, jobs: Vec::new(), data: None, journal: None, options };
        match data {
            Some(data) => plan.plan_rows(data, unfinished.as_ref()).map_err(alone)?,
            None => {
                let own = (0..plan.members.len()).filter(|member| falls_to(plan.options.shard, *member));
                plan.jobs = own.map(|member| Job { member, row: None, standing: Standing::Due }).collect();
            }
        }
        Ok(plan)
    }

    fn plan_rows(&mut self, data: Data, unfinished: Option<&Unfinished>) -> Result<(), Error> {
        let (options, flow) = (&self.options, &self.members[0].flow);
        if let Some(number) = options.redo.iter().find(|number| !(1..=data.rows.len()).contains(&(**number as usize))) {
            let hint = format!("its rows count from 1 to {}, without the header", data.rows.len());
            return Err(Error::new(format_args!("there is no row {number} to redo")).in_file(&data.file).hint(hint));
        }
        let open = |path: &Path| {
            let identities = Identities::of(&data, options.key.as_deref())?;
            let SuiteOptions { shard, dry_run, .. } = *options;
            let opening = Opening { flow: &flow.name, data: &data, identities: &identities, shard, dry_run };
            Ok::<_, Error>((Arc::new(Journal::open(path, &opening)?), identities))
        };
        let (journal, identities) = options.journal.as_deref().map(open).transpose()?.unzip();
        let file = same_file(&flow.file);
        for (index, row) in data.rows.iter().enumerate() {
            // A row must stay with the journal that knows it, however the file is sorted or added to.
            let lot = identities.as_ref().map_or(index, |identities| identities.lot(index));
            let earlier = unfinished.map(|results| results.get(&(file.clone(), Some(row.number))));
            if !falls_to(options.shard, lot) || matches!(earlier, Some(None)) {
                continue;
            }
            let standing = match (journal.as_ref().map(|journal| journal.found(index)), earlier.flatten()) {
                _ if options.redo.contains(&row.number) => Standing::Due,
                (Some(RowState::Done), _) => Standing::Done,
                (Some(RowState::Attempted), _) => Standing::InDoubt,
                (None, Some(earlier)) if may_be_saved(earlier) && !flow.repeatable => Standing::InDoubt,
                _ => Standing::Due,
            };
            self.jobs.push(Job { member: 0, row: Some(index), standing });
        }
        (self.data, self.journal) = (Some(data), journal);
        Ok(())
    }
}

fn read(
    loader: &Loader<'_>,
    files: &[PathBuf],
    options: &SuiteOptions,
) -> Result<(Vec<Flow>, Option<Data>), Vec<Error>> {
    match (files, &options.data) {
        ([], _) => {
            let paths = options.paths.iter().map(|path| path.display()).join(", ");
            let hint = "a flow is a .yaml file whose name does not start with `_`; `jevhost init` writes one";
            Err(vec![Error::new(format_args!("there is no flow in {paths}")).hint(hint)])
        }
        (_, None) => Ok((all(files.iter().map(|file| loader.load(file)))?, None)),
        ([file], Some(data)) => match loader.load_with_data(file, data, options.encoding.as_deref()) {
            Ok((flow, data)) => Ok((vec![flow], Some(data))),
            Err(error) => Err(vec![error]),
        },
        (_, Some(_)) => Err(vec![Error::new(format_args!("--data takes one flow, and {} were found", files.len()))]),
    }
}

/// Every value, or else every error. One in a file that many flows include is told once.
pub(super) fn all<T>(results: impl IntoIterator<Item = Result<T, Error>>) -> Result<Vec<T>, Vec<Error>> {
    let (values, errors): (Vec<_>, Vec<_>) = results.into_iter().partition_result();
    if errors.is_empty() { Ok(values) } else { Err(errors.into_iter().unique_by(Error::to_string).collect()) }
}

fn select(mut flows: Vec<Flow>, options: &SuiteOptions, unfinished: Option<&Unfinished>) -> Result<Vec<Flow>, Error> {
    if !options.tags.is_empty() {
        let known = flows.iter().flat_map(|flow| flow.tags.clone()).unique().collect_vec();
        flows.retain(|flow| flow.tags.iter().any(|tag| options.tags.contains(tag)));
        if flows.is_empty() {
            let error = Error::new(format_args!("no flow has the tag {}", options.tags.join(" or ")));
            return Err(error.suggesting(&options.tags[0], known.iter().map(String::as_str)));
        }
    }
    if let Some(grep) = &options.grep {
        let pattern = RegexBuilder::new(grep).case_insensitive(true).build().ok();
        flows.retain(|flow| flow.name.contains(grep) || pattern.as_ref().is_some_and(|is| is.is_match(&flow.name)));
        if flows.is_empty() {
            let among = if options.tags.is_empty() { "" } else { " with that tag" };
            let error = Error::new(format_args!("no flow{among} has a name that matches {grep:?}"));
            return Err(error.hint("--grep takes a part of a name, or a regular expression"));
        }
    }
    if let Some((unfinished, result)) = unfinished.zip(options.rerun.as_ref()) {
        let files = unfinished.keys().filter(|(_, row)| row.is_some() == options.data.is_some()).map(|(file, _)| file);
        let files = files.unique().collect_vec();
        flows.retain(|flow| files.contains(&&same_file(&flow.file)));
        if flows.is_empty() {
            let error = Error::new("none of these flows is left to run again").in_file(result);
            return Err(error.hint("--rerun takes what did not pass, and needs the same folder and --data as that run"));
        }
    }
    Ok(flows)
}

fn unfinished(result: &Path) -> Result<Unfinished, Error> {
    let flows = read_result(result)?.flows.into_iter();
    let left = flows.filter(|flow| !flow.status.is_ok() || flow.reason == Some(Reason::NotRun));
    Ok(left.map(|flow| ((same_file(Path::new(&flow.file)), flow.row.map(|row| row.number)), flow)).collect())
}

fn may_be_saved(earlier: &FlowResult) -> bool {
    let has_written = earlier.steps.iter().any(|step| !step.commits.is_empty());
    earlier.reason == Some(Reason::EffectUnknown) || (has_written && earlier.reason != Some(Reason::Rejected))
}

fn same_file(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned())
}

fn falls_to(shard: Option<Shard>, lot: usize) -> bool {
    shard.is_none_or(|shard| lot % shard.count as usize + 1 == shard.index as usize)
}
