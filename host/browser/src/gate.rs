//! Requests that are paused before they leave: for `allow`, for review and for credentials.

use std::sync::Arc;
use std::time::Duration;

use futures::future::{BoxFuture, OptionFuture};
use jevhost_core::SitePattern;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use url::Url;

use crate::browser::Hub;
use crate::context::Core;
use crate::error::{BrowserError, Result};
use crate::link::{BROWSER, string};
use crate::state::{Phase, State, is_inherited};
use crate::traffic::{is_beacon, is_writing, read_request};
use crate::{ContextOptions, Event};

/// A request can be paused before the page has announced it, or its frame.
const ANNOUNCEMENT_TIME: Duration = Duration::from_millis(250);
const FRAME_RECHECK: Duration = Duration::from_millis(10);

/// Which requests are paused. Each level includes those before it.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interception {
    #[default]
    None,
    Documents,
    All,
    Challenges,
}

impl Interception {
    /// For `Fetch.enable`.
    pub fn params(self) -> Option<Value> {
        match self {
            Self::None => None,
            Self::Documents => Some(json!({"patterns": [{"resourceType": "Document"}]})),
            Self::All | Self::Challenges => {
                Some(json!({"patterns": [{}], "handleAuthRequests": self == Self::Challenges}))
            }
        }
    }
}

/// A proxy that closes every connection, which only the allowed hosts bypass. It stops what is never paused: sockets,
/// WebTransport and WebRTC.
pub(crate) struct Wall {
    port: u16,
    bypass: String,
    closer: JoinHandle<()>,
}

impl Wall {
    pub async fn around(options: &ContextOptions) -> Result<Option<Self>> {
        let Some(allow) = &options.allow else { return Ok(None) };
        let failed =
            |error| BrowserError::BadOption(format!("`allow` needs a port on 127.0.0.1, and got none: {error}"));
        let listener = TcpListener::bind("127.0.0.1:0").await.map_err(failed)?;
        let port = listener.local_addr().map_err(failed)?.port();
        // Without this first rule, all of loopback would bypass the proxy.
        let mut rules = vec!["<-loopback>".to_owned()];
        for pattern in allow.iter().filter(|pattern| !pattern.host().is_empty()) {
            match pattern.ports() {
                Some(ports) => rules.extend(ports.iter().map(|port| format!("{}:{port}", pattern.host()))),
                None => rules.push(pattern.host().to_owned()),
            }
        }
        let closer = tokio::spawn(async move { while listener.accept().await.is_ok() {} });
        Ok(Some(Self { port, bypass: rules.join(";"), closer }))
    }

    pub fn proxy_settings(&self) -> Value {
        json!({"proxyServer": format!("http://127.0.0.1:{}", self.port), "proxyBypassList": self.bypass})
    }
}

impl Drop for Wall {
    fn drop(&mut self) {
        self.closer.abort();
    }
}

/// Answers one paused request or challenge.
pub(crate) async fn serve(hub: Arc<Hub>, known: Option<Arc<Core>>, session: String, event: Value) {
    let frame = string(&event["frameId"]);
    let core = match known {
        Some(core) => Some(core),
        None => owner(&hub, frame).await,
    };
    let mut params = json!({"requestId": event["requestId"]});
    let method = if event.get("authChallenge").is_some() {
        params["authChallengeResponse"] =
            core.map_or_else(|| json!({"response": "Default"}), |core| core.credentials(&event));
        "Fetch.continueWithAuth"
    } else if core
        .as_ref()
        .is_some_and(|core| core.state.lock().tabs.iter().any(|tab| tab.id == frame && tab.on_errand))
    {
        params["responseCode"] = 200.into();
        params["responseHeaders"] = json!([{"name": "Content-Type", "value": "text/html"}]);
        params["body"] = "".into();
        "Fetch.fulfillRequest"
    } else {
        let passes = match &core {
            Some(core) => core.review(&event).await,
            // In a browser of our own, a request that cannot be placed might be a confined flow's.
            None => !hub.launched,
        };
        if passes {
            "Fetch.continueRequest"
        } else {
            // This reason leaves the page in place.
            params["errorReason"] = "Aborted".into();
            "Fetch.failRequest"
        }
    };
    hub.link.send(&session, method, params);
}

async fn owner(hub: &Hub, frame: &str) -> Option<Arc<Core>> {
    let patience = if hub.launched { ANNOUNCEMENT_TIME * 20 } else { ANNOUNCEMENT_TIME };
    let deadline = tokio::time::Instant::now() + patience;
    loop {
        let core = hub.context_of_frame(frame);
        if core.is_some() || hub.routes.lock().foreign.contains(frame) || tokio::time::Instant::now() > deadline {
            return core;
        }
        tokio::time::sleep(FRAME_RECHECK).await;
    }
}

impl Core {
    pub fn interception(&self) -> Interception {
        match &self.options {
            ContextOptions { auth: Some(_), .. } => Interception::Challenges,
            ContextOptions { allow: Some(_), .. } | ContextOptions { hold_writes: true, .. } => Interception::All,
            ContextOptions { hold_navigations: true, .. } => Interception::Documents,
            _ => Interception::None,
        }
    }

    /// Only the browser's own session pauses the requests of every frame and worker.
    pub fn intercept_everywhere(&self, hub: &Hub) -> Option<impl Future<Output = Result<Value>> + use<>> {
        let mut routes = hub.routes.lock();
        let params = self.interception().params().filter(|_| self.interception() > routes.interception)?;
        routes.interception = self.interception();
        Some(self.link.call(BROWSER, "Fetch.enable", params))
    }

    fn allows_by(&self, url: &str, matches: impl Fn(&SitePattern, &Url) -> bool) -> bool {
        let Some(allow) = &self.options.allow else { return true };
        is_inherited(url) || Url::parse(url).is_ok_and(|url| allow.iter().any(|pattern| matches(pattern, &url)))
    }

    /// Whether `allow` lets a request go. If not, the refusal is announced.
    pub fn admits(&self, url: &str, tab_navigation: bool) -> bool {
        let allowed = self.allows_by(url, SitePattern::matches);
        if !allowed {
            self.emit(Event::Refused { url: url.to_owned(), tab_navigation });
        }
        allowed
    }

    /// The wall refuses a socket without a word.
    pub fn note_socket(&self, url: &str) {
        if !self.allows_by(url, SitePattern::matches_origin) {
            self.emit(Event::Refused { url: url.to_owned(), tab_navigation: false });
        }
    }

    fn hold_for(&self, event: impl FnOnce(oneshot::Sender<bool>) -> Event) -> BoxFuture<'static, bool> {
        let (reply, answer) = oneshot::channel();
        let hold = self.clock.hold();
        self.emit(event(reply));
        Box::pin(async move {
            let passes = answer.await.unwrap_or(false);
            drop(hold);
            passes
        })
    }

    async fn review(&self, event: &Value) -> bool {
        let (url, frame, id) =
            (string(&event["request"]["url"]), string(&event["frameId"]), string(&event["networkId"]));
        let is_document = event["resourceType"] == "Document";
        let tab_navigation = is_document && self.state.lock().is_tab(frame);
        let mut passes = self.admits(url, tab_navigation);
        if passes && is_document && self.options.hold_navigations {
            passes = self.hold_for(|reply| Event::Navigation { url: url.to_owned(), tab_navigation, reply }).await;
        }
        if passes && self.options.hold_writes && is_writing(string(&event["request"]["method"])) {
            let announced = |state: &mut State| state.traffic.write(id).map(|write| write.request.background);
            let background = self.until(self.clock.after(ANNOUNCEMENT_TIME), announced).await.ok().flatten();
            let background = background.unwrap_or_else(|| is_beacon(string(&event["resourceType"])));
            let request = read_request(&event["request"], self.state.lock().url_of(frame), background);
            passes = self.hold_for(|reply| Event::Write { request, reply }).await;
        }
        let mut state = self.state.lock();
        if passes && is_document {
            state.reviewed.insert(url.to_owned());
        } else if !passes {
            state.traffic.refuse(id);
            if is_document {
                state.frame(frame).phase = Phase::Idle;
            }
            self.pulse.notify_waiters();
        }
        passes
    }

    /// A `data:` page, or one that a service worker made, needs no request. It is reviewed as it arrives.
    pub fn review_arrival(self: &Arc<Self>, state: &mut State, frame: &str, url: &str) {
        let tab = state.tabs.iter().find(|tab| tab.id == frame);
        let tab_navigation = tab.is_some();
        let is_local_frame = !tab_navigation && url.starts_with("data:");
        if is_inherited(url) || is_local_frame || tab.is_some_and(|tab| tab.on_errand) || state.reviewed.remove(url) {
            return;
        }
        let allowed = self.admits(url, tab_navigation);
        if allowed && !self.options.hold_navigations {
            return;
        }
        let review =
            allowed.then(|| self.hold_for(|reply| Event::Navigation { url: url.to_owned(), tab_navigation, reply }));
        let outer = std::iter::successors(Some(frame), |id| state.frames.get(*id).map(|frame| frame.creator.as_str()));
        let session = outer.take(64).find_map(|id| state.session_of(id)).unwrap_or_default().to_owned();
        let (link, frame) = (self.link.clone(), frame.to_owned());
        tokio::spawn(async move {
            if OptionFuture::from(review).await != Some(true) {
                link.send(&session, "Page.navigate", json!({"url": "about:blank", "frameId": frame}));
            }
        });
    }

    /// Credentials go to their own sites, and once for each request, so that wrong ones end in the server's 401.
    fn credentials(&self, event: &Value) -> Value {
        let challenge = &event["authChallenge"];
        let origin = Url::parse(string(&challenge["origin"])).ok().filter(|_| challenge["source"] != "Proxy");
        let fitting = self
            .options
            .auth
            .as_ref()
            .zip(origin)
            .filter(|(auth, origin)| auth.sites.iter().any(|site| site.matches_origin(origin)));
        match fitting {
            Some((auth, _)) if self.state.lock().challenged.insert(string(&event["requestId"]).to_owned()) => {
                json!({"response": "ProvideCredentials", "username": auth.username.expose(), "password": auth.password.expose()})
            }
            _ => json!({"response": "CancelAuth"}),
        }
    }
}
