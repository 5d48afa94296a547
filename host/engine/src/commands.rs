//! What the host does beside running flows: a look at one page, a person's sign-in, and a check of itself.

use std::path::Path;
use std::sync::Arc;

use jevhost_core::{Reason, Status};
use jevhost_flow::{Flow, Step, StepKind, Template};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::files::write_private;
use crate::host::Host;
use crate::options::RunOptions;
use crate::session::Session;
use crate::settings::Settings;

/// Whether one part of the host works here.
#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub name: &'static str,
    /// `passed` or `error`.
    pub status: Status,
    pub message: String,
}

impl Finding {
    pub fn of(name: &'static str, found: Result<String, String>) -> Self {
        let status = if found.is_ok() { Status::Passed } else { Status::Error };
        Self { name, status, message: found.unwrap_or_else(|fault| fault) }
    }
}

impl Host {
    /// The YAML that a judge would see once the flow's steps have run and `then` has been opened.
    pub async fn snapshot(&self, flow: Flow, then: Option<&str>) -> Result<String> {
        let flow = Arc::new(flow);
        let mut session = Session::new(self, Arc::clone(&flow), RunOptions::default()).await?;
        let goto = then.map(|url| Step::from(StepKind::Goto { url: Template::literal(url), status: None }));
        let snapshot = async {
            session.run_until_teardown().await?;
            session.run_steps(goto.as_slice()).await?;
            session.snapshot().await
        };
        let snapshot = snapshot.await;
        session.halt.reset();
        let torn_down =
            if session.page.opened().is_some() { session.run_teardown(&flow.teardown).await } else { Ok(()) };
        session.close().await;
        snapshot.and_then(|snapshot| torn_down.map(|()| snapshot))
    }

    /// Opens the flow's `url` for a person, and saves its cookies and storage once `done` gives true.
    ///
    /// The flow's policies are left out, since they rule what the host does and not what a person does. `allow` holds.
    pub async fn sign_in(&self, mut flow: Flow, file: &Path, done: impl Future<Output = bool>) -> Result<()> {
        flow.policies.clear();
        flow.browser.storage_state = None;
        let mut session = Session::new(self, Arc::new(flow), RunOptions::default()).await?;
        let saved = async {
            session.open().await?;
            let context = session.page.adapter().await?;
            if !tokio::select! { done = done => done, () = context.closed() => false } {
                let message = "the window or the input was closed before the sign-in was confirmed; nothing was saved";
                return Err(Failure::new(Reason::Interrupted, message));
            }
            write_private(file, &serde_json::to_vec_pretty(&context.storage_state().await?).unwrap_or_default())
        };
        let saved = saved.await;
        session.close().await;
        saved
    }

    /// Tries the policies of a flow with no steps, the browser, and each judge, to which it puts one question.
    pub async fn examine(&self, flow: Flow, fetch_models: bool) -> Vec<Finding> {
        let policies = self.check(&flow).await.map_err(|error| error.to_string());
        let policies = policies.map(|()| format!("`standard` and {} more load in the sandbox", flow.policies.len()));
        let mut findings = vec![
            Finding::of("policies", policies),
            Finding::of("browser", self.examine_browser().await.map_err(|failure| failure.message)),
        ];
        if self.settings().later_judges.is_empty() {
            findings.push(Finding::of("judge", self.examine_judge(fetch_models).await));
            return findings;
        }
        // A chain would pass no question on that its first judge is sure of.
        for one in &self.0.judges {
            let found = match Host::new(Settings::new(Arc::clone(&one.judge))) {
                Ok(alone) => alone.examine_judge(fetch_models).await,
                Err(error) => Err(error.to_string()),
            };
            findings.push(Finding::of("judge", found.map_err(|fault| format!("{}: {fault}", one.judge.name()))));
        }
        findings
    }

    async fn examine_browser(&self) -> Result<String> {
        let version = self.browser().examine().await?;
        if self.settings().cdp.is_none() {
            self.snapshot(Flow::default(), Some("about:blank")).await?;
        }
        Ok(version)
    }

    async fn examine_judge(&self, fetch_models: bool) -> Result<String, String> {
        let name = self.judge_info().name;
        if matches!(name.as_str(), "none" | "scripted") {
            return Ok(name);
        }
        if let Some(missing) = missing_models(&name, fetch_models).await? {
            return Ok(missing);
        }
        let mut step = Step::from(StepKind::Ask(Template::literal("Is the door open?")));
        step.modifiers.state = Some(Template::literal("The door is open."));
        let result =
            self.run_flow(Arc::new(Flow { steps: vec![step], ..Flow::default() }), RunOptions::default()).await;
        let model = self.judge_info().model.map(|model| format!(" ({model})")).unwrap_or_default();
        result
            .message()
            .map(str::to_owned)
            .map_or(Ok(format!("{name}{model} answered in {} ms", result.duration_ms)), Err)
    }
}

/// Says what the embedded judge has yet to fetch, if anything.
#[cfg(feature = "local")]
async fn missing_models(judge: &str, fetch: bool) -> Result<Option<String>, String> {
    let store = jevhost_local::Store::from_env();
    let (megabytes, folder) = (store.missing_bytes().div_ceil(1_000_000), store.folder().display());
    if judge != "local" {
        return Ok(None);
    }
    if megabytes > 0 && !fetch {
        return Ok(Some(format!(
            "local; it fetches {megabytes} MB into {folder} when first asked, or now with --fetch"
        )));
    }
    store.fetch().await.and_then(|()| store.verify()).map(|()| None).map_err(|error| error.to_string())
}

#[cfg(not(feature = "local"))]
async fn missing_models(_judge: &str, _fetch: bool) -> Result<Option<String>, String> {
    Ok(None)
}
