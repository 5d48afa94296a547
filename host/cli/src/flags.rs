//! The flags that several commands share. Each group overrides its part of the configuration.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jevhost_engine::{Settings, Suite, SuiteOptions};
use jevhost_flow::{Config, Error, Flow, Loader, PolicyEntry, Report, parse_origin};
use jevhost_policy::Compiler;
use url::Url;

use crate::report::{ResultWriter, RunFolder};
use crate::terminal::{Person, can_prompt, warn};

pub const DEFAULT_OUTPUT: &str = "jevhost-results";

/// The settings of a host that this binary runs, with a person to ask if there is one.
pub fn settings(config: &Config) -> Result<Settings, Error> {
    let mut settings = Settings::from_config(config, None)?;
    settings.compiler = std::env::current_exe().map_or(Compiler::BuiltinsOnly, Compiler::Child);
    if can_prompt() {
        settings.approver = Some(Arc::new(Person));
    }
    Ok(settings)
}

/// A variable that is set to nothing counts as not set, since that is how CI gives one that it lacks.
pub fn without_empty_variables(command: clap::Command) -> clap::Command {
    let is_empty = |flag: &clap::Arg| flag.get_env().and_then(std::env::var_os).is_some_and(|value| value.is_empty());
    command
        .mut_args(|flag| if is_empty(&flag) { flag.env(None) } else { flag })
        .mut_subcommands(without_empty_variables)
}

fn override_with<T: Clone>(flag: &Option<T>, setting: &mut Option<T>) {
    if flag.is_some() {
        setting.clone_from(flag);
    }
}

#[derive(Debug, Clone, clap::Args)]
pub struct ConfigFlag {
    /// The configuration [default: jevhost.yaml, here or above]
    #[arg(long, value_name = "FILE", env = "JEVHOST_CONFIG")]
    config: Option<PathBuf>,
}

impl ConfigFlag {
    pub fn load(&self) -> Result<Config, Error> {
        let here = Path::new(".");
        self.config.as_deref().map_or_else(|| Config::find(here), |file| Config::load_under(file, here))
    }
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Judge")]
pub struct JudgeFlags {
    /// auto, jev, local, none, ollama, llama.cpp, openrouter, vercel, cloudflare, chat:URL, answers:FILE, a server's URL, or a chain such as local,jev. The default, auto, is Jev if TYPESAFE_API_KEY is set, and else local
    #[arg(long, env = "JEVHOST_JUDGE", hide_env_values = true)]
    judge: Option<String>,
    /// The judge's model. For a chain of several servers, one for each, with commas
    #[arg(long, env = "JEVHOST_MODEL")]
    model: Option<String>,
}

impl JudgeFlags {
    pub fn apply_to(&self, config: &mut Config) {
        override_with(&self.judge, &mut config.judge);
        override_with(&self.model, &mut config.model);
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Browser")]
pub struct BrowserFlags {
    /// The Chromium to start [default: the one on PATH]
    #[arg(long, value_name = "PATH", env = "JEVHOST_BROWSER")]
    browser: Option<PathBuf>,
    /// Attach to a running browser
    #[arg(long, value_name = "URL", env = "JEVHOST_CDP", hide_env_values = true)]
    cdp: Option<String>,
    /// Show the window
    #[arg(long)]
    headed: bool,
}

impl BrowserFlags {
    pub fn apply_to(&self, config: &mut Config) {
        if self.browser.is_some() {
            config.cdp = None;
        }
        override_with(&self.browser, &mut config.browser);
        override_with(&self.cdp, &mut config.cdp);
        config.headed |= self.headed;
    }
}

#[derive(Debug, clap::Args)]
pub struct HostFlags {
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

impl HostFlags {
    pub fn config(&self) -> Result<Config, Error> {
        let mut config = self.config.load()?;
        self.judge.apply_to(&mut config);
        self.browser.apply_to(&mut config);
        Ok(config)
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Values and policies")]
pub struct FlowFlags {
    /// Give a value. It beats a data row and the flow's own
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// Another origin for each flow's url
    #[arg(long, value_name = "URL", env = "JEVHOST_BASE_URL", value_parser = parse_origin)]
    base_url: Option<Url>,
    /// Add a policy on top, with these grants or `all`
    #[arg(long, value_name = "FILE[=GRANT,...]")]
    policy: Vec<String>,
    /// Add a policy in shadow: its replies are recorded, and change nothing
    #[arg(long, value_name = "FILE[=GRANT,...]")]
    shadow: Vec<String>,
}

impl FlowFlags {
    pub fn loader<'a>(&self, config: &'a Config) -> Result<Loader<'a>, Error> {
        let shadows = self.shadow.iter().map(|flag| PolicyEntry::from_flag(flag, true));
        let policies = shadows.chain(self.policy.iter().map(|flag| PolicyEntry::from_flag(flag, false)));
        let mut loader = Loader::new(config);
        loader.policies = policies.collect::<Result<_, _>>()?;
        loader.set.extend(self.set.iter().cloned());
        loader.base_url = self.base_url.clone().or(loader.base_url);
        Ok(loader)
    }

    /// A misspelt name would leave a flow's own value in force.
    pub fn warn_of_unread(&self, suite: &Suite) {
        for (name, _) in self.set.iter().filter(|(name, _)| suite.flows().all(|flow| flow.unread.contains(name))) {
            warn(format_args!("no flow reads `{name}`, which --set gives"));
        }
    }
}

pub fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("it needs a name, then `=`")?;
    Ok((name.to_owned(), value.to_owned()))
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Selection")]
pub struct Selection {
    /// Flows, and folders of them [default: flows, or else the working folder]
    #[arg(value_name = "PATH", help_heading = None)]
    paths: Vec<PathBuf>,
    /// Take only flows with one of these tags
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// Take only flows whose name holds this text or regular expression
    #[arg(long, value_name = "PATTERN")]
    grep: Option<String>,
    /// Take the flow once for each row of this CSV, JSON Lines, .xlsx or .ods file
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// The code page of the data, such as windows-1252 [default: UTF-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// The sheet of a workbook [default: the only one that has data]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// How locks are used [default: heal where a flow has one, and else off]
    #[arg(long, value_name = "MODE", env = "JEVHOST_LOCK", value_parser = ["record", "replay", "heal", "off"])]
    lock: Option<String>,
}

impl Selection {
    pub fn options(&self, config: &Config) -> Result<SuiteOptions, Error> {
        let usual = || vec![PathBuf::from(if Path::new("flows").is_dir() { "flows" } else { "." })];
        let lock = self.lock.as_ref().or(config.lock.as_ref()).map(|mode| mode.parse().map_err(Error::new));
        Ok(SuiteOptions {
            paths: if self.paths.is_empty() { usual() } else { self.paths.clone() },
            output: Some(output(config)),
            tags: self.tags.clone(),
            grep: self.grep.clone(),
            data: self.data.clone(),
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
            lock: lock.transpose()?,
            ..SuiteOptions::default()
        })
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct ReportFlags {
    /// Write a report: html, junit, json, markdown or csv. With no path, it goes to the run's folder
    #[arg(long = "report", value_name = "KIND[:PATH]")]
    reports: Vec<Report>,
    /// The folder under which each run keeps its files [default: jevhost-results]
    #[arg(long, value_name = "DIR", env = "JEVHOST_OUTPUT")]
    output: Option<PathBuf>,
}

impl ReportFlags {
    pub fn apply_to(&self, config: &mut Config) {
        override_with(&self.output, &mut config.output);
        if !self.reports.is_empty() {
            config.reports.clone_from(&self.reports);
        }
    }
}

pub fn output(config: &Config) -> PathBuf {
    config.output.clone().unwrap_or_else(|| DEFAULT_OUTPUT.into())
}

pub fn writer(config: &Config, json: bool) -> ResultWriter {
    ResultWriter { reports: config.reports.clone(), folder: RunFolder::under(&output(config)), json }
}

/// The flow that leads to a command's page, and the URL to open once it has run.
pub fn start<'a>(
    loader: &Loader,
    after: Option<&Path>,
    url: Option<&'a str>,
) -> Result<(Flow, Option<&'a str>), Error> {
    match after {
        Some(file) => Ok((loader.load(file)?, url)),
        None => Ok((loader.blank_at(url)?, None)),
    }
}
