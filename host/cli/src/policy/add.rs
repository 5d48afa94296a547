use std::fs;
use std::path::{Path, PathBuf};

use jevhost_core::text::quoted;
use jevhost_flow::Error;
use jevhost_policy::{Grants, Policy, Source, Spec};
use serde_json::json;

use super::entry::{Entry, inline, replace_file};
use super::fetch::Wanted;
use super::listed;
use super::loader::{LoaderFlags, print_result};
use crate::fault::{Fault, Outcome};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A .wasm file, its URL, or oci://HOST/NAME:TAG
    #[arg(value_name = "FILE|URL")]
    from: String,
    /// Where it applies [default: everywhere]
    #[arg(long, value_name = "PATTERN", value_delimiter = ',', value_parser = site)]
    sites: Vec<String>,
    /// What it may do besides guarding, or `all`
    #[arg(long, value_name = "GRANT,...")]
    grants: Option<Grants>,
    /// The digest that it must have. A URL needs one
    #[arg(long, value_name = "HEX")]
    sha256: Option<String>,
    /// The public key with which cosign must have signed it in its registry
    #[arg(long, value_name = "KEY")]
    signed_by: Option<PathBuf>,
    /// Enforce it at once, in place of running it in shadow
    #[arg(long)]
    enforce: bool,
    #[command(flatten)]
    loader: LoaderFlags,
}

fn site(text: &str) -> Result<String, jevhost_core::PatternError> {
    if text != "base" {
        text.parse::<jevhost_core::SitePattern>()?;
    }
    Ok(text.to_owned())
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let loader = args.loader.open()?;
    let wanted = Wanted { from: &args.from, sha256: args.sha256.as_deref(), signed_by: args.signed_by.as_deref() };
    let fetched = wanted.fetch(&loader).await?;
    let settings = args.loader.settings.clone().unwrap_or_default();
    let policy = loader
        .load_spec(Spec { sha256: args.sha256.clone(), settings, ..Spec::new(Source::File(fetched.file.clone())) })
        .await?;
    let grants = grants(args, &policy)?;
    if let Some(listed) = loader.config.policies.iter().find(|entry| entry.sha256.as_deref() == Some(policy.digest())) {
        return Err(Error::new("this policy is listed already")
            .at(&listed.place)
            .hint("change its mode, sites or grants there")
            .into());
    }

    let config = listed::config_file(&loader.config);
    let mut copies = Vec::new();
    let mut copy = |file: &Path, extension: &str| -> Result<String, Fault> {
        let bytes = fs::read(file).map_err(Fault::broken)?;
        let kept = listed::place_for(&config, &policy.manifest().name, extension, &bytes);
        copies.push((config.with_file_name(&kept), bytes));
        Ok(format!("./{kept}"))
    };
    let named = match &fetched.reference {
        Some(reference) => quoted(&reference.to_string()),
        None => copy(&fetched.file, "wasm")?,
    };
    let mode = if args.enforce { "enforce" } else { "shadow" };
    let mut keys = vec![("use", named), ("sha256", quoted(policy.digest()))];
    keys.extend(args.signed_by.as_deref().map(|key| copy(key, "pub")).transpose()?.map(|key| ("signed_by", key)));
    keys.extend((!args.sites.is_empty()).then(|| ("sites", inline(&json!(args.sites)))));
    keys.extend([("grants", grants.to_string()), ("mode", mode.to_owned())]);
    keys.extend(args.loader.settings.as_ref().map(|settings| ("settings", inline(settings))));
    let text = configured(&config, &Entry(keys), policy.digest())?;
    copies.iter().try_for_each(|(file, bytes)| replace_file(file, bytes))?;
    replace_file(&config, text.as_bytes())?;

    listed::warn_if_untrusted(&loader.config, &policy, &grants);
    let file = if fetched.reference.is_some() {
        &fetched.file
    } else {
        copies.first().map_or(&fetched.file, |(file, _)| file)
    };
    let (file, config) = (file.display().to_string(), config.display().to_string());
    let kept = fetched.reference.as_ref().map_or_else(|| file.clone(), ToString::to_string);
    let mut lines = vec![format!("added {kept} to {config}, with `mode: {mode}`")];
    if !args.enforce {
        lines.extend([String::new(), "Next: jevhost run --pairs pairs.jsonl".to_owned()]);
        lines.push(format!("      jevhost policy grade {kept} pairs.jsonl"));
    }
    let result = json!({
        "name": policy.name(),
        "use": kept,
        "file": file,
        "sha256": policy.digest(),
        "config": config,
        "mode": mode,
        "grants": grants,
    });
    print_result(true, json.then_some(result), &lines)
}

/// Nothing is granted that the operator has not typed.
fn grants(args: &Args, policy: &Policy) -> Result<Grants, Error> {
    let needs = policy.needs();
    args.grants.clone().or_else(|| needs.is_empty().then(Grants::default)).ok_or_else(|| {
        let sentences = needs.iter().map(|grant| format!("\n  {grant}: {}", grant.allows())).collect::<String>();
        Error::new(format_args!("policy {} needs grants", policy.name()))
            .hint(format_args!("add --grants {}, or --grants '' to let it only guard{sentences}", needs.as_flag()))
    })
}

/// The configuration's text with the entry in it.
fn configured(file: &Path, entry: &Entry, sha256: &str) -> Result<String, Error> {
    let text = listed::edited(
        file,
        |text| Some(entry.put_into(text)),
        |old, new| {
            new.split_first()
                .is_some_and(|(first, rest)| first.sha256.as_deref() == Some(sha256) && listed::are_alike(&old, rest))
        },
    );
    text.ok_or_else(|| {
        let lines = entry.lines("").join("\n");
        let hint = format!("copy the files that this entry names yourself, and add it under `policies`:\n{lines}");
        listed::uneditable(file, "add").hint(hint)
    })
}
