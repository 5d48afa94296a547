use std::path::PathBuf;

use jevhost_core::result::SCHEMA;
use jevhost_core::text::printable;
use jevhost_core::{Reason, Status};
use jevhost_engine::{Failure, Host, RecordingNews, WrittenFlow};
use jevhost_flow::{Config, Error};
use parking_lot::Mutex;
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

use crate::fault::{Fault, Outcome};
use crate::flags::{self, BrowserFlags, ConfigFlag, FlowFlags};
use crate::flow_file;
use crate::terminal::lines::count;
use crate::terminal::{StepList, note, print, print_json, warn};

/// Its page is then as wide as that of a run.
const WINDOW_SIZE: &str = "--window-size=1280,860";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The page to start on, or an HTML file. With --cdp it may be left out for the tab that is open
    url: Option<String>,
    /// The flow to write
    #[arg(short, long, value_name = "FILE", default_value = "flow.yaml")]
    output: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    browser: BrowserFlags,
    #[command(flatten)]
    flows: FlowFlags,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let config = args.config()?;
    let file = &args.output;
    flow_file::prepare(file)?;
    if !args.force {
        flow_file::check_is_free(file, "add --force")?;
    }
    let mut flow = args.flows.loader(&config)?.blank_at(args.url.as_deref())?;
    flow.name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let host = Host::new(flags::settings(&config)?)?;
    host.check(&flow).await?;

    let listen = |kind| signal(kind).map_err(Fault::broken);
    let (mut interrupts, mut terminations) = (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    let stop = async {
        tokio::select! { _ = interrupts.recv() => {}, _ = terminations.recv() => {} }
    };
    let progress = Mutex::new((WrittenFlow::default(), StepList::default()));
    let hear = |news: RecordingNews<'_>| {
        let (written, list) = &mut *progress.lock();
        match news {
            RecordingNews::Ready { url } => {
                note(printable(&format!("Recording {url} in {}.", file.display())));
                note("F8 adds a check on what you point at. Click Finish, or press Ctrl-C here, when you are done.\n");
            }
            RecordingNews::Changed(flow) if flow.steps != written.steps => {
                let kept = match flow.steps.is_empty() {
                    true => std::fs::remove_file(file).map_err(Error::new),
                    false => flow_file::write(file, flow),
                };
                kept.map_err(|error| Failure::new(Reason::WriteError, error.title()))?;
                list.show(&flow.steps);
                flow.clone_into(written);
            }
            RecordingNews::Changed(_) => {}
            RecordingNews::Warning(warning) => list.interrupt(|| warn(warning)),
        }
        Ok(())
    };
    let recorded = host.record(flow, stop, &hear).await;
    host.close().await;
    let (written, list) = progress.into_inner();
    list.finish();
    host.warnings().iter().for_each(warn);
    recorded?;
    args.report(&written, json)
}

impl Args {
    fn config(&self) -> Result<Config, Error> {
        let mut config = self.config.load()?;
        self.browser.apply_to(&mut config);
        if self.url.is_none() && config.cdp.is_none() {
            return Err(Error::new("there is no page to record").hint("give its URL, or --cdp for a running browser"));
        }
        (config.judge, config.headed, config.pairs) = (Some("none".to_owned()), true, None);
        config.browser_args.insert(0, WINDOW_SIZE.to_owned());
        Ok(config)
    }

    fn report(&self, flow: &WrittenFlow, json: bool) -> Outcome {
        let WrittenFlow { steps, variables, targets, selectors, .. } = flow;
        let file = (!steps.is_empty()).then(|| self.output.display().to_string());
        match &file {
            _ if json => print_json(&json!({
                "schema": SCHEMA, "status": Status::Passed, "file": file, "steps": steps.len(),
                "targets": targets, "selectors": selectors, "variables": variables,
            }))?,
            None => print("nothing was recorded, so no flow was written")?,
            Some(file) => {
                let steps = count(steps.len() as u64, "step");
                let fragile =
                    format!("; no sentence was found for {selectors} of {}", count(*targets as u64, "target"));
                print(printable(&format!("wrote {steps} to {file}{}", if *selectors > 0 { &fragile } else { "" })))?;
                print(format_args!("run it with: {}", flow_file::how_to_run(&self.output, flow)))?;
            }
        }
        Ok(Status::Passed)
    }
}
