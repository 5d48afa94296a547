//! The real binary against a real Chromium, judged by what a site on loopback received.
#![allow(clippy::unwrap_used)]

pub mod support;
mod values;

mod act;
mod authoring;
mod builtin;
mod bulk;
mod checks;
mod cli;
mod completeness;
mod controls;
mod docs;
mod environments;
mod examples;
mod extract;
mod faults;
mod goals;
mod growth;
mod guards;
mod harness;
mod leaks;
mod library;
mod locks;
mod mcp;
mod organisation;
mod other_judges;
mod policies;
mod powers;
mod queries;
mod questions;
mod released;
mod secrets;
mod settling;
mod suites;
mod tables;
mod words;
mod writes;
