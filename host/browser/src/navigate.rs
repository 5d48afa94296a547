//! Going to other pages and tabs.

use std::time::Duration;

use jevhost_core::TabChoice;
use serde_json::{Value, json};

use crate::act::Attempt;
use crate::context::{Core, PATIENCE};
use crate::error::{BrowserError, Result};
use crate::link::{BROWSER, list, string};
use crate::state::{Phase, Tab};
use crate::{Navigation, Obstacle};

/// Chromium's code for a failed request, in plain words.
pub(crate) fn explain(code: &str) -> String {
    let name = code.trim_start_matches("net::");
    let words = match name.trim_start_matches("ERR_") {
        "CONNECTION_REFUSED" => "nothing is listening there",
        "NAME_NOT_RESOLVED" | "NAME_RESOLUTION_FAILED" => "its host name is not known",
        "INTERNET_DISCONNECTED" | "ADDRESS_UNREACHABLE" => "it cannot be reached from here",
        "TIMED_OUT" | "CONNECTION_TIMED_OUT" => "the server did not answer",
        "EMPTY_RESPONSE" | "CONNECTION_RESET" | "CONNECTION_CLOSED" => "the server closed the connection",
        "TOO_MANY_REDIRECTS" => "it redirects in a loop",
        "FILE_NOT_FOUND" => "there is no such file",
        "UNSAFE_PORT" => "browsers do not use that port",
        "SSL_PROTOCOL_ERROR" => "the server does not speak HTTPS",
        "INVALID_AUTH_CREDENTIALS" => "it wants a user name and password: set `browser.auth`",
        "ABORTED" => "it was refused, or has no page to show",
        other if other.starts_with("CERT_") => "its certificate is not trusted: see `browser.insecure_certificates`",
        _ => return name.to_owned(),
    };
    format!("{words} ({name})")
}

pub(crate) fn unanswered(url: &str) -> BrowserError {
    BrowserError::Navigation { url: url.to_owned(), why: "the server did not answer in time".to_owned() }
}

impl Core {
    pub async fn navigate(&self, url: &str, time: Duration) -> Result<()> {
        let failed = |why: String| BrowserError::Navigation { url: url.to_owned(), why };
        if !self.admits(url, true) {
            return Err(failed("`allow` does not cover it".to_owned()));
        }
        let tab = self.tab()?;
        let deadline = self.clock.after(time);
        // This is the one call that revives a crashed tab.
        let Some(reply) =
            self.clock.by(deadline, self.link.call(&tab.session, "Page.navigate", json!({"url": url}))).await
        else {
            self.link.send(&tab.session, "Page.stopLoading", json!({}));
            return Err(unanswered(url));
        };
        let reply = reply.map_err(|error| match error {
            BrowserError::Protocol { message, .. } => failed(message),
            other => other,
        })?;
        if reply["isDownload"] == true {
            return Err(failed("it is a file to download, and no page".to_owned()));
        }
        // An error status with no body is still the server's answer.
        let has_status =
            self.state.lock().latest.navigation.as_ref().is_some_and(|arrival| arrival.status >= Some(400));
        if let Some(code) = reply["errorText"].as_str().filter(|code| !code.is_empty() && !has_status) {
            return Err(failed(explain(code)));
        }
        self.arrive(&tab, time).await
    }

    pub async fn go_back(&self, time: Duration) -> Attempt {
        let tab = self.tab()?;
        let history = self.call(&tab.session, "Page.getNavigationHistory", json!({})).await?;
        let earlier = history["currentIndex"]
            .as_u64()
            .and_then(|index| list(&history["entries"]).get(index.checked_sub(1)? as usize));
        let entry = earlier.filter(|entry| entry["url"] != "about:blank").ok_or(Obstacle::NoHistory)?;
        self.travel(&tab, "Page.navigateToHistoryEntry", json!({"entryId": entry["id"]}), time).await?;
        let now = self.call(&tab.session, "Page.getNavigationHistory", json!({})).await;
        if now.is_ok_and(|now| now["currentIndex"] == history["currentIndex"]) {
            let url = string(&entry["url"]).to_owned();
            return Err(BrowserError::Navigation { url, why: "the page was not left".to_owned() }.into());
        }
        Ok(())
    }

    pub async fn reload(&self, time: Duration) -> Result<()> {
        self.travel(&self.tab()?, "Page.reload", json!({}), time).await
    }

    async fn travel(&self, tab: &Tab, method: &str, params: Value, time: Duration) -> Result<()> {
        let before = {
            let mut state = self.state.lock();
            let frame = state.frame(&tab.id);
            frame.phase = Phase::Asked(self.clock.after(time));
            frame.url.clone()
        };
        self.link.send(&tab.session, method, params);
        self.arrive(tab, time).await?;
        let mut state = self.state.lock();
        if state.latest.navigation.is_none() && state.frame(&tab.id).url == before && method == "Page.reload" {
            return Err(BrowserError::Navigation { url: before, why: "the page was not left".to_owned() });
        }
        Ok(())
    }

    async fn arrive(&self, tab: &Tab, time: Duration) -> Result<()> {
        let loaded = self.has_loaded(self.clock.after(time)).await?;
        let (phase, arrival) = {
            let state = self.state.lock();
            (state.phase(&tab.id), state.latest.navigation.clone())
        };
        match (phase, arrival) {
            (Phase::Fetching, _) if !loaded => Err(self.free(&tab.session)),
            (Phase::Parsing, Some(Navigation { url, .. })) if !loaded => {
                self.link.send(&tab.session, "Page.stopLoading", json!({}));
                Err(BrowserError::Navigation { url, why: "the page did not finish loading in time".to_owned() })
            }
            (_, Some(Navigation { url, error: Some(why), .. })) => Err(BrowserError::Navigation { url, why }),
            _ => Ok(()),
        }
    }

    pub async fn switch_tab(&self, choice: &TabChoice) -> Attempt {
        let mut tabs: Vec<Tab> = self.state.lock().tabs.iter().filter(|tab| !tab.on_errand).cloned().collect();
        match choice {
            TabChoice::First => tabs.truncate(1),
            TabChoice::Last => tabs = tabs.pop().into_iter().collect(),
            TabChoice::Close if tabs.len() > 1 => return Ok(self.close_tab(&self.tab()?).await?),
            TabChoice::Close => tabs.clear(),
            TabChoice::Matching(text) => {
                let targets = self.call(BROWSER, "Target.getTargets", json!({})).await?;
                let fits = |target: &&Value| ["title", "url"].iter().any(|part| string(&target[part]).contains(text));
                tabs.retain(|tab| {
                    list(&targets["targetInfos"]).iter().filter(fits).any(|target| target["targetId"] == tab.id)
                });
            }
        }
        let [tab] = tabs.as_slice() else { return Err(Obstacle::Tabs { matching: tabs.len() }.into()) };
        self.state.lock().current.clone_from(&tab.id);
        self.call(&tab.session, "Page.bringToFront", json!({})).await?;
        Ok(())
    }

    pub async fn close_tab(&self, tab: &Tab) -> Result<()> {
        self.call(BROWSER, "Target.closeTarget", json!({"targetId": tab.id})).await?;
        let closed = self.until(self.clock.after(PATIENCE), |state| (!state.is_tab(&tab.id)).then_some(())).await?;
        closed.ok_or(BrowserError::Stuck)
    }
}
