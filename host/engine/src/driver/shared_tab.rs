//! What is different when a test's own tab is driven: its browser is given, and it may have a lock.

use std::path::PathBuf;
use std::sync::Arc;

use jevhost_browser::{Browser, Marked};
use jevhost_core::SitePattern;
use jevhost_flow::{BrowserOptions, Error, Flow, Loader, Modifiers, Step, StepKind, Template};
use serde_json::{Map, Value};
use url::Url;

use super::calls::{CallControls, Driver, Turn, call};
use crate::action::check_late_answers;
use crate::failure::{Failure, Result};
use crate::host::Host;
use crate::lock::{Lock, LockMode, LockReplay};
use crate::options::RunOptions;
use crate::session::Session;

/// The lock of one test. By default there is none.
#[derive(Default)]
pub struct TestLock(Lock);

impl TestLock {
    /// `mode` and `update` are as for a flow.
    pub fn open(path: PathBuf, mode: Option<LockMode>, update: bool) -> Result<Self, Error> {
        Lock::at(path, mode, update, |error| error.hint("run the test once with JEVHOST_LOCK=record")).map(Self)
    }
}

impl Driver {
    /// In a tab whose owner has set up the browser, so that the flow's `browser` settings are left out.
    ///
    /// The flow's own origin is that of its `url`; else that of the tab, of `base_url`, or of the first page that comes.
    pub async fn share(host: &Host, flow: Flow, browser: Browser, tab: &str, TestLock(lock): TestLock) -> Result<Self> {
        if flow.allow.is_some() {
            host.warn("in a browser that jevhost did not start, `allow` is not complete: sockets, service workers, WebRTC and prefetching can get past it");
        }
        let now = page_url(&browser.url_of_tab(tab).await?);
        let url = flow.url.clone().or(now.map(Template::literal));
        let base_url = flow.base_url.clone().filter(|_| url.is_none());
        let flow = Flow { url, base_url, browser: BrowserOptions::default(), ..flow };
        let lock = LockReplay::new(Arc::new(lock), None, &flow.ignore, &host.0.run_id);
        let options = RunOptions { attach: Some(tab.to_owned()), browser: Some(browser), ..RunOptions::default() };
        Self::in_open_tab(Session::with_lock(host, Arc::new(flow), options, lock).await?).await
    }

    /// Reads and checks a step that is given as a call. See [`Loader::called_step`].
    pub fn read_call(
        &self,
        loader: &Loader<'_>,
        name: &str,
        arguments: &Map<String, Value>,
        secret_key: &str,
    ) -> Result<Vec<Step>, Error> {
        self.checked(loader.called_step(name, arguments, secret_key, &self.outputs())?)
    }

    /// A tab that was blank takes its own origin from the page that it shows now, or else from the first `goto`.
    pub fn settle_origin(&mut self, coming: &[Step]) {
        let session = &mut self.session;
        if session.base.is_some() {
            return;
        }
        let first_goto = coming.iter().find_map(|step| match &step.kind {
            StepKind::Goto { url, .. } => page_url(session.scope.text(url).ok()?.expose()),
            _ => None,
        });
        session.base = session.page.opened().and_then(|tab| page_url(&tab.url())).or(first_goto);
        if let Some(origin) = session.base.as_ref().and_then(|base| SitePattern::origin_of(base).ok()) {
            session.policies.origin.get_or_init(|| origin);
        }
    }

    /// Finds the target of a `hover`, and marks it in the place of moving the pointer.
    pub async fn locate(&mut self, step: &Step, cancelled: impl Future<Output = ()>) -> (Turn, Option<Marked>) {
        let session = &mut self.session;
        let controls = CallControls::from(&*session);
        session.recorder.restart_clock();
        session.ledger.begin_call();
        let (outcome, marked) = match call(controls, session.locate(step), cancelled).await {
            Ok(marked) => (Ok(()), marked),
            Err(failure) => (Err(session.redacted(failure)), None),
        };
        (Turn { result: session.result(&outcome), passed: usize::from(outcome.is_ok()), committed: false }, marked)
    }

    /// Lets go of the tab. It fails for what went wrong since the last call, and else writes the lock of a test that passed.
    pub async fn finish(&self, has_passed: bool) -> Result<()> {
        let session = &self.session;
        let late = check_late_answers(&session.context(&Modifiers::default())).await;
        self.close().await;
        session.halt.check().and(late).map_err(|failure| session.redacted(failure))?;
        let lock = session.policies.lock.file();
        if !has_passed {
            return Ok(());
        }
        if lock.writes {
            let write = || {
                lock.path.parent().map(std::fs::create_dir_all).transpose()?;
                session.policies.lock.recording().write(&lock.path)
            };
            return write().map_err(|error| Failure::unwritten(&lock.path, &error));
        }
        if !session.recorder.finished().healed.is_empty() {
            let path = lock.path.display();
            session.policies.host.warn(format!("{path} is out of date: JEVHOST_UPDATE=1 writes what was healed"));
        }
        Ok(())
    }
}

fn page_url(url: &str) -> Option<Url> {
    Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "file"))
}
