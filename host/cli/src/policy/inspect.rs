use std::path::{Path, PathBuf};

use itertools::Itertools;
use jevhost_core::OciReference;
use jevhost_core::text::quoted;
use jevhost_policy::{Policy, Source};
use serde_json::json;

use super::entry::Entry;
use super::fetch::as_file;
use super::loader::{LoaderFlags, print_result};
use crate::fault::Outcome;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A .wasm file, oci://HOST/NAME:TAG, or the name of a built-in policy
    file: PathBuf,
    #[command(flatten)]
    loader: LoaderFlags,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let loader = args.loader.open()?;
    let policy = loader.load(&as_file(&loader, &args.file).await?, None).await?;
    let (manifest, needs) = (policy.manifest(), policy.needs());
    let entry = entry(&policy, &args.file).lines("  ");
    let packages = policy.imports().iter().filter_map(|name| name.split('/').next()).unique().join(", ");
    let facts = [
        ("name", policy.name().to_owned()),
        ("version", manifest.version.clone()),
        ("says", manifest.description.clone()),
        ("sha256", policy.digest().to_owned()),
        ("exports", policy.exports().iter().join(", ")),
        ("reviews", manifest.reviews.join(", ")),
        ("reads", policy.request_fields().join(", ")),
        ("supplies", manifest.vocabularies.join(", ")),
        ("labels", policy.labels().iter().map(|label| &label.name).unique().join(", ")),
        (
            "imports",
            if packages.contains("wasi:") { format!("{packages} (WASI has nothing behind it)") } else { packages },
        ),
    ];
    let mut lines =
        facts.iter().filter(|(_, fact)| !fact.is_empty()).map(|(key, fact)| format!("{key:<9} {fact}")).collect_vec();
    lines.push(String::new());
    lines.push(
        if needs.is_empty() { "It needs no grant: it can only stop things." } else { "It needs these grants:" }
            .to_owned(),
    );
    lines.extend(needs.iter().map(|grant| format!("  {:<14} {}", grant.to_string(), grant.allows())));
    lines.extend(["", "To try it, with no effect on a run:", "policies:"].map(str::to_owned));
    lines.extend(entry.iter().cloned());

    let json = json.then(|| {
        json!({
            "name": policy.name(),
            "version": manifest.version,
            "description": manifest.description,
            "sha256": policy.digest(),
            "exports": policy.exports(),
            "imports": policy.imports(),
            "reviews": manifest.reviews,
            "request_fields": policy.request_fields().collect_vec(),
            "vocabularies": manifest.vocabularies,
            "labels": policy.labels(),
            "grants": needs.iter().map(|grant| json!({"name": grant, "allows": grant.allows()})).collect_vec(),
            "entry": entry.join("\n"),
        })
    });
    print_result(true, json, &lines)
}

fn entry(policy: &Policy, named: &Path) -> Entry {
    let used = match named.to_str().filter(|named| OciReference::is_meant(named)) {
        Some(reference) => reference.to_owned(),
        None => Path::new(".").join(named.strip_prefix(".").unwrap_or(named)).to_string_lossy().into_owned(),
    };
    let mut keys = match &policy.spec().source {
        Source::Builtin(builtin) => vec![("use", builtin.to_string())],
        Source::File(_) => {
            vec![("use", quoted(&used)), ("sha256", quoted(policy.digest())), ("grants", policy.needs().to_string())]
        }
    };
    keys.push(("mode", "shadow".to_owned()));
    Entry(keys)
}
