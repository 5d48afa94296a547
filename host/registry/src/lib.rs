//! Policies in OCI registries: pushing them, pulling them into a [`Cache`], and checking cosign's signatures.
//!
//! Neither a registry nor the cache is trusted. A key vouches for the digest of a manifest, the manifest names the
//! digest of a component, and each of those links is checked whenever it is used.
//!
//! The few requests that this takes are made with the HTTP client that the judges use. A general client for registries
//! would bring in a second set of crates for dates, hashes and manifests, and lengthen every install.

mod cache;
mod client;
mod credentials;
mod error;
mod key;
mod manifest;
mod proof;
mod pull;
mod push;
mod signatures;
mod transport;

pub use cache::{Cache, Miss};
pub use error::RegistryError;
pub use key::{KeyError, PublicKey};
pub use pull::{Pull, Pulled};
pub use push::{Component, push};
