//! Marking an element, so that the owner of an attached tab can find it with a selector.

use jevhost_core::Handle;
use serde_json::json;

use crate::context::Context;
use crate::error::{Result, unless_replaced};

const ATTRIBUTE: &str = "data-jevhost";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Marking {
    Marked(Marked),
    Gone,
    /// No selector reaches into one.
    InClosedRoot,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Marked {
    /// The id of its tab.
    pub tab: String,
    /// A selector for each frame around it, from the outermost.
    pub frames: Vec<String>,
    pub selector: String,
}

impl Context {
    pub async fn mark(&self, handle: Handle) -> Result<Marking> {
        let Some((mut document, mut id)) = self.inner.locate(handle) else { return Ok(Marking::Gone) };
        let mut selectors = Vec::new();
        loop {
            // Another engine may have marked this page too.
            let token = format!("{}-{}", std::process::id(), document.handle(id).0);
            let marked = self.inner.call_agent::<Option<bool>>(&document, "mark", json!([id, ATTRIBUTE, token])).await;
            match unless_replaced(marked)?.flatten() {
                Some(true) => selectors.push(format!("[{ATTRIBUTE}~=\"{token}\"]")),
                Some(false) => return Ok(Marking::InClosedRoot),
                None => return Ok(Marking::Gone),
            }
            let Some(owner) = document.owner.clone() else { break };
            (document, id) = owner;
        }
        let selector = selectors.remove(0);
        selectors.reverse();
        Ok(Marking::Marked(Marked { tab: document.frame.clone(), frames: selectors, selector }))
    }
}
