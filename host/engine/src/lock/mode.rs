//! What a run does with the lock beside a flow.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jevhost_flow::{Error, Flow};

use super::file::LockFile;

/// What a run does with the lock beside each flow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum LockMode {
    /// Judge everything, and write the lock if the flow passes.
    Record,
    /// Never ask the judge: what the lock does not hold is inconclusive.
    Replay,
    /// Take targets from the lock. Judge those that miss, and all claims.
    Heal,
    #[default]
    Off,
}

/// One flow's lock, as a run uses it.
#[derive(Default)]
pub(crate) struct Lock {
    pub path: PathBuf,
    pub mode: LockMode,
    /// Empty unless the mode reads it.
    pub recorded: Arc<LockFile>,
    /// A run that passes is written to the file.
    pub writes: bool,
}

impl Lock {
    pub fn of(flow: &Flow, mode: Option<LockMode>, update: bool) -> Result<Self, Error> {
        let advise = |error: Error| error.in_file(&flow.file).hint("run once with --lock record");
        Self::at(path_beside(&flow.file), mode, update, advise)
    }

    /// `advise` adds to the error for a lock that is missing.
    pub fn at(
        path: PathBuf,
        mode: Option<LockMode>,
        update: bool,
        advise: impl Fn(Error) -> Error,
    ) -> Result<Self, Error> {
        let exists = path.exists();
        let mode = mode.unwrap_or(if exists || update { LockMode::Heal } else { LockMode::Off });
        let recorded = match mode {
            LockMode::Replay if !exists => {
                let title = format!("there is no {} to replay", path.display());
                return Err(advise(Error::new(title)));
            }
            LockMode::Replay | LockMode::Heal if exists => LockFile::read(&path)?,
            _ => LockFile::default(),
        };
        let writes = mode == LockMode::Record || (mode == LockMode::Heal && update);
        Ok(Self { path, mode, recorded: Arc::new(recorded), writes })
    }

    pub fn is_used(&self) -> bool {
        self.mode != LockMode::Off
    }
}

pub(crate) fn path_beside(flow: &Path) -> PathBuf {
    flow.with_extension("lock.yaml")
}
