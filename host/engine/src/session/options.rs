//! How one run of a flow differs from another, and what its browser context is made with.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use async_trait::async_trait;
use jevhost_browser::{ContextOptions, Credentials, Event, Geolocation, StorageState, check_key, device_names};
use jevhost_core::Reason;
use jevhost_core::result::StepResult;
use jevhost_flow::{Error, Flow, Row, StepKind, read_text};
use tokio::sync::mpsc;

use super::Session;
use crate::failure::{Failure, Result};

/// Is told of each step as it ends.
pub type StepListener = Arc<dyn Fn(&StepResult) + Send + Sync>;

/// What is kept of a step that passes. One that does not has its whole trace.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tracing {
    /// Nothing, even of a step that does not pass.
    Never,
    #[default]
    Nothing,
    /// What the judge was sent, and what it said.
    Exchanges,
    /// Its screenshot, snapshot and console too.
    Whole,
}

#[derive(Clone, Default)]
pub struct RunOptions {
    pub row: Option<Row>,
    /// Cookies and storage to start with, in place of the flow's `storage_state`.
    pub storage_state: Option<StorageState>,
    /// Work in this open tab of an attached browser, in place of a fresh context.
    pub attach: Option<String>,
    /// The steps are an agent's: they open only http and https pages, and their checks cannot spell out a secret.
    pub for_agent: bool,
    /// Hold the first commit's request, and end there.
    pub dry_run: bool,
    pub tracing: Tracing,
    pub gate: Option<Arc<dyn CommitGate>>,
    pub on_step: Option<StepListener>,
    /// Once it is set, a flow that has not committed ends before its next step.
    pub interrupt: Arc<AtomicBool>,
}

/// Has its say before each commit leaves the browser.
#[async_trait]
pub trait CommitGate: Send + Sync {
    /// An error keeps the commit in, and ends the step.
    async fn before_commit(&self) -> Result<(), Failure>;
}

/// Finds what the browser would refuse, before it starts.
pub(crate) fn check_browser_use(flow: &Flow) -> Result<(), Error> {
    if let Some(device) =
        flow.browser.device.as_deref().filter(|device| !device_names().any(|known| known.eq_ignore_ascii_case(device)))
    {
        return Err(Error::new(format!("{device:?} is not a known device"))
            .in_file(&flow.file)
            .suggesting(device, device_names()));
    }
    for step in flow.all_steps() {
        if let StepKind::Press(key) = &step.kind {
            key.as_literal().map(check_key).transpose().map_err(|error| Error::new(error).at(&step.place))?;
        }
    }
    saved_state(flow).map(drop)
}

fn saved_state(flow: &Flow) -> Result<Option<StorageState>, Error> {
    let Some(path) = &flow.browser.storage_state else { return Ok(None) };
    let hint = "make it with `jevhost login URL --save FILE`, or with a flow that has `save_state`";
    let text = read_text(path).map_err(|error| error.hint(hint))?;
    // serde's own message may quote a cookie.
    let unusable = |error: serde_json::Error| {
        Error::new("this is not a saved session").at_line(path, u32::try_from(error.line()).unwrap_or(0)).hint(hint)
    };
    serde_json::from_str(&text).map(Some).map_err(unusable)
}

impl Session {
    pub(super) fn context_options(&self, events: mpsc::UnboundedSender<Event>) -> Result<ContextOptions> {
        let (browser, options, stack) = (&self.flow.browser, &self.counsel.options, &self.counsel.stack);
        let auth = browser.auth.as_ref().map(|auth| -> Result<Credentials> {
            let (username, password) = (self.scope.text(&auth.username)?, self.scope.text(&auth.password)?);
            let own_sites = password.secrets().iter().flat_map(|secret| &secret.sites);
            Ok(Credentials { sites: self.counsel.base.iter().chain(own_sites).cloned().collect(), username, password })
        });
        let storage_state = match &options.storage_state {
            Some(state) => Some(state.clone()),
            None => saved_state(&self.flow).map_err(|error| Failure::new(Reason::MissingFile, error.title()))?,
        };
        Ok(ContextOptions {
            viewport: browser.viewport,
            device: browser.device.clone(),
            locale: browser.locale.clone(),
            timezone: browser.timezone.clone(),
            color_scheme: browser.color_scheme.map(|scheme| scheme.to_string()),
            geolocation: browser.geolocation.map(|(latitude, longitude)| Geolocation { latitude, longitude }),
            auth: auth.transpose()?,
            storage_state,
            insecure_certificates: browser.insecure_certificates,
            allow: self.flow.allow.clone(),
            hold_writes: stack.reviews_requests() || options.dry_run || options.gate.is_some(),
            hold_navigations: stack.has_guards(),
            ..ContextOptions::new(events)
        })
    }
}
