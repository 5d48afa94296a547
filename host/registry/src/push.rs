//! Publishing a component in the Wasm OCI artifact layout.

use jevhost_core::OciReference;
use jevhost_core::text::digest;
use serde_json::{Value, json};

use crate::RegistryError;
use crate::client::Repository;
use crate::manifest::{MANIFEST_TYPE, WASM_TYPE};

const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";
/// The layout requires a date. With a fixed one, a file always has the same manifest, and a signature holds for every tag.
const CREATED: &str = "1970-01-01T00:00:00Z";

/// A policy's file, and what it says of itself.
pub struct Component<'a> {
    pub bytes: &'a [u8],
    pub name: &'a str,
    pub version: &'a str,
    pub description: &'a str,
    pub imports: &'a [String],
    pub exports: &'a [String],
}

/// Gives the SHA-256 of the manifest, which is what cosign signs.
pub async fn push(reference: &OciReference, component: &Component<'_>) -> Result<String, RegistryError> {
    let tag = reference.tag().filter(|_| reference.manifest().is_none()).ok_or(RegistryError::PushByDigest)?;
    let mut layer = descriptor(WASM_TYPE, component.bytes);
    layer["annotations"] = json!({"org.opencontainers.image.title": format!("{}.wasm", component.name)});
    let config = json!({
        "created": CREATED,
        "architecture": "wasm",
        "os": "wasip2",
        "layerDigests": [layer["digest"]],
        "component": {"exports": component.exports, "imports": component.imports},
    })
    .to_string();
    let manifest = json!({
        "schemaVersion": 2,
        "mediaType": MANIFEST_TYPE,
        "config": descriptor(CONFIG_TYPE, config.as_bytes()),
        "layers": [layer],
        "annotations": {
            "org.opencontainers.image.version": component.version,
            "org.opencontainers.image.description": component.description,
        },
    })
    .to_string();

    let mut repository = Repository::new(reference, "pull,push")?;
    repository.put_blob(config.as_bytes()).await?;
    repository.put_blob(component.bytes).await?;
    repository.put_manifest(tag, manifest.as_bytes()).await?;
    Ok(digest(manifest))
}

fn descriptor(media_type: &str, bytes: &[u8]) -> Value {
    json!({"mediaType": media_type, "digest": format!("sha256:{}", digest(bytes)), "size": bytes.len()})
}
