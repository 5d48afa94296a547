//! A session that a program or an agent drives, a few steps at a time.
//!
//! A call is ended early through its `cancelled` future, never by dropping it: a gesture that has begun is finished, so
//! that no key or button stays down, and nothing is left open for the next call.

mod agent;
mod saving;

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use futures::FutureExt;
use jevhost_browser::Command;
use jevhost_core::result::FlowResult;
use jevhost_core::{Changes, Page, Reason};
use jevhost_flow::{Error, Flow, Loader, Step, Template};

use self::agent::Numbering;
use self::saving::Recording;
use crate::counsel::{Counsel, Seen};
use crate::failure::{Failure, Result};
use crate::session::check_browser_use;
use crate::{Host, RunOptions, Session, Tracing, policies};

/// A page that outlives the steps that fail on it.
pub struct Driver {
    session: Session,
    numbering: Numbering,
    /// Kept for an agent that has a folder to save it in.
    recording: Option<Recording>,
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
pub struct Sight(Seen);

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
        let url = host.browser(flow.allow.is_some()).await?.url_of_tab(target_id).await?;
        let flow = Flow { url: Some(Template::literal(url)), base_url: None, ..flow };
        let options = RunOptions { attach: Some(target_id.to_owned()), ..untraced() };
        let driver = Self::of(Session::new(host, Arc::new(flow), options).await?);
        driver.session.counsel.is_owners_turn.store(true, Ordering::Relaxed);
        driver.session.context().await?;
        Ok(driver)
    }

    fn of(session: Session) -> Self {
        Self { session, numbering: Numbering::default(), recording: None }
    }

    /// Reads and checks steps that a program has written as YAML.
    pub fn read_steps(&self, loader: &Loader<'_>, text: &str) -> Result<Vec<Step>, Error> {
        self.checked(loader.steps(text, &self.outputs())?)
    }

    fn outputs(&self) -> Vec<String> {
        self.session.outputs.keys().cloned().collect()
    }

    /// What [`Host::check`] does for the steps of a flow.
    fn checked(&self, steps: Vec<Step>) -> Result<Vec<Step>, Error> {
        let flow = Flow { steps, ..Flow::default() };
        policies::check_vocabularies(&self.session.counsel.stack, &flow)?;
        check_browser_use(&flow)?;
        Ok(flow.steps)
    }

    /// Runs steps until one does not pass, or the call is cancelled.
    pub async fn run(&mut self, steps: Vec<Step>, cancelled: impl Future<Output = ()>) -> Turn {
        let flow = Flow { steps, ..Flow::default() };
        let Self { session, recording, .. } = self;
        let counsel = Arc::clone(&session.counsel);
        (session.began, session.committed) = (Instant::now(), false);
        session.hide_coming_inputs(&flow);
        if counsel.options.attach.is_some() {
            // The tab's owner may have changed those fields since, and meant to.
            session.written.clear();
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
        let outcome = call(&counsel, work, cancelled).await;
        let outcome = outcome.map_err(|failure| Failure { message: session.safe(&failure.message), ..failure });
        Turn { result: session.result(&outcome), passed, committed: session.committed }
    }

    /// The page as it is now.
    pub async fn look(&self) -> Result<Sight> {
        self.read(self.session.observe()).await.map(Sight)
    }

    /// A PNG of the window, with redacted nodes covered.
    pub async fn screenshot(&self) -> Result<Vec<u8>> {
        self.read(self.session.picture()).await
    }

    async fn read<T>(&self, reading: impl Future<Output = Result<T>>) -> Result<T> {
        let outcome = call(&self.session.counsel, reading, std::future::pending()).await;
        outcome.map_err(|failure| Failure { message: self.session.safe(&failure.message), ..failure })
    }

    /// Sends a command to the tab, past all guards. Its reply is not redacted.
    pub async fn cdp<C: Command>(&self, command: C) -> Result<C::Response> {
        Ok(self.session.context().await?.cdp(command).await?)
    }

    /// Its last tab, or the browser, has gone.
    pub fn is_gone(&self) -> bool {
        self.session.open_context().is_some_and(|context| context.closed().now_or_never().is_some())
    }

    pub async fn close(&self) {
        self.session.close().await;
    }
}

fn untraced() -> RunOptions {
    RunOptions { tracing: Tracing::Never, ..RunOptions::default() }
}

/// Sees one call to its end. A halt ends that call alone, also one that came before it, and is never passed over.
async fn call<T>(
    counsel: &Counsel,
    work: impl Future<Output = Result<T>>,
    cancelled: impl Future<Output = ()>,
) -> Result<T> {
    counsel.is_owners_turn.store(false, Ordering::Relaxed);
    let mut work = pin!(work);
    let outcome = tokio::select! {
        biased;
        () = cancelled => {
            counsel.halt(Failure::new(Reason::Interrupted, "the call was cancelled"));
            work.await
        }
        outcome = &mut work => outcome,
    };
    counsel.is_owners_turn.store(counsel.options.attach.is_some(), Ordering::Relaxed);
    let halt = counsel.take_halt();
    outcome.and_then(|done| halt.map_or(Ok(done), Err))
}
