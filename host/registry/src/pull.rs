use std::path::PathBuf;

use jevhost_core::OciReference;
use jevhost_core::text::digest;

use crate::client::Repository;
use crate::manifest::Manifest;
use crate::{Cache, PublicKey, RegistryError, signatures};

/// What to fetch into the cache. Nothing enters it that fails a check.
pub struct Pull<'a> {
    pub reference: &'a OciReference,
    /// The key with which it must be signed.
    pub key: Option<&'a PublicKey>,
    /// The most bytes that the component may have.
    pub limit: usize,
    pub cache: &'a Cache,
}

pub struct Pulled {
    /// In the cache.
    pub file: PathBuf,
    /// The SHA-256 of its manifest.
    pub manifest: String,
}

impl Pull<'_> {
    /// Fetches what the reference names now, which must have the `pinned` SHA-256 if one is given.
    pub async fn named(&self, pinned: Option<&str>) -> Result<Pulled, RegistryError> {
        let mut repository = Repository::new(self.reference, "pull")?;
        let bytes = match (self.reference.manifest(), self.reference.tag()) {
            (Some(sha256), _) => repository.manifest(sha256).await?,
            (None, tag) => repository.manifest_by_tag(tag.unwrap_or_default()).await?.ok_or(RegistryError::NotFound)?,
        };
        let manifest = Manifest::parse(&bytes)?;
        let sha256 = manifest.component()?;
        if let Some(pinned) = pinned.filter(|pinned| !pinned.eq_ignore_ascii_case(sha256)) {
            return Err(RegistryError::Pin { pinned: pinned.to_owned(), found: sha256.to_owned() });
        }
        let proof = match self.key {
            Some(key) => Some((key, signatures::find(&mut repository, &bytes, sha256, key).await?)),
            None => None,
        };
        let file = match self.cache.find_unaltered(sha256, None) {
            Some(file) => file,
            None => self.cache.keep(sha256, &repository.blob(sha256, self.limit).await?)?,
        };
        if let Some((key, proof)) = proof {
            self.cache.keep_proof(sha256, key, &proof)?;
        }
        Ok(Pulled { file, manifest: digest(&bytes) })
    }

    /// Fetches the component with this SHA-256 unless the cache has it, and says whether it had to.
    ///
    /// Where the tag points matters only with a key, since a signature is found by its manifest.
    pub async fn pinned(&self, sha256: &str) -> Result<bool, RegistryError> {
        if self.cache.find_unaltered(sha256, self.key).is_some() {
            return Ok(false);
        } else if self.key.is_some() {
            return self.named(Some(sha256)).await.map(|_| true);
        }
        let component = Repository::new(self.reference, "pull")?.blob(sha256, self.limit).await?;
        self.cache.keep(sha256, &component).map(|_| true)
    }
}
