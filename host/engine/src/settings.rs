//! What the operator sets for a whole run.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use jevhost_core::Typed;
use jevhost_flow::{Config, Error, HeaderValue, PolicyLimits};
use jevhost_judge::Judge;
use jevhost_policy::{Compiler, Limits};

use crate::judges;
use crate::prompt::FailureHook;

/// What the operator sets for a whole run. No flow can change it.
#[derive(Clone)]
pub struct Settings {
    pub judge: Arc<dyn Judge>,
    /// The rest of a chain. Each gets only what those before it leave unsure.
    pub later_judges: Vec<Arc<dyn Judge>>,
    /// This Chromium, in place of the one on PATH.
    pub browser: Option<PathBuf>,
    /// More flags for it.
    pub browser_args: Vec<String>,
    pub headed: bool,
    /// Attach to a running browser, in place of starting one.
    pub cdp: Option<String>,
    /// For the connection to that browser.
    pub cdp_headers: Vec<(String, Typed)>,
    pub compiler: Compiler,
    pub policy_limits: Limits,
    /// The file to which pairs are appended.
    pub pairs: Option<PathBuf>,
    /// The file to which each reply of each policy is appended.
    pub decisions: Option<PathBuf>,
    /// With nobody to ask, a step that needs approval is stopped.
    pub approver: Option<Arc<dyn Approver>>,
    /// Is given the page of each flow that does not pass, before its teardown.
    pub failure_hook: Option<Arc<dyn FailureHook>>,
    /// Where a download with no `to` is kept. The folder is made when the first one comes.
    pub downloads: PathBuf,
    /// The most requests that the judge may get.
    pub max_requests: Option<u64>,
}

impl Settings {
    pub fn new(judge: Arc<dyn Judge>) -> Self {
        Self {
            judge,
            later_judges: Vec::new(),
            browser: None,
            browser_args: Vec::new(),
            headed: false,
            cdp: None,
            cdp_headers: Vec::new(),
            compiler: Compiler::BuiltinsOnly,
            policy_limits: Limits::default(),
            pairs: None,
            decisions: None,
            approver: None,
            failure_hook: None,
            downloads: PathBuf::from("jevhost-results/downloads"),
            max_requests: None,
        }
    }

    /// What a configuration says. `judge` stands in for the one that it names.
    pub fn from_config(config: &Config, judge: Option<Arc<dyn Judge>>) -> Result<Self, Error> {
        let mut chain = judge.map_or_else(|| judges::named_by(config), |judge| Ok(vec![judge]))?.into_iter();
        let defaults = Self::new(chain.next().ok_or_else(|| Error::new("no judge is named"))?);
        Ok(Self {
            later_judges: chain.collect(),
            browser: config.browser.clone(),
            browser_args: config.browser_args.clone(),
            headed: config.headed,
            cdp: config.cdp.clone(),
            cdp_headers: cdp_headers(config)?,
            policy_limits: policy_limits(&config.policy_limits),
            pairs: config.pairs.clone(),
            decisions: config.decisions.clone(),
            max_requests: config.max_requests,
            downloads: config
                .output
                .as_ref()
                .map_or_else(|| defaults.downloads.clone(), |output| output.join("downloads")),
            ..defaults
        })
    }
}

/// Something that a guard lets happen only if a person agrees. Its text is redacted and printable.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Approval {
    /// Such as `click button "Pay now"`.
    pub action: String,
    pub url: String,
    pub policy: String,
    pub why: String,
}

/// A person who can be asked.
#[async_trait]
pub trait Approver: Send + Sync {
    async fn approve(&self, approval: &Approval) -> bool;
}

/// A run that attaches to no browser needs none of their secrets.
fn cdp_headers(config: &Config) -> Result<Vec<(String, Typed)>, Error> {
    let header = |(name, value): &(String, HeaderValue)| {
        let value = match value {
            HeaderValue::Text(text) => text.clone(),
            HeaderValue::Secret(source) => source.read(&format!("the header `{name}`"))?,
        };
        Ok((name.clone(), Typed::private(name, &value)))
    };
    config.cdp_headers.iter().filter(|_| config.cdp.is_some()).map(header).collect()
}

fn policy_limits(set: &PolicyLimits) -> Limits {
    let usual = Limits::default();
    Limits {
        memory: set.memory.unwrap_or(usual.memory),
        time: set.time.unwrap_or(usual.time),
        reply_size: set.reply_size.unwrap_or(usual.reply_size),
        import_calls: set.import_calls.unwrap_or(usual.import_calls),
        import_bytes: set.import_bytes.unwrap_or(usual.import_bytes),
        questions: set.questions.unwrap_or(usual.questions),
        component_size: set.component_size.unwrap_or(usual.component_size),
        compile_time: set.compile_time.unwrap_or(usual.compile_time),
        compile_memory: set.compile_memory.unwrap_or(usual.compile_memory),
    }
}
