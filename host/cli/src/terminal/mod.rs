//! What a person sees. Results go to stdout; progress and diagnostics go to stderr.

pub mod lines;
mod progress;
mod prompt;

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::OnceLock;

use console::style;
use indicatif::{ProgressBar, ProgressDrawTarget};
use jevhost_core::text::printable;
use jevhost_flow::Error;
use miette::{GraphicalReportHandler, GraphicalTheme};
pub use progress::Watcher;
pub use prompt::{Person, can_prompt, prompt};
use serde::Serialize;

use crate::fault::Fault;
use crate::report::annotation;

/// The live line at the foot of stderr, which other output must step around.
static LIVE_LINE: OnceLock<ProgressBar> = OnceLock::new();

/// Whether stderr may have colour, and lines that are redrawn.
fn is_fancy() -> bool {
    io::stderr().is_terminal() && console::colors_enabled_stderr()
}

/// Takes the live line away for a long while, without holding up those who update it.
fn without_live_line<T>(wait: impl FnOnce() -> T) -> T {
    let Some(line) = LIVE_LINE.get().filter(|line| !line.is_finished()) else { return wait() };
    let _ = console::Term::stderr().clear_line();
    line.set_draw_target(ProgressDrawTarget::hidden());
    let result = wait();
    line.set_draw_target(ProgressDrawTarget::stderr());
    result
}

/// Writes a result to stdout. A reader that has left, such as `head`, is no fault.
pub fn print(text: impl Display) -> Result<(), Fault> {
    let text = text.to_string();
    match writeln!(io::stdout().lock(), "{}", text.trim_end_matches('\n')) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Fault::unwritable("stdout".as_ref(), error)),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<(), Fault> {
    print(serde_json::to_string_pretty(value).map_err(Fault::broken)?)
}

/// Writes a line to stderr. A run goes on if nobody reads it.
pub fn note(text: impl Display) {
    let line = format!("{text}\n");
    let write = || io::stderr().write_all(line.as_bytes());
    let _ = LIVE_LINE.get().map_or_else(write, |live| live.suspend(write));
}

pub fn warn(text: impl Display) {
    note(format_args!("{} {}", style("warning:").yellow().for_stderr(), printable(&text.to_string())));
}

pub fn error(error: &Error) {
    let mut theme = if is_fancy() { GraphicalTheme::unicode() } else { GraphicalTheme::none() };
    "error:".clone_into(&mut theme.characters.error);
    let mut shown = String::new();
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_links(false);
    match handler.render_report(&mut shown, error) {
        Ok(()) => note(shown.trim()),
        Err(_) => note(format_args!("error: {error}")),
    }
    if let Some(file) = error.file() {
        annotation::show(&file.to_string_lossy(), error.line().unwrap_or_default(), "bad input", error.title());
    }
}
