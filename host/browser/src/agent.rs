//! Installing and calling the agent: the script that reads and prepares a document from an isolated world.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use jevhost_core::Handle;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::context_inner::{CALL_TIMEOUT, ContextInner};
use crate::document::Document;
use crate::error::{BrowserError, Result};
use crate::protocol::runtime::{CallArgument, RemoteObjectId};
use crate::protocol::{JsonCommand, dom, list, page, runtime, string};
use crate::script::WORLD;
use crate::state::Tab;

const DISPATCH: &str = "function (name, ...args) { return this[name](...args) }";

static SERIALS: AtomicU32 = AtomicU32::new(1);

impl ContextInner {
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
        let object = self.remote_object(outer, "node", json!([element])).await?;
        let describe = dom::DescribeNodeParams { object_id: Some(object), ..Default::default() };
        let described = self.call(&outer.session, JsonCommand::of(describe)).await?;
        let frame = described["node"]["frameId"].as_str().ok_or(BrowserError::Replaced)?;
        outer.frames.lock().insert(element, frame.to_owned());
        let session = self.state.lock().session_of(frame).unwrap_or(&outer.session).to_owned();
        self.document(frame, &session, Some((outer.clone(), element))).await
    }

    async fn document(&self, frame: &str, session: &str, owner: Option<(Arc<Document>, u32)>) -> Result<Arc<Document>> {
        if let Some(document) = self.state.lock().documents.get(frame) {
            return Ok(document.clone());
        }
        let create = page::CreateIsolatedWorldParams {
            world_name: Some(WORLD.to_owned()),
            ..page::CreateIsolatedWorldParams::new(frame.to_owned())
        };
        let world = self.call(session, create).await?.execution_context_id;
        let install =
            runtime::EvaluateParams { context_id: Some(world), ..runtime::EvaluateParams::new(self.agent_script()) };
        let agent = self.call(session, JsonCommand::of(install)).await?;
        let document = Arc::new(Document {
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            frame: frame.to_owned(),
            session: session.to_owned(),
            owner,
            agent: RemoteObjectId::new(string(&returned("the page script", agent)?["objectId"])),
            world,
            searched: AtomicBool::new(false),
            frames: Mutex::default(),
            rows: Mutex::default(),
        });
        Ok(self.state.lock().documents.entry(frame.to_owned()).or_insert(document).clone())
    }

    /// Calls the agent with arguments in the protocol's own form.
    pub async fn call_agent_raw(
        &self,
        document: &Document,
        time: Duration,
        name: &str,
        arguments: Vec<CallArgument>,
        by_value: bool,
    ) -> Result<Value> {
        let call = runtime::CallFunctionOnParams {
            object_id: Some(document.agent.clone()),
            arguments: Some(std::iter::once(argument(name.into())).chain(arguments).collect()),
            return_by_value: Some(by_value),
            await_promise: Some(true),
            ..runtime::CallFunctionOnParams::new(DISPATCH)
        };
        let reply = self.call_within(time, &document.session, JsonCommand::of(call)).await;
        if reply == Err(BrowserError::Replaced) {
            self.state
                .lock()
                .documents
                .retain(|_, other| !other.self_and_ancestors().any(|outer| outer.serial == document.serial));
        }
        returned(name, reply?)
    }

    /// Calls the agent with a list of arguments.
    pub async fn call_agent<T: DeserializeOwned>(
        &self,
        document: &Document,
        name: &str,
        arguments: Value,
    ) -> Result<T> {
        self.call_agent_within(CALL_TIMEOUT, document, name, arguments).await
    }

    pub async fn call_agent_within<T: DeserializeOwned>(
        &self,
        time: Duration,
        document: &Document,
        name: &str,
        arguments: Value,
    ) -> Result<T> {
        let mut result = self.call_agent_raw(document, time, name, by_value(&arguments), true).await?;
        serde_json::from_value(result["value"].take()).map_err(|error| BrowserError::protocol(name, error))
    }

    /// The protocol's id for the node that the agent returns.
    pub async fn remote_object(&self, document: &Document, name: &str, arguments: Value) -> Result<RemoteObjectId> {
        let result = self.call_agent_raw(document, CALL_TIMEOUT, name, by_value(&arguments), false).await?;
        result["objectId"].as_str().map(RemoteObjectId::new).ok_or(BrowserError::Replaced)
    }
}

fn argument(value: Value) -> CallArgument {
    CallArgument { value: Some(value), ..CallArgument::default() }
}

fn by_value(arguments: &Value) -> Vec<CallArgument> {
    list(arguments).iter().cloned().map(argument).collect()
}

/// A script's result. CDP reports an exception inside a successful reply.
pub(crate) fn returned(name: &str, mut reply: Value) -> Result<Value> {
    match reply.get("exceptionDetails") {
        Some(details) => Err(BrowserError::protocol(
            name,
            details["exception"]["description"].as_str().unwrap_or(string(&details["text"])),
        )),
        None => Ok(reply["result"].take()),
    }
}
