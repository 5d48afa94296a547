#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
#[path = "../../../../tests/support/http.rs"]
mod http;

mod fetching;
mod judging;
mod parity;
