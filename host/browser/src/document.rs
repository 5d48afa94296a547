//! One document of one frame.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use jevhost_core::{Handle, Target};
use parking_lot::Mutex;
use serde::Deserialize;

use crate::protocol::runtime::{ExecutionContextId, RemoteObjectId};
use crate::rows::Rows;

pub(crate) struct Document {
    pub serial: u32,
    pub frame: String,
    pub session: String,
    /// The document around it, and the id of its frame's element there.
    pub owner: Option<(Arc<Document>, u32)>,
    /// The agent is called by its object id, which is unique across processes. A world's id is not: after a
    /// navigation it may name the page's own world.
    pub agent: RemoteObjectId,
    pub world: ExecutionContextId,
    /// Its markup has been searched for closed shadow roots.
    pub searched: AtomicBool,
    /// The frame of each frame element.
    pub frames: Mutex<HashMap<u32, String>>,
    pub rows: Mutex<Rows>,
}

/// A target as the agent gives it, by ids in its document.
#[derive(Deserialize)]
pub(crate) struct PageTarget {
    id: u32,
    reviewed: Option<u32>,
}

/// The handle of the node with this id in the document with this serial.
pub(crate) fn handle_in(serial: u32, id: u32) -> Handle {
    Handle(u64::from(serial) << 32 | u64::from(id))
}

impl Document {
    pub fn target(&self, PageTarget { id, reviewed }: PageTarget) -> Target {
        Target { handle: self.handle(id), reviewed: reviewed.map(|id| self.handle(id)) }
    }

    pub fn handle(&self, id: u32) -> Handle {
        handle_in(self.serial, id)
    }

    /// A handle's id, if it is of this document.
    pub fn id(&self, Handle(handle): Handle) -> Option<u32> {
        (handle >> 32 == u64::from(self.serial)).then_some(handle as u32)
    }

    /// Itself, and the documents around it.
    pub fn self_and_ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |document| document.owner.as_ref().map(|(outer, _)| &**outer))
    }

    pub fn is_in_tab(&self, tab: &str) -> bool {
        self.self_and_ancestors().any(|outer| outer.frame == tab)
    }
}
