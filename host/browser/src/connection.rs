//! The connection to a browser, over a pipe or a WebSocket. Commands are sent in the order in which they are made.

use std::collections::HashMap;
use std::sync::Arc;

use async_tungstenite::tungstenite::Message;
use chromiumoxide::Command;
use futures::StreamExt;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe;
use tokio::sync::{mpsc, oneshot};

use crate::error::{BrowserError, Result};
use crate::protocol::string;
use crate::web_socket::Socket;

/// Chromium's error messages for a command whose document, frame or tab no longer exists.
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

/// A reply or an event.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct CdpMessage {
    id: Option<u64>,
    result: Value,
    error: Value,
    pub method: String,
    pub session_id: String,
    pub params: Value,
}

struct PendingCall {
    method: String,
    session: String,
    reply: oneshot::Sender<Result<Value>>,
}

#[derive(Default)]
struct Calls {
    last_id: u64,
    waiting: HashMap<u64, PendingCall>,
    /// `None` once the browser has gone.
    outbox: Option<mpsc::UnboundedSender<Call>>,
}

#[derive(Clone)]
pub(crate) struct CdpConnection(Arc<Mutex<Calls>>);

impl CdpConnection {
    pub fn new() -> (Self, mpsc::UnboundedReceiver<Call>) {
        let (outbox, calls) = mpsc::unbounded_channel();
        (Self(Arc::new(Mutex::new(Calls { outbox: Some(outbox), ..Calls::default() }))), calls)
    }

    /// Sends the command immediately, whether or not the returned future is awaited.
    pub fn call<C: Command>(&self, session: &str, command: C) -> impl Future<Output = Result<C::Response>> + use<C> {
        let method = command.identifier();
        let reply = serde_json::to_value(command).map(|params| self.call_json(session, &method, params));
        async move {
            let unreadable = |error| BrowserError::protocol(&method, error);
            C::response_from_value(reply.map_err(unreadable)?.await?).map_err(unreadable)
        }
    }

    /// Sends a command and ignores its reply.
    pub fn send(&self, session: &str, command: impl Command) {
        drop(self.call(session, command));
    }

    fn call_json(&self, session: &str, method: &str, params: Value) -> impl Future<Output = Result<Value>> + use<> {
        let (reply, answer) = oneshot::channel();
        let calls = &mut *self.0.lock();
        if let Some(outbox) = &calls.outbox {
            calls.last_id += 1;
            tracing::trace!(id = calls.last_id, method, function = string(&params["arguments"][0]["value"]), "call");
            let call = Call { id: calls.last_id, method: method.to_owned(), session_id: session.to_owned(), params };
            if outbox.send(call).is_ok() {
                let pending = PendingCall { method: method.to_owned(), session: session.to_owned(), reply };
                calls.waiting.insert(calls.last_id, pending);
            }
        }
        async { answer.await.unwrap_or(Err(BrowserError::Closed)) }
    }

    /// Fails the pending calls of a session that has crashed or detached, since Chromium will never answer them.
    pub fn abandon(&self, session: &str, error: &BrowserError) {
        for (_, pending) in self.0.lock().waiting.extract_if(|_, pending| pending.session == session) {
            let _ = pending.reply.send(Err(error.clone()));
        }
    }

    pub fn close(&self) {
        *self.0.lock() = Calls::default();
    }

    pub fn is_open(&self) -> bool {
        self.0.lock().outbox.is_some()
    }

    pub fn receive_text(&self, text: &str, on_event: &impl Fn(CdpMessage)) {
        let Some(message) = parse(text) else { return };
        tracing::trace!(id = message.id, event = message.method, "received");
        let Some(id) = message.id else { return on_event(message) };
        let Some(pending) = self.0.lock().waiting.remove(&id) else { return };
        let _ = pending.reply.send(match message.error["message"].as_str() {
            None => Ok(message.result),
            Some(why) if REPLACED.iter().any(|sign| why.contains(sign)) => Err(BrowserError::Replaced),
            Some(why) => Err(BrowserError::protocol(&pending.method, why)),
        });
    }

    /// Runs until the browser has gone.
    pub async fn serve_pipe(
        &self,
        mut calls: mpsc::UnboundedReceiver<Call>,
        (mut writer, reader): (pipe::Sender, pipe::Receiver),
        on_event: impl Fn(CdpMessage),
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
                self.receive_text(&String::from_utf8_lossy(&bytes), &on_event);
            }
        };
        tokio::select! { _ = write => {}, () = read => {} }
        self.close();
    }

    /// Runs until the browser has gone.
    pub async fn serve_socket(
        &self,
        mut calls: mpsc::UnboundedReceiver<Call>,
        mut socket: Socket,
        on_event: impl Fn(CdpMessage),
    ) {
        loop {
            tokio::select! {
                call = calls.recv() => {
                    let Some(Ok(text)) = call.map(|call| serde_json::to_string(&call)) else { break };
                    if socket.send(Message::text(text)).await.is_err() {
                        break;
                    }
                }
                message = socket.next() => match message {
                    Some(Ok(Message::Text(text))) => self.receive_text(&text, &on_event),
                    Some(Ok(_)) => {}
                    _ => break,
                }
            }
        }
        self.close();
    }
}

fn parse(text: &str) -> Option<CdpMessage> {
    let parsed = serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_lone_surrogates(text)));
    parsed.inspect_err(|error| tracing::debug!(%error, "the browser sent a message that cannot be read")).ok()
}

/// JavaScript strings may contain half of a surrogate pair, which JSON can escape but a Rust string cannot hold.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut repaired = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        repaired.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, is_lone) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, false),
            (Some(0xd800..=0xdfff), _) => (6, true),
            _ => (2, false),
        };
        let Some((escape, after)) = rest.split_at_checked(length) else { break };
        repaired.push_str(if is_lone { "\u{fffd}" } else { escape });
        rest = after;
    }
    repaired + rest
}
