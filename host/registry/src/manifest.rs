//! The parts of OCI manifests and indexes that are read.

use std::collections::BTreeMap;

use jevhost_core::OciReference;
use serde::Deserialize;

use crate::RegistryError;

pub(crate) const MANIFEST_TYPE: &str = "application/vnd.oci.image.manifest.v1+json";
pub(crate) const WASM_TYPE: &str = "application/wasm";
pub(crate) const ACCEPTED: &str = "application/vnd.oci.image.manifest.v1+json, \
    application/vnd.oci.image.index.v1+json, application/vnd.docker.distribution.manifest.v2+json";

/// A manifest has `layers`, and an index has `manifests`.
#[derive(Deserialize)]
pub(crate) struct Manifest {
    layers: Option<Vec<Descriptor>>,
    manifests: Option<Vec<Descriptor>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Descriptor {
    pub media_type: String,
    digest: String,
    annotations: Option<BTreeMap<String, String>>,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Result<Self, RegistryError> {
        serde_json::from_slice(bytes).map_err(|_| RegistryError::BadAnswer("it is not a manifest"))
    }

    pub fn layers(&self) -> &[Descriptor] {
        self.layers.as_deref().unwrap_or_default()
    }

    pub fn manifests(&self) -> &[Descriptor] {
        self.manifests.as_deref().unwrap_or_default()
    }

    /// The SHA-256 of the one component that it holds.
    pub fn component(&self) -> Result<&str, RegistryError> {
        match self.layers() {
            [layer] if layer.media_type == WASM_TYPE => layer.sha256(),
            _ => Err(RegistryError::NotAPolicy),
        }
    }
}

impl Descriptor {
    /// Only hexadecimal digits, so it is safe in a URL and in a file's name.
    pub fn sha256(&self) -> Result<&str, RegistryError> {
        OciReference::digits_of(&self.digest).ok_or(RegistryError::BadAnswer("a digest in it is no SHA-256"))
    }

    pub fn annotation(&self, name: &str) -> Option<&str> {
        self.annotations.as_ref()?.get(name).map(String::as_str)
    }
}
