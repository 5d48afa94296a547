//! Reading what the recorder of a document reports.

use std::time::Instant;

use serde::Deserialize;
use serde_json::Value;

use super::navigation::enter;
use crate::context_inner::ContextInner;
use crate::document::handle_in;
use crate::gesture::{Gesture, Held, Pointed, Spot};
use crate::protocol::string;
use crate::read::Reading;
use crate::recording_state::World;
use crate::state::State;

/// Keeps the handles of gestures apart from those of documents that the host has read.
const OF_A_GESTURE: u32 = 1 << 31;

#[derive(Deserialize)]
struct Envelope {
    document: u32,
    #[serde(flatten)]
    report: Report,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Report {
    Loaded { width: u32, height: u32 },
    Share { patch: Value },
    Pointer { action: PointerAction, at: PagePointed, is_certain: bool },
    Reacted,
    Focus { at: PagePointed },
    Edit { at: PagePointed, held: Held },
    Value { id: u32, held: Held },
    Key { key: String },
    Check { at: PagePointed, held: Option<Held>, text: Option<String> },
    Invalid,
    Undo,
    Finish,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum PointerAction {
    Click,
    Double,
    Right,
    Drag(PageSpot),
}

#[derive(Deserialize)]
struct PagePointed {
    page: Option<Reading<String>>,
    spot: PageSpot,
    hovers: Vec<PageSpot>,
}

#[derive(Deserialize)]
struct PageSpot {
    id: u32,
    selector: String,
}

impl ContextInner {
    /// Reads the protocol's `Runtime.bindingCalled`.
    pub(super) fn read_report(&self, state: &mut State, session: &str, call: &Value) -> Vec<Gesture> {
        let is_caller = |world: &World| world.session == session && call["executionContextId"] == world.id;
        let frame = state.recording.worlds.iter().find(|(_, world)| is_caller(world)).map(|(frame, _)| frame.clone());
        let frame = frame.or_else(|| state.sessions.get(session).cloned()).unwrap_or_default();
        // The error may quote a password.
        let Ok(Envelope { document, report }) = serde_json::from_str(string(&call["payload"])) else {
            tracing::warn!("a report of the recorder could not be read");
            return Vec::new();
        };
        let serial = document | OF_A_GESTURE;
        let handle = |id: u32| handle_in(serial, id);
        let spot = |PageSpot { id, selector }| Spot { handle: handle(id), selector };
        let tab = tab_of(state, &frame);
        let pointed = |state: &mut State, at: PagePointed| {
            if let Some((history, page)) = state.recording.histories.get_mut(&frame).zip(at.page.as_ref()) {
                history.title.clone_from(&page.title);
            }
            let capture = self.capture_around(state, (&tab, &frame), serial, at.page);
            Pointed { capture, spot: spot(at.spot), hovers: at.hovers.into_iter().map(spot).collect() }
        };
        let (gesture, is_certain) = match report {
            Report::Loaded { width, height } => {
                self.share(&mut state.recording, Value::Null);
                return vec![Gesture::Loaded((frame == tab).then_some((width, height)))];
            }
            Report::Share { patch } => {
                self.share(&mut state.recording, patch);
                return Vec::new();
            }
            Report::Reacted => return Vec::from_iter(state.recording.doubtful.take().map(|(_, gesture)| gesture)),
            Report::Value { id, held } => return vec![Gesture::Value(handle(id), held)],
            Report::Invalid => return vec![Gesture::Invalid],
            Report::Undo => return vec![Gesture::Undo],
            Report::Finish => return vec![Gesture::Finish],
            Report::Pointer { action, at, is_certain } => {
                let at = pointed(state, at);
                let gesture = match action {
                    PointerAction::Click => Gesture::Click(at),
                    PointerAction::Double => Gesture::DoubleClick(at),
                    PointerAction::Right => Gesture::RightClick(at),
                    PointerAction::Drag(onto) => Gesture::Drag(at, spot(onto)),
                };
                (gesture, is_certain)
            }
            Report::Focus { at } => (Gesture::Focus(pointed(state, at)), true),
            Report::Edit { at, held } => (Gesture::Edit(pointed(state, at), held), true),
            Report::Key { key } => (Gesture::Key(key), true),
            Report::Check { at, held, text } => (Gesture::Check { at: pointed(state, at), held, text }, true),
        };
        let may_navigate = is_certain && !matches!(gesture, Gesture::Focus(_) | Gesture::Check { .. });
        if let Some(history) = state.recording.histories.get_mut(&tab).filter(|_| may_navigate) {
            history.prompted_at = Some(Instant::now());
        }
        let mut gestures = Vec::from_iter(enter(state, &tab));
        state.recording.doubtful = None;
        match is_certain {
            true => gestures.push(gesture),
            false => state.recording.doubtful = Some((Instant::now(), gesture)),
        }
        gestures
    }
}

fn tab_of(state: &State, frame: &str) -> String {
    let outwards = std::iter::successors(Some(frame), |id| state.frames.get(*id).map(|frame| frame.creator.as_str()));
    outwards.take(64).find(|id| state.is_tab(id)).unwrap_or(&state.current).to_owned()
}
