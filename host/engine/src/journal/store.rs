//! The journal's SQLite file.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use indexmap::IndexMap;
use itertools::Itertools;
use jevhost_flow::{Error, Row};
use rusqlite::{Connection, ErrorCode, OpenFlags, params};

use super::RowState;

/// `JEVH`, in the file's header.
const APPLICATION_ID: i32 = 0x4a45_5648;
const VERSION: i32 = 1;

pub(super) struct Store {
    connection: Connection,
    salt: String,
}

/// How a flow's rows were named and shared out.
pub(super) struct Terms {
    pub key: Option<String>,
    pub shard_count: u32,
    pub shards: HashSet<u32>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Refused(#[from] Error),
}

impl Fault {
    pub fn explain(self) -> Error {
        match self {
            Self::Refused(error) => error,
            Self::Sqlite(error) => match error.sqlite_error_code() {
                Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                    Error::new("another process is using this journal")
                        .hint("wait for it to end; shards that run side by side need a journal each")
                }
                Some(ErrorCode::NotADatabase) => not_a_journal(),
                Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly) => {
                    Error::new("the journal cannot be opened for writing")
                        .hint("name a file in a folder that exists, and that you may write in")
                }
                _ => Error::new(format_args!("the journal cannot be used: {error}")),
            },
        }
    }
}

fn not_a_journal() -> Error {
    Error::new("this file is not a jevhost journal").hint("name the journal of an earlier run, or a new file")
}

impl Store {
    /// Takes the file for this process alone, and begins the transaction that [`Self::finish_opening`] ends.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        // With a folder before it, a name such as `:memory:` or `file:x` is only a name.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        Self::begin(Connection::open_with_flags(Path::new(".").join(path), flags)?)
    }

    pub fn in_memory() -> Result<Self, Fault> {
        Self::begin(Connection::open_in_memory()?)
    }

    fn begin(connection: Connection) -> Result<Self, Fault> {
        connection.busy_timeout(Duration::ZERO)?;
        // No write-ahead log: the one file then holds all that was committed, also for someone who copies it after a crash.
        connection.execute_batch(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; BEGIN EXCLUSIVE",
        )?;
        let number = |query: &str| connection.query_row(query, [], |row| row.get::<_, i32>(0));
        match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
            (APPLICATION_ID, VERSION) => {}
            (APPLICATION_ID, version) => {
                let title = format!("this journal is of version {version}, which this jevhost does not know");
                return Err(Error::new(title).hint("use the jevhost that wrote it, or a later one").into());
            }
            (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => {
                connection.execute_batch(include_str!("schema.sql"))?;
                connection.pragma_update(None, "application_id", APPLICATION_ID)?;
                connection.pragma_update(None, "user_version", VERSION)?;
            }
            _ => return Err(not_a_journal().into()),
        }
        let salt = connection.query_row("SELECT salt FROM journal", [], |row| row.get(0))?;
        Ok(Self { connection, salt })
    }

    pub fn finish_opening(&self, keep: bool) -> rusqlite::Result<()> {
        self.connection.execute_batch(if keep { "COMMIT" } else { "ROLLBACK" })
    }

    pub fn salt(&self) -> &str {
        &self.salt
    }

    pub fn flows(&self) -> rusqlite::Result<IndexMap<String, Terms>> {
        let mut query = self.connection.prepare("SELECT name, key_column, shard_count, shards FROM flows")?;
        let flows = query.query_map([], |row| {
            let shards = serde_json::from_str(&row.get::<_, String>(3)?).unwrap_or_default();
            Ok((row.get(0)?, Terms { key: row.get(1)?, shard_count: row.get(2)?, shards }))
        })?;
        flows.collect()
    }

    pub fn set_terms(&self, flow: &str, terms: &Terms) -> rusqlite::Result<()> {
        let shards = format!("[{}]", terms.shards.iter().sorted().join(","));
        let values = params![flow, terms.key, terms.shard_count, shards];
        self.connection.execute("INSERT OR REPLACE INTO flows VALUES (?, ?, ?, ?)", values).map(drop)
    }

    pub fn rows(&self, flow: &str) -> rusqlite::Result<HashMap<String, RowState>> {
        let mut query = self.connection.prepare("SELECT id, state FROM rows WHERE flow = ?")?;
        let rows = query.query_map([flow], |row| {
            Ok((row.get(0)?, row.get::<_, String>(1)?.parse().unwrap_or(RowState::Attempted)))
        })?;
        rows.collect()
    }

    /// Notes where a row now stands, under `id` and no longer under `former_id`.
    pub fn enrol(&self, flow: &str, id: &str, former_id: &str, state: RowState, row: &Row) -> rusqlite::Result<()> {
        if id != former_id {
            self.connection.prepare_cached("DELETE FROM rows WHERE flow = ? AND id = ?")?.execute([flow, former_id])?;
        }
        let mut insert = self.connection.prepare_cached(
            "INSERT INTO rows VALUES (?, ?, ?, ?, ?, NULL)
             ON CONFLICT DO UPDATE SET number = excluded.number, line = excluded.line",
        )?;
        insert.execute(params![flow, id, <&str>::from(state), row.number, row.line]).map(drop)
    }

    pub fn mark(&self, flow: &str, id: &str, state: RowState) -> rusqlite::Result<()> {
        let mut update = self
            .connection
            .prepare_cached("UPDATE rows SET state = ?, changed = datetime('now') WHERE flow = ? AND id = ?")?;
        update.execute([state.into(), flow, id]).map(drop)
    }
}
