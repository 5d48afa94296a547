//! Pulled components, each under its digest, with the proofs of their signatures.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use jevhost_core::text::digest;

use crate::proof::Proof;
use crate::{PublicKey, RegistryError};

#[derive(Debug, Clone)]
pub struct Cache {
    folder: PathBuf,
}

/// Why the cache cannot give a component.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Miss {
    #[error("it is not in the cache")]
    Component,
    #[error("the cache has no signature of it by the key of `signed_by`")]
    Signature,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// The file of a component, with its signature checked if there is a key. Whoever reads it must check its digest.
    pub fn find(&self, sha256: &str, key: Option<&PublicKey>) -> Result<PathBuf, Miss> {
        let file = Some(self.component_file(sha256)).filter(|file| file.is_file()).ok_or(Miss::Component)?;
        let Some(key) = key else { return Ok(file) };
        let kept = fs::read(self.proof_file(sha256, key)).unwrap_or_default();
        let holds = serde_json::from_slice::<Proof>(&kept).is_ok_and(|proof| proof.holds(key, sha256));
        if holds { Ok(file) } else { Err(Miss::Signature) }
    }

    /// The same for a file that still has that digest.
    pub fn find_unaltered(&self, sha256: &str, key: Option<&PublicKey>) -> Option<PathBuf> {
        self.find(sha256, key).ok().filter(|file| fs::read(file).is_ok_and(|bytes| digest(bytes) == sha256))
    }

    pub(crate) fn keep(&self, sha256: &str, component: &[u8]) -> Result<PathBuf, RegistryError> {
        let file = self.component_file(sha256);
        self.write(&file, component).map(|()| file)
    }

    pub(crate) fn keep_proof(&self, sha256: &str, key: &PublicKey, proof: &Proof) -> Result<(), RegistryError> {
        self.write(&self.proof_file(sha256, key), &serde_json::to_vec(proof).unwrap_or_default())
    }

    fn component_file(&self, sha256: &str) -> PathBuf {
        self.folder.join(format!("{sha256}.wasm"))
    }

    fn proof_file(&self, sha256: &str, key: &PublicKey) -> PathBuf {
        self.folder.join(format!("{sha256}.{:.16}.json", key.fingerprint()))
    }

    /// In one step, so that a run beside it never reads half a file.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), RegistryError> {
        let write = || -> io::Result<()> {
            fs::create_dir_all(&self.folder)?;
            let permissions = fs::Permissions::from_mode(0o644);
            let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(&self.folder)?;
            file.write_all(bytes)?;
            file.persist(path).map(drop).map_err(|failed| failed.error)
        };
        write().map_err(|source| RegistryError::Unwritable { path: path.to_owned(), source })
    }
}
