//! The `policy` commands: a file for each verb.

mod add;
mod build;
mod diff;
mod entry;
mod fetch;
mod grade;
mod inspect;
mod list;
mod listed;
mod loader;
mod new;
mod pull;
mod push;
mod remove;
mod test;
mod toolchain;
mod update;

use crate::fault::Outcome;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Start a policy in a new folder
    New(new::Args),
    /// Build a policy's folder into one .wasm file
    Build(build::Args),
    /// Call a policy on saved cases or pairs, with no browser and no judge
    Test(test::Args),
    /// Show what a policy is, and what its grants would let it do
    Inspect(inspect::Args),
    /// Publish a policy in an OCI registry
    Push(push::Args),
    /// Pin a policy in jevhost.yaml, with a copy in policies/ or, from a registry, in the cache
    Add(add::Args),
    /// Fetch the pinned policies that come from a registry into the cache
    Pull(pull::Args),
    /// Show the policies that apply, from the highest to the lowest
    List(list::Args),
    /// Show what a new version of a listed policy changes, and pin it
    Update(update::Args),
    /// Take a policy out of jevhost.yaml
    Remove(remove::Args),
    /// Tell how often a policy agrees with what was done
    Grade(grade::Args),
    /// Show what a new version of a policy changes
    Diff(diff::Args),
}

pub async fn run(command: &Command, json: bool) -> Outcome {
    match command {
        Command::New(args) => new::run(args, json),
        Command::Build(args) => build::run(args, json).await,
        Command::Test(args) => test::run(args, json).await,
        Command::Inspect(args) => inspect::run(args, json).await,
        Command::Push(args) => push::run(args, json).await,
        Command::Add(args) => add::run(args, json).await,
        Command::Pull(args) => pull::run(args, json).await,
        Command::List(args) => list::run(args, json).await,
        Command::Update(args) => update::run(args, json).await,
        Command::Remove(args) => remove::run(args, json).await,
        Command::Grade(args) => grade::run(args, json).await,
        Command::Diff(args) => diff::run(args, json).await,
    }
}
