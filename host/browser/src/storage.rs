//! Saving and restoring what sites have stored.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Context;
use crate::context::{Core, PATIENCE};
use crate::error::{BrowserError, Result};
use crate::link::string;
use crate::state::{Phase, Tab};

/// Cookies and storage, in the format of Playwright's `storageState`. It holds whatever signs a person in.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StorageState {
    cookies: Vec<Cookie>,
    #[serde(default)]
    origins: Vec<OriginStorage>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cookie {
    name: String,
    value: String,
    domain: String,
    #[serde(default = "root_path")]
    path: String,
    /// Seconds since 1970, or -1 for a cookie that ends with the session.
    #[serde(default = "with_session")]
    expires: f64,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    #[serde(default = "lax")]
    same_site: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct OriginStorage {
    origin: String,
    #[serde(default)]
    local_storage: Vec<Item>,
    /// That of the current tab. Playwright neither writes nor reads it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    session_storage: Vec<Item>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Item {
    name: String,
    value: String,
}

fn root_path() -> String {
    "/".to_owned()
}

fn with_session() -> f64 {
    -1.0
}

fn lax() -> String {
    "Lax".to_owned()
}

impl fmt::Debug for StorageState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StorageState").field("cookies", &self.cookies.len()).finish_non_exhaustive()
    }
}

impl Context {
    /// The context's cookies, and the storage of every origin that it has shown.
    pub async fn storage_state(&self) -> Result<StorageState> {
        let core = &self.core;
        let mut jar = self.browser.call("Storage.getCookies", core.scoped(json!({}))).await?;
        let cookies = serde_json::from_value(jar["cookies"].take())
            .map_err(|error| BrowserError::protocol("Storage.getCookies", error))?;
        let mut origins: Vec<OriginStorage> = Vec::new();
        if let Ok(tab) = core.tab() {
            // A blank or failed page has no storage.
            let read =
                async { core.ask::<OriginStorage>(&*core.top_document(&tab).await?, "readStorage", json!([])).await };
            origins.extend(read.await.ok().filter(|stored| stored.origin.starts_with("http")));
        }
        let mut others = core.state.lock().origins.clone();
        others.retain(|origin| origins.iter().all(|read| read.origin != *origin));
        if !others.is_empty() {
            core.state.lock().coming_errand = true;
            let made = self
                .browser
                .call("Target.createTarget", core.scoped(json!({"url": "about:blank", "background": true})))
                .await?;
            let opened = |state: &mut crate::state::State| {
                state.tabs.iter().find(|tab| tab.id == string(&made["targetId"])).cloned()
            };
            let tab = core.until(core.clock.after(PATIENCE), opened).await?.ok_or(BrowserError::NoTab)?;
            let calls = others.into_iter().map(|origin| (origin, "readStorage", json!([]))).collect();
            let read = core.run_errands(&tab, calls).await;
            core.close_tab(&tab).await?;
            origins.extend(read?.into_iter().filter_map(|stored| serde_json::from_value(stored).ok()));
        }
        origins.retain(|stored| !stored.local_storage.is_empty() || !stored.session_storage.is_empty());
        Ok(StorageState { cookies, origins })
    }

    pub(crate) async fn restore(&self, saved: &StorageState) -> Result<()> {
        let core = &self.core;
        let unusable = |error| match error {
            BrowserError::Protocol { message, .. } => {
                BrowserError::BadOption(format!("the saved state cannot be restored: {message}"))
            }
            other => other,
        };
        self.browser
            .call("Storage.setCookies", core.scoped(json!({"cookies": saved.cookies})))
            .await
            .map_err(unusable)?;
        if saved.origins.is_empty() {
            return Ok(());
        }
        // The flow's own tab does it, since session storage belongs to a tab.
        let tab = core.tab()?;
        let set_errand = |on_errand| core.state.lock().tabs.iter_mut().for_each(|tab| tab.on_errand = on_errand);
        set_errand(true);
        let calls =
            saved.origins.iter().map(|stored| (stored.origin.clone(), "writeStorage", json!([stored]))).collect();
        core.run_errands(&tab, calls).await.map_err(unusable)?;
        core.visit(&tab, "about:blank").await?;
        set_errand(false);
        core.call(&tab.session, "Page.resetNavigationHistory", json!({})).await.map(drop)
    }
}

impl Core {
    /// Calls the agent on a blank page of each origin. No server hears of it.
    async fn run_errands(&self, tab: &Tab, calls: Vec<(String, &str, Value)>) -> Result<Vec<Value>> {
        self.call(&tab.session, "Network.setBypassServiceWorker", json!({"bypass": true})).await?;
        self.call(&tab.session, "Fetch.enable", json!({})).await?;
        let mut answers = Vec::new();
        for (origin, name, arguments) in calls.into_iter().filter(|(origin, ..)| origin.starts_with("http")) {
            self.visit(tab, &origin).await?;
            answers.push(self.ask(&*self.top_document(tab).await?, name, arguments).await?);
        }
        self.call(&tab.session, "Network.setBypassServiceWorker", json!({"bypass": false})).await?;
        let own = self
            .interception()
            .params()
            .filter(|_| matches!(self.ownership, crate::context::Ownership::Borrowed { .. }));
        self.call(
            &tab.session,
            if own.is_some() { "Fetch.enable" } else { "Fetch.disable" },
            own.unwrap_or_else(|| json!({})),
        )
        .await?;
        Ok(answers)
    }

    async fn visit(&self, tab: &Tab, url: &str) -> Result<()> {
        self.call(&tab.session, "Page.navigate", json!({"url": url})).await?;
        let loaded =
            self.until(self.clock.after(PATIENCE), |state| (state.phase(&tab.id) == Phase::Idle).then_some(())).await?;
        loaded.ok_or(BrowserError::Stuck)
    }
}
