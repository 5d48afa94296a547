//! The wire to a browser: calls go out in the order in which they are made, and replies and events come back in theirs.

use std::collections::HashMap;
use std::sync::Arc;

use chromiumoxide::error::CdpError;
use chromiumoxide::types::{CallId, EventMessage, Message, MethodId};
use chromiumoxide::{Connection, Method};
use futures::StreamExt;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe;
use tokio::sync::{mpsc, oneshot};

use crate::error::{BrowserError, Result};

/// The session of the browser itself.
pub(crate) const BROWSER: &str = "";

/// How Chromium says that the document, frame or tab of a call has gone.
const REPLACED: &[&str] = &[
    "Cannot find context",
    "Could not find object",
    "Execution context was destroyed",
    "Inspected target navigated or closed",
    "Session with given id not found",
    "No frame for given id",
    "Promise was collected",
    "Not attached to an active page",
    "Target closed",
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Call {
    id: u64,
    method: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    session_id: String,
    params: Value,
}

/// A reply or an event. The protocol's own event types are not used: they fail on fields that Chromium has dropped.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Incoming {
    id: Option<u64>,
    result: Value,
    error: Value,
    pub method: String,
    pub session_id: String,
    pub params: Value,
}

impl Method for Incoming {
    fn identifier(&self) -> MethodId {
        self.method.clone().into()
    }
}

impl EventMessage for Incoming {
    fn session_id(&self) -> Option<&str> {
        Some(&self.session_id)
    }
}

struct Waiter {
    method: String,
    session: String,
    reply: oneshot::Sender<Result<Value>>,
}

#[derive(Default)]
struct Calls {
    last_id: u64,
    waiting: HashMap<u64, Waiter>,
    /// `None` once the browser has gone.
    outbox: Option<mpsc::UnboundedSender<Call>>,
}

#[derive(Clone)]
pub(crate) struct Link(Arc<Mutex<Calls>>);

impl Link {
    pub fn new() -> (Self, mpsc::UnboundedReceiver<Call>) {
        let (outbox, calls) = mpsc::unbounded_channel();
        (Self(Arc::new(Mutex::new(Calls { outbox: Some(outbox), ..Calls::default() }))), calls)
    }

    /// Sends at once, whether or not the reply is awaited.
    pub fn call(&self, session: &str, method: &str, params: Value) -> impl Future<Output = Result<Value>> + use<> {
        let (reply, answer) = oneshot::channel();
        let calls = &mut *self.0.lock();
        if let Some(outbox) = &calls.outbox {
            calls.last_id += 1;
            tracing::trace!(id = calls.last_id, method, function = string(&params["arguments"][0]["value"]), "call");
            let call = Call { id: calls.last_id, method: method.to_owned(), session_id: session.to_owned(), params };
            if outbox.send(call).is_ok() {
                let waiter = Waiter { method: method.to_owned(), session: session.to_owned(), reply };
                calls.waiting.insert(calls.last_id, waiter);
            }
        }
        async { answer.await.unwrap_or(Err(BrowserError::Closed)) }
    }

    pub fn send(&self, session: &str, method: &str, params: Value) {
        drop(self.call(session, method, params));
    }

    /// A session that has crashed or gone answers none of its calls.
    pub fn abandon(&self, session: &str, error: &BrowserError) {
        for (_, waiter) in self.0.lock().waiting.extract_if(|_, waiter| waiter.session == session) {
            let _ = waiter.reply.send(Err(error.clone()));
        }
    }

    pub fn close(&self) {
        *self.0.lock() = Calls::default();
    }

    pub fn is_open(&self) -> bool {
        self.0.lock().outbox.is_some()
    }

    fn receive(&self, message: Incoming, on_event: &impl Fn(Incoming)) {
        tracing::trace!(id = message.id, event = message.method, "received");
        let Some(id) = message.id else { return on_event(message) };
        let Some(waiter) = self.0.lock().waiting.remove(&id) else { return };
        let _ = waiter.reply.send(match message.error["message"].as_str() {
            None => Ok(message.result),
            Some(why) if REPLACED.iter().any(|sign| why.contains(sign)) => Err(BrowserError::Replaced),
            Some(why) => Err(BrowserError::protocol(&waiter.method, why)),
        });
    }

    /// Runs until the browser has gone.
    pub async fn serve_pipe(
        &self,
        mut calls: mpsc::UnboundedReceiver<Call>,
        (mut writer, reader): (pipe::Sender, pipe::Receiver),
        on_event: impl Fn(Incoming),
    ) {
        let write = async {
            let mut batch = Vec::new();
            while calls.recv_many(&mut batch, 64).await > 0 {
                let mut bytes = Vec::new();
                for call in batch.drain(..) {
                    serde_json::to_writer(&mut bytes, &call)?;
                    bytes.push(0);
                }
                writer.write_all(&bytes).await?;
            }
            std::io::Result::Ok(())
        };
        let read = async {
            let mut messages = BufReader::with_capacity(1 << 16, reader).split(0);
            while let Ok(Some(bytes)) = messages.next_segment().await {
                if let Some(message) = parse(&String::from_utf8_lossy(&bytes)) {
                    self.receive(message, &on_event);
                }
            }
        };
        tokio::select! { _ = write => {}, () = read => {} }
        self.close();
    }

    /// Runs until the browser has gone.
    pub async fn serve_socket(
        &self,
        mut calls: mpsc::UnboundedReceiver<Call>,
        mut socket: Connection<Incoming>,
        on_event: impl Fn(Incoming),
    ) {
        // The connection numbers its calls by itself.
        let mut ids: HashMap<CallId, u64> = HashMap::new();
        loop {
            tokio::select! {
                call = calls.recv() => {
                    let Some(Call { id, method, session_id, params }) = call else { break };
                    let session = Some(session_id).filter(|session| !session.is_empty()).map(Into::into);
                    ids.extend(socket.submit_command(method.into(), session, params).map(|own| (own, id)));
                }
                message = socket.next() => {
                    let mut message = match message {
                        Some(Ok(Message::Event(event))) => event,
                        Some(Ok(Message::Response(reply))) => Incoming {
                            id: json!(reply.id).as_u64(),
                            result: reply.result.unwrap_or_default(),
                            error: json!(reply.error),
                            ..Incoming::default()
                        },
                        Some(Err(CdpError::InvalidMessage(text, _))) => parse(&text).unwrap_or_default(),
                        _ => break,
                    };
                    message.id = message.id.and_then(|own| ids.remove(&CallId::new(own as usize)));
                    self.receive(message, &on_event);
                }
            }
        }
        self.close();
    }
}

fn parse(text: &str) -> Option<Incoming> {
    let parsed = serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_lone_surrogates(text)));
    parsed.inspect_err(|error| tracing::debug!(%error, "the browser sent a message that cannot be read")).ok()
}

/// JavaScript strings may hold half of a pair, which JSON can spell and Rust cannot hold.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, is_lone) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, false),
            (Some(0xd800..=0xdfff), _) => (6, true),
            _ => (2, false),
        };
        let Some((escape, after)) = rest.split_at_checked(length) else { break };
        mended.push_str(if is_lone { "\u{fffd}" } else { escape });
        rest = after;
    }
    mended + rest
}

/// A string field of a message, or nothing.
pub(crate) fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A list field of a message, or nothing.
pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
