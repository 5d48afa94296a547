//! `--decisions`: a JSON line for each reply of each policy.

use std::path::Path;
use std::sync::OnceLock;
use std::time::SystemTime;

use jevhost_flow::Error;
use jevhost_policy::JsonLines;
use serde::Serialize;

use crate::failure::{Failure, Result};

/// The version of this format.
const SCHEMA: u32 = 1;

pub(crate) struct DecisionLog {
    file: JsonLines,
    failure: OnceLock<Failure>,
}

/// Every text that a page or a policy had a part in is redacted.
#[derive(Serialize)]
pub(crate) struct Entry<'a> {
    pub run: &'a str,
    pub flow: &'a str,
    pub row: Option<u32>,
    pub step: &'a StepNote,
    pub url: &'a str,
    pub policy: &'a str,
    pub digest: &'a str,
    pub mode: String,
    pub call: &'a str,
    pub point: &'a str,
    pub intent: &'a str,
    pub reply: &'a str,
    pub reason: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<&'a str>,
}

#[derive(Default, Serialize)]
pub(crate) struct StepNote {
    /// Given if the step stands in another file than its flow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub line: u32,
    pub kind: String,
    pub text: String,
}

#[derive(Serialize)]
struct Line<'a> {
    schema: u32,
    time: String,
    #[serde(flatten)]
    entry: &'a Entry<'a>,
}

impl DecisionLog {
    pub fn open(path: &Path, pairs: Option<&Path>) -> Result<Self, Error> {
        let refuse = |why: &str| Error::new(why).in_file(path).hint("give the log of decisions a file of its own");
        let file = JsonLines::open(path, "time")
            .map_err(|error| Error::new(format_args!("the log of decisions cannot be opened: {error}")).in_file(path))?
            .ok_or_else(|| refuse("this is not a log of decisions, so nothing is added to it"))?;
        if pairs.is_some_and(|pairs| file.is_at(pairs)) {
            return Err(refuse("pairs go to this file too"));
        }
        Ok(Self { file, failure: OnceLock::new() })
    }

    /// Fails from the first line that was lost, so that a log never has a gap.
    pub fn append(&self, entry: &Entry<'_>) -> Result<()> {
        self.check()?;
        let time = humantime::format_rfc3339_millis(SystemTime::now().max(SystemTime::UNIX_EPOCH)).to_string();
        self.file.append(&Line { schema: SCHEMA, time, entry }).map_err(|error| {
            let failure = || Failure { ends_run: true, ..Failure::unwritten(self.file.path(), &error) };
            self.failure.get_or_init(failure).clone()
        })
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}
