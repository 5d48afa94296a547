//! The real binary against a real Chromium, judged by what a site on loopback received.
#![allow(clippy::unwrap_used)]

pub mod support;

mod checks;
mod cli;
mod harness;
mod questions;
mod secrets;
