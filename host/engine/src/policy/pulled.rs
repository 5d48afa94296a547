//! Policies from a registry, which a run takes from the cache and never from the network.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use jevhost_flow::{Error, PolicyEntry, PolicySource, read_text};
use jevhost_policy::{LoadFault, cache_folder};
use jevhost_registry::{Cache, PublicKey};

pub fn policy_cache() -> Result<Cache, Error> {
    let folder = cache_folder().ok_or_else(|| {
        Error::new("there is no cache folder for policies from a registry").hint("set JEVHOST_CACHE_DIR to one")
    })?;
    Ok(Cache::new(folder.join("pulled")))
}

pub fn read_public_key(file: &Path) -> Result<PublicKey, Error> {
    let hint = "give the file cosign.pub that `cosign generate-key-pair` wrote";
    read_text(file)?.parse().map_err(|error| Error::new(error).in_file(file).hint(hint))
}

/// Where the entry's component is kept, once its signature has been checked. The sandbox checks its digest.
pub(super) fn file(entry: &PolicyEntry, signed_by: Option<&Path>, flow: &Path) -> Result<PathBuf, Error> {
    let key = signed_by.map(read_public_key).transpose()?;
    let found = policy_cache()?.find(entry.sha256.as_deref().unwrap_or_default(), key.as_ref());
    found.map_err(|miss| to_pull(entry, miss, flow))
}

/// The usual hint for a wrong digest is to pin the new one, which is never right for a copy in the cache.
pub(super) fn explained(entry: &PolicyEntry, fault: &LoadFault, flow: &Path) -> Option<Error> {
    let is_altered = matches!((&entry.source, fault), (PolicySource::Registry { .. }, LoadFault::Pin { .. }));
    is_altered.then(|| to_pull(entry, format_args!("its copy in the cache was altered, as {fault}"), flow))
}

fn to_pull(entry: &PolicyEntry, why: impl Display, flow: &Path) -> Error {
    let command = format!("jevhost policy pull {}", flow.display());
    let error = Error::new(format_args!("policy {} cannot be used: {why}", entry.source)).at(&entry.place);
    error.hint(format_args!("a run downloads no policy: fetch it first with `{}`", command.trim_end()))
}
