//! The `policy` commands, `watch` and `record`.

mod grading;
mod languages;
mod record;
mod sharing;
mod watch;
