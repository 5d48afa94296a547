//! What all the flows of a run share.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use indexmap::IndexSet;
use itertools::Itertools;
use jevhost_core::result::{JudgeInfo, JudgeNote};
use jevhost_flow::Error;
use jevhost_judge::Judge;
use jevhost_policy::{LoadError, Pairs, Sandbox};
use parking_lot::Mutex;

use crate::adapter::{BrowserAdapter, Chromium};
use crate::budgets::BudgetBook;
use crate::decision_log::DecisionLog;
use crate::failure::Result;
use crate::settings::Settings;

/// One judge, one sandbox and one browser, shared by all the flows of a run. The browser starts when a flow needs it.
#[derive(Clone)]
pub struct Host(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub settings: Settings,
    pub sandbox: Sandbox,
    pub pairs: Option<Arc<Pairs>>,
    pub decisions: Option<DecisionLog>,
    /// Those of every flow that has no journal.
    pub budgets: BudgetBook,
    pub run_id: String,
    /// In the order of the chain. There is at least one.
    pub judges: Vec<JudgeInUse>,
    pub requests: AtomicU64,
    /// For each seed of one-time codes, the last period whose code a flow has taken.
    pub code_periods: Mutex<HashMap<String, u64>>,
    /// Held by a flow that has a `profile`, which only one browser can use.
    pub profile_turn: tokio::sync::Mutex<()>,
    warnings: Mutex<IndexSet<String>>,
    browser: Arc<dyn BrowserAdapter>,
}

/// A judge, and what the run has learned of it.
pub(crate) struct JudgeInUse {
    pub judge: Arc<dyn Judge>,
    /// The tokens that a page may take in its state. It shrinks when the judge finds a state too large.
    pub page_budget: AtomicUsize,
    /// The model that has answered.
    pub model: Mutex<Option<String>>,
}

impl JudgeInUse {
    fn new(judge: &Arc<dyn Judge>) -> Self {
        // The rest is for the task and the longest question.
        let page_budget = AtomicUsize::new(judge.limits().state_tokens / 3 * 2);
        Self { judge: Arc::clone(judge), page_budget, model: Mutex::default() }
    }

    fn model(&self) -> Option<String> {
        self.model.lock().clone().or_else(|| self.judge.model().map(str::to_owned))
    }
}

impl Host {
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let sandbox =
            Sandbox::new(settings.policy_limits, settings.compiler.clone()).map_err(|error| unusable(&error))?;
        let pairs = settings.pairs.as_deref().map(Pairs::open).transpose().map_err(Error::new)?.map(Arc::new);
        let open_log = |path| DecisionLog::open(path, settings.pairs.as_deref());
        let decisions = settings.decisions.as_deref().map(open_log).transpose()?;
        Ok(Self(Arc::new(Shared {
            judges: std::iter::once(&settings.judge).chain(&settings.later_judges).map(JudgeInUse::new).collect(),
            run_id: std::iter::repeat_with(|| fastrand::digit(36)).take(10).collect(),
            requests: AtomicU64::new(0),
            budgets: BudgetBook::default(),
            code_periods: Mutex::default(),
            profile_turn: tokio::sync::Mutex::default(),
            warnings: Mutex::default(),
            browser: Arc::new(Chromium::new(&settings)),
            settings,
            sandbox,
            pairs,
            decisions,
        })))
    }

    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.0.sandbox
    }

    pub fn judge_info(&self) -> JudgeInfo {
        let judges = &self.0.judges;
        JudgeInfo {
            name: judges.iter().map(|one| one.judge.name()).join(","),
            model: judges.iter().filter_map(JudgeInUse::model).reduce(|all, next| format!("{all},{next}")),
        }
    }

    /// What to note beside the answers of the judge at this place of the chain.
    pub(crate) fn judge_note(&self, place: usize) -> JudgeNote {
        let (all, judge) = (&self.0.judges, &self.0.judges[place].judge);
        let has_namesake = all.iter().filter(|one| one.judge.name() == judge.name()).count() > 1;
        let name = match has_namesake {
            true => {
                format!("{} {}", judge.name(), judge.model().map_or_else(|| (place + 1).to_string(), str::to_owned))
            }
            false => judge.name().to_owned(),
        };
        JudgeNote { judge: (all.len() > 1).then_some(name), no_probability: !judge.gives_probabilities() }
    }

    /// What the operator should know, each thing once.
    pub fn warnings(&self) -> Vec<String> {
        let unwritten = self.0.pairs.as_ref().and_then(|pairs| pairs.take_failure());
        let mut warnings = self.0.warnings.lock();
        warnings.extend(unwritten.map(|error| error.to_string()));
        self.0.browser.warnings().into_iter().chain(warnings.iter().cloned()).collect()
    }

    pub(crate) fn warn(&self, warning: impl Into<String>) {
        self.0.warnings.lock().insert(warning.into());
    }

    pub(crate) fn browser(&self) -> Arc<dyn BrowserAdapter> {
        Arc::clone(&self.0.browser)
    }

    /// Starts the browser now, and gives its name and version.
    pub async fn start_browser(&self) -> Result<String> {
        self.0.browser.start().await
    }

    /// Ends the browser, or leaves one that was attached to.
    pub async fn close(&self) {
        self.0.browser.close().await;
    }
}

pub(crate) fn unusable(error: &LoadError) -> Error {
    error.hint().into_iter().fold(Error::new(error), Error::hint)
}
