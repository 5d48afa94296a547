//! The one folder in which an agent may read and write.

use std::path::PathBuf;

use jevhost_flow::{Config, Error, Flow, PolicySource, stays_within};

/// Makes the folder, and refuses one that holds what the agent must neither read nor replace.
pub fn prepare(config: &mut Config, flow: &Flow) -> Result<(), Error> {
    let Some(folder) = &config.mcp_folder else { return Ok(()) };
    let in_config = |error: Error| error.in_file(config.file.clone().unwrap_or_default());
    let folder = PathBuf::from(".").join(folder);
    let made = std::fs::create_dir_all(&folder).and_then(|()| folder.canonicalize());
    let folder =
        made.map_err(|error| in_config(Error::new(format_args!("{} cannot be made: {error}", folder.display()))))?;
    let policies = flow.policies.iter().filter_map(|policy| match &policy.source {
        PolicySource::File(file) => Some(file.clone()),
        PolicySource::Registry { signed_by, .. } => signed_by.clone(),
        PolicySource::BuiltIn(_) => None,
    });
    let others = [&config.pairs, &config.decisions, &flow.browser.storage_state].into_iter().flatten();
    let others = config.files.iter().chain(others).cloned();
    if let Some(file) = others.chain(config.secret_files()).chain(policies).find(|file| stays_within(&folder, file)) {
        let error =
            Error::new(format_args!("the agent's folder holds {}, which it could upload or replace", file.display()));
        return Err(in_config(error).hint("give it a folder of its own, as in `mcp: {folder: agent-files}`"));
    }
    config.mcp_folder = Some(folder);
    Ok(())
}
