//! One flow's browser context, its values and its steps so far.

mod commits;
mod locking;
mod options;
mod patience;
mod perform;
mod record;
mod target;
mod watch;

use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use jevhost_browser::{Context, Mark};
use jevhost_core::result::StepResult;
use jevhost_core::{Reason, Redactor, SitePattern, Typed};
use jevhost_flow::{Flow, Modifiers, StepKind, Template};
use tokio::sync::{OnceCell, mpsc};
use url::Url;

pub(crate) use self::options::check_browser_use;
pub use self::options::{CommitGate, RunOptions, StepListener, Tracing};
pub(crate) use self::perform::Deed;
pub(crate) use self::record::millis;
pub(crate) use self::target::{Aim, Found, Operation, Sought, no_pick};
pub use self::watch::Watch;
use crate::controls::Written;
use crate::counsel::{Counsel, Seen};
use crate::failure::{Failure, Result};
use crate::lock::Keeper;
use crate::scope::{Scope, hide_text};
use crate::{Host, policies};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// Reading a page is no wait for it, so even a very short timeout leaves this much.
const SHORTEST_READ: Duration = Duration::from_secs(10);

/// A flow under way. Its browser context is made when a step first needs it.
pub struct Session {
    pub(crate) flow: Arc<Flow>,
    pub(crate) counsel: Arc<Counsel>,
    pub(crate) scope: Scope,
    context: OnceCell<Context>,
    /// The flow's `url`, or else that of its first `goto`.
    pub(crate) base: Option<Url>,
    /// Those of the running step, with what it inherits from the steps around it.
    pub(crate) modifiers: Modifiers,
    /// False in `setup` and `login`, which are safe to repeat.
    pub(crate) counts_commits: bool,
    pub(crate) is_tearing_down: bool,
    /// Something has been sent that must not be sent again.
    pub(crate) committed: bool,
    /// The moment at which the running step began.
    pub(crate) mark: Mark,
    /// The fields written since the last click or key.
    pub(crate) written: Vec<Written>,
    /// What the running step last acted on.
    pub(crate) touched: Option<jevhost_core::Handle>,
    /// Some input of the running step has reached the page.
    pub(crate) has_acted: bool,
    /// Under `watch`: the page that questions are about, whatever the browser shows by now.
    frozen: Option<Seen>,
    pub(crate) began: Instant,
    pub(crate) steps: Vec<StepResult>,
    /// The lines of the steps that missed their lock, and were judged in place.
    pub(crate) healed: Vec<u32>,
    pub(crate) outputs: IndexMap<String, serde_json::Value>,
}

impl Session {
    /// Reads the flow's values and loads its policies. It starts no browser.
    pub async fn new(host: &Host, flow: Arc<Flow>, options: RunOptions) -> Result<Self> {
        Self::keeping(host, flow, options, Keeper::default()).await
    }

    /// The same, with a lock or the answers of earlier rows.
    pub(crate) async fn keeping(host: &Host, flow: Arc<Flow>, options: RunOptions, keeper: Keeper) -> Result<Self> {
        let mut redactor = Redactor::default();
        let scope = Scope::new(&flow, options.row.as_ref(), &host.0.run_id, &mut redactor)?;
        let first_goto = flow.all_steps().into_iter().find_map(|step| match &step.kind {
            StepKind::Goto { url, .. } => flow.rebase(scope.text(url).ok()?.expose()).ok(),
            _ => None,
        });
        let base = match &flow.url {
            Some(url) => {
                let url = scope.text(url)?;
                let bad = |error| {
                    Failure::new(Reason::BadValue, format!("the flow's url {:?} is not a URL: {error}", url.shown()))
                };
                Some(flow.rebase(url.expose()).map_err(bad)?)
            }
            None => first_goto.or_else(|| flow.base_url.clone()),
        };
        let origin = base.as_ref().and_then(|base| SitePattern::origin_of(base).ok());
        let stack = policies::stack(host, &flow, origin.as_ref())
            .await
            .map_err(|error| Failure::new(Reason::PolicyError, error.title()))?;
        let counsel =
            Arc::new(Counsel::new(host.clone(), stack, options, keeper, origin, flow.purpose.as_deref(), redactor));
        let session = Self {
            flow,
            counsel,
            scope,
            base,
            context: OnceCell::new(),
            modifiers: Modifiers::default(),
            counts_commits: true,
            is_tearing_down: false,
            committed: false,
            mark: Mark::default(),
            written: Vec::new(),
            touched: None,
            has_acted: false,
            frozen: None,
            began: Instant::now(),
            steps: Vec::new(),
            healed: Vec::new(),
            outputs: IndexMap::new(),
        };
        session.hide_coming_inputs(&session.flow);
        Ok(session)
    }

    /// The flow's tabs, made if there are none yet.
    pub async fn context(&self) -> Result<&Context> {
        self.context
            .get_or_try_init(|| async {
                let (events, receiver) = mpsc::unbounded_channel();
                let options = self.context_options(events)?;
                let browser = self.counsel.host.browser(options.allow.is_some()).await?;
                tokio::spawn(Arc::clone(&self.counsel).serve(receiver));
                Ok(match &self.counsel.options.attach {
                    Some(target) => browser.attach(Some(target), options).await?,
                    None => browser.context(options).await?,
                })
            })
            .await
    }

    /// The flow's tabs, if a step has needed them.
    pub(crate) fn open_context(&self) -> Option<&Context> {
        self.context.get()
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.modifiers.timeout.or(self.flow.timeout).unwrap_or(DEFAULT_TIMEOUT)
    }

    pub(crate) fn read_timeout(&self) -> Duration {
        self.timeout().max(SHORTEST_READ)
    }

    pub(crate) async fn observe(&self) -> Result<Seen> {
        if let Some(seen) = &self.frozen {
            return Ok(seen.clone());
        }
        let capture = self.context().await?.capture(self.read_timeout()).await;
        self.counsel.check_halt()?;
        Ok(self.counsel.see(capture?))
    }

    /// The YAML that a judge would see now.
    pub async fn snapshot(&self) -> Result<String> {
        Ok(self.observe().await?.page.snapshot())
    }

    /// A sentence of the flow, as judges and policies may see it.
    pub(crate) fn sentence(&self, template: &Template) -> Result<String> {
        Ok(self.counsel.redactor().sentence(&self.scope.text(template)?))
    }

    /// A value on its way to a field. Under `private: true`, a literal is hidden under the field's name.
    pub(crate) fn input(&self, field: &str, text: Typed) -> Typed {
        if self.flow.private { hide_text(field, text, &mut self.counsel.redactor()) } else { text }
    }

    /// Ends the context. The browser lives on.
    pub async fn close(&self) {
        if let Some(context) = self.open_context() {
            context.close().await;
        }
    }
}
