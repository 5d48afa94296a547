use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use jevhost_core::Label;
use jevhost_core::text::digest;
use serde_json::Value;
use tokio::sync::Mutex;

use crate::error::{message, reason};
use crate::runtime::{Loaded, Runtime};
use crate::schema::Schema;
use crate::{
    Builtin, Compiler, Grant, Grants, Limits, LoadError, LoadFault, Mode, Pairs, Policy, Source, Spec, Stack, Trusted,
    labels, time, wit,
};

/// Compiles and loads policies. Keep one for the process: loading a component again costs one look at its file's date.
pub struct Sandbox {
    runtime: Runtime,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    components: HashMap<(Source, Option<Stamp>), Arc<Loaded>>,
    manifests: HashMap<Configured, Arc<wit::Manifest>>,
    labels: HashMap<Configured, Arc<[Label]>>,
}

/// A component's digest, and its settings.
type Configured = (String, Arc<str>);

const SCHEMA: &str = "settings-schema";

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

    /// The JSON Schema of a policy's settings, if it has one. The settings in `spec` need not be right.
    pub async fn settings_schema(&self, spec: &Spec, trusted: Option<&Trusted>) -> Result<Option<Value>, LoadError> {
        let refuse = |fault| LoadError { policy: spec.source.to_string(), fault };
        let loaded = self.component(&mut *self.known.lock().await, spec, trusted).await.map_err(refuse)?;
        let Some(manifest) = bare_manifest(&loaded, &spec.source).await else { return Ok(None) };
        schema_of(&manifest).map_err(refuse)?;
        Ok(wit::extra(&manifest.extras, SCHEMA).and_then(|text| serde_json::from_str(text).ok()))
    }

    async fn try_load(&self, spec: Spec, trusted: Option<&Trusted>) -> Result<Policy, LoadFault> {
        let mut known = self.known.lock().await;
        let loaded = self.component(&mut known, &spec, trusted).await?;
        let settings: Arc<str> = if spec.settings.is_null() { "{}".into() } else { spec.settings.to_string().into() };
        let key = (loaded.digest.clone(), settings.clone());
        let manifest = match known.manifests.get(&key) {
            Some(manifest) => manifest.clone(),
            None => {
                let manifest = Arc::new(describe(&loaded, &spec.source, &settings).await?);
                known.manifests.entry(key.clone()).or_insert(manifest).clone()
            }
        };
        let grants = match (&spec.source, &spec.grants) {
            (Source::Builtin(Builtin::Standard), _) | (Source::Builtin(_), None) => Grants::all(),
            (_, grants) => grants.clone().unwrap_or_default(),
        };
        let name: Arc<str> = name(&spec.source, &manifest.name)?.into();
        let labels = match known.labels.get(&key) {
            _ if !grants.has(Grant::Vocabulary) => Arc::default(),
            Some(labels) => labels.clone(),
            None => {
                let supplied = loaded.labels(name.clone(), settings.clone()).await?;
                let labels = labels::checked(supplied).map_err(LoadFault::Labels)?;
                known.labels.entry(key).or_insert(labels.into()).clone()
            }
        };
        let zone = wit::extra(&manifest.extras, "time-zone")
            .map(|name| time::zone(name).ok_or_else(|| LoadFault::TimeZone(reason(name))))
            .transpose()?;
        let policy = Policy { loaded, spec: Arc::new(spec), manifest, name, settings, grants, labels, zone };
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

/// Has a policy accept its settings. A mistake that its schema finds is told first, since that names the setting.
async fn describe(loaded: &Loaded, source: &Source, settings: &Arc<str>) -> Result<wit::Manifest, LoadFault> {
    let described = loaded.describe(&source.to_string(), settings.clone()).await;
    let schema = match &described {
        Ok(manifest) => schema_of(manifest)?,
        Err(LoadFault::Settings(_)) => bare_manifest(loaded, source).await.map_or(Ok(None), |bare| schema_of(&bare))?,
        Err(_) => None,
    };
    let mistake = schema.and_then(|schema| schema.mistake_in(&serde_json::from_str(settings).ok()?));
    mistake.map_or(described, |why| Err(LoadFault::Settings(message(&why))))
}

/// What a policy says of itself with no settings at all. One that has no schema may refuse that.
async fn bare_manifest(loaded: &Loaded, source: &Source) -> Option<wit::Manifest> {
    loaded.describe(&source.to_string(), "null".into()).await.ok()
}

fn schema_of(manifest: &wit::Manifest) -> Result<Option<Schema>, LoadFault> {
    wit::extra(&manifest.extras, SCHEMA).map(Schema::parse).transpose().map_err(|why| LoadFault::Schema(message(&why)))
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
