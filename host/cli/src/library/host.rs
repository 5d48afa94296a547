use std::fmt;
use std::pin::pin;
use std::sync::Arc;

use jevhost_core::{Reason, Secret, Status};
use jevhost_engine::{self as engine, Driver, Settings, Stop, Suite, SuiteOptions};
use jevhost_flow::{self as flow, Config, Loader, PolicyEntry, PolicySource, Step, StepKind, Template};
use jevhost_policy::Compiler;

use super::detached;
use super::shared::Shared;
use crate::{Answer, Error, Flow, Page, Report, Result};

/// One judge, one stack of policies and one browser. It is cheap to clone, and its pages may run side by side.
///
/// The browser that it started ends with [`close`](Self::close), when its last clone and page are dropped, or when the
/// program ends, however that happens.
#[derive(Clone)]
pub struct Host(Arc<Shared>);

impl Host {
    /// Opens a page in a fresh browser context, with cookies and storage of its own.
    ///
    /// `url` is as a flow's: the base of relative URLs, and the origin to which secrets may go.
    pub async fn open(&self, url: &str) -> Result<Page> {
        let flow = self.0.loader().blank_at(Some(url)).map_err(Error::bad_input)?;
        let url = flow.url.as_ref().and_then(Template::as_literal).and_then(|url| flow.rebase(url).ok());
        let mut page = self.page(flow).await?;
        page.goto(url.as_ref().map_or("", |url| url.as_str())).await?;
        Ok(page)
    }

    /// Works in a tab that another program has opened, after [`HostBuilder::connect`](crate::HostBuilder::connect). `target_id` is its id in CDP.
    ///
    /// That program may go on driving it. Between jevhost's calls it answers the tab's dialogs itself; guards and
    /// `allow` hold for the tab until the page is closed. Secrets may go to the origin at which the tab is now.
    pub async fn attach(&self, target_id: &str) -> Result<Page> {
        if self.0.engine.settings().cdp.is_none() {
            let error = flow::Error::new("there is no running browser to attach to");
            return Err(Error::bad_input(error.hint("make the host with `connect`")));
        }
        let (host, flow, target_id) = (self.clone(), self.blank()?, target_id.to_owned());
        let attached = detached(|_| async move {
            Driver::attach(&host.0.engine, flow, &target_id).await.map(|driver| Page::new(host.0.clone(), driver))
        });
        attached.await?.map_err(Error::failure)
    }

    /// Runs a flow as `jevhost run` does, with its lock, `login` and `teardown`. Only a flow that passes is `Ok`.
    ///
    /// If the future is dropped, the flow ends before its next step; one that has committed is run to its end.
    pub async fn run(&self, flow: Flow) -> Result<Report> {
        let first = |mut errors: Vec<flow::Error>| Error::bad_input(errors.swap_remove(0));
        let Shared { engine, config, .. } = &*self.0;
        let lock = config.lock.as_deref().map(str::parse).transpose();
        let options = SuiteOptions {
            paths: vec![flow.file],
            lock: lock.map_err(|error| Error::bad_input(flow::Error::new(error)))?,
            retries: config.retries.unwrap_or_default(),
            ..SuiteOptions::default()
        };
        let suite = Suite::load(&Loader { set: flow.set, ..self.0.loader() }, options).map_err(first)?;
        suite.check(engine).await.map_err(first)?;
        let engine = engine.clone();
        let run = detached(|dropped| async move {
            let stop = Stop::default();
            let mut run = pin!(suite.run(&engine, Arc::new(|_| {}), &stop));
            tokio::select! {
                result = &mut run => return result,
                () = dropped => stop.request(),
            }
            run.await
        });
        let mut run = run.await?;
        let report = Report::passed(run.flows.pop().unwrap_or_default())?;
        // The flow passed, so the run can only have failed to write its lock.
        if run.status == Status::Passed {
            Ok(report)
        } else {
            Err(Error::ended(Reason::WriteError, run.warnings.join("; ")))
        }
    }

    /// Asks a yes/no question about a text. It starts no browser.
    pub async fn ask(&self, text: &str, question: &str) -> Result<Answer> {
        let mut step = Step::from(StepKind::Ask(Template::literal(question)));
        step.modifiers.state = Some(Template::literal(text));
        Ok(Answer::of(self.page(self.blank()?).await?.run(step).await?.last_output()))
    }

    /// What the operator should know, each thing once: that Chromium runs without its own sandbox, for one.
    pub fn warnings(&self) -> Vec<String> {
        self.0.engine.warnings()
    }

    /// Ends the browser with all its pages, or lets go of one that was connected to.
    pub async fn close(self) {
        self.0.engine.close().await;
    }

    pub(super) async fn checked(
        settings: Settings,
        config: Config,
        policies: Vec<PolicyEntry>,
        secrets: Vec<Secret>,
    ) -> Result<Self, flow::Error> {
        let host = Self(Arc::new(Shared { engine: engine::Host::new(settings)?, config, policies, secrets }));
        let blank = host.0.loader().blank()?;
        let from_file = blank.policies.iter().find(|policy| !matches!(policy.source, PolicySource::BuiltIn(_)));
        if let Some(policy) = from_file.filter(|_| host.0.engine.settings().compiler == Compiler::BuiltinsOnly) {
            let error = flow::Error::new("a policy from a file must be compiled").at(&policy.place);
            return Err(error.hint("give the builder `.compiler(path of jevhost)`, or `.compile_in_process()`"));
        }
        host.0.engine.check(&blank).await?;
        Ok(host)
    }

    pub(super) async fn reach_browser(&self) -> Result<()> {
        self.0.engine.start_browser().await.map(drop).map_err(Error::failure)
    }

    fn blank(&self) -> Result<flow::Flow> {
        self.0.loader().blank().map_err(Error::bad_input)
    }

    async fn page(&self, flow: flow::Flow) -> Result<Page> {
        Ok(Page::new(self.0.clone(), Driver::new(&self.0.engine, flow).await.map_err(Error::failure)?))
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").field("judge", &self.0.engine.judge_info().name).finish_non_exhaustive()
    }
}
