use std::path::PathBuf;

use jevhost_core::Status;
use jevhost_core::result::SCHEMA;
use jevhost_engine::{Host, Watch};
use serde_json::json;

use crate::fault::Outcome;
use crate::flags::{self, FlowFlags, HostFlags};
use crate::terminal::lines::count;
use crate::terminal::{note, print, print_json, warn};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A flow of questions, each with `actual: {target: CONTROL}`. Its url says which pages count, and may hold `*`
    flow: PathBuf,
    /// The file to which the pairs are appended
    #[arg(long, value_name = "FILE")]
    pairs: PathBuf,
    /// The page to open first [default: the flow's url, up to any `*`]
    #[arg(long, value_name = "URL")]
    start: Option<String>,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    flows: FlowFlags,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let mut config = args.host.config()?;
    (config.headed, config.pairs) = (true, Some(args.pairs.clone()));
    let flow = args.flows.loader(&config)?.load(&args.flow)?;
    let host = Host::new(flags::settings(&config)?)?;
    let watch = Watch::new(&host, flow, args.start.as_deref()).await?;

    note("Work in the window. Close it, or press Ctrl-C, when you are done.");
    let (mut recorded, mut lost) = (0, 0);
    let stop = async { drop(tokio::signal::ctrl_c().await) };
    let watched = watch.run(stop, &|url| note(format_args!("watching {url}")), |outcome| match outcome {
        Ok(()) => {
            recorded += 1;
            note(format_args!("recorded {}", count(recorded, "decision")));
        }
        Err(failure) => {
            lost += 1;
            warn(format_args!("a decision was not recorded: {failure}"));
        }
    });
    let watched = watched.await;
    host.close().await;
    host.warnings().iter().for_each(warn);
    watched?;
    let status = if lost == 0 { Status::Passed } else { Status::Error };
    if json {
        print_json(&json!({"schema": SCHEMA, "status": status, "recorded": recorded, "lost": lost}))?;
    } else {
        print(format_args!("recorded {} in {}", count(recorded, "decision"), args.pairs.display()))?;
    }
    Ok(status)
}
