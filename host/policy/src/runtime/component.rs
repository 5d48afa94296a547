//! A compiled component whose imports and exports have been checked, and calls of it.

use std::sync::Arc;

use wasmtime::Store;
use wasmtime::component::{Component, Instance, InstancePre, Linker};

use super::guest::Guest;
use crate::error::{message, reason};
use crate::wit::bindings::exports::jevhost::policy::{
    about, completion, decider, dialogs, grader, guard, labels, vocabulary,
};
use crate::{Call, Cause, Charges, Interface, Limits, LoadFault, Reply, View, wit};

const PACKAGE: &str = "jevhost:policy/";
/// Versions that start so have the same interfaces.
const SERIES: &str = "0.1.";
const WASI: [&str; 6] = ["wasi:cli/", "wasi:clocks/", "wasi:filesystem/", "wasi:io/", "wasi:random/", "wasi:sockets/"];

pub(crate) struct Loaded {
    pub digest: String,
    pub interfaces: Vec<Interface>,
    pub imports: Vec<String>,
    pub limits: Limits,
    pre: InstancePre<Guest>,
    about: about::GuestIndices,
    exports: Exports,
}

#[derive(Default)]
struct Exports {
    vocabulary: Option<vocabulary::GuestIndices>,
    decider: Option<decider::GuestIndices>,
    completion: Option<completion::GuestIndices>,
    dialogs: Option<dialogs::GuestIndices>,
    guard: Option<guard::GuestIndices>,
    grader: Option<grader::GuestIndices>,
    labels: Option<labels::GuestIndices>,
}

impl Exports {
    fn bind(&mut self, interface: Interface, pre: &InstancePre<Guest>) -> wasmtime::Result<()> {
        match interface {
            Interface::Vocabulary => self.vocabulary = Some(vocabulary::GuestIndices::new(pre)?),
            Interface::Decider => self.decider = Some(decider::GuestIndices::new(pre)?),
            Interface::Completion => self.completion = Some(completion::GuestIndices::new(pre)?),
            Interface::Dialogs => self.dialogs = Some(dialogs::GuestIndices::new(pre)?),
            Interface::Guard => self.guard = Some(guard::GuestIndices::new(pre)?),
            Interface::Grader => self.grader = Some(grader::GuestIndices::new(pre)?),
            Interface::Labels => self.labels = Some(labels::GuestIndices::new(pre)?),
        }
        Ok(())
    }

    /// Binding finds names only; types are checked on an instance.
    fn check(&self, interface: Interface, store: &mut Store<Guest>, instance: &Instance) -> wasmtime::Result<()> {
        match interface {
            Interface::Vocabulary => exported(&self.vocabulary)?.load(store, instance).map(drop),
            Interface::Decider => exported(&self.decider)?.load(store, instance).map(drop),
            Interface::Completion => exported(&self.completion)?.load(store, instance).map(drop),
            Interface::Dialogs => exported(&self.dialogs)?.load(store, instance).map(drop),
            Interface::Guard => exported(&self.guard)?.load(store, instance).map(drop),
            Interface::Grader => exported(&self.grader)?.load(store, instance).map(drop),
            Interface::Labels => exported(&self.labels)?.load(store, instance).map(drop),
        }
    }

    async fn call(
        &self,
        store: &mut Store<Guest>,
        instance: &Instance,
        task: &wit::Task,
        call: &Call,
        answers: &[wit::Answer],
    ) -> wasmtime::Result<Result<Reply, String>> {
        Ok(match call {
            Call::Revise(drafts) => {
                let guest = exported(&self.vocabulary)?.load(&mut *store, instance)?;
                guest.call_revise(store, task, drafts).await?.map(Reply::from)
            }
            Call::Decide(drafts) => {
                let guest = exported(&self.decider)?.load(&mut *store, instance)?;
                guest.call_decide(store, task, drafts, answers).await?.map(Reply::from)
            }
            Call::Assess(evidence) => {
                let guest = exported(&self.completion)?.load(&mut *store, instance)?;
                guest.call_assess(store, task, evidence, answers).await?.map(Reply::from)
            }
            Call::Respond(dialog) => {
                let guest = exported(&self.dialogs)?.load(&mut *store, instance)?;
                guest.call_respond(store, task, dialog, answers).await?.map(Reply::from)
            }
            Call::Review(intent) => {
                let guest = exported(&self.guard)?.load(&mut *store, instance)?;
                guest.call_review(store, task, intent, answers).await?.map(Reply::from)
            }
            Call::Grade { point, proposed, actual } => {
                let guest = exported(&self.grader)?.load(&mut *store, instance)?;
                guest.call_grade(store, task, point, proposed, actual, answers).await?.map(Reply::from)
            }
        })
    }
}

fn exported<T>(indices: &Option<T>) -> Result<&T, Cause> {
    indices.as_ref().ok_or_else(|| Cause::Trap("it does not export that interface".to_owned()))
}

fn bad_export(name: &str, why: impl std::fmt::Display) -> LoadFault {
    LoadFault::Export { name: reason(name), why: message(&format!("{why:#}")) }
}

impl Loaded {
    /// Any `jevhost:policy` export that does not bind is refused: otherwise a broken guard would be skipped in silence.
    pub(super) fn bind(
        linker: &Linker<Guest>,
        component: &Component,
        digest: String,
        limits: Limits,
    ) -> Result<Self, LoadFault> {
        let kind = component.component_type();
        let imports: Vec<String> = kind.imports(linker.engine()).map(|(name, _)| reason(name)).collect();
        if let Some(name) =
            imports.iter().find(|name| !WASI.iter().chain([&PACKAGE]).any(|known| name.starts_with(known)))
        {
            return Err(LoadFault::Import(name.clone()));
        }
        let pre = linker.instantiate_pre(component).map_err(|error| LoadFault::Link(message(&format!("{error:#}"))))?;

        let (mut about, mut exports, mut interfaces) = (None, Exports::default(), Vec::new());
        for (name, _) in kind.exports(linker.engine()) {
            let Some(versioned) = name.strip_prefix(PACKAGE) else { continue };
            let Some((short, _)) = versioned.split_once('@').filter(|(_, version)| version.starts_with(SERIES)) else {
                return Err(bad_export(name, format!("its version is not {SERIES}x")));
            };
            if short == "about" {
                about = Some(about::GuestIndices::new(&pre).map_err(|error| bad_export(name, error))?);
                continue;
            }
            let interface = short.parse().map_err(|_| bad_export(name, "there is no such interface"))?;
            if interfaces.contains(&interface) {
                return Err(bad_export(name, "it is exported in two versions"));
            }
            exports.bind(interface, &pre).map_err(|error| bad_export(name, error))?;
            interfaces.push(interface);
        }
        Ok(Self { digest, interfaces, imports, limits, about: about.ok_or(LoadFault::NoManifest)?, pre, exports })
    }

    pub fn export_names(&self) -> Vec<String> {
        let kind = self.pre.component().component_type();
        kind.exports(self.pre.engine()).map(|(name, _)| name.to_owned()).collect()
    }

    /// Checks the type of every export, and has the policy accept its settings.
    pub async fn describe(&self, name: &str, settings: Arc<str>) -> Result<wit::Manifest, LoadFault> {
        let mut store = Guest::store(self.pre.engine(), self.limits, name.into(), settings, View::default());
        let run = async {
            let instance = self.pre.instantiate_async(&mut store).await?;
            for interface in &self.interfaces {
                if let Err(error) = self.exports.check(*interface, &mut store, &instance) {
                    return Ok(Err(bad_export(&format!("{PACKAGE}{interface}"), error)));
                }
            }
            let about = match self.about.load(&mut store, &instance) {
                Ok(about) => about,
                Err(error) => return Ok(Err(bad_export(&format!("{PACKAGE}about"), error))),
            };
            Ok(about.call_describe(&mut store).await?.map_err(|why| LoadFault::Settings(message(&why))))
        };
        let ended = tokio::time::timeout(self.limits.time, run).await;
        let mut manifest = self.finish(&mut store, ended.ok())??;
        let texts = [&mut manifest.version, &mut manifest.description].into_iter();
        texts.chain(&mut manifest.reviews).chain(&mut manifest.vocabularies).for_each(|text| *text = reason(text));
        Ok(manifest)
    }

    /// None if it does not export `labels`.
    pub async fn labels(&self, name: Arc<str>, settings: Arc<str>) -> Result<Vec<wit::Label>, Cause> {
        let Some(labels) = &self.exports.labels else { return Ok(Vec::new()) };
        let mut store = Guest::store(self.pre.engine(), self.limits, name, settings, View::default());
        let run = async {
            let instance = self.pre.instantiate_async(&mut store).await?;
            labels.load(&mut store, &instance)?.call_supply(&mut store).await
        };
        let ended = tokio::time::timeout(self.limits.time, run).await;
        self.finish(&mut store, ended.ok())?.map_err(|why| Cause::Refused(reason(&why)))
    }

    pub async fn call(
        &self,
        name: Arc<str>,
        settings: Arc<str>,
        view: &View,
        task: &wit::Task,
        call: &Call,
        answers: &[wit::Answer],
    ) -> Result<(Reply, Charges), Cause> {
        let mut store = Guest::store(self.pre.engine(), self.limits, name, settings, view.clone());
        store.data_mut().charges = matches!(call, Call::Review(_)).then(Charges::default);
        let run = async {
            let instance = self.pre.instantiate_async(&mut store).await?;
            self.exports.call(&mut store, &instance, task, call, answers).await
        };
        // The store's own deadline stops code that runs; this one stops code that sleeps.
        let ended = tokio::time::timeout(self.limits.time, run).await;
        let reply = self.finish(&mut store, ended.ok())?.map_err(|why| Cause::Refused(reason(&why)))?;
        Ok((reply, store.data_mut().charges.take().unwrap_or_default()))
    }

    fn finish<T>(&self, store: &mut Store<Guest>, ended: Option<wasmtime::Result<T>>) -> Result<T, Cause> {
        store.data_mut().log_printed();
        ended.ok_or(Cause::Time(self.limits.time))?.map_err(|error| store.data().cause(&error))
    }
}
