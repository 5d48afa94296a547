use std::fmt;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::Command;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::Notify;

use crate::capture::LastCapture;
use crate::clock::{Clock, Moment};
use crate::emulation::Emulation;
use crate::error::{BrowserError, Result};
use crate::gate::Wall;
use crate::link::{BROWSER, Link};
use crate::state::{Phase, State, Tab};
use crate::{Browser, ContextOptions, Event, Mark, Write};

/// How long a page may leave one call unanswered before it counts as stuck, however short a step's timeout is.
pub(crate) const PATIENCE: Duration = Duration::from_secs(15);
const OPENING_TIME: Duration = Duration::from_secs(60);
/// Some waits end by the clock alone, with no event.
const RECHECK: Duration = Duration::from_millis(25);

/// One flow's tabs, of which one is current. A popup becomes current by itself, and its opener again when it closes.
#[derive(Clone)]
pub struct Context {
    pub(crate) core: Arc<Core>,
    pub(crate) browser: Browser,
}

pub(crate) enum Ownership {
    Own { id: String, _wall: Option<Wall> },
    Borrowed { tab: String },
}

pub(crate) struct Core {
    pub link: Link,
    pub options: ContextOptions,
    pub ownership: Ownership,
    pub emulation: Emulation,
    pub clock: Clock,
    pub state: Mutex<State>,
    /// Fires after each change of `state`.
    pub pulse: Notify,
    /// Held while the page is read, since each reading builds on the one before.
    pub last_capture: tokio::sync::Mutex<LastCapture>,
    pub downloads: TempDir,
}

impl Context {
    pub(crate) async fn open(browser: &Browser, options: ContextOptions, ownership: Ownership) -> Result<Self> {
        let hub = browser.hub();
        let has_window = hub.headed || matches!(ownership, Ownership::Borrowed { .. });
        let downloads = tempfile::Builder::new().prefix("jevhost-downloads-").tempdir_in(browser.scratch());
        let core = Arc::new(Core {
            link: hub.link.clone(),
            emulation: Emulation::new(&options, browser.version(), has_window)?,
            options,
            ownership,
            clock: Clock::new(),
            state: Mutex::default(),
            pulse: Notify::new(),
            last_capture: tokio::sync::Mutex::default(),
            downloads: downloads.map_err(|error| BrowserError::BadOption(format!("no temporary folder: {error}")))?,
        });
        hub.routes.lock().contexts.push(core.clone());
        let context = Self { core, browser: browser.clone() };
        if let Err(error) = context.open_first_tab().await {
            context.close().await;
            return Err(error);
        }
        Ok(context)
    }

    async fn open_first_tab(&self) -> Result<()> {
        let core = &self.core;
        match &core.ownership {
            Ownership::Own { .. } => {
                if let Some(enabling) = core.intercept_everywhere(self.browser.hub()) {
                    enabling.await?;
                }
                core.keep_downloads();
                self.browser.call("Target.createTarget", core.scoped(json!({"url": "about:blank"}))).await?
            }
            Ownership::Borrowed { tab } => {
                self.browser.call("Target.attachToTarget", json!({"targetId": tab, "flatten": true})).await?
            }
        };
        let opened = core.until(core.clock.after(OPENING_TIME), |state| state.tab().ok().cloned()).await?;
        let tab = opened.ok_or(BrowserError::NoTab)?;
        // A navigation that overtakes the tab's set-up runs unwatched, and can crash the renderer.
        core.call_within(OPENING_TIME, &tab.session, "Page.getFrameTree", json!({})).await?;
        if core.options.geolocation.is_some() {
            self.browser.call("Browser.grantPermissions", core.scoped(json!({"permissions": ["geolocation"]}))).await?;
        }
        if let Some(zone) = &core.options.timezone {
            core.call(&tab.session, "Emulation.setTimezoneOverride", json!({"timezoneId": zone})).await.map_err(
                |error| match error {
                    BrowserError::Protocol { .. } => {
                        BrowserError::BadOption(format!("{zone:?} is not a time zone such as Europe/Oslo"))
                    }
                    other => other,
                },
            )?;
        }
        match &core.options.storage_state {
            Some(saved) => self.restore(saved).await,
            None => Ok(()),
        }
    }

    /// The current tab's URL as last heard of. It needs no answer from the page, which a dialog may have frozen.
    pub fn url(&self) -> String {
        let state = self.core.state.lock();
        state.url_of(&state.current)
    }

    pub fn mark(&self) -> Mark {
        self.core.state.lock().traffic.mark()
    }

    /// The writing requests made since, as they stand now. Background polls and beacons are left out.
    pub fn writes_since(&self, mark: Mark) -> Vec<Write> {
        self.core.state.lock().traffic.writes_since(mark)
    }

    /// How long replies to events have taken in all.
    pub fn held_time(&self) -> Duration {
        self.core.clock.held()
    }

    /// The latest errors that pages logged or threw. They may hold secrets.
    pub fn console(&self) -> Vec<String> {
        self.core.state.lock().console.iter().cloned().collect()
    }

    /// Sends any command to the current tab.
    pub async fn cdp<C: Command>(&self, command: C) -> Result<C::Response> {
        let method = command.identifier();
        let unreadable = |error| BrowserError::protocol(&method, error);
        let params = serde_json::to_value(command).map_err(unreadable)?;
        C::response_from_value(self.core.call(&self.core.tab()?.session, &method, params).await?).map_err(unreadable)
    }

    /// Returns when the last tab, or the browser, has gone.
    pub async fn closed(&self) {
        let _ =
            self.core.until(self.core.clock.after(Duration::MAX), |state| state.tabs.is_empty().then_some(())).await;
    }

    /// Closes its tabs and forgets all that they stored. A tab that was attached to stays open.
    pub async fn close(&self) {
        let core = &self.core;
        let calls: Vec<_> = match &core.ownership {
            Ownership::Own { .. } => {
                vec![core.link.call(BROWSER, "Target.disposeBrowserContext", core.scoped(json!({})))]
            }
            Ownership::Borrowed { .. } => {
                let detach =
                    |tab: &Tab| core.link.call(BROWSER, "Target.detachFromTarget", json!({"sessionId": tab.session}));
                core.state.lock().tabs.iter().map(detach).collect()
            }
        };
        let _ = tokio::time::timeout(PATIENCE, futures::future::join_all(calls)).await;
        self.browser.hub().forget(core);
        core.state.lock().tabs.clear();
        core.pulse.notify_waiters();
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}

impl Core {
    pub fn emit(&self, event: Event) {
        // With nobody listening the reply is dropped, which dismisses or refuses.
        let _ = self.options.events.send(event);
    }

    pub fn tab(&self) -> Result<Tab> {
        if !self.link.is_open() {
            return Err(BrowserError::Closed);
        }
        self.state.lock().tab().cloned()
    }

    /// Adds this context's id to the parameters of a call to the browser.
    pub fn scoped(&self, mut params: Value) -> Value {
        if let Ownership::Own { id, .. } = &self.ownership {
            params["browserContextId"] = id.as_str().into();
        }
        params
    }

    pub fn keep_downloads(&self) {
        let folder = self.downloads.path().to_string_lossy();
        let params = json!({"behavior": "allowAndName", "downloadPath": folder, "eventsEnabled": true});
        self.link.send(BROWSER, "Browser.setDownloadBehavior", self.scoped(params));
    }

    /// Waits until `found` gives something, or the deadline has passed.
    pub async fn until<T>(
        &self,
        deadline: Moment,
        mut found: impl FnMut(&mut State) -> Option<T>,
    ) -> Result<Option<T>> {
        loop {
            let mut pulse = pin!(self.pulse.notified());
            pulse.as_mut().enable();
            if !self.link.is_open() {
                return Err(BrowserError::Closed);
            }
            let value = found(&mut self.state.lock());
            if value.is_some() || self.clock.now() >= deadline {
                return Ok(value);
            }
            let _ = tokio::time::timeout(RECHECK, pulse).await;
        }
    }

    /// Sends at once, so that calls can be made back to back and awaited afterwards.
    pub fn call<'a>(
        &'a self,
        session: &str,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<Value>> + use<'a> {
        self.call_within(PATIENCE, session, method, params)
    }

    pub fn call_within<'a>(
        &'a self,
        time: Duration,
        session: &str,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<Value>> + use<'a> {
        let crashed = self.state.lock().crashed.contains(session);
        let reply = (!crashed).then(|| self.link.call(session, method, params));
        let session = session.to_owned();
        async move {
            let reply = self.clock.by(self.clock.after(time), reply.ok_or(BrowserError::Crashed)?).await;
            reply.unwrap_or_else(|| Err(self.free(&session)))
        }
    }

    /// Ends what keeps a session from answering, so that a screenshot and the teardown still work, and names it.
    pub fn free(&self, session: &str) -> BrowserError {
        let state = self.state.lock();
        let frame = state.sessions.get(session).and_then(|target| state.frames.get(target));
        match frame.filter(|frame| frame.phase == Phase::Fetching) {
            Some(frame) => {
                self.link.send(session, "Page.stopLoading", json!({}));
                crate::navigate::unanswered(frame.arrival.as_ref().map_or(&frame.url, |arrival| &arrival.url))
            }
            None => {
                self.link.send(session, "Runtime.terminateExecution", json!({}));
                BrowserError::Stuck
            }
        }
    }
}
