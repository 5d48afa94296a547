//! The sandbox in which policies run, and the stack that combines them.
//!
//! A [`Sandbox`] loads each [`Policy`] once for the process. A flow's [`Stack`] calls them on a [`View`] of the page,
//! each time on a fresh instance, and hands back only what their grants permit and the host has checked.

mod active;
mod ask;
mod budget;
mod call;
mod case;
mod decide;
mod draft;
mod error;
mod grading;
mod json_lines;
mod labels;
mod limits;
mod mode;
mod named_fields;
mod node_key;
mod notice;
mod pairs;
mod policy;
mod proposal;
mod runtime;
mod sandbox;
mod schema;
mod stack;
mod time;
mod trial;
mod view;

pub mod wit;

pub use ask::{Answered, Asked, Asker, Asking};
pub use budget::{Amount, Bill, Budgets, Charge, Charges};
pub use call::{Call, Interface, Reply};
pub use case::{Case, CaseError};
pub use decide::Decided;
pub use draft::{Pending, Stake};
pub use error::{CallError, Cause, LoadError, LoadFault, PolicyError};
pub use grading::{Disagreement, Grading, PairFilter, Tally};
pub use jevhost_core::{Grant, Grants, Trusted};
pub use json_lines::JsonLines;
pub use limits::Limits;
pub use mode::Mode;
pub use named_fields::NamedFields;
pub use node_key::{node_key, node_of_key};
pub use notice::{Comparison, Effect, Listener, Notice};
pub use pairs::{Actual, Agreement, Pair, Pairs, PairsError, Proposer, Subject};
pub use policy::{Builtin, Policy, Source, Spec};
pub use proposal::Proposal;
pub use runtime::{COMPILE_COMMAND, Compiler, compile_main};
pub use sandbox::{Sandbox, cache_folder};
pub use stack::{Assessment, Proposed, Response, Reviews, Ruling, Stack};
pub use trial::{Examiner, NoAnswers, Recorded, Trial};
pub use view::{Abilities, Members, View};
