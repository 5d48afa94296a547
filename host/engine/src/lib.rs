//! The only place where flows, policies, the judge and the browser meet.
//!
//! A [`Host`] is shared by a whole run. It opens a [`Session`] for each flow, which runs steps in a browser context of
//! its own. Whatever a session must decide goes to its counsel, which holds the flow's policies and the way to the judge.

mod commands;
mod controls;
mod counsel;
mod driver;
mod examine;
mod failure;
mod goal;
mod host;
mod journal;
mod judges;
mod lock;
mod policies;
mod run;
mod scope;
mod session;
mod settings;
mod steps;
mod suite;

pub use commands::Finding;
pub use driver::{Driver, Sight, Turn};
pub use failure::Failure;
pub use host::Host;
pub use judges::JudgeChoice;
pub use lock::LockMode;
pub use session::{CommitGate, RunOptions, Session, StepListener, Tracing, Watch};
pub use settings::{Approval, Approver, Onlooker, Settings};
pub use suite::{Progress, ProgressListener, Stop, Suite, SuiteOptions, merge_shards, read_result};
