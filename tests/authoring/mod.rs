//! The `policy` commands and `watch`.

mod grading;
mod languages;
mod sharing;
mod watch;
