use std::str::FromStr;

use jevhost_core::text::digest;
use ring::signature::{ECDSA_P256_SHA256_ASN1, UnparsedPublicKey};
use rustls_pki_types::SubjectPublicKeyInfoDer;
use rustls_pki_types::pem::PemObject;

/// In DER, every key on the curve P-256 starts with these bytes, and its point follows them.
const P256: &[u8] =
    b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00";

/// An ECDSA key on P-256, which is the kind that cosign generates. It is parsed from PEM.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PublicKey {
    point: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    #[error("this is not a public key, which starts with -----BEGIN PUBLIC KEY-----")]
    NotAPublicKey,
    #[error("this file holds a private key, which must stay with whoever signs")]
    Private,
    #[error("this file holds several keys, and a policy is checked against one")]
    Several,
    #[error("this key is not of the kind ECDSA P-256, and no other kind is supported")]
    OtherKind,
}

impl FromStr for PublicKey {
    type Err = KeyError;

    fn from_str(pem: &str) -> Result<Self, KeyError> {
        if pem.contains("PRIVATE KEY-----") {
            return Err(KeyError::Private);
        }
        let lines = pem.lines().map(str::trim).collect::<Vec<_>>().join("\n");
        let keys: Result<Vec<_>, _> = SubjectPublicKeyInfoDer::pem_slice_iter(lines.as_bytes()).collect();
        match keys.as_deref() {
            Ok([key]) => Ok(Self { point: key.strip_prefix(P256).ok_or(KeyError::OtherKind)?.to_vec() }),
            Ok([]) | Err(_) => Err(KeyError::NotAPublicKey),
            Ok(_) => Err(KeyError::Several),
        }
    }
}

impl PublicKey {
    pub(crate) fn has_signed(&self, message: &[u8], signature: &[u8]) -> bool {
        UnparsedPublicKey::new(&ECDSA_P256_SHA256_ASN1, &self.point).verify(message, signature).is_ok()
    }

    pub(crate) fn fingerprint(&self) -> String {
        digest(&self.point)
    }
}
