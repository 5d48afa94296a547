use jevhost_core::Status;
use jevhost_core::result::SCHEMA;
use jevhost_engine::{Host, Suite};
use serde_json::json;

use crate::fault::Outcome;
use crate::flags::{self, ConfigFlag, FlowFlags, Selection};
use crate::terminal::lines::count;
use crate::terminal::{print, print_json};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    flows: FlowFlags,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let mut config = args.config.load()?;
    (config.judge, config.pairs, config.decisions) = (Some("none".to_owned()), None, None);
    let suite = Suite::load(&args.flows.loader(&config)?, args.selection.options(&config)?)?;
    suite.check(&Host::new(flags::settings(&config)?)?).await?;
    args.flows.warn_of_unread(&suite);
    let files: Vec<_> = suite.flows().map(|flow| flow.file.to_string_lossy()).collect();
    let rows = suite.has_data().then(|| suite.len());
    if json {
        print_json(&json!({"schema": SCHEMA, "status": Status::Passed, "files": files, "rows": rows}))?;
    } else {
        let rows = rows.map(|rows| format!(" and {}", count(rows as u64, "row"))).unwrap_or_default();
        print(format_args!("no mistakes in {}{rows}", count(files.len() as u64, "flow")))?;
    }
    Ok(Status::Passed)
}
