use std::path::PathBuf;
use std::sync::Arc;

use jevhost_core::result::StepResult;
use jevhost_core::text::printable;
use jevhost_engine::{Host, OpenPage};
use jevhost_flow::{StepKind, Template};

use crate::fault::Outcome;
use crate::flags::{self, FlowFlags, HostFlags};
use crate::step_prompt::{Purpose, StepPrompt};
use crate::terminal::lines::{self, Stream};
use crate::terminal::{note, warn};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The page, or an HTML file. After a flow it may be relative, or left out for the page on which the flow ends
    #[arg(required_unless_present = "after")]
    url: Option<String>,
    /// Run this flow first. Its values and secrets can be used, and `save` writes it with the new steps at its end
    #[arg(long, value_name = "FLOW")]
    after: Option<PathBuf>,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    flows: FlowFlags,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let config = args.host.config()?;
    let loader = args.flows.loader(&config)?;
    let (flow, then) = flags::start(&loader, args.after.as_deref(), args.url.as_deref())?;
    let host = Host::new(flags::settings(&config)?)?;
    host.check(&flow).await?;

    note(format_args!("judge: {}", printable(&lines::judge(&host.judge_info()))));
    let file = flow.file.display().to_string();
    let on_step = Arc::new(move |step: &StepResult| note(Stream::Err.step(&file, step)));
    let purpose = Purpose::Try { after: args.after.as_deref(), json };
    let outcome = host.try_out(flow, on_step, async |page: &mut dyn OpenPage| {
        let mut prompt = StepPrompt::new(page, &loader, purpose);
        if let Some(url) = then {
            prompt.run(StepKind::Goto { url: Template::literal(url), status: None }.into()).await?;
        }
        prompt.converse().await;
        prompt.outcome()
    });
    let outcome = outcome.await;
    host.close().await;
    host.warnings().iter().for_each(warn);
    outcome?
}
