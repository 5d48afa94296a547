//! All that it takes to check, with no network, that a key vouches for a component.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jevhost_core::text::digest;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::PublicKey;
use crate::manifest::Manifest;

/// The version of this format.
const SCHEMA: u32 = 1;
const STATEMENT_TYPE: &str = "application/vnd.in-toto+json";
const SIGNING_PREDICATE: &str = "https://sigstore.dev/cosign/sign/v1";
const SIMPLE_SIGNING: &str = "cosign container image signature";

/// The two forms in which cosign signs a manifest.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Form {
    /// A payload that is signed as it is: the default of cosign 2.
    Simple,
    /// An in-toto statement in a DSSE envelope: the default of cosign 3.
    Envelope,
}

/// Its three texts are in base64.
#[derive(Serialize, Deserialize)]
pub(crate) struct Proof {
    schema: u32,
    form: Form,
    manifest: String,
    payload: String,
    signature: String,
}

impl Proof {
    /// `signature` is in base64, as registries hold it.
    pub fn new(form: Form, manifest: &[u8], payload: &[u8], signature: &str) -> Self {
        let (manifest, payload) = (STANDARD.encode(manifest), STANDARD.encode(payload));
        Self { schema: SCHEMA, form, manifest, payload, signature: signature.to_owned() }
    }

    /// Whether the key has signed a payload that names the manifest, and the manifest names this component.
    pub fn holds(&self, key: &PublicKey, sha256: &str) -> bool {
        let decoded = [&self.manifest, &self.payload, &self.signature].map(|text| STANDARD.decode(text));
        let [Ok(manifest), Ok(payload), Ok(signature)] = decoded else { return false };
        self.schema == SCHEMA
            && key.has_signed(&self.form.signed_bytes(&payload), &signature)
            && self.form.names(&payload, &digest(&manifest))
            && Manifest::parse(&manifest).is_ok_and(|manifest| manifest.component().is_ok_and(|own| own == sha256))
    }
}

impl Form {
    fn signed_bytes(self, payload: &[u8]) -> Vec<u8> {
        match self {
            Self::Simple => payload.to_vec(),
            Self::Envelope => {
                let head = format!("DSSEv1 {} {STATEMENT_TYPE} {} ", STATEMENT_TYPE.len(), payload.len());
                [head.as_bytes(), payload].concat()
            }
        }
    }

    /// The same key may sign other statements about a manifest, such as the result of a scan. Those approve nothing.
    fn names(self, payload: &[u8], manifest: &str) -> bool {
        let said: Value = serde_json::from_slice(payload).unwrap_or_default();
        match self {
            Self::Simple => {
                said["critical"]["type"] == SIMPLE_SIGNING
                    && said["critical"]["image"]["docker-manifest-digest"] == format!("sha256:{manifest}")
            }
            Self::Envelope => {
                let mut subjects = said["subject"].as_array().into_iter().flatten();
                said["predicateType"] == SIGNING_PREDICATE && subjects.any(|one| one["digest"]["sha256"] == manifest)
            }
        }
    }
}
