//! The real binary against a real Chromium, judged by what a site on loopback received.
#![allow(clippy::unwrap_used)]

pub mod support;

mod act;
mod builtin;
mod checks;
mod cli;
mod extract;
mod goals;
mod harness;
mod questions;
mod secrets;
