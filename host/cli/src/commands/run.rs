use std::path::PathBuf;
use std::sync::Arc;

use jevhost_core::result::Shard;
use jevhost_core::text::printable;
use jevhost_engine::{Host, Settings, Stop, Suite, SuiteOptions, Tracing};
use jevhost_flow::{Config, Error};
use tokio::signal::unix::{SignalKind, signal};

use crate::fault::{Fault, Outcome};
use crate::flags::{self, BrowserFlags, ConfigFlag, FlowFlags, JudgeFlags, ReportFlags, Selection};
use crate::report::ResultWriter;
use crate::step_prompt::PauseAtPrompt;
use crate::terminal::{ProgressPrinter, can_prompt, lines, note};

/// As a shell reports a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    selection: Selection,
    /// Take only share I of N, counted from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shard>,
    /// Take only what did not pass in this JSON result, unless it may have saved something
    #[arg(long, value_name = "RESULT")]
    rerun: Option<PathBuf>,
    #[command(flatten)]
    running: RunFlags,
    #[command(flatten)]
    journal: JournalFlags,
    #[command(flatten)]
    flows: FlowFlags,
    /// Append each decision that has a shadow, or an `actual`, to this file
    #[arg(long, value_name = "FILE")]
    pairs: Option<PathBuf>,
    /// Append each reply of each policy to this file, as a line of JSON
    #[arg(long, value_name = "FILE", env = "JEVHOST_DECISIONS")]
    decisions: Option<PathBuf>,
    #[command(flatten)]
    judge: JudgeFlags,
    /// Stop once the judge has had this many requests
    #[arg(long, value_name = "N")]
    max_requests: Option<u64>,
    #[command(flatten)]
    browser: BrowserFlags,
    /// Show the window, and stop at a step that does not pass, with a prompt at which you try others and go on
    #[arg(long)]
    pause_on_failure: bool,
    #[command(flatten)]
    reports: ReportFlags,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Running")]
struct RunFlags {
    /// How many flows or rows run side by side [default: one for each two cores; one for rows]
    #[arg(long, value_name = "N", env = "JEVHOST_WORKERS")]
    workers: Option<usize>,
    /// Try a flow that did not pass this many more times, unless it has saved something
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
    /// Stop after N bad flows, or N bad rows in a row; 0 never stops [default: 0 for flows, 3 for rows]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "1")]
    bail: Option<u32>,
    /// Write to the lock what `heal` has repaired
    #[arg(long)]
    update: bool,
    /// Fill everything, then print the first commit's request in place of sending it
    #[arg(long)]
    dry_run: bool,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Journal")]
struct JournalFlags {
    /// Continue the last run of these rows, and leave out those that it sent
    #[arg(long)]
    resume: bool,
    /// Run every row, whatever earlier runs have sent
    #[arg(long)]
    again: bool,
    /// Keep the journal in this file, so that every later run with it leaves out the rows that were sent [default: one in the output folder]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// The column by which the journal knows a row [default: its whole content]
    #[arg(long, value_name = "COLUMN")]
    key: Option<String>,
    /// Run these rows, counted from 1, whatever the journal says of them
    #[arg(long, value_name = "ROW", value_delimiter = ',')]
    redo: Vec<u32>,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let config = args.config()?;
    let writer = flags::writer(&config, json);
    let (options, settings) = (args.options(&config, &writer)?, args.settings(&config, &writer)?);
    let used = [&options.data, &options.journal, &config.pairs, &config.decisions].into_iter().flatten();
    let mut used: Vec<PathBuf> = used.chain(&config.files).cloned().collect();
    let suite = Suite::load(&args.flows.loader(&config)?, options)?;
    used.extend(suite.flows().map(|flow| flow.file.clone()));
    writer.refuse_to_overwrite(&used)?;
    let host = Host::new(settings)?;
    suite.check(&host).await?;

    args.flows.warn_of_unread(&suite);
    let stop = stop_on_signal()?;
    note(format_args!("judge: {}\n", printable(&lines::judge(&host.judge_info()))));
    let printer = Arc::new(ProgressPrinter::new(&suite));
    let listener = Arc::clone(&printer);
    let result = suite.run(&host, Arc::new(move |progress| listener.show(progress)), &stop).await;
    printer.finish();
    let outcome = writer.deliver(result);
    host.close().await;
    outcome
}

impl Args {
    fn config(&self) -> Result<Config, Error> {
        let mut config = self.config.load()?;
        self.judge.apply_to(&mut config);
        self.browser.apply_to(&mut config);
        self.reports.apply_to(&mut config);
        config.headed |= self.pause_on_failure;
        config.pairs = self.pairs.clone().or(config.pairs);
        config.decisions = self.decisions.clone().or(config.decisions);
        config.max_requests = self.max_requests.or(config.max_requests);
        Ok(config)
    }

    fn options(&self, config: &Config, writer: &ResultWriter) -> Result<SuiteOptions, Error> {
        let selected = self.selection.options(config)?;
        Ok(SuiteOptions {
            // A trace of each step of each row would grow with the data.
            tracing: if selected.data.is_some() { Tracing::Nothing } else { writer.tracing() },
            shard: self.shard,
            rerun: self.rerun.clone(),
            workers: self.running.workers.or(self.pause_on_failure.then_some(1)).or(config.workers),
            retries: self.running.retries.or(config.retries).unwrap_or_default(),
            bail: self.running.bail.or(config.bail),
            update: self.running.update,
            dry_run: self.running.dry_run,
            journal: self.journal.journal.clone(),
            journal_folder: Some(flags::output(config)),
            resume: self.journal.resume,
            again: self.journal.again,
            key: self.journal.key.clone(),
            redo: self.journal.redo.clone(),
            ..selected
        })
    }

    fn settings(&self, config: &Config, writer: &ResultWriter) -> Result<Settings, Error> {
        let mut settings = flags::settings(config)?;
        settings.downloads = writer.folder.path().join("downloads");
        if self.pause_on_failure {
            if !can_prompt() {
                return Err(Error::new("--pause-on-failure needs a terminal, at which you say when to go on"));
            }
            settings.failure_hook = Some(Arc::new(PauseAtPrompt::new(config.clone())));
        }
        Ok(settings)
    }
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers.map(|(index, count)| Shard { index, count }).ok_or("write it as in 1/4")
}

/// The first signal lets what is being saved be proved. The second ends the program at once.
fn stop_on_signal() -> Result<Stop, Fault> {
    let listen = |kind| signal(kind).map_err(Fault::broken);
    let (mut interrupts, mut terminations) = (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    let stop = Stop::default();
    let requester = stop.clone();
    tokio::spawn(async move {
        let mut next = async || tokio::select! { _ = interrupts.recv() => {}, _ = terminations.recv() => {} };
        next().await;
        requester.request();
        note("stopping once what is being saved is proved; press Ctrl-C again to stop at once");
        next().await;
        std::process::exit(INTERRUPTED);
    });
    Ok(stop)
}
