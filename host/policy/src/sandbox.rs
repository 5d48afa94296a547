use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use jevhost_core::text::digest;
use tokio::sync::Mutex;

use crate::error::reason;
use crate::runtime::{Loaded, Runtime};
use crate::{
    Builtin, Compiler, Grants, Limits, LoadError, LoadFault, Mode, Pairs, Policy, Source, Spec, Stack, Trusted, wit,
};

/// Compiles and loads policies. Keep one for the process: loading a component again costs one look at its file's date.
pub struct Sandbox {
    runtime: Runtime,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    components: HashMap<(Source, Option<Stamp>), Arc<Loaded>>,
    /// By digest and settings.
    manifests: HashMap<(String, Arc<str>), Arc<wit::Manifest>>,
}

type Stamp = (u64, SystemTime);

/// `$JEVHOST_CACHE_DIR`, or else `jevhost` in the user's cache folder.
pub fn cache_folder() -> Option<PathBuf> {
    let named = std::env::var_os("JEVHOST_CACHE_DIR").filter(|root| !root.is_empty()).map(PathBuf::from);
    named.or_else(|| Some(dirs::cache_dir()?.join("jevhost")))
}

impl Sandbox {
    /// Compiled components are kept in the [`cache_folder`].
    pub fn new(limits: Limits, compiler: Compiler) -> Result<Self, LoadError> {
        Self::with_cache(limits, compiler, cache_folder().map(|root| root.join("compiled")))
    }

    /// `cache` is used only if nobody but this user can write to it. With `None`, nothing is kept.
    pub fn with_cache(limits: Limits, compiler: Compiler, cache: Option<PathBuf>) -> Result<Self, LoadError> {
        let refuse = |fault| LoadError { policy: Builtin::Standard.to_string(), fault };
        Ok(Self { runtime: Runtime::new(limits, compiler, cache).map_err(refuse)?, known: Mutex::default() })
    }

    pub fn limits(&self) -> &Limits {
        &self.runtime.limits
    }

    /// Checks the pin and `trusted`, compiles the component, checks its imports and exports, and has it accept its settings.
    pub async fn load(&self, spec: Spec, trusted: Option<&Trusted>) -> Result<Policy, LoadError> {
        let policy = spec.source.to_string();
        self.try_load(spec, trusted).await.map_err(|fault| LoadError { policy, fault })
    }

    /// The stack of one flow, from its policies, highest first. `standard` goes last, and is added if it is not listed.
    pub async fn stack(&self, mut policies: Vec<Policy>, pairs: Option<Arc<Pairs>>) -> Result<Stack, LoadError> {
        let is_fallback =
            |policy: &Policy| policy.is_standard() && policy.spec.mode == Mode::Enforce && policy.spec.sites.is_none();
        if !policies.iter().any(is_fallback) {
            policies.push(self.load(Spec::new(Source::Builtin(Builtin::Standard)), None).await?);
        }
        Ok(Stack::new(policies, pairs))
    }

    async fn try_load(&self, spec: Spec, trusted: Option<&Trusted>) -> Result<Policy, LoadFault> {
        let mut known = self.known.lock().await;
        let loaded = self.component(&mut known, &spec, trusted).await?;
        let settings: Arc<str> = if spec.settings.is_null() { "{}".into() } else { spec.settings.to_string().into() };
        let key = (loaded.digest.clone(), settings.clone());
        let manifest = match known.manifests.get(&key) {
            Some(manifest) => manifest.clone(),
            None => {
                let manifest = Arc::new(loaded.describe(&spec.source.to_string(), settings.clone()).await?);
                known.manifests.entry(key).or_insert(manifest).clone()
            }
        };
        let grants = match (&spec.source, &spec.grants) {
            (Source::Builtin(Builtin::Standard), _) | (Source::Builtin(_), None) => Grants::all(),
            (_, grants) => grants.clone().unwrap_or_default(),
        };
        let name = name(&spec.source, &manifest.name)?.into();
        let policy = Policy { loaded, spec: Arc::new(spec), manifest, name, settings, grants };
        if policy.spec.grants.is_none() && !policy.is_builtin() && !policy.needs().is_empty() {
            return Err(LoadFault::NeedsGrants(policy.needs()));
        }
        Ok(policy)
    }

    async fn component(
        &self,
        known: &mut Known,
        spec: &Spec,
        trusted: Option<&Trusted>,
    ) -> Result<Arc<Loaded>, LoadFault> {
        let stamp = match &spec.source {
            Source::Builtin(_) => None,
            Source::File(path) => Some(stamp(path).map_err(LoadFault::Unreadable)?),
        };
        let key = (spec.source.clone(), stamp);
        if let Some(loaded) = known.components.get(&key) {
            verify_digest(spec, &loaded.digest, trusted)?;
            return Ok(loaded.clone());
        }
        let bytes = match &spec.source {
            Source::Builtin(builtin) => builtin.bytes().to_vec(),
            Source::File(path) => read(path, self.limits().component_size)?,
        };
        let digest = digest(&bytes);
        verify_digest(spec, &digest, trusted)?;
        let loaded = Arc::new(self.runtime.load(bytes, digest, stamp.is_none()).await?);
        known.components.insert(key, loaded.clone());
        Ok(loaded)
    }
}

fn stamp(path: &Path) -> std::io::Result<Stamp> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(std::io::Error::other("it is not a file"));
    }
    Ok((metadata.len(), metadata.modified()?))
}

fn read(path: &Path, limit: usize) -> Result<Vec<u8>, LoadFault> {
    let file = std::fs::File::open(path).map_err(LoadFault::Unreadable)?;
    let mut bytes = Vec::new();
    file.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes).map_err(LoadFault::Unreadable)?;
    if bytes.len() > limit { Err(LoadFault::TooLarge(limit)) } else { Ok(bytes) }
}

/// Checks a component's digest against its pin and against `trusted`.
fn verify_digest(spec: &Spec, digest: &str, trusted: Option<&Trusted>) -> Result<(), LoadFault> {
    if let Some(pinned) = spec.sha256.as_ref().filter(|pinned| !pinned.eq_ignore_ascii_case(digest)) {
        return Err(LoadFault::Pin { pinned: reason(pinned), found: digest.to_owned() });
    }
    let (Source::File(_), Some(trusted)) = (&spec.source, trusted) else { return Ok(()) };
    let grants = spec.grants.clone().unwrap_or_default();
    match trusted.iter().find(|(listed, _)| listed.eq_ignore_ascii_case(digest)) {
        None => Err(LoadFault::Untrusted { digest: digest.to_owned(), grants }),
        Some((_, allowed)) if grants.iter().any(|grant| !allowed.has(grant)) => {
            Err(LoadFault::BeyondTrust { digest: digest.to_owned(), grants, allowed: allowed.clone() })
        }
        Some(_) => Ok(()),
    }
}

fn name(source: &Source, claimed: &str) -> Result<String, LoadFault> {
    let is_plain = claimed.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    match source {
        Source::Builtin(builtin) => Ok(builtin.to_string()),
        Source::File(_) if !is_plain || !(1..=64).contains(&claimed.len()) => Err(LoadFault::Name(reason(claimed))),
        Source::File(path) if claimed.to_ascii_lowercase().parse::<Builtin>().is_ok() => {
            Ok(reason(&Path::new(".").join(path.file_name().unwrap_or_default()).to_string_lossy()))
        }
        Source::File(_) => Ok(claimed.to_owned()),
    }
}
