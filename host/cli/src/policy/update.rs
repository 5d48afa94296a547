use std::fs;
use std::path::{Path, PathBuf};

use jevhost_core::text::{printable, quoted};
use jevhost_flow::{Error, PolicyEntry, PolicySource, with_policy_key};
use jevhost_policy::{Grants, Policy, Source, Spec};
use serde_json::{Map, json};

use super::diff;
use super::entry::replace_file;
use super::fetch::{self, Fetched, Wanted};
use super::listed::{self, Listed};
use super::loader::{PolicyLoader, print_result};
use crate::fault::{Fault, Outcome};
use crate::flags::ConfigFlag;
use crate::terminal::{can_prompt, note, prompt, warn};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The policy's name, its `use`, the start of its digest, or the FILE:LINE of its entry
    name: String,
    /// The new version: a .wasm file, its URL, or oci://HOST/NAME:TAG [default: what its tag names now]
    #[arg(value_name = "FILE|URL")]
    from: Option<String>,
    /// All that the new version may do besides guarding [default: as before]
    #[arg(long, value_name = "GRANT,...")]
    grants: Option<Grants>,
    /// The digest that it must have. A URL needs one
    #[arg(long, value_name = "HEX")]
    sha256: Option<String>,
    /// A file of pairs on which to compare the replies of the two versions
    #[arg(long, value_name = "FILE")]
    pairs: Vec<PathBuf>,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    config: ConfigFlag,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let loader = PolicyLoader::open(&args.config, None)?;
    let listed = listed::find(&loader, &args.name).await?;
    let entry = listed.entry;
    let from = new_source(args, entry)?;
    let signed_by =
        if let PolicySource::Registry { signed_by, .. } = &entry.source { signed_by.as_deref() } else { None };
    let fetched = Wanted { from: &from, sha256: args.sha256.as_deref(), signed_by }.fetch(&loader).await?;
    let spec = Spec::new(Source::File(fetched.file.clone()));
    let new = loader.load_spec(Spec { sha256: args.sha256.clone(), settings: entry.settings.clone(), ..spec }).await?;
    let old = old_version(&loader, entry).await;
    if let Some(old) = old.as_ref().filter(|old| old.manifest().name != new.manifest().name) {
        let error = Error::new(format_args!("this is the policy {}, and no version of {}", new.name(), old.name()));
        return Err(error.hint("to replace one policy by another, use `policy remove` and `policy add`").into());
    }

    let version = |policy: &Policy| format!("{} ({:.12})", policy.manifest().version, policy.digest());
    let (mut lines, mut result) = (Vec::new(), Map::new());
    let is_new = old.as_ref().is_none_or(|old| old.digest() != new.digest());
    if let Some(old) = old.as_ref().filter(|_| is_new) {
        let changes = diff::compare(&loader, old, &new, &args.pairs).await?;
        lines.push(format!("{}: from {} to {}", new.name(), version(old), version(&new)));
        lines.extend(changes.lines);
        result = changes.json;
    }
    let grants = grants(args, entry, old.as_ref(), &new, &mut lines).await?;
    let updated = !args.dry_run && write(&loader, &listed, &fetched, &new, &grants)?;
    let config = listed::config_file(&loader.config).display().to_string();
    lines.push(match (updated, args.dry_run && is_new) {
        (true, _) => format!("{config} now has {} {}, with `grants: {grants}`", new.name(), version(&new)),
        (_, true) => format!("{config} is as it was"),
        _ => format!("{} is up to date, at {}", new.name(), version(&new)),
    });
    let result = json!({
        "name": new.name(),
        "version": new.manifest().version,
        "sha256": new.digest(),
        "old_sha256": old.as_ref().map(Policy::digest).or(entry.sha256.as_deref()),
        "grants": grants,
        "updated": updated,
        "config": config,
        "diff": result,
    });
    print_result(true, json.then_some(result), &lines)
}

fn new_source(args: &Args, entry: &PolicyEntry) -> Result<String, Error> {
    let tag = match &entry.source {
        PolicySource::BuiltIn(name) => {
            return Err(Error::new(format_args!("{name} is built in, and is updated with jevhost")).at(&entry.place));
        }
        PolicySource::File(_) => None,
        PolicySource::Registry { reference, .. } => reference.by_tag(),
    };
    args.from.clone().or(tag.map(|tag| tag.to_string())).ok_or_else(|| {
        let error =
            Error::new("this entry has no tag in a registry, so the new version must be named").at(&entry.place);
        error.hint(format_args!(
            "write `jevhost policy update {} FILE`, or give a URL or oci://HOST/NAME:TAG",
            args.name
        ))
    })
}

/// A version that is lost or broken is a reason to update, so it only costs the comparison.
async fn old_version(loader: &PolicyLoader, entry: &PolicyEntry) -> Option<Policy> {
    // If this fails, loading says that the policy is not in the cache.
    let _ = fetch::restore(loader, entry).await;
    let loaded = loader.load_entry(entry).await;
    loaded.inspect_err(|error| warn(format_args!("the versions are not compared, as {}", error.title()))).ok()
}

/// A grant that the old version wanted and did not get stays withheld. One that is wanted anew needs consent.
async fn grants(
    args: &Args,
    entry: &PolicyEntry,
    old: Option<&Policy>,
    new: &Policy,
    lines: &mut Vec<String>,
) -> Result<Grants, Error> {
    let (granted, wanted_before) =
        (entry.grants.clone().unwrap_or_default(), old.map(Policy::needs).unwrap_or_default());
    let more: Grants = new.needs().iter().filter(|grant| !granted.has(*grant) && !wanted_before.has(*grant)).collect();
    lines.extend(more.iter().map(|grant| format!("it wants the new grant {grant}: {}", grant.allows())));
    if args.grants.is_some() || more.is_empty() || args.dry_run {
        return Ok(args.grants.clone().unwrap_or(granted));
    }
    let all: Grants = granted.iter().chain(more.iter()).collect();
    lines.drain(..).for_each(|line| note(printable(&line)));
    let answer = if can_prompt() { prompt(&format!("Give it {more}? [y/N]")).await } else { None };
    if answer.is_some_and(|answer| matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")) {
        return Ok(all);
    }
    let error = Error::new(format_args!("the new version of {} wants {more}, so nothing was changed", new.name()));
    Err(error.hint(format_args!(
        "add --grants {} to agree, or --grants '{}' to withhold it",
        all.as_flag(),
        granted.as_flag()
    )))
}

/// Says whether the entry had to change. Its sites, mode, settings and key stay.
fn write(
    loader: &PolicyLoader,
    &Listed { index, entry }: &Listed<'_>,
    fetched: &Fetched,
    new: &Policy,
    grants: &Grants,
) -> Result<bool, Fault> {
    let config = listed::config_file(&loader.config);
    let (named, source, copy) = destination(&config, entry, fetched, new)?;
    let mut meant = PolicyEntry { source, sha256: Some(new.digest().to_owned()), ..entry.clone() };
    let mut keys = vec![("use", quoted(&named))];
    if entry.grants.clone().unwrap_or_default() != *grants {
        meant.grants = Some(grants.clone());
        keys.push(("grants", grants.to_string()));
    }
    keys.push(("sha256", quoted(new.digest())));
    if copy.is_none() && meant == *entry {
        return Ok(false);
    }
    let text = listed::edited(
        &config,
        |text| keys.iter().try_fold(text.to_owned(), |text, (key, value)| with_policy_key(&text, index, key, value)),
        |mut old, new| old.get_mut(index).map(|old| *old = meant).is_some() && listed::are_alike(&old, new),
    );
    let text = text.ok_or_else(|| {
        let lines = keys.iter().map(|(key, value)| format!("\n  {key}: {value}")).collect::<String>();
        listed::uneditable(&config, "update").at(&entry.place).hint(format_args!("write this in the entry:{lines}"))
    })?;
    if let Some(bytes) = copy {
        replace_file(&entry.place.resolve(&named), &bytes)?;
    }
    replace_file(&config, text.as_bytes())?;
    listed::warn_if_untrusted(&loader.config, new, grants);
    Ok(true)
}

/// The new `use`, what that reads as, and the bytes to copy there if they are not there yet.
fn destination(
    config: &Path,
    entry: &PolicyEntry,
    fetched: &Fetched,
    new: &Policy,
) -> Result<(String, PolicySource, Option<Vec<u8>>), Fault> {
    if let Some(reference) = fetched.reference.clone() {
        let signed_by =
            if let PolicySource::Registry { signed_by, .. } = &entry.source { signed_by.clone() } else { None };
        return Ok((reference.to_string(), PolicySource::Registry { reference, signed_by }, None));
    }
    let bytes = fs::read(&fetched.file).map_err(Fault::broken)?;
    let named = format!("./{}", listed::place_for(config, &new.manifest().name, "wasm", &bytes));
    let file = entry.place.resolve(&named);
    let copy = (!file.exists()).then_some(bytes);
    Ok((named, PolicySource::File(file), copy))
}
