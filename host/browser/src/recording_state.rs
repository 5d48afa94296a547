//! What a context that records keeps from one event to the next.

use std::collections::HashMap;
use std::time::Instant;

use serde_json::{Map, Value};

use crate::event::DialogKind;
use crate::gesture::Gesture;

#[derive(Default)]
pub(crate) struct RecordingState {
    /// The world in which each frame's recorder runs, by frame.
    pub worlds: HashMap<String, World>,
    /// The `Shared` of the page scripts.
    pub shared: Map<String, Value>,
    /// A gesture on something that is no known control. It counts if the page reacts.
    pub doubtful: Option<(Instant, Gesture)>,
    pub dialog: Option<DialogKind>,
    /// The tab in which a replay would now be.
    pub tab: String,
    pub histories: HashMap<String, History>,
}

pub(crate) struct World {
    pub session: String,
    pub id: i64,
    /// After a navigation, `id` may name the page's own world. This never does.
    pub unique_id: String,
}

/// How a tab has come to its page.
#[derive(Default)]
pub(crate) struct History {
    pub urls: Vec<String>,
    pub title: String,
    /// When the page last had a gesture, or itself asked to leave, since it came.
    pub prompted_at: Option<Instant>,
    pub requested_url: Option<String>,
    pub started: Option<Started>,
}

/// A navigation that has no document yet.
pub(crate) struct Started {
    pub at: Instant,
    pub url: String,
    pub kind: String,
}
