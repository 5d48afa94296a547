use jevhost_core::Status;
use jevhost_core::result::SCHEMA;
use jevhost_core::text::printable;
use jevhost_engine::{Finding, Host};
use jevhost_flow::Loader;
use serde_json::json;

use crate::fault::Outcome;
use crate::flags::{self, HostFlags};
use crate::terminal::lines::Stream;
use crate::terminal::{print, print_json};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Fetch the embedded judge's models now, if they are missing
    #[arg(long)]
    fetch: bool,
    #[command(flatten)]
    host: HostFlags,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let config = args.host.config()?;
    let host = Host::new(flags::settings(&config)?)?;
    let file = config.file.as_ref().map_or("none".to_owned(), |file| file.display().to_string());
    let mut findings =
        vec![Finding::of("jevhost", Ok(env!("CARGO_PKG_VERSION").to_owned())), Finding::of("configuration", Ok(file))];
    findings.extend(host.examine(Loader::new(&config).blank_at(None)?, args.fetch).await);
    host.close().await;
    let status = findings.iter().map(|finding| finding.status).fold(Status::Passed, Status::max);
    if json {
        print_json(&json!({"schema": SCHEMA, "status": status, "checks": findings, "warnings": host.warnings()}))?;
        return Ok(status);
    }
    for Finding { name, status, message } in &findings {
        print(format_args!("{} {name:<14}{}", Stream::Out.mark(*status), printable(message)))?;
    }
    host.warnings().iter().for_each(crate::terminal::warn);
    Ok(status)
}
