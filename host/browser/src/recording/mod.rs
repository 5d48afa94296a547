//! Recording what a person does. None of this runs, and no page gets its script, unless a context asks for gestures.

mod navigation;
mod report;
mod snapshot;

use std::time::Duration;

use jevhost_core::Typed;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::connection::CdpMessage;
use crate::context::Context;
use crate::context_inner::ContextInner;
use crate::error::Result;
use crate::event::{DialogAnswer, DialogKind};
use crate::gesture::Gesture;
use crate::protocol::network::EventRequestWillBeSent;
use crate::protocol::page::{
    AddScriptToEvaluateOnNewDocumentParams, EventFrameRequestedNavigation, EventJavascriptDialogClosed,
    EventJavascriptDialogOpening, EventWindowOpen,
};
use crate::protocol::runtime::{AddBindingParams, EvaluateParams, EventBindingCalled, EventExecutionContextCreated};
use crate::protocol::{JsonCommand, string, target};
use crate::recording_state::{RecordingState, World};
use crate::script::{AGENT, RECORDER, WORLD};
use crate::state::State;

const BINDING: &str = "jevhostRecorded";
/// What a page does later than this after a gesture is not taken for a reaction to it.
const REACTION_TIME: Duration = Duration::from_millis(300);
/// A page that a dialog has frozen keeps its toolbar.
const ENDING_TIME: Duration = Duration::from_secs(2);

impl Browser {
    /// The id and URL of the tab in which to record: one that is at `url` already, or else a blank or a new one. With
    /// no `url`, it is the one that was used last.
    pub async fn tab_to_record(&self, url: Option<&str>) -> Result<(String, String)> {
        let targets = self.call(target::GetTargetsParams::default()).await?.target_infos;
        let tabs = || targets.iter().filter(|tab| tab.r#type == "page" && !tab.url.starts_with("devtools:"));
        let is_blank = |own: &str| own == "about:blank" || own.starts_with("chrome://new");
        let there = tabs().find(|tab| url.map_or(!is_blank(&tab.url), |url| tab.url == url));
        if let Some(tab) = there.or_else(|| tabs().find(|tab| is_blank(&tab.url))) {
            return Ok((tab.target_id.clone().into(), tab.url.clone()));
        }
        let created = self.call(target::CreateTargetParams::new("about:blank")).await?;
        Ok((created.target_id.into(), "about:blank".to_owned()))
    }
}

impl Context {
    /// Tells the toolbar how many steps there are, and what the last one says.
    pub fn show_recorded(&self, steps: usize, last: &str) {
        self.inner.share(&mut self.inner.state.lock().recording, json!({"steps": steps, "last": last}));
    }

    /// Takes the toolbar away. Once this returns, all that the pages had reported has been sent on.
    pub async fn end_recording(&self) {
        let context = &self.inner;
        let calls: Vec<_> = {
            let recording = &mut context.state.lock().recording;
            recording.shared.insert("hasEnded".to_owned(), true.into());
            let call = |world: &World| context.connection.call(&world.session, delivery(recording, world));
            recording.worlds.values().map(call).collect()
        };
        let _ = tokio::time::timeout(ENDING_TIME, futures::future::join_all(calls)).await;
    }
}

impl ContextInner {
    pub fn install_recorder(&self, session: &str, is_running: bool) {
        if self.options.gestures.is_none() {
            return;
        }
        let world = Some(WORLD.to_owned());
        self.connection.send(session, AddBindingParams { name: BINDING.into(), execution_context_name: world.clone() });
        let source = format!("globalThis.jevhostRecorder ??= (\n{RECORDER}\n)(() => (\n{AGENT}\n))");
        let script = AddScriptToEvaluateOnNewDocumentParams::new(source);
        let run_immediately = Some(is_running);
        self.connection
            .send(session, AddScriptToEvaluateOnNewDocumentParams { world_name: world, run_immediately, ..script });
    }

    /// The expression that gives a document its agent. A recorder shares its own, as only one can learn of listeners.
    pub fn agent_script(&self) -> String {
        match self.options.gestures {
            Some(_) => format!("globalThis.jevhostRecorder?.agent() ?? (\n{AGENT}\n)"),
            None => AGENT.to_owned(),
        }
    }

    /// To be called before the event changes the state.
    pub fn record_event(&self, state: &mut State, event: &CdpMessage) {
        let Some(sender) = &self.options.gestures else { return };
        let CdpMessage { method, params, session_id: session, .. } = event;
        let mut gestures = Vec::from_iter(reaction(&mut state.recording, method, params));
        match method.as_str() {
            EventExecutionContextCreated::IDENTIFIER if params["context"]["name"] == WORLD => {
                let context = &params["context"];
                let (id, unique_id) = (context["id"].as_i64().unwrap_or_default(), string(&context["uniqueId"]).into());
                let frame = string(&context["auxData"]["frameId"]).to_owned();
                state.recording.worlds.insert(frame, World { session: session.clone(), id, unique_id });
            }
            EventBindingCalled::IDENTIFIER if params["name"] == BINDING => {
                gestures.extend(self.read_report(state, session, params));
            }
            EventJavascriptDialogOpening::IDENTIFIER => {
                state.recording.dialog = DialogKind::deserialize(&params["type"]).ok();
            }
            EventJavascriptDialogClosed::IDENTIFIER => gestures.extend(answer(state.recording.dialog.take(), params)),
            _ => gestures.extend(navigation::follow(state, method, params)),
        }
        // With nobody listening, the recording is over.
        gestures.into_iter().for_each(|gesture| drop(sender.send(gesture)));
    }

    /// Changes what all documents share, and tells each of them.
    fn share(&self, recording: &mut RecordingState, patch: Value) {
        if let Value::Object(patch) = patch {
            recording.shared.extend(patch);
        }
        for world in recording.worlds.values() {
            self.connection.send(&world.session, delivery(recording, world));
        }
    }
}

fn delivery(recording: &RecordingState, world: &World) -> JsonCommand {
    let script = format!("globalThis.jevhostRecorder?.receive({})", json!(recording.shared));
    JsonCommand::of(EvaluateParams { unique_context_id: Some(world.unique_id.clone()), ..EvaluateParams::new(script) })
}

/// The doubtful gesture, if this event shows that the page has taken it.
fn reaction(recording: &mut RecordingState, method: &str, params: &Value) -> Option<Gesture> {
    let reacts = match method {
        EventRequestWillBeSent::IDENTIFIER => matches!(string(&params["type"]), "XHR" | "Fetch"),
        EventJavascriptDialogOpening::IDENTIFIER
        | EventFrameRequestedNavigation::IDENTIFIER
        | EventWindowOpen::IDENTIFIER => true,
        _ => false,
    };
    recording.doubtful.take_if(|(at, _)| reacts && at.elapsed() < REACTION_TIME).map(|(_, gesture)| gesture)
}

fn answer(kind: Option<DialogKind>, closed: &Value) -> Option<Gesture> {
    Some(Gesture::Dialog(match kind? {
        DialogKind::Alert => return None,
        _ if closed["result"] != true => DialogAnswer::Dismiss,
        DialogKind::Prompt => DialogAnswer::Accept(Some(Typed::public(string(&closed["userInput"])))),
        _ => DialogAnswer::Accept(None),
    }))
}
