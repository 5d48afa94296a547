//! A session that a program or an agent drives, a few steps at a time.
//!
//! A call is ended early through its `cancelled` future, never by dropping it: a gesture that has begun is finished, so
//! that no key or button stays down, and nothing is left open for the next call.

mod agent;
mod calls;
mod recording;
mod saving;
mod shared_tab;

pub use self::calls::{Driver, Sight, Turn};
pub use self::shared_tab::TestLock;
