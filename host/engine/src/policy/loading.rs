//! From a flow's `policies` to its stack.

use std::path::Path;

use jevhost_core::{SitePattern, Trusted};
use jevhost_flow::{Error, Flow, Options, PolicyEntry, PolicyOrigin, PolicySite, PolicySource, StepKind};
use jevhost_policy::{Mode, Policy, Source, Spec, Stack};
use serde_json::Value;

use super::pulled;
use crate::host::{Host, unusable};
use crate::page::check_browser_use;

/// `base` is the flow's own origin, if it is known yet.
pub(crate) async fn load_stack(host: &Host, flow: &Flow, base: Option<&SitePattern>) -> Result<Stack, Error> {
    let mut policies = Vec::new();
    for entry in &flow.policies {
        policies.push(host.load_policy(entry, base, flow.trusted.as_ref(), &flow.file).await?);
    }
    host.0.sandbox.stack(policies, host.0.pairs.clone()).await.map_err(|error| unusable(&error))
}

impl Host {
    /// Loads one entry of the flow in the file `flow`, which is empty if there is no such file.
    pub async fn load_policy(
        &self,
        entry: &PolicyEntry,
        base: Option<&SitePattern>,
        trusted: Option<&Trusted>,
        flow: &Path,
    ) -> Result<Policy, Error> {
        self.0.sandbox.load(spec(entry, source(entry, flow)?, base), trusted).await.map_err(|mut error| {
            error.policy = entry.source.to_string();
            let place = entry.place_of(error.setting().unwrap_or_default());
            pulled::explained(entry, &error.fault, flow).unwrap_or_else(|| unusable(&error).at(&place))
        })
    }

    /// Checks all that a flow needs of the host, its policies first of all, with no browser and no judge.
    pub async fn check(&self, flow: &Flow) -> Result<(), Error> {
        if flow.allow.is_some() {
            self.browser().expect_confined();
        }
        check_vocabularies(&load_stack(self, flow, None).await?, flow)?;
        check_browser_use(flow)
    }

    /// The JSON Schema of the settings of an entry's policy, if it has one.
    pub async fn settings_schema(
        &self,
        entry: &PolicyEntry,
        trusted: Option<&Trusted>,
    ) -> Result<Option<Value>, Error> {
        let spec = spec(entry, source(entry, Path::new(""))?, None);
        self.0.sandbox.settings_schema(&spec, trusted).await.map_err(|error| unusable(&error).at(&entry.place))
    }
}

pub(crate) fn check_vocabularies(stack: &Stack, flow: &Flow) -> Result<(), Error> {
    for step in flow.all_steps() {
        if let StepKind::Choose { options: Options::Vocabulary(name), .. }
        | StepKind::Rate { scale: Options::Vocabulary(name), .. } = &step.kind
            && !stack.has_vocabulary(name)
        {
            let hint = "list it under `vocabularies` in the settings of `rules`, or add the policy that has it, with the grant `vocabulary`";
            return Err(Error::new(format!("no policy has the vocabulary {name:?}")).at(&step.place).hint(hint));
        }
    }
    Ok(())
}

fn source(entry: &PolicyEntry, flow: &Path) -> Result<Source, Error> {
    Ok(match &entry.source {
        PolicySource::BuiltIn(name) => Source::from(name.as_str()),
        PolicySource::File(path) => Source::File(path.clone()),
        PolicySource::Registry { signed_by, .. } => Source::File(pulled::file(entry, signed_by.as_deref(), flow)?),
    })
}

fn spec(entry: &PolicyEntry, source: Source, base: Option<&SitePattern>) -> Spec {
    let site = |site: &PolicySite| match site {
        PolicySite::Base => base.cloned(),
        PolicySite::Pattern(pattern) => Some(pattern.clone()),
    };
    Spec {
        source,
        sha256: entry.sha256.clone(),
        // A flow with no origin of its own must not run free of a policy for `base`: that then holds everywhere.
        sites: entry.sites.as_ref().and_then(|sites| sites.iter().map(site).collect()),
        grants: entry.grants.clone(),
        mode: if entry.shadow { Mode::Shadow } else { Mode::Enforce },
        settings: entry.settings.clone(),
        named_by_flow: entry.origin == PolicyOrigin::Flow,
    }
}
