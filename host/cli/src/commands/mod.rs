//! A file for each command.

mod ask;
mod bridge;
mod completions;
mod doctor;
mod explain;
mod init;
mod login;
mod manual;
mod mcp;
mod record;
mod reference;
mod report;
mod run;
mod schema;
mod secret;
mod snapshot;
mod try_steps;
mod validate;
mod watch;

use crate::fault::{Fault, Outcome};

pub const EXIT_CODES: &str = "Exit codes: 0 passed, 1 failed, 2 bad input, 3 inconclusive, 4 stopped, 5 error.";
const MOST_THREADS: usize = 8;
const STACK_BYTES: usize = 8 << 20;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Run flows
    Run(Box<run::Args>),
    /// Check flows, the configuration and policies, with no browser and no judge
    Validate(validate::Args),
    /// Open a window in which you work, and write what you do as a flow
    Record(record::Args),
    /// Run steps one at a time on a page that stays open, and save those that pass
    Try(try_steps::Args),
    /// Print a page as a judge would see it
    Snapshot(snapshot::Args),
    /// Ask one question about a page or a text, and print `success` or `fail`
    Ask(ask::Args),
    /// Tell from a run's folder why it went as it did
    Explain(explain::Args),
    /// Write, test, inspect and grade policies
    #[command(subcommand)]
    Policy(crate::policy::Command),
    /// Open a window in which you work, and record your decisions beside what policies propose
    Watch(watch::Args),
    /// Write an example flow and a configuration
    Init(init::Args),
    /// Open a window in which you sign in, and save its cookies and storage
    Login(login::Args),
    /// Keep a password, a seed or a judge's key in the system's key store
    #[command(subcommand)]
    Secret(secret::Command),
    /// Serve a browser to an agent, over the Model Context Protocol on stdin and stdout
    Mcp(mcp::Args),
    /// Work with the results of earlier runs
    #[command(subcommand)]
    Report(report::Command),
    /// Print a JSON Schema, for editors
    Schema(schema::Args),
    /// Print shell completions
    Completions(completions::Args),
    /// Check that the browser, the judge and the sandbox work here
    Doctor(doctor::Args),
    /// Print this reference as Markdown
    #[command(hide = true)]
    Reference,
    /// Write the manual pages
    #[command(hide = true)]
    Manual(manual::Args),
    /// Serve the bindings for Node and Python, on stdin and stdout
    #[command(hide = true)]
    Bridge(bridge::Args),
}

impl Command {
    /// `definition` gives the whole command line, for the commands that describe it.
    pub fn run(&self, json: bool, definition: fn() -> clap::Command) -> Outcome {
        match self {
            Self::Run(args) => block_on(run::run(args, json)),
            Self::Validate(args) => block_on(validate::run(args, json)),
            Self::Record(args) => block_on(record::run(args, json)),
            Self::Try(args) => block_on(try_steps::run(args, json)),
            Self::Snapshot(args) => block_on(snapshot::run(args, json)),
            Self::Ask(args) => block_on(ask::run(args, json)),
            Self::Explain(args) => explain::run(args, json),
            Self::Policy(command) => block_on(crate::policy::run(command, json)),
            Self::Watch(args) => block_on(watch::run(args, json)),
            Self::Init(args) => init::run(args),
            Self::Login(args) => block_on(login::run(args)),
            Self::Secret(command) => secret::run(command),
            Self::Mcp(args) => block_on(mcp::run(args)),
            Self::Report(command) => report::run(command, json),
            Self::Schema(args) => block_on(schema::run(args)),
            Self::Completions(args) => completions::run(args, definition()),
            Self::Doctor(args) => block_on(doctor::run(args, json)),
            Self::Reference => reference::run(definition()),
            Self::Manual(args) => manual::run(args, definition()),
            Self::Bridge(args) => block_on(bridge::run(args)),
        }
    }
}

/// Only the commands that wait for something start a runtime.
fn block_on(command: impl Future<Output = Outcome>) -> Outcome {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).clamp(2, MOST_THREADS);
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime =
        builder.worker_threads(threads).thread_stack_size(STACK_BYTES).enable_all().build().map_err(Fault::broken)?;
    let outcome = runtime.block_on(Box::pin(command));
    runtime.shutdown_background();
    outcome
}
