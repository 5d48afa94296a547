//! The cache of captured rows, which lets the agent send only what has changed.

use std::sync::Arc;

use jevhost_core::{Capture, Handle, Node, Rect};
use serde::Deserialize;

use crate::error::{BrowserError, Result};

/// A document's rows as the agent last sent them.
#[derive(Default)]
pub(crate) struct Rows {
    pub version: u64,
    rows: Arc<Vec<Arc<Row>>>,
}

#[derive(Deserialize)]
pub(crate) struct Row {
    pub depth: usize,
    pub id: u32,
    /// The id of its form, or 0.
    pub form: u32,
    pub node: Node,
    pub bounds: Option<Rect>,
}

#[derive(Deserialize)]
pub(crate) struct Update {
    pub version: u64,
    pub whole: bool,
    /// Where each run starts in the earlier rows, or `None` for the next of the new rows; and its length.
    runs: Vec<(Option<usize>, usize)>,
    rows: Vec<Arc<Row>>,
}

impl Rows {
    pub fn current(&self) -> Arc<Vec<Arc<Row>>> {
        self.rows.clone()
    }

    pub fn apply(&mut self, update: Update) -> Result<Arc<Vec<Arc<Row>>>> {
        if update.version != self.version {
            let mut fresh = update.rows.into_iter();
            let mut rows = Vec::with_capacity(self.rows.len());
            for (start, count) in update.runs {
                match start {
                    Some(start) => {
                        rows.extend_from_slice(self.rows.get(start..start + count).ok_or(BrowserError::Replaced)?)
                    }
                    None => rows.extend(fresh.by_ref().take(count)),
                }
            }
            *self = Self { version: update.version, rows: Arc::new(rows) };
        }
        Ok(self.rows.clone())
    }
}

#[derive(Default)]
pub(crate) struct LastCapture {
    /// The handle, row version and URL of each document that it was built from, and whether all of that was read.
    pub versions: Vec<(Handle, u64, String, bool)>,
    pub capture: Arc<Capture>,
}
