use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use jevhost_core::{Label, SitePattern};
use jiff::tz::TimeZone;
use url::Url;

use crate::runtime::Loaded;
use crate::{Call, Cause, Charges, Grant, Grants, Interface, Mode, PolicyError, Reply, View, wit};

/// A component that ships inside jevhost. It is loaded and limited like any other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Builtin {
    Standard,
    Rules,
    Consent,
}

impl Builtin {
    pub(crate) fn bytes(self) -> &'static [u8] {
        match self {
            Self::Standard => include_bytes!("../builtin/standard.wasm"),
            Self::Rules => include_bytes!("../builtin/rules.wasm"),
            Self::Consent => include_bytes!("../builtin/consent.wasm"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Source {
    Builtin(Builtin),
    File(PathBuf),
}

impl From<&str> for Source {
    /// A built-in's name, or else a path.
    fn from(name: &str) -> Self {
        name.parse().map_or_else(|_| Self::File(name.into()), Self::Builtin)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(builtin) => builtin.fmt(f),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

/// One entry of `policies`.
#[derive(Debug, Clone, PartialEq)]
pub struct Spec {
    pub source: Source,
    /// A pin, checked before compiling.
    pub sha256: Option<String>,
    /// `None` is everywhere.
    pub sites: Option<Vec<SitePattern>>,
    /// With `None`, a built-in has all grants, and a file that needs any is refused.
    pub grants: Option<Grants>,
    pub mode: Mode,
    pub settings: serde_json::Value,
    /// The flow itself lists it, so that `expect_status` may match what it does.
    pub named_by_flow: bool,
}

impl Spec {
    /// Enforced everywhere, with no settings.
    pub fn new(source: Source) -> Self {
        let settings = serde_json::Map::new().into();
        Self { source, sha256: None, sites: None, grants: None, mode: Mode::Enforce, settings, named_by_flow: false }
    }
}

/// A component that has been checked, with what the operator said about it. Clones are cheap.
#[derive(Clone)]
pub struct Policy {
    pub(crate) loaded: Arc<Loaded>,
    pub(crate) spec: Arc<Spec>,
    pub(crate) manifest: Arc<wit::Manifest>,
    pub(crate) name: Arc<str>,
    pub(crate) settings: Arc<str>,
    pub(crate) grants: Grants,
    pub(crate) labels: Arc<[Label]>,
    /// The zone in which it wants the time, if it does.
    pub(crate) zone: Option<TimeZone>,
}

impl Policy {
    /// The name in its manifest. A file that takes a built-in's name goes by its path.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn digest(&self) -> &str {
        &self.loaded.digest
    }

    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    pub fn manifest(&self) -> &wit::Manifest {
        &self.manifest
    }

    pub fn exports(&self) -> &[Interface] {
        &self.loaded.interfaces
    }

    pub fn imports(&self) -> &[String] {
        &self.loaded.imports
    }

    /// The full name of each export, with its version.
    pub fn export_names(&self) -> Vec<String> {
        self.loaded.export_names()
    }

    /// What it has been granted.
    pub fn grants(&self) -> &Grants {
        &self.grants
    }

    /// The grants that its exports need, and those that its manifest asks for under the extra `grants`.
    pub fn needs(&self) -> Grants {
        let wanted = wit::extra(&self.manifest.extras, "grants").unwrap_or_default();
        let wanted = wanted.split(',').filter_map(|word| word.trim().parse().ok());
        let for_fields = self.request_fields().next().map(|_| Grant::RequestFields);
        self.exports().iter().filter_map(|interface| interface.grant()).chain(wanted).chain(for_fields).collect()
    }

    /// None without the grant `vocabulary`.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The hidden fields and query keys that its manifest names.
    pub fn request_fields(&self) -> impl Iterator<Item = &str> {
        self.manifest.extras.iter().filter(|(key, _)| key == "request-field").map(|(_, name)| name.as_str())
    }

    pub(crate) fn may_read_field(&self, name: &str) -> bool {
        self.may(Grant::RequestFields) && self.request_fields().any(|named| named == name)
    }

    /// One call on a fresh instance, within the limits. The reply is not yet checked against grants, offers or budgets.
    pub async fn call(
        &self,
        view: &View,
        task: &wit::Task,
        call: &Call,
        answers: &[wit::Answer],
    ) -> Result<(Reply, Charges), Cause> {
        self.loaded.call(self.name.clone(), self.settings.clone(), view, task, call, answers).await
    }

    pub(crate) fn is_standard(&self) -> bool {
        self.spec.source == Source::Builtin(Builtin::Standard)
    }

    pub(crate) fn is_builtin(&self) -> bool {
        matches!(self.spec.source, Source::Builtin(_))
    }

    pub(crate) fn may(&self, grant: Grant) -> bool {
        self.grants.has(grant)
    }

    pub(crate) fn has(&self, interface: Interface) -> bool {
        self.exports().contains(&interface)
    }

    pub(crate) fn reviews_requests(&self) -> bool {
        self.has(Interface::Guard) && self.manifest.reviews.iter().any(|kind| kind == "requests")
    }

    /// Whether a URL lies in its sites. A guard's sites are whole origins, since a page can change its own path.
    pub(crate) fn covers(&self, url: &str, whole_origins: bool) -> bool {
        let Some(sites) = &self.spec.sites else { return true };
        Url::parse(url).is_ok_and(|url| {
            sites.iter().any(|site| if whole_origins { site.matches_origin(&url) } else { site.matches(&url) })
        })
    }

    pub(crate) fn failed(&self, cause: Cause) -> PolicyError {
        PolicyError::Failed { policy: self.name().to_owned(), cause }
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Policy").field("name", &self.name).field("digest", &self.digest()).finish_non_exhaustive()
    }
}
