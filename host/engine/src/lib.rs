//! The only place where flows, policies, the judge and the browser meet.
//!
//! A [`Host`] is shared by a whole run. It opens a [`Session`] for each flow, which runs steps in a browser context of
//! its own. Whatever a session must decide goes to its counsel, which holds the flow's policies and the way to the judge.

mod controls;
mod counsel;
mod failure;
mod host;
mod judges;
mod policies;
mod run;
mod scope;
mod session;
mod settings;
mod steps;

pub use failure::Failure;
pub use host::Host;
pub use judges::JudgeChoice;
pub use session::{CommitGate, RunOptions, Session, StepListener, Tracing};
pub use settings::{Approval, Approver, Settings};
