//! One attached page, which takes its calls in turn.

use std::path::Path;

use jevhost_browser::Browser;
use jevhost_core::Secret;
use jevhost_engine::Driver;
use jevhost_flow::{Config, Error, Loader, PolicyEntry, Step, StepKind, Template};
use serde_json::{Map, Value};

use super::hosts::Hosts;
use super::outcome::{Outcome, bad_input, ended, of_step, of_steps, passed};
use super::protocol::{Attach, Call, Close, Located, Returned, StepCall, VERSION};

pub struct Page {
    driver: Driver,
    browser: Browser,
    reading: Reading,
    has_failed: bool,
}

/// What its steps are read with.
struct Reading {
    config: Config,
    policies: Vec<PolicyEntry>,
    secrets: Vec<Secret>,
    secret_key: String,
}

impl Reading {
    fn new(hosts: &Hosts, Attach { version, secret_key, options, .. }: &Attach) -> Result<Self, Error> {
        if *version != VERSION {
            let title = format!("the binding speaks version {version}, and this jevhost version {VERSION}");
            return Err(Error::new(title).hint("use the program that came with the binding"));
        }
        let secret = |(name, value): (&String, &String)| match value.is_empty() {
            true => Err(Error::new(format_args!("the secret {name:?} is empty"))),
            false => Ok(Secret { name: name.clone(), value: value.clone().into(), sites: Vec::new() }),
        };
        let policy = |entry: &Value| PolicyEntry::parse(Path::new("policies"), &entry.to_string());
        Ok(Self {
            config: hosts.config(options)?,
            policies: options.policies.iter().map(policy).collect::<Result<_, _>>()?,
            secrets: options.secrets.iter().map(secret).collect::<Result<_, _>>()?,
            secret_key: secret_key.clone(),
        })
    }

    fn loader(&self) -> Loader<'_> {
        Loader { policies: self.policies.clone(), secrets: self.secrets.clone(), ..Loader::new(&self.config) }
    }
}

impl Page {
    pub async fn attach(
        hosts: &Hosts,
        attach: &Attach,
        browser: impl Future<Output = Outcome<Browser>>,
    ) -> Outcome<Self> {
        let prepare = async {
            let reading = Reading::new(hosts, attach)?;
            let flow = reading.loader().blank_at(attach.options.url.as_deref())?;
            let (host, lock) = (hosts.host(&reading.config)?, hosts.lock(&attach.options, &reading.config)?);
            host.check(&flow).await?;
            Ok((reading, flow, host, lock))
        };
        let (browser, prepared) = tokio::join!(browser, prepare);
        let (mut reading, mut flow, host, lock) = prepared.map_err(bad_input)?;
        // Or each call would ask the key store, or run a program, again.
        reading.secrets.clone_from(&flow.secrets);
        let browser = browser?;
        if let Some(url) = flow.url.as_ref().and_then(|url| flow.rebase(url.as_literal()?).ok()) {
            flow.url = Some(Template::literal(url));
        }
        let driver = Driver::share(&host, flow, browser.clone(), &attach.tab, lock).await.map_err(ended)?;
        Ok(Self { driver, browser, reading, has_failed: false })
    }

    pub async fn call(&mut self, call: Call, cancelled: impl Future<Output = ()>) -> Outcome {
        let outcome = match call {
            Call::Attach(_) => Err(bad_input(Error::new("the page is attached already"))),
            Call::Step(step) => self.step(&step, cancelled).await,
            Call::Steps(text) => self.steps(&text, cancelled).await,
            Call::Locate(arguments) => self.locate(arguments, cancelled).await,
            Call::Snapshot => {
                self.driver.look().await.map(|sight| Returned::Snapshot(sight.page().snapshot())).map_err(ended)
            }
            Call::Close(Close { passed }) => {
                let finished = self.driver.finish(passed.unwrap_or(!self.has_failed)).await;
                self.browser.close().await;
                finished.map(|()| Returned::Nothing).map_err(ended)
            }
        };
        self.has_failed |= outcome.is_err();
        outcome
    }

    async fn step(&mut self, StepCall { name, arguments }: &StepCall, cancelled: impl Future<Output = ()>) -> Outcome {
        let mut steps = self.read_call(name, arguments)?;
        // A request keeps its answer only under a name.
        for step in steps.iter_mut().filter(|step| matches!(step.kind, StepKind::Request(_))) {
            step.modifiers.output.get_or_insert_with(|| "response".to_owned());
        }
        let holds_steps = steps.iter().any(|step| {
            matches!(
                step.kind,
                StepKind::If { .. } | StepKind::For { .. } | StepKind::Repeat { .. } | StepKind::Include { .. }
            )
        });
        of_step(name, holds_steps, &passed(self.driver.run(steps, cancelled).await.result)?)
    }

    async fn steps(&mut self, text: &str, cancelled: impl Future<Output = ()>) -> Outcome {
        let steps = self.driver.read_steps(&self.reading.loader(), text).map_err(bad_input)?;
        self.driver.settle_origin(&steps);
        Ok(of_steps(&passed(self.driver.run(steps, cancelled).await.result)?))
    }

    async fn locate(&mut self, mut arguments: Map<String, Value>, cancelled: impl Future<Output = ()>) -> Outcome {
        let target = arguments.remove("target").unwrap_or_default();
        arguments.insert("hover".to_owned(), target);
        let step = self.read_call("hover", &arguments)?.pop().filter(|step| !step.modifiers.optional);
        let step = step.ok_or_else(|| bad_input(Error::new("`locate` cannot be optional")))?;
        let (turn, marked) = self.driver.locate(&step, cancelled).await;
        passed(turn.result)?;
        Ok(marked.map_or(Returned::Nothing, |marked| {
            Returned::Located(Located { tab: marked.tab, frames: marked.frames, selector: marked.selector })
        }))
    }

    fn read_call(&mut self, name: &str, arguments: &Map<String, Value>) -> Outcome<Vec<Step>> {
        let reading = &self.reading;
        let steps =
            self.driver.read_call(&reading.loader(), name, arguments, &reading.secret_key).map_err(bad_input)?;
        self.driver.settle_origin(&steps);
        Ok(steps)
    }
}
