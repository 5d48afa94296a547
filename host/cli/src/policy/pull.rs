use std::path::PathBuf;

use jevhost_engine::flow_files;
use jevhost_flow::{PolicyEntry, PolicySource};
use serde_json::json;

use super::fetch;
use super::loader::{PolicyLoader, print_result};
use crate::fault::Outcome;
use crate::flags::{self, ConfigFlag};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Flows, and folders of them, whose policies are fetched as well as the configuration's
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    config: ConfigFlag,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let loader = PolicyLoader::open(&args.config, None)?;
    let config = &loader.config;
    let mut entries = config.policies.clone();
    for flow in flow_files(&args.paths, Some(&flags::output(config)), config)? {
        entries.extend(config.with_policies_of(&flow)?.policies);
    }
    let (mut done, mut lines, mut results): (Vec<&PolicyEntry>, _, _) = (Vec::new(), Vec::new(), Vec::new());
    for entry in entries.iter().filter(|entry| matches!(entry.source, PolicySource::Registry { .. })) {
        if done.iter().any(|other| (&other.source, &other.sha256) == (&entry.source, &entry.sha256)) {
            continue;
        }
        let fetched = fetch::restore(&loader, entry).await?;
        lines.push(format!("{} {}", if fetched { "pulled" } else { "the cache has" }, entry.source));
        results.push(json!({"use": entry.source.to_string(), "sha256": entry.sha256, "fetched": fetched}));
        done.push(entry);
    }
    if lines.is_empty() {
        lines.push("no policy comes from a registry".to_owned());
    }
    print_result(true, json.then(|| json!({"policies": results})), &lines)
}
