//! Hearing what a person makes of a control.

use jevhost_core::Handle;
use serde_json::{Value, json};

use crate::document::WORLD;
use crate::error::{Result, unless_replaced};
use crate::{Context, Event};

const BINDING: &str = "jevhostFollowed";

impl Context {
    /// What a control holds: its chosen options, its text, or `yes` or `no`. `None` if it has gone.
    ///
    /// From then on, [`Event::Followed`] tells of it at each input, and before its page leaves.
    pub async fn follow(&self, handle: Handle) -> Result<Option<String>> {
        let core = &self.core;
        let Some((document, id)) = core.locate(handle) else { return Ok(None) };
        core.link.send(
            &document.session,
            "Runtime.addBinding",
            json!({"name": BINDING, "executionContextName": WORLD}),
        );
        Ok(unless_replaced(core.ask(&document, "follow", json!([id, BINDING, handle.0.to_string()])).await)?.flatten())
    }
}

/// Reads the protocol's `Runtime.bindingCalled`.
pub(crate) fn followed(params: &Value) -> Option<Event> {
    let (token, value) = params["payload"].as_str().filter(|_| params["name"] == BINDING)?.split_once(' ')?;
    Some(Event::Followed { handle: Handle(token.parse().ok()?), value: value.to_owned() })
}
