//! Decisions that are kept, so that the judge is not asked again: in a lock file between runs, and in memory between rows.
//!
//! A control is kept in words, never by its position, and an opinion about a page together with that page.

mod answers;
mod asker;
mod cache;
mod control;
mod entry;
mod evidence;
mod file;
mod lookup;
mod mode;
mod replay;
mod wording;

pub(crate) use self::asker::LockedAsker;
pub(crate) use self::cache::DecisionCache;
pub(crate) use self::entry::Precedence;
pub(crate) use self::file::LockFile;
pub(crate) use self::lookup::{Batch, NoJudge, Source};
pub use self::mode::LockMode;
pub(crate) use self::mode::{Lock, path_beside};
pub(crate) use self::replay::LockReplay;
