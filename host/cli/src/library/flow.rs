use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use jevhost_core::Status;
use jevhost_core::result::FlowResult;
use serde_json::Value;

use crate::{Error, Result};

/// A flow file, for [`Host::run`](crate::Host::run).
#[derive(Debug, Clone)]
pub struct Flow {
    pub(super) file: PathBuf,
    pub(super) set: IndexMap<String, String>,
}

impl Flow {
    /// Finds that the file can be read. What it says is checked when it is run, under that host's configuration.
    pub fn load(file: impl AsRef<Path>) -> Result<Self> {
        jevhost_flow::read_text(file.as_ref()).map_err(Error::bad_input)?;
        Ok(Self { file: file.as_ref().to_owned(), set: IndexMap::new() })
    }

    /// Gives a value, as `--set` does.
    #[must_use]
    pub fn set(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.set.insert(name.into(), value.into());
        self
    }
}

/// What a flow, or some steps, came to. All of it is redacted.
#[derive(Debug, Clone)]
pub struct Report(pub(super) FlowResult);

impl Report {
    /// `Ok` only if it passed, so that no failure can be overlooked.
    pub(super) fn passed(result: FlowResult) -> Result<Self> {
        if result.status == Status::Passed { Ok(Self(result)) } else { Err(Error::ran(Self(result))) }
    }

    /// `passed`, unless the report is that of an [`Error`].
    pub fn status(&self) -> Status {
        self.0.status
    }

    /// What a step kept with `as:`.
    pub fn output(&self, name: &str) -> Option<&Value> {
        self.0.outputs.get(name)
    }

    /// Every step, with its decisions and evidence, as one entry of `flows` in the output of `jevhost run --json`.
    pub fn to_json(&self) -> Value {
        serde_json::to_value(&self.0).unwrap_or_default()
    }

    pub(super) fn last_output(&self) -> &Value {
        self.0.steps.last().and_then(|step| step.output.as_ref()).unwrap_or(&Value::Null)
    }
}
