//! The durable record of which rows of a data file have been sent, so that none is sent twice.

mod identity;
mod store;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use jevhost_core::result::Shard;
use jevhost_flow::{Data, Error};
use parking_lot::Mutex;

pub(crate) use self::identity::Identities;
use self::store::{Store, Terms};

/// What the journal knows of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum RowState {
    /// Nothing has been sent.
    Waiting,
    /// A commit may have left, and nothing has proved what became of it.
    Attempted,
    /// The site refused it, so it may be sent again.
    Rejected,
    Done,
}

/// One flow's part of a journal file, which no other process can open while this lives.
pub(crate) struct Journal {
    path: PathBuf,
    flow: String,
    store: Mutex<Store>,
    /// For each row of the data: its id, and its state when the journal was opened.
    rows: Vec<(String, RowState)>,
    pub warning: Option<String>,
}

pub(crate) struct Opening<'a> {
    pub flow: &'a str,
    pub data: &'a Data,
    pub identities: &'a Identities,
    pub shard: Option<Shard>,
    /// Leave the file as it is.
    pub dry_run: bool,
}

impl Journal {
    pub fn open(path: &Path, opening: &Opening<'_>) -> Result<Self, Error> {
        let opened = if opening.dry_run && !path.exists() { Store::in_memory() } else { Store::open(path) };
        opened.and_then(|store| Self::enrol(store, path, opening)).map_err(|fault| fault.explain().in_file(path))
    }

    /// Finds each row of the data in the journal, and adds those that are new.
    fn enrol(store: Store, path: &Path, opening: &Opening<'_>) -> Result<Self, store::Fault> {
        let Opening { flow, identities, .. } = *opening;
        let flows = store.flows()?;
        let warning = (!flows.is_empty() && !flows.contains_key(flow)).then(|| {
            let known = flows.keys().map(|name| format!("{name:?}")).join(", ");
            format!("{} has rows of {known} only: for {flow:?}, every row counts as new", path.display())
        });
        let terms = next_terms(flows.get(flow), opening)?;

        let mut known = store.rows(flow)?;
        let (mut rows, mut first_new) = (Vec::new(), None);
        for (index, row) in opening.data.rows.iter().enumerate() {
            let (id, by_content) = (identities.id(index, store.salt()), identities.content_id(index, store.salt()));
            let state = match known.remove(&id) {
                Some(state) => Some(state),
                // The journal was begun with no key.
                None => known.remove(&by_content),
            };
            first_new = first_new.or(state.is_none().then_some(row.line));
            let state = state.unwrap_or(RowState::Waiting);
            store.enrol(flow, &id, &by_content, state, row)?;
            rows.push((id, state));
        }

        let is_sent = |state: &RowState| matches!(state, RowState::Attempted | RowState::Done);
        let gone = known.iter().filter(|(id, state)| Identities::is_by_content(id) && is_sent(state)).count();
        if let Some(line) = first_new.filter(|_| gone > 0) {
            let data = opening.data.file.display();
            let title = format!(
                "{gone} of the rows that were sent are no longer in {data}, and line {line} is new: \
                 if it is one of them, edited, it would be sent twice"
            );
            let hint = "run once with the data as it was and --key COLUMN, naming a column that tells rows apart, \
                        then go on with that key; or, if the new rows are all different ones, use a new journal";
            return Err(Error::new(title).hint(hint).into());
        }
        store.set_terms(flow, &terms)?;
        store.finish_opening(!opening.dry_run)?;
        Ok(Self { path: path.to_owned(), flow: flow.to_owned(), store: Mutex::new(store), rows, warning })
    }

    /// The state in which this run found a row.
    pub fn found(&self, index: usize) -> RowState {
        self.rows[index].1
    }

    /// Returns once the state is on the disk. The error is a message for a person.
    pub async fn mark(self: &Arc<Self>, index: usize, state: RowState) -> Result<(), String> {
        let journal = Arc::clone(self);
        let write = move || journal.store.lock().mark(&journal.flow, &journal.rows[index].0, state);
        let failed = |cause: String| format!("the journal {} cannot be written: {cause}", self.path.display());
        let written = tokio::task::spawn_blocking(write).await.map_err(|error| failed(error.to_string()))?;
        written.map_err(|error| failed(error.to_string()))?;
        // SQLite would go on writing to a file that has no name any more.
        if self.path.exists() { Ok(()) } else { Err(failed("it has been moved or deleted".to_owned())) }
    }
}

/// Refuses a way of naming or sharing rows under which the journal would not know those that were sent.
fn next_terms(earlier: Option<&Terms>, opening: &Opening<'_>) -> Result<Terms, Error> {
    let key = opening.identities.key().map(str::to_owned);
    let Shard { index, count } = opening.shard.unwrap_or(Shard { index: 1, count: 1 });
    let mut terms = Terms { key, shard_count: count, shards: HashSet::from([index]) };
    let Some(earlier) = earlier else { return Ok(terms) };
    if let Some(column) = earlier.key.as_ref().filter(|_| earlier.key != terms.key) {
        let title = format!("this journal knows its rows by the column `{column}`");
        return Err(Error::new(title).hint(format_args!("run with --key \"{column}\"")));
    }
    let before = earlier.shard_count;
    if before == count {
        terms.shards.extend(&earlier.shards);
    } else if earlier.shards.len() < before as usize {
        let title = format!("this journal holds only a part of {before} shards, and cannot know what the rest sent");
        return Err(Error::new(title).hint(format_args!("keep to --shard I/{before}")));
    }
    Ok(terms)
}
