//! The one owner of what a flow has written. Retries, Ctrl-C, the journal, goals and results only read it.
//!
//! ```text
//! a request or message ─▶ exempt (a read, a poll, harmless, repeatable)
//!                      ─▶ blocked (a guard, a dry run, a repeat, a goal's guess)
//!                      ─▶ armed (the journal is written) ─▶ not sent | accepted | refused | unknown
//! ```
//!
//! docs/writes.md gives the rules.

mod body;
mod classify;
mod entry;
mod fate;
mod guess;
mod inputs;
mod operations;
mod polls;
mod record;
mod verdicts;

pub(crate) use self::body::{fields_of, method_override, query_of};
pub(crate) use self::classify::Class;
pub(crate) use self::entry::{Doubt, Write};
pub(crate) use self::fate::Fate;
pub(crate) use self::guess::GuessKind;
pub(crate) use self::inputs::{Input, InputKind, Mark, StepMode};
pub(crate) use self::operations::{GraphQlOperation, graphql_operations, only_reads};
pub(crate) use self::record::{Admission, WriteLedger};
