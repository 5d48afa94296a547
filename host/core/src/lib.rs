//! The shared types of jevhost: pages, questions, actions, secrets, site patterns and results.
//!
//! Everything here is pure. Types carry the guarantees: only a [`Redactor`] turns a capture into the
//! [`Page`] that judges and policies accept, and the browser acts only on a [`Permit`].

mod action;
mod address;
mod changes;
mod column;
mod completeness;
mod context;
mod grant;
mod label;
mod matcher;
mod name_index;
mod node;
mod oci;
mod page;
mod pattern;
mod preset;
mod question;
mod redact;
mod redacted;
mod request_pattern;
mod secret;
mod sentence;
mod snapshot;
mod status;
mod table;
mod table_layout;
mod tree;
mod virtual_list;

pub mod result;
pub mod text;

pub use action::{Action, Call, Clearance, Gesture, ListMove, Permit, Refusal, Review, Scroll, TabChoice, Target};
pub use address::{closed_to_agents, is_link_local};
pub use changes::Changes;
pub use column::Column;
pub use completeness::Gap;
pub use context::Place;
pub use grant::{Grant, Grants, Trusted, UnknownGrant};
pub use label::{Label, Labels};
pub use matcher::{Expected, Matcher, field_holds};
pub use node::{Node, Rect, Slot, State};
pub use oci::{OciReference, OciReferenceError};
pub use page::{Capture, Frame, Handle, Page};
pub use pattern::{PatternError, SitePattern};
pub use preset::Preset;
pub use question::{Alternative, Answer, JudgeState, QuerySlot, Question, Shape, Slots, Usage};
pub use redact::{Masking, Redactor};
pub use redacted::Redacted;
pub use request_pattern::RequestPattern;
pub use secret::{Secret, Typed};
pub use snapshot::{Excerpt, Snapshot, SnapshotError};
pub use status::{Reason, Status};
pub use table_layout::RowKind;
pub use tree::Tree;
pub use virtual_list::VirtualList;
