use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

use indexmap::IndexSet;
use jevhost_browser::{Browser, LaunchOptions, find_browser};
use jevhost_core::result::JudgeInfo;
use jevhost_flow::{Error, Flow};
use jevhost_policy::{Pairs, Sandbox};
use parking_lot::Mutex;

use crate::failure::Result;
use crate::{Settings, policies};

/// One judge, one sandbox and one browser, shared by all the flows of a run. The browser starts when a flow needs it.
#[derive(Clone)]
pub struct Host(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub settings: Settings,
    pub sandbox: Sandbox,
    pub pairs: Option<Arc<Pairs>>,
    pub run_id: String,
    /// The tokens that a page may take in the judge's state. It shrinks when the judge finds a state too large.
    pub page_budget: AtomicUsize,
    pub requests: AtomicU64,
    /// The model that has answered.
    pub model: Mutex<Option<String>>,
    warnings: Mutex<IndexSet<String>>,
    /// A flow has `allow`, which needs a browser that was started for it.
    needs_confined: AtomicBool,
    browser: tokio::sync::Mutex<Option<(Browser, bool)>>,
}

impl Host {
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let sandbox = Sandbox::new(settings.policy_limits, settings.compiler.clone())
            .map_err(|error| policies::unusable(&error))?;
        let pairs = settings.pairs.as_deref().map(Pairs::open).transpose().map_err(Error::new)?.map(Arc::new);
        Ok(Self(Arc::new(Shared {
            // The rest is for the task and the longest question.
            page_budget: AtomicUsize::new(settings.judge.limits().state_tokens / 3 * 2),
            run_id: std::iter::repeat_with(|| fastrand::digit(36)).take(10).collect(),
            requests: AtomicU64::new(0),
            model: Mutex::default(),
            warnings: Mutex::default(),
            needs_confined: AtomicBool::new(false),
            browser: tokio::sync::Mutex::default(),
            settings,
            sandbox,
            pairs,
        })))
    }

    /// Checks all that a flow needs of the host, its policies first of all, with no browser and no judge.
    pub async fn check(&self, flow: &Flow) -> Result<(), Error> {
        self.0.needs_confined.fetch_or(flow.allow.is_some(), Ordering::Relaxed);
        policies::check(self, flow).await?;
        crate::session::check_browser_use(flow)
    }

    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.0.sandbox
    }

    pub fn judge_info(&self) -> JudgeInfo {
        let judge = &self.0.settings.judge;
        JudgeInfo {
            name: judge.name().to_owned(),
            model: self.0.model.lock().clone().or_else(|| judge.model().map(str::to_owned)),
        }
    }

    /// What the operator should know, each thing once.
    pub fn warnings(&self) -> Vec<String> {
        let unwritten = self.0.pairs.as_ref().and_then(|pairs| pairs.take_failure());
        let mut warnings = self.0.warnings.lock();
        warnings.extend(unwritten.map(|error| error.to_string()));
        warnings.iter().cloned().collect()
    }

    pub(crate) fn warn(&self, warning: impl Into<String>) {
        self.0.warnings.lock().insert(warning.into());
    }

    /// The running browser. One that has died is replaced, so that a crash ends only the flows that it held.
    pub async fn browser(&self, confined: bool) -> Result<Browser> {
        let confined = self.0.needs_confined.fetch_or(confined, Ordering::Relaxed) || confined;
        let mut running = self.0.browser.lock().await;
        if let Some((browser, _)) =
            running.as_ref().filter(|(browser, is_confined)| browser.is_alive() && *is_confined >= confined)
        {
            return Ok(browser.clone());
        }
        let Settings { browser: path, headed, cdp, .. } = &self.0.settings;
        let browser = match cdp {
            Some(url) => Browser::connect(url).await?,
            None => {
                Browser::launch(LaunchOptions { path: find_browser(path.as_deref())?, headed: *headed, confined })
                    .await?
            }
        };
        if cdp.is_some() && confined {
            self.warn("with --cdp, `allow` is not complete: WebRTC and the browser's own prefetching can get past it");
        } else if cdp.is_none() && !browser.is_sandboxed() {
            self.warn("Chromium runs without its own sandbox, as it must for root");
        }
        *running = Some((browser.clone(), confined));
        Ok(browser)
    }

    /// Ends the browser, or leaves one that was attached to.
    pub async fn close(&self) {
        if let Some((browser, _)) = self.0.browser.lock().await.take() {
            browser.close().await;
        }
    }
}
