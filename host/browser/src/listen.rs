//! Turns the browser's events into a context's state.

use std::sync::Arc;

use jevhost_core::text::cut;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::context::{Core, Ownership};
use crate::link::{Incoming, list, string};
use crate::navigate::explain;
use crate::state::{LOAD_GRACE, POPUP_GRACE, Phase, START_GRACE, State, Tab, Transfer, is_inherited};
use crate::traffic::status_of;
use crate::{BrowserError, DialogAnswer, DialogKind, Event, Navigation, script};

const CONSOLE_LINES: usize = 100;
const CONSOLE_CHARS: usize = 100_000;
const ASYNC_STACK_DEPTH: u32 = 12;

impl Core {
    /// Whether a new top-level target is one of this context's.
    pub fn claims(&self, target: &Value) -> bool {
        match &self.ownership {
            Ownership::Own { id, .. } => target["browserContextId"] == **id && target["type"] != "browser_ui",
            Ownership::Borrowed { tab } => {
                target["targetId"] == **tab || self.state.lock().is_tab(string(&target["openerId"]))
            }
        }
    }

    pub fn hear(self: &Arc<Self>, Incoming { method, session_id: session, params, .. }: &Incoming) {
        let state = &mut *self.state.lock();
        let frame = string(&params["frameId"]);
        match method.as_str() {
            "Target.attachedToTarget" => self.attached(state, session, params),
            "Target.detachedFromTarget" => detached(state, string(&params["sessionId"])),
            "Inspector.targetCrashed" => {
                state.crashed.insert(session.clone());
                self.link.abandon(session, &BrowserError::Crashed);
                let target = state.sessions.get(session).cloned().unwrap_or_default();
                state.frame(&target).phase = Phase::Idle;
            }
            "Inspector.targetReloadedAfterCrash" => drop(state.crashed.remove(session)),

            "Page.frameAttached" => state.frame(frame).creator = string(&params["parentFrameId"]).to_owned(),
            "Page.frameDetached" => {
                state.drop_documents(frame);
                if params["reason"] == "remove" {
                    state.traffic.leave(frame, "");
                }
            }
            "Page.frameRequestedNavigation" => {
                state.latest.submitted |= string(&params["reason"]).starts_with("formSubmission");
                if params["disposition"] == "currentTab" && state.phase(frame) != Phase::Fetching {
                    state.frame(frame).phase = Phase::Asked(self.clock.after(START_GRACE));
                }
            }
            "Page.frameStartedNavigating"
                if !string(&params["navigationType"]).to_lowercase().contains("samedocument") =>
            {
                state.frame(frame).phase = Phase::Fetching;
            }
            "Page.frameNavigated" => self.navigated(state, &params["frame"]),
            "Page.navigatedWithinDocument" => {
                let frame = state.frame(frame);
                frame.url = string(&params["url"]).to_owned();
                if matches!(frame.phase, Phase::Asked(_)) {
                    frame.phase = Phase::Idle;
                }
            }
            "Page.domContentEventFired" => {
                let target = state.sessions.get(session).cloned().unwrap_or_default();
                if state.phase(&target) == Phase::Parsing {
                    state.frame(&target).phase = Phase::Parsed(self.clock.after(LOAD_GRACE));
                }
            }
            "Page.frameStoppedLoading" => state.frame(frame).phase = Phase::Idle,
            "Page.windowOpen" => {
                state.coming_popup = Some((self.clock.after(POPUP_GRACE), string(&params["url"]).to_owned()))
            }
            "Page.javascriptDialogOpening" => self.ask_about_dialog(state, session, params),
            "Page.fileChooserOpened" => state.latest.chooser = Some((session.clone(), params.clone())),
            "Input.dragIntercepted" => state.latest.drag = Some(params["data"].clone()),

            "Network.requestWillBeSent" => {
                let maker =
                    if frame.is_empty() { state.sessions.get(session).map_or("", String::as_str) } else { frame };
                let frame_url = state.url_of(maker);
                state.traffic.start(params, frame_url);
                if params["type"] == "Document" {
                    let url = string(&params["request"]["url"]).to_owned();
                    let loading = state.frame(frame);
                    loading.request = string(&params["requestId"]).to_owned();
                    loading.arrival = Some(Navigation { url, status: None, error: None });
                }
            }
            "Network.responseReceived" => {
                state.traffic.answer(params, &self.clock);
                update_arrival(state, params, |arrival| arrival.status = status_of(&params["response"]));
            }
            "Network.loadingFinished" => state.traffic.end(params, &self.clock),
            "Network.loadingFailed" => {
                state.traffic.end(params, &self.clock);
                let error = string(&params["errorText"]);
                if params["canceled"] != true && error != "net::ERR_ABORTED" {
                    update_arrival(state, params, |arrival| {
                        arrival.error = arrival.status.is_none().then(|| explain(error))
                    });
                }
            }
            "Network.webSocketCreated" => self.note_socket(string(&params["url"])),

            "Browser.downloadWillBegin" => state.downloads.push(Transfer {
                id: string(&params["guid"]).to_owned(),
                name: string(&params["suggestedFilename"]).to_owned(),
                whole: None,
            }),
            "Browser.downloadProgress" if params["state"] != "inProgress" => {
                for file in state.downloads.iter_mut().filter(|file| params["guid"] == file.id) {
                    file.whole = Some(params["state"] == "completed");
                }
            }

            "Runtime.consoleAPICalled" if params["type"] == "error" || params["type"] == "assert" => {
                log(state, &list(&params["args"]).iter().map(printed).collect::<Vec<_>>().join(" "));
            }
            "Runtime.bindingCalled" => crate::follow::followed(params).into_iter().for_each(|event| self.emit(event)),
            "Runtime.exceptionThrown" => {
                let details = &params["exceptionDetails"];
                log(state, &format!("{} {}", string(&details["text"]), printed(&details["exception"])));
            }
            _ => {}
        }
    }

    fn attached(&self, state: &mut State, parent: &str, params: &Value) {
        let (session, target) = (string(&params["sessionId"]), &params["targetInfo"]);
        let (id, kind) = (string(&target["targetId"]), string(&target["type"]));
        let opener = string(&target["openerId"]);
        let creator = target["parentFrameId"]
            .as_str()
            .or(state.sessions.get(parent).map(String::as_str))
            .unwrap_or(opener)
            .to_owned();
        state.sessions.insert(session.to_owned(), id.to_owned());
        state.drop_documents(id);
        let frame = state.frame(id);
        if frame.creator.is_empty() {
            frame.creator = creator;
        }
        if frame.url.is_empty() {
            frame.url = string(&target["url"]).to_owned();
        }
        if kind == "page" {
            let on_errand = opener.is_empty() && std::mem::take(&mut state.coming_errand);
            state.tabs.push(Tab {
                id: id.to_owned(),
                session: session.to_owned(),
                opener: opener.to_owned(),
                on_errand,
            });
            if !on_errand {
                state.current = id.to_owned();
            }
            let is_blank = state.coming_popup.take().is_some_and(|(_, url)| is_inherited(&url));
            if !opener.is_empty() && !is_blank {
                state.frame(id).phase = Phase::Asked(self.clock.after(POPUP_GRACE));
            }
        }
        let is_borrowed = matches!(self.ownership, Ownership::Borrowed { .. });
        self.prepare(session, kind, is_borrowed && params["waitingForDebugger"] == false);
    }

    /// Nothing is awaited: a paused popup or service worker answers only after the last of these.
    fn prepare(&self, session: &str, kind: &str, is_running: bool) {
        let send = |method, params| self.link.send(session, method, params);
        if matches!(kind, "page" | "iframe" | "worker") {
            let filter = json!([{"type": "iframe"}, {"type": "worker"}]);
            send(
                "Target.setAutoAttach",
                json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter}),
            );
        }
        send("Network.enable", json!({}));
        send("Runtime.enable", json!({}));
        send("Runtime.setAsyncCallStackDepth", json!({"maxDepth": ASYNC_STACK_DEPTH}));
        if matches!(kind, "page" | "iframe") {
            send("Page.enable", json!({}));
            send(
                "Page.addScriptToEvaluateOnNewDocument",
                json!({"source": script::HOOKS, "runImmediately": is_running}),
            );
            for (method, params) in self.emulation.commands(kind == "page") {
                send(method, params);
            }
        }
        if let (Ownership::Borrowed { .. }, Some(params)) = (&self.ownership, self.interception().params()) {
            send("Fetch.enable", params);
        }
        send("Runtime.runIfWaitingForDebugger", json!({}));
    }

    fn navigated(self: &Arc<Self>, state: &mut State, event: &Value) {
        let id = string(&event["id"]);
        let url = format!(
            "{}{}",
            event["unreachableUrl"].as_str().unwrap_or(string(&event["url"])),
            string(&event["urlFragment"])
        );
        state.drop_documents(id);
        state.traffic.leave(id, string(&event["loaderId"]));
        if state.is_tab(id) {
            let inner: Vec<String> =
                state.frames.iter().filter(|(_, frame)| frame.creator == id).map(|(id, _)| id.clone()).collect();
            for frame in inner.iter().filter(|frame| !state.tabs.iter().any(|tab| tab.id == **frame)) {
                state.traffic.leave(frame, "");
            }
        }
        let origin = string(&event["securityOrigin"]);
        if origin.starts_with("http") {
            state.origins.insert(origin.to_owned());
        }
        let frame = state.frame(id);
        frame.url.clone_from(&url);
        frame.phase = Phase::Parsing;
        frame.unreachable = event.get("unreachableUrl").is_some();
        if frame.request != string(&event["loaderId"]) {
            frame.arrival = Some(Navigation { url: url.clone(), status: None, error: None });
        }
        let (arrival, unreachable) = (frame.arrival.clone(), frame.unreachable);
        if id == state.current {
            state.latest.navigation = arrival;
        }
        if !unreachable {
            self.review_arrival(state, id, string(&event["url"]));
        }
    }

    fn ask_about_dialog(&self, state: &State, session: &str, params: &Value) {
        let (reply, answer) = oneshot::channel();
        let url = string(&params["url"]);
        let frame = params["frameId"].as_str().or(state.sessions.get(session).map(String::as_str)).unwrap_or_default();
        let hold = self.clock.hold();
        self.emit(Event::Dialog {
            kind: DialogKind::deserialize(&params["type"]).unwrap_or(DialogKind::Confirm),
            message: string(&params["message"]).to_owned(),
            frame_url: if is_inherited(url) { state.url_of(frame) } else { url.to_owned() },
            reply,
        });
        let (link, session, default) = (self.link.clone(), session.to_owned(), params["defaultPrompt"].clone());
        tokio::spawn(async move {
            let params = match answer.await.unwrap_or(DialogAnswer::Dismiss) {
                DialogAnswer::Accept(text) => {
                    json!({"accept": true, "promptText": text.as_ref().map_or(string(&default), |text| text.expose())})
                }
                DialogAnswer::Dismiss => json!({"accept": false}),
                DialogAnswer::Leave => return,
            };
            link.send(&session, "Page.handleJavaScriptDialog", params);
            drop(hold);
        });
    }
}

fn detached(state: &mut State, session: &str) {
    let Some(target) = state.sessions.remove(session) else { return };
    state.documents.retain(|_, document| !document.outwards().any(|outer| outer.session == session));
    let Some(place) = state.tabs.iter().position(|tab| tab.session == session) else { return };
    let closed = state.tabs.remove(place);
    state.traffic.leave(&target, "");
    if state.current == closed.id {
        let mut open = state.tabs.iter().filter(|tab| !tab.on_errand);
        let next = open.clone().find(|tab| tab.id == closed.opener).or_else(|| open.next_back());
        state.current = next.map(|tab| tab.id.clone()).unwrap_or_default();
    }
}

/// Changes what is known of the document that a request is for, if it is for one.
fn update_arrival(state: &mut State, event: &Value, update: impl FnOnce(&mut Navigation)) {
    if event["type"] != "Document" {
        return;
    }
    let Some((id, frame)) = state.frames.iter_mut().find(|(_, frame)| event["requestId"] == frame.request) else {
        return;
    };
    if let Some(arrival) = &mut frame.arrival {
        update(arrival);
        if *id == state.current {
            state.latest.navigation = Some(arrival.clone());
        }
    }
}

fn printed(object: &Value) -> String {
    let text = object["value"].as_str().or(object["description"].as_str());
    text.map_or_else(|| object["value"].to_string(), str::to_owned)
}

fn log(state: &mut State, line: &str) {
    state.console.push_back(cut(line, CONSOLE_CHARS).into_owned());
    if state.console.len() > CONSOLE_LINES {
        state.console.pop_front();
    }
}
