use std::path::PathBuf;

use itertools::Itertools;
use jevhost_flow::{Error, PolicyEntry, PolicySite, PolicySource};
use jevhost_policy::{Builtin, Interface, Policy};
use serde_json::{Value, json};
use url::Url;

use super::loader::{PolicyLoader, print_result};
use crate::fault::Outcome;
use crate::flags::ConfigFlag;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Show only the policies that apply on this page
    #[arg(value_parser = page)]
    url: Option<Url>,
    /// Add the policies of this flow, and those of the configurations above it
    #[arg(long, value_name = "FILE")]
    flow: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigFlag,
}

fn page(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| !url.cannot_be_a_base());
    url.ok_or("write a whole URL, such as https://shop.example.com/orders")
}

struct Row {
    entry: PolicyEntry,
    policy: Result<Policy, Error>,
    /// Its sites hold the page's origin, and not its path.
    only_guards: bool,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let loader = PolicyLoader::open(&args.config, None)?;
    let config =
        args.flow.as_deref().map_or_else(|| Ok(loader.config.clone()), |flow| loader.config.with_policies_of(flow))?;
    let mut entries = config.policies.clone();
    let is_standard =
        |entry: &PolicyEntry| !entry.shadow && entry.source == PolicySource::BuiltIn(Builtin::Standard.to_string());
    if !entries.iter().any(|entry| is_standard(entry) && entry.sites.is_none()) {
        entries.push(PolicyEntry::from_flag(&Builtin::Standard.to_string(), false)?);
    }
    entries.sort_by_key(is_standard);

    let (flow, mut rows) = (args.flow.clone().unwrap_or_default(), Vec::new());
    for entry in entries {
        let covers = |whole_origins| args.url.as_ref().is_none_or(|url| covers(&entry, url, whole_origins));
        let (on_page, on_origin) = (covers(false), covers(true));
        if !on_origin {
            continue;
        }
        let policy = loader.host.load_policy(&entry, None, config.trusted.as_ref(), &flow).await;
        let is_last = args.url.is_some() && on_page && is_standard(&entry);
        if on_page || policy.as_ref().ok().is_none_or(|policy| policy.exports().contains(&Interface::Guard)) {
            rows.push(Row { entry, policy, only_guards: !on_page });
        }
        if is_last {
            break;
        }
    }
    let lines = rows.iter().zip(1..).flat_map(|(row, number)| row.lines(number)).collect_vec();
    let result = json.then(|| json!({"policies": rows.iter().map(Row::to_json).collect_vec()}));
    print_result(rows.iter().all(|row| row.policy.is_ok()), result, &lines)
}

/// `base` is the origin of whichever flow runs, so it may be any page's.
fn covers(entry: &PolicyEntry, url: &Url, whole_origins: bool) -> bool {
    let matches = |site: &PolicySite| match site {
        PolicySite::Base => true,
        PolicySite::Pattern(pattern) => pattern.matches(url) || (whole_origins && pattern.matches_origin(url)),
    };
    entry.sites.as_ref().is_none_or(|sites| sites.iter().any(matches))
}

impl Row {
    fn mode(&self) -> &'static str {
        if self.entry.shadow { "shadow" } else { "enforce" }
    }

    fn sites(&self) -> Option<Vec<String>> {
        let words = |site: &PolicySite| match site {
            PolicySite::Base => "base".to_owned(),
            PolicySite::Pattern(pattern) => pattern.to_string(),
        };
        Some(self.entry.sites.as_ref()?.iter().map(words).collect())
    }

    fn place(&self) -> Option<String> {
        (self.entry.place.line > 0).then(|| self.entry.place.to_string())
    }

    fn signed_by(&self) -> Option<String> {
        let PolicySource::Registry { signed_by, .. } = &self.entry.source else { return None };
        signed_by.as_ref().map(|key| key.display().to_string())
    }

    fn lines(&self, number: usize) -> Vec<String> {
        let (policy, source) = (self.policy.as_ref().ok(), self.entry.source.to_string());
        let is_built_in = matches!(self.entry.source, PolicySource::BuiltIn(_));
        let title = match policy {
            Some(policy) if !is_built_in => format!("{} {}", policy.name(), policy.manifest().version),
            _ => source.clone(),
        };
        let facts = [
            ("listed at", self.place()),
            ("use", policy.filter(|_| !is_built_in).map(|_| source)),
            ("sha256", policy.filter(|_| !is_built_in).map(|policy| policy.digest().to_owned())),
            ("signed by", self.signed_by()),
            ("sites", self.sites().map(|sites| sites.join(", "))),
            ("grants", policy.map(|policy| policy.grants().to_string())),
            ("error", self.policy.as_ref().err().map(|error| error.title().to_owned())),
            ("help", self.policy.as_ref().err().and_then(Error::remedy).map(str::to_owned)),
        ];
        let scope = if self.only_guards { ", here only as a guard" } else { "" };
        let facts = facts.into_iter().filter_map(|(key, fact)| Some(format!("   {key:<10} {}", fact?)));
        std::iter::once(format!("{number}. {title} ({}{scope})", self.mode())).chain(facts).collect()
    }

    fn to_json(&self) -> Value {
        let policy = self.policy.as_ref().ok();
        json!({
            "name": policy.map(Policy::name),
            "version": policy.map(|policy| &policy.manifest().version),
            "use": self.entry.source.to_string(),
            "sha256": policy.map(Policy::digest).or(self.entry.sha256.as_deref()),
            "signed_by": self.signed_by(),
            "mode": self.mode(),
            "sites": self.sites(),
            "grants": policy.map(Policy::grants),
            "only_guards": self.only_guards,
            "place": self.place(),
            "error": self.policy.as_ref().err().map(Error::title),
        })
    }
}
