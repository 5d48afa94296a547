use jevhost_flow::{PolicySource, without_policy};
use serde_json::json;

use super::entry::replace_file;
use super::listed::{self, Listed};
use super::loader::{PolicyLoader, print_result};
use crate::fault::Outcome;
use crate::flags::ConfigFlag;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The policy's name, its `use`, the start of its digest, or the FILE:LINE of its entry
    name: String,
    #[command(flatten)]
    config: ConfigFlag,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let loader = PolicyLoader::open(&args.config, None)?;
    let Listed { index, entry } = listed::find(&loader, &args.name).await?;
    let config = listed::config_file(&loader.config);
    let text = listed::edited(
        &config,
        |text| without_policy(text, index),
        |mut old, new| {
            index < old.len() && {
                old.remove(index);
                listed::are_alike(&old, new)
            }
        },
    );
    let by_hand = || listed::uneditable(&config, "remove").at(&entry.place).hint("delete the entry yourself");
    replace_file(&config, text.ok_or_else(by_hand)?.as_bytes())?;

    let mut lines = vec![format!("removed {} from {}", entry.source, config.display())];
    if matches!(&entry.source, PolicySource::File(file) if file.exists()) {
        lines.push("Its file is still there, as a flow may name it.".to_owned());
    }
    let result = json!({"use": entry.source.to_string(), "sha256": entry.sha256, "config": config.to_string_lossy()});
    print_result(true, json.then_some(result), &lines)
}
