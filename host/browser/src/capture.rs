//! Reads every frame, and joins their rows into one tree.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{BoxFuture, join_all};
use jevhost_core::{Capture, Frame, Handle, Node, Rect, Tree};
use serde::Deserialize;
use serde_json::json;

use crate::Context;
use crate::context::Core;
use crate::document::Document;
use crate::error::{BrowserError, Result};
use crate::state::is_inherited;

/// A document's rows as the agent last sent them.
#[derive(Default)]
pub(crate) struct Rows {
    version: u64,
    rows: Arc<Vec<Arc<Row>>>,
}

#[derive(Deserialize)]
struct Row {
    depth: usize,
    id: u32,
    /// The id of its form, or 0.
    form: u32,
    node: Node,
    bounds: Option<Rect>,
}

#[derive(Deserialize)]
struct Update {
    version: u64,
    whole: bool,
    /// Where each run starts in the earlier rows, or `None` for the next of the new rows; and its length.
    runs: Vec<(Option<usize>, usize)>,
    rows: Vec<Arc<Row>>,
}

/// One document as it was read, with the frames in it by their element's id.
struct Part {
    document: Arc<Document>,
    url: String,
    title: String,
    version: u64,
    whole: bool,
    rows: Arc<Vec<Arc<Row>>>,
    frames: Vec<(u32, Option<Part>)>,
}

#[derive(Default)]
pub(crate) struct LastCapture {
    /// What it was made from.
    stamps: Vec<(Handle, u64, String)>,
    capture: Arc<Capture>,
}

impl Context {
    /// The current tab, with every frame in place. It is the same `Arc` as last time if nothing has changed.
    pub async fn capture(&self, timeout: Duration) -> Result<Arc<Capture>> {
        let core = &*self.core;
        let mut last = core.last_capture.lock().await;
        let top = core.read_tab(timeout, |document| core.read_part(document, timeout)).await?;
        let mut stamps = Vec::new();
        let whole = top.stamp(&mut stamps);
        if stamps != last.stamps || whole != last.capture.whole || top.title != last.capture.title {
            let mut joined = Joined::default();
            joined.add(&top, None, (0, 0));
            let Joined { nodes, handles, frames } = joined;
            let capture =
                Capture { url: top.url, title: top.title, frames, tree: Arc::new(Tree::from(nodes)), handles, whole };
            *last = LastCapture { stamps, capture: Arc::new(capture) };
        }
        Ok(last.capture.clone())
    }
}

impl Core {
    fn read_part(&self, document: Arc<Document>, time: Duration) -> BoxFuture<'_, Result<Part>> {
        Box::pin(async move {
            let known = document.rows.lock().version;
            let reading = self.read::<String>(&document, time, "capture", json!([known])).await?;
            let update: Update =
                serde_json::from_str(&reading.content).map_err(|error| BrowserError::protocol("capture", error))?;
            let (version, whole) = (update.version, update.whole && reading.parsed);
            let rows = document.rows.lock().apply(update)?;
            let elements = rows.iter().filter(|row| row.node.role == "iframe").map(|row| row.id).collect::<Vec<_>>();
            let read = |element: &u32| self.read_frame(&document, *element, |inner| self.read_part(inner, time));
            let inner = join_all(elements.iter().map(read)).await;
            let url = self.effective_url(&document, reading.url);
            Ok(Part {
                document,
                url,
                title: reading.title,
                version,
                whole,
                rows,
                frames: elements.into_iter().zip(inner).collect(),
            })
        })
    }

    /// A document's URL, or its creator's if it has no origin of its own.
    pub fn effective_url(&self, document: &Document, own: String) -> String {
        let state = self.state.lock();
        if own.starts_with("chrome-error:") {
            return state.url_of(&document.frame);
        }
        if !is_inherited(&own) {
            return own;
        }
        let mut urls = document.outwards().map(|outer| state.url_of(&outer.frame));
        urls.find(|url| !is_inherited(url)).unwrap_or(own)
    }
}

impl Rows {
    fn apply(&mut self, update: Update) -> Result<Arc<Vec<Arc<Row>>>> {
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

impl Part {
    /// Lists what tells this reading from any other, and says whether it is whole.
    fn stamp(&self, stamps: &mut Vec<(Handle, u64, String)>) -> bool {
        stamps.push((self.document.handle(0), self.version, self.url.clone()));
        let mut whole = self.whole;
        for (_, inner) in &self.frames {
            whole &= inner.as_ref().is_some_and(|inner| inner.stamp(stamps));
        }
        whole
    }
}

#[derive(Default)]
struct Joined {
    nodes: Vec<Node>,
    handles: Vec<Handle>,
    frames: Vec<Frame>,
}

impl Joined {
    fn add(&mut self, part: &Part, frame_node: Option<u32>, (left, top): (i32, i32)) {
        let frame = self.frames.len() as u32;
        self.frames.push(Frame { url: part.url.clone() });
        self.nodes.reserve(part.rows.len());
        let mut parents: Vec<u32> = Vec::new();
        let mut forms: HashMap<u32, u32> = HashMap::new();
        let mut owned = Vec::new();
        let mut inner = part.frames.iter();
        for row in part.rows.iter() {
            let n = self.nodes.len() as u32 + 1;
            parents.truncate(row.depth);
            let bounds =
                row.bounds.map(|own| Rect { x: own.x.saturating_add(left), y: own.y.saturating_add(top), ..own });
            self.nodes.push(Node { parent: parents.last().copied().or(frame_node), frame, bounds, ..row.node.clone() });
            self.handles.push(part.document.handle(row.id));
            parents.push(n);
            if row.form != 0 {
                owned.push((n, row.form));
            }
            match row.node.role.as_str() {
                "form" => drop(forms.insert(row.id, n)),
                "iframe" => {
                    if let Some((_, Some(inner))) = inner.next() {
                        self.add(inner, Some(n), bounds.map_or((left, top), |bounds| (bounds.x, bounds.y)));
                    }
                }
                _ => {}
            }
        }
        // A control may name a form that comes after it.
        for (n, form) in owned {
            self.nodes[n as usize - 1].form = forms.get(&form).copied();
        }
    }
}
