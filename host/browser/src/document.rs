//! One document of one frame, and calls to the agent that runs in it.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use jevhost_core::Handle;
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::capture::Rows;
use crate::context::{Core, PATIENCE};
use crate::error::{BrowserError, Result};
use crate::link::string;
use crate::script;
use crate::state::{Phase, Tab};

pub(crate) const WORLD: &str = "jevhost";
const DISPATCH: &str = "function (name, ...args) { return this[name](...args) }";
/// An advert that hangs must not hold up the page around it.
pub(crate) const FRAME_PATIENCE: Duration = Duration::from_secs(5);
const READING_ATTEMPTS: usize = 8;

static SERIALS: AtomicU32 = AtomicU32::new(1);

pub(crate) struct Document {
    serial: u32,
    pub frame: String,
    pub session: String,
    /// The document around it, and the id of its frame's element there.
    pub owner: Option<(Arc<Document>, u32)>,
    /// An object's id names its process too. A world's id does not, and may come to mean the page's own world.
    agent: String,
    pub world: Value,
    /// Its markup has been searched for closed shadow roots.
    pub searched: AtomicBool,
    /// The frame of each frame element.
    frames: Mutex<HashMap<u32, String>>,
    pub rows: Mutex<Rows>,
}

/// What the agent read, and where.
#[derive(Deserialize)]
pub(crate) struct Reading<T> {
    pub url: String,
    pub title: String,
    /// False while more of the document is still coming.
    pub parsed: bool,
    pub content: T,
}

impl Document {
    pub fn handle(&self, id: u32) -> Handle {
        Handle(u64::from(self.serial) << 32 | u64::from(id))
    }

    /// A handle's id, if it is of this document.
    pub fn id(&self, Handle(handle): Handle) -> Option<u32> {
        (handle >> 32 == u64::from(self.serial)).then_some(handle as u32)
    }

    /// Itself, and the documents around it.
    pub fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |document| document.owner.as_ref().map(|(outer, _)| &**outer))
    }

    pub fn is_in_tab(&self, tab: &str) -> bool {
        self.outwards().any(|outer| outer.frame == tab)
    }
}

impl Core {
    /// The document that holds a handle's node, if that is still in the current tab, and the node's id there.
    pub fn locate(&self, handle: Handle) -> Option<(Arc<Document>, u32)> {
        self.open_documents().into_iter().find_map(|document| document.id(handle).map(|id| (document, id)))
    }

    /// The documents of the current tab that have been read.
    pub fn open_documents(&self) -> Vec<Arc<Document>> {
        let state = self.state.lock();
        state.documents.values().filter(|document| document.is_in_tab(&state.current)).cloned().collect()
    }

    pub async fn top_document(&self, tab: &Tab) -> Result<Arc<Document>> {
        self.document(&tab.id, &tab.session, None).await
    }

    /// The document in a frame element.
    pub async fn inner_document(&self, outer: &Arc<Document>, element: u32) -> Result<Arc<Document>> {
        let known = outer.frames.lock().get(&element).cloned();
        if let Some(document) = known.and_then(|frame| self.state.lock().documents.get(&frame).cloned()) {
            return Ok(document);
        }
        let object = self.object(outer, "node", json!([element])).await?;
        let described = self.call(&outer.session, "DOM.describeNode", json!({"objectId": object})).await?;
        let frame = described["node"]["frameId"].as_str().ok_or(BrowserError::Replaced)?;
        outer.frames.lock().insert(element, frame.to_owned());
        let session = self.state.lock().session_of(frame).unwrap_or(&outer.session).to_owned();
        self.document(frame, &session, Some((outer.clone(), element))).await
    }

    async fn document(&self, frame: &str, session: &str, owner: Option<(Arc<Document>, u32)>) -> Result<Arc<Document>> {
        if let Some(document) = self.state.lock().documents.get(frame) {
            return Ok(document.clone());
        }
        let mut made =
            self.call(session, "Page.createIsolatedWorld", json!({"frameId": frame, "worldName": WORLD})).await?;
        let world = made["executionContextId"].take();
        let agent =
            self.call(session, "Runtime.evaluate", json!({"expression": *script::AGENT, "contextId": world})).await?;
        let document = Arc::new(Document {
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            frame: frame.to_owned(),
            session: session.to_owned(),
            owner,
            agent: string(&returned("the page script", agent)?["objectId"]).to_owned(),
            world,
            searched: AtomicBool::new(false),
            frames: Mutex::default(),
            rows: Mutex::default(),
        });
        Ok(self.state.lock().documents.entry(frame.to_owned()).or_insert(document).clone())
    }

    /// Calls the agent with arguments in the protocol's own form.
    pub async fn invoke(
        &self,
        document: &Document,
        time: Duration,
        name: &str,
        arguments: Vec<Value>,
        by_value: bool,
    ) -> Result<Value> {
        let arguments: Vec<Value> = std::iter::once(json!({"value": name})).chain(arguments).collect();
        let params = json!({
            "objectId": document.agent, "functionDeclaration": DISPATCH, "arguments": arguments,
            "returnByValue": by_value, "awaitPromise": true,
        });
        let reply = self.call_within(time, &document.session, "Runtime.callFunctionOn", params).await;
        if reply == Err(BrowserError::Replaced) {
            self.state
                .lock()
                .documents
                .retain(|_, other| !other.outwards().any(|outer| outer.serial == document.serial));
        }
        returned(name, reply?)
    }

    /// Calls the agent with a list of arguments.
    pub async fn ask<T: DeserializeOwned>(&self, document: &Document, name: &str, arguments: Value) -> Result<T> {
        self.ask_within(PATIENCE, document, name, arguments).await
    }

    async fn ask_within<T: DeserializeOwned>(
        &self,
        time: Duration,
        document: &Document,
        name: &str,
        arguments: Value,
    ) -> Result<T> {
        let mut result = self.invoke(document, time, name, by_value(&arguments), true).await?;
        serde_json::from_value(result["value"].take()).map_err(|error| BrowserError::protocol(name, error))
    }

    /// The protocol's id for the node that the agent returns.
    pub async fn object(&self, document: &Document, name: &str, arguments: Value) -> Result<String> {
        let result = self.invoke(document, PATIENCE, name, by_value(&arguments), false).await?;
        result["objectId"].as_str().map(str::to_owned).ok_or(BrowserError::Replaced)
    }

    /// Has the agent read its document, once every closed shadow root is open to it.
    pub async fn read<T: DeserializeOwned>(
        &self,
        document: &Document,
        time: Duration,
        name: &str,
        arguments: Value,
    ) -> Result<Reading<T>> {
        if !document.searched.load(Ordering::Relaxed) && self.has_closed_roots(document).await? {
            self.open_closed_roots(document).await?;
        }
        for _ in 0..READING_ATTEMPTS {
            let reading: Option<Reading<T>> =
                self.ask_within(time.max(PATIENCE), document, name, arguments.clone()).await?;
            if let Some(reading) = reading {
                document.searched.store(reading.parsed, Ordering::Relaxed);
                return Ok(reading);
            }
            self.open_closed_roots(document).await?;
        }
        Err(BrowserError::Replaced)
    }

    /// Reads the current tab, from the start again if its document is replaced meanwhile.
    pub async fn read_tab<T, F: Future<Output = Result<T>>>(
        &self,
        time: Duration,
        read: impl Fn(Arc<Document>) -> F,
    ) -> Result<T> {
        let deadline = self.clock.after(time);
        for attempt in 0.. {
            self.has_document(deadline.max(self.clock.after(FRAME_PATIENCE))).await?;
            let outcome = async { read(self.top_document(&self.tab()?).await?).await }.await;
            let is_late = attempt >= READING_ATTEMPTS && self.clock.now() > deadline;
            if is_late || !matches!(outcome, Err(BrowserError::Replaced)) {
                return outcome;
            }
            // The event that says what replaced it may still be on its way.
            let _ = tokio::time::timeout(Duration::from_millis(20), self.pulse.notified()).await;
        }
        Err(BrowserError::Replaced)
    }

    /// Reads a frame's document. It gives nothing if the frame is loading, has failed to, or does not answer.
    pub async fn read_frame<T, F: Future<Output = Result<T>>>(
        &self,
        outer: &Arc<Document>,
        element: u32,
        read: impl FnOnce(Arc<Document>) -> F,
    ) -> Option<T> {
        let reading = async {
            let inner = self.inner_document(outer, element).await.ok()?;
            let is_unready = |frame: &crate::state::Frame| frame.phase == Phase::Fetching || frame.unreachable;
            if self.state.lock().frames.get(&inner.frame).is_some_and(is_unready) {
                return None;
            }
            read(inner).await.inspect_err(|error| tracing::debug!(%error, "a frame could not be read")).ok()
        };
        self.clock.by(self.clock.after(FRAME_PATIENCE), reading).await.flatten()
    }
}

fn by_value(arguments: &Value) -> Vec<Value> {
    crate::link::list(arguments).iter().map(|value| json!({"value": value})).collect()
}

/// A script that throws is no error of the protocol.
fn returned(name: &str, mut reply: Value) -> Result<Value> {
    match reply.get("exceptionDetails") {
        Some(details) => Err(BrowserError::protocol(
            name,
            details["exception"]["description"].as_str().unwrap_or(string(&details["text"])),
        )),
        None => Ok(reply["result"].take()),
    }
}
