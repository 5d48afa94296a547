//! The driver, and the beginning and end of each call.

use std::collections::HashSet;
use std::pin::pin;
use std::sync::Arc;

use futures::FutureExt;
use jevhost_browser::Command;
use jevhost_core::result::FlowResult;
use jevhost_core::{Changes, Page, Reason};
use jevhost_flow::{Error, Flow, Loader, Modifiers, Step, Template};

use super::recording::Recording;
use crate::action::finish_writes;
use crate::adapter::{PageAdapter, send_cdp};
use crate::events::EventHandler;
use crate::failure::{Failure, Result};
use crate::halt::Halt;
use crate::host::Host;
use crate::ledger::WriteLedger;
use crate::options::{RunOptions, Tracing};
use crate::page::{Observation, check_browser_use};
use crate::policy::check_vocabularies;
use crate::session::Session;
use crate::steps::hide_coming_inputs;

/// A page that outlives the steps that fail on it.
pub struct Driver {
    pub(super) session: Session,
    pub(super) numbering: Numbering,
    /// Kept for an agent that has a folder to save it in.
    pub(super) recording: Option<Recording>,
}

/// The page that `n=` refers to, and the numbers that the agent has been shown of it.
#[derive(Default)]
pub(super) struct Numbering {
    pub seen: Observation,
    pub shown: HashSet<u32>,
}

/// What one call came to.
#[derive(Debug, Clone)]
pub struct Turn {
    /// With the steps of this call only, and all outputs so far.
    pub result: FlowResult,
    /// How many of the given steps passed.
    pub passed: usize,
    /// It has sent something that must not be sent again, or may have.
    pub committed: bool,
}

/// The page at one moment, redacted.
#[derive(Clone)]
pub struct Sight(pub(super) Observation);

impl Sight {
    pub fn page(&self) -> &Page {
        &self.0.page
    }

    pub fn changes_since(&self, before: &Self) -> Changes {
        Changes::between(&before.0.capture, &self.0.capture)
    }
}

impl Driver {
    /// Under the settings of a flow with no steps. It starts no browser.
    pub async fn new(host: &Host, flow: Flow) -> Result<Self> {
        Ok(Self::of(Session::new(host, Arc::new(flow), untraced()).await?))
    }

    /// In an open tab of the browser that the host is connected to. The tab's origin becomes the flow's own.
    pub async fn attach(host: &Host, flow: Flow, target_id: &str) -> Result<Self> {
        if flow.allow.is_some() {
            host.browser().expect_confined();
        }
        let url = host.browser().url_of_tab(target_id).await?;
        let flow = Flow { url: Some(Template::literal(url)), base_url: None, ..flow };
        let options = RunOptions { attach: Some(target_id.to_owned()), ..untraced() };
        Self::in_open_tab(Session::new(host, Arc::new(flow), options).await?).await
    }

    pub(super) async fn in_open_tab(session: Session) -> Result<Self> {
        let driver = Self::of(session);
        driver.session.events.set_owner_driving(true);
        driver.session.page.adapter().await?;
        CallControls::from(&driver.session).give_turn_to_owner(true).await;
        Ok(driver)
    }

    pub(super) fn of(session: Session) -> Self {
        Self { session, numbering: Numbering::default(), recording: None }
    }

    /// Reads and checks steps that a program has written as YAML.
    pub fn read_steps(&self, loader: &Loader<'_>, text: &str) -> Result<Vec<Step>, Error> {
        self.checked(loader.steps(text, &self.outputs())?)
    }

    pub(super) fn outputs(&self) -> Vec<String> {
        self.session.recorder.finished().outputs.keys().cloned().collect()
    }

    /// What [`Host::check`] does for the steps of a flow.
    pub(super) fn checked(&self, steps: Vec<Step>) -> Result<Vec<Step>, Error> {
        let flow = Flow { steps, ..Flow::default() };
        check_vocabularies(&self.session.policies.stack, &flow)?;
        check_browser_use(&flow)?;
        Ok(flow.steps)
    }

    /// Runs steps until one does not pass, or the call is cancelled.
    pub async fn run(&mut self, steps: Vec<Step>, cancelled: impl Future<Output = ()>) -> Turn {
        let flow = Flow { steps, ..Flow::default() };
        let Self { session, recording, .. } = self;
        let controls = CallControls::from(&*session);
        session.recorder.restart_clock();
        session.ledger.begin_call();
        hide_coming_inputs(&session.context(&Modifiers::default()), &flow);
        if session.options.attach.is_some() {
            // The tab's owner may have changed those fields since, and meant to.
            session.unsent.clear();
        }
        let mut passed = 0;
        let work = async {
            for step in &flow.steps {
                match recording {
                    Some(recording) => recording.run(session, step).await?,
                    None => session.run_steps(std::slice::from_ref(step)).await?,
                }
                passed += 1;
            }
            Ok(())
        };
        let outcome = call(controls, work, cancelled).await;
        let outcome = outcome.map_err(|failure| session.redacted(failure));
        Turn { result: session.result(&outcome), passed, committed: session.ledger.has_committed() }
    }

    /// The page as it is now.
    pub async fn look(&self) -> Result<Sight> {
        self.read(self.session.context(&Modifiers::default()).observe()).await.map(Sight)
    }

    /// A PNG of the window, with redacted nodes covered.
    pub async fn screenshot(&self) -> Result<Vec<u8>> {
        let Sight(seen) = self.look().await?;
        self.read(self.session.page.screenshot(&seen, None)).await
    }

    async fn read<T>(&self, reading: impl Future<Output = Result<T>>) -> Result<T> {
        let outcome = call((&self.session).into(), reading, std::future::pending()).await;
        outcome.map_err(|failure| self.session.redacted(failure))
    }

    /// Sends a command to the tab, past all guards. Its reply is not redacted.
    pub async fn cdp<C: Command>(&self, command: C) -> Result<C::Response> {
        send_cdp(self.session.page.adapter().await?, command).await
    }

    /// Its last tab, or the browser, has gone.
    pub fn is_gone(&self) -> bool {
        self.session.page.opened().is_some_and(|adapter| adapter.closed().now_or_never().is_some())
    }

    /// A save that the page has put off is made first. The owner of an attached tab keeps that open, so it loses none.
    pub async fn close(&self) {
        if self.session.options.attach.is_none() {
            // There is no call left to fail.
            let _ = finish_writes(&self.session.context(&Modifiers::default()), true).await;
        }
        self.session.close().await;
    }
}

pub(super) fn untraced() -> RunOptions {
    RunOptions { tracing: Tracing::Never, ..RunOptions::default() }
}

/// The parts of a session that a call uses while its work has borrowed the rest.
pub(super) struct CallControls {
    events: Arc<EventHandler>,
    halt: Arc<Halt>,
    ledger: Arc<WriteLedger>,
    is_attached: bool,
    /// The tab's owner is another process, so it cannot block this runtime.
    is_owner_elsewhere: bool,
    /// An attached tab that no guard watches. Between calls nothing of it is held, as the caller's runtime may be blocked.
    unguarded_tab: Option<Arc<dyn PageAdapter>>,
}

impl CallControls {
    async fn give_turn_to_owner(&self, is_owners_turn: bool) {
        self.events.set_owner_driving(is_owners_turn && self.is_attached);
        if let Some(tab) = &self.unguarded_tab {
            let change = tab.hold_requests(!is_owners_turn || self.ledger.has_unknown_commit());
            if is_owners_turn && self.is_owner_elsewhere {
                // This sends the commands, whose replies nothing depends on.
                change.now_or_never();
            } else {
                change.await;
            }
        }
    }
}

impl From<&Session> for CallControls {
    fn from(session: &Session) -> Self {
        let is_attached = session.options.attach.is_some();
        let unguarded_tab = session.page.shared().filter(|_| is_attached && !session.policies.stack.has_guards());
        let (events, halt) = (Arc::clone(&session.events), Arc::clone(&session.halt));
        let (ledger, is_owner_elsewhere) = (Arc::clone(&session.ledger), session.options.browser.is_some());
        Self { events, halt, ledger, is_attached, is_owner_elsewhere, unguarded_tab }
    }
}

/// Sees one call to its end. A halt ends that call alone, also one that came before it, and is never passed over.
pub(super) async fn call<T>(
    controls: CallControls,
    work: impl Future<Output = Result<T>>,
    cancelled: impl Future<Output = ()>,
) -> Result<T> {
    controls.give_turn_to_owner(false).await;
    let mut work = pin!(work);
    let outcome = tokio::select! {
        biased;
        () = cancelled => {
            controls.halt.raise(Failure::new(Reason::Interrupted, "the call was cancelled"));
            work.await
        }
        outcome = &mut work => outcome,
    };
    controls.give_turn_to_owner(true).await;
    let cause = controls.halt.reset();
    outcome.and_then(|done| cause.map_or(Ok(done), Err))
}
