use std::path::PathBuf;

use itertools::Itertools;
use jevhost_core::Status;
use jevhost_core::result::SCHEMA;
use jevhost_core::text::printable;
use jevhost_engine::Host;
use serde_json::json;

use crate::fault::Outcome;
use crate::flags::{self, FlowFlags, HostFlags};
use crate::terminal::{print, print_json, warn};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The page, or an HTML file. After a flow it may be relative, or left out for the page on which the flow ends
    #[arg(required_unless_present = "after")]
    url: Option<String>,
    /// Run this flow first, such as one that signs in
    #[arg(long, value_name = "FLOW")]
    after: Option<PathBuf>,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    flows: FlowFlags,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let mut config = args.host.config()?;
    if args.after.is_none() {
        config.judge = Some("none".to_owned());
    }
    let loader = args.flows.loader(&config)?;
    let (flow, then) = flags::start(&loader, args.after.as_deref(), args.url.as_deref())?;
    let host = Host::new(flags::settings(&config)?)?;
    host.check(&flow).await?;
    let snapshot = host.snapshot(flow, then).await;
    host.close().await;
    host.warnings().iter().for_each(warn);
    if json {
        print_json(&json!({"schema": SCHEMA, "status": Status::Passed, "snapshot": snapshot?}))?;
    } else {
        print(snapshot?.lines().map(printable).join("\n"))?;
    }
    Ok(Status::Passed)
}
