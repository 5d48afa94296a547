//! Chromium over CDP: launching, frames, capture, input, settling, dialogs and requests.
//!
//! A [`Browser`] gives a [`Context`] to each flow. The context reads its page as a [`jevhost_core::Capture`], acts on a
//! [`jevhost_core::Permit`], and sends what the page does by itself as [`Event`]s. Node ids never leave this crate.

mod act;
mod browser;
mod capture;
mod clock;
mod context;
mod document;
mod emulation;
mod error;
mod event;
mod follow;
mod gate;
mod inspect;
mod keyboard;
mod launch;
mod link;
mod listen;
mod navigate;
mod options;
mod outcome;
mod pointer;
mod script;
mod settle;
mod shadow;
mod state;
mod storage;
mod traffic;

pub use chromiumoxide::{Command, cdp};

pub use browser::Browser;
pub use context::Context;
pub use emulation::device_names;
pub use error::BrowserError;
pub use event::{DialogAnswer, DialogKind, Event, Request};
pub use keyboard::check_key;
pub use launch::find_browser;
pub use options::{ContextOptions, Credentials, Geolocation, LaunchOptions};
pub use outcome::{Acted, Download, Effects, Inspection, Mark, Navigation, Obstacle, PageText, Write, WriteOutcome};
pub use storage::StorageState;
