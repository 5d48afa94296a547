//! The policies that a configuration lists: finding one by its name, and changing the list.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jevhost_core::text::digest;
use jevhost_flow::{Config, Error, PolicyEntry, PolicySource};
use jevhost_policy::{Grants, Policy};

use super::loader::PolicyLoader;
use crate::terminal::warn;

const FOLDER: &str = "policies";
const SHORTEST_DIGEST: usize = 8;

/// An entry of the configuration's own file.
pub struct Listed<'a> {
    /// Its place in that file's list, from 0.
    pub index: usize,
    pub entry: &'a PolicyEntry,
}

/// `word` is a policy's own name, its `use`, the start of its digest, or the `FILE:LINE` of its entry.
pub async fn find<'a>(loader: &'a PolicyLoader, word: &str) -> Result<Listed<'a>, Error> {
    let (mut found, mut names) = (Vec::new(), Vec::new());
    for (index, entry) in loader.config.policies.iter().enumerate() {
        // One that no longer loads must still be found, to be replaced or removed.
        let policy = loader.load_entry(entry).await.ok();
        let name = policy.as_ref().map_or_else(|| name_of(&entry.source), |policy| policy.name().to_owned());
        let sha256 = policy.as_ref().map(Policy::digest).or(entry.sha256.as_deref()).unwrap_or_default();
        let mut words = [name.clone(), entry.source.to_string(), entry.place.to_string()].into_iter();
        if words.contains(word.trim_start_matches("./")) || (word.len() >= SHORTEST_DIGEST && sha256.starts_with(word))
        {
            found.push(Listed { index, entry });
        }
        names.push(name);
    }
    let (mut own, others): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|one| Some(&*one.entry.place.file) == loader.config.file.as_deref());
    match (own.len(), others.first()) {
        (1, _) => Ok(own.remove(0)),
        (0, Some(Listed { entry, .. })) => Err(Error::new(format_args!("`{word}` is listed in another configuration"))
            .at(&entry.place)
            .hint(format_args!(
                "a nearer file cannot change it; to edit that one, add --config {}",
                entry.place.file.display()
            ))),
        (0, None) => Err(Error::new(format_args!("the configuration lists no policy `{word}`"))
            .suggesting(word, names.iter().map(String::as_str).unique())),
        _ => Err(Error::new(format_args!("`{word}` fits {} entries", own.len())).hint(format_args!(
            "name one by its digest, or by its place: {}",
            own.iter().map(|one| &one.entry.place).join(", ")
        ))),
    }
}

fn name_of(source: &PolicySource) -> String {
    match source {
        PolicySource::BuiltIn(name) => name.clone(),
        PolicySource::File(file) => file.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        PolicySource::Registry { reference, .. } => reference.name().rsplit('/').next().unwrap_or_default().to_owned(),
    }
}

/// The file that the commands edit, which `policy add` makes if there is none.
pub fn config_file(config: &Config) -> PathBuf {
    config.file.clone().unwrap_or_else(|| Config::FILE_NAME.into())
}

/// The file's text after an edit, if reading it back shows the change that `is_meant`. `None` otherwise.
pub fn edited(
    file: &Path,
    edit: impl FnOnce(&str) -> Option<String>,
    is_meant: impl FnOnce(Vec<PolicyEntry>, &[PolicyEntry]) -> bool,
) -> Option<String> {
    let old = match fs::read_to_string(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read.ok()?,
    };
    let new = edit(&old)?;
    let parse = |text: &str| Config::parse(file, &text.trim_start_matches('\u{feff}').replace("\r\n", "\n")).ok();
    is_meant(parse(&old)?.policies, &parse(&new)?.policies).then_some(new)
}

/// Equal, wherever in a file they stand.
pub fn are_alike(these: &[PolicyEntry], those: &[PolicyEntry]) -> bool {
    let is_alike = |(a, b): (&PolicyEntry, &PolicyEntry)| {
        (&a.source, &a.sha256, &a.sites, &a.grants, a.shadow, &a.settings)
            == (&b.source, &b.sha256, &b.sites, &b.grants, b.shadow, &b.settings)
    };
    these.len() == those.len() && these.iter().zip(those).all(is_alike)
}

pub fn uneditable(file: &Path, verb: &str) -> Error {
    Error::new(format_args!("this configuration is written in a way that `policy {verb}` cannot edit")).in_file(file)
}

/// Where, from the configuration's folder, a copy belongs. Another version that is there stays, as an entry may pin it.
pub fn place_for(config: &Path, name: &str, extension: &str, bytes: &[u8]) -> String {
    let usual = format!("{FOLDER}/{name}.{extension}");
    match fs::read(config.with_file_name(&usual)) {
        Ok(other) if other != bytes => format!("{FOLDER}/{name}-{:.8}.{extension}", digest(bytes)),
        _ => usual,
    }
}

pub fn warn_if_untrusted(config: &Config, policy: &Policy, grants: &Grants) {
    let trusted = config.trusted.as_ref().map(|trusted| trusted.get(policy.digest()));
    if trusted.is_some_and(|allowed| allowed.is_none_or(|allowed| grants.iter().any(|grant| !allowed.has(grant)))) {
        warn(format_args!("no flow runs until `trusted` has the line \"{}\": {grants}", policy.digest()));
    }
}
