//! Finding a manifest's signatures in the two places where cosign puts them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jevhost_core::text::digest;
use serde_json::Value;

use crate::client::Repository;
use crate::manifest::{Descriptor, Manifest};
use crate::proof::{Form, Proof};
use crate::transport::DOCUMENT_BYTES;
use crate::{PublicKey, RegistryError};

const BUNDLE_TYPE: &str = "application/vnd.dev.sigstore.bundle";
const SIGNATURE_ANNOTATION: &str = "dev.cosignproject.cosign/signature";
/// The most referrers, layers of signatures, or signatures in an envelope that are tried.
const MOST: usize = 64;

/// The first signature with which the key vouches for the component that the manifest names.
pub(crate) async fn find(
    repository: &mut Repository,
    manifest: &[u8],
    component: &str,
    key: &PublicKey,
) -> Result<Proof, RegistryError> {
    let sha256 = digest(manifest);
    let mut search = Search { repository, manifest, component, key, is_signed: false };
    if let Some(index) = search.repository.referrers(&sha256).await? {
        // The type that an index gives for a referrer is not always that of its bundle, so each is opened.
        for referrer in Manifest::parse(&index)?.manifests().iter().rev().take(MOST) {
            let holder = match search.repository.manifest(referrer.sha256()?).await {
                Err(RegistryError::NotFound) => continue,
                fetched => Manifest::parse(&fetched?)?,
            };
            if let Some(proof) = search.among(holder.layers().first()).await? {
                return Ok(proof);
            }
        }
    }
    if let Some(holder) = search.repository.manifest_by_tag(&format!("sha256-{sha256}.sig")).await?
        && let Some(proof) = search.among(Manifest::parse(&holder)?.layers().iter().rev().take(MOST)).await?
    {
        return Ok(proof);
    }
    Err(if search.is_signed { RegistryError::WrongSignature } else { RegistryError::Unsigned })
}

struct Search<'a> {
    repository: &'a mut Repository,
    manifest: &'a [u8],
    component: &'a str,
    key: &'a PublicKey,
    /// Some signature has been seen.
    is_signed: bool,
}

impl Search<'_> {
    async fn among(&mut self, layers: impl IntoIterator<Item = &Descriptor>) -> Result<Option<Proof>, RegistryError> {
        for layer in layers {
            let simple = layer.annotation(SIGNATURE_ANNOTATION);
            if simple.is_none() && !layer.media_type.starts_with(BUNDLE_TYPE) {
                continue;
            }
            self.is_signed = true;
            let bytes = self.repository.blob(layer.sha256()?, DOCUMENT_BYTES).await?;
            let holds = |proof: &Proof| proof.holds(self.key, self.component);
            let found = match simple {
                Some(signature) => Some(Proof::new(Form::Simple, self.manifest, &bytes, signature)).filter(holds),
                None => self.in_bundle(&bytes, holds),
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn in_bundle(&self, bundle: &[u8], holds: impl Fn(&Proof) -> bool) -> Option<Proof> {
        let bundle: Value = serde_json::from_slice(bundle).ok()?;
        let envelope = &bundle["dsseEnvelope"];
        let payload = STANDARD.decode(envelope["payload"].as_str()?).ok()?;
        let signatures = envelope["signatures"].as_array()?.iter().take(MOST).filter_map(|one| one["sig"].as_str());
        signatures.map(|signature| Proof::new(Form::Envelope, self.manifest, &payload, signature)).find(holds)
    }
}
