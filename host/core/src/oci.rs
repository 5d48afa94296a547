//! The address of a policy in an OCI registry.

use std::fmt;
use std::str::FromStr;

use url::Url;

const SCHEME: &str = "oci://";
const LONGEST_NAME: usize = 255;
const LONGEST_TAG: usize = 128;

/// `oci://HOST/NAME`, then `:TAG`, `@sha256:DIGEST` or both. Each part is safe to put in a URL's path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OciReference {
    host: String,
    name: String,
    tag: Option<String>,
    manifest: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum OciReferenceError {
    #[error("expected oci://HOST/NAME:TAG, such as oci://registry.example.com/policies/shop:1.0")]
    Shape,
    #[error("a registry is named by its host and port alone; credentials come from Docker's configuration")]
    Host,
    #[error("a name in a registry is made of lower-case letters and digits, with `.`, `_`, `-` or `/` between them")]
    Name,
    #[error("a tag is up to 128 letters, digits, `_`, `.` or `-`, and starts with neither of the last two")]
    Tag,
    #[error("the name needs a tag, as in NAME:1.0")]
    NoTag,
    #[error("expected `sha256:` and 64 lower-case hexadecimal digits after the `@`")]
    Digest,
}

impl OciReference {
    /// Whether a text is meant as one, even if it is wrongly written.
    pub fn is_meant(text: &str) -> bool {
        text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("oci:"))
    }

    /// The hexadecimal digits of `sha256:DIGITS`, as registries write a digest.
    pub fn digits_of(digest: &str) -> Option<&str> {
        let is_digit = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        digest.strip_prefix("sha256:").filter(|digits| digits.len() == 64 && digits.bytes().all(is_digit))
    }

    /// With its port, if it has one.
    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn tag(&self) -> Option<&str> {
        self.tag.as_deref()
    }

    /// The SHA-256 of the manifest, which is not that of the component.
    pub fn manifest(&self) -> Option<&str> {
        self.manifest.as_deref()
    }

    /// The same, held to the manifest with this SHA-256 wherever the tag moves.
    #[must_use]
    pub fn held_to(&self, manifest: &str) -> Self {
        Self { manifest: Some(manifest.to_owned()), ..self.clone() }
    }

    /// Whatever the tag names now. `None` if there is no tag.
    pub fn by_tag(&self) -> Option<Self> {
        self.tag.is_some().then(|| Self { manifest: None, ..self.clone() })
    }
}

impl FromStr for OciReference {
    type Err = OciReferenceError;

    fn from_str(text: &str) -> Result<Self, OciReferenceError> {
        let (host, rest) =
            text.strip_prefix(SCHEME).and_then(|rest| rest.split_once('/')).ok_or(OciReferenceError::Shape)?;
        let (rest, digest) = rest.split_once('@').map_or((rest, None), |(rest, digest)| (rest, Some(digest)));
        let (name, tag) = rest.split_once(':').map_or((rest, None), |(name, tag)| (name, Some(tag)));
        if !is_host(host) {
            return Err(OciReferenceError::Host);
        } else if name.len() > LONGEST_NAME || !name.split('/').all(is_name_part) {
            return Err(OciReferenceError::Name);
        } else if tag.is_some_and(|tag| !is_tag(tag)) {
            return Err(OciReferenceError::Tag);
        } else if tag.or(digest).is_none() {
            return Err(OciReferenceError::NoTag);
        }
        let manifest = digest.map(|digest| Self::digits_of(digest).ok_or(OciReferenceError::Digest)).transpose()?;
        let (tag, manifest) = (tag.map(str::to_owned), manifest.map(str::to_owned));
        Ok(Self { host: host.to_ascii_lowercase(), name: name.to_owned(), tag, manifest })
    }
}

fn is_host(host: &str) -> bool {
    host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:[]".contains(c))
        && Url::parse(&format!("https://{host}")).is_ok()
}

fn is_name_part(part: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    part.starts_with(is_plain) && part.ends_with(is_plain) && part.chars().all(|c| is_plain(c) || "._-".contains(c))
}

fn is_tag(tag: &str) -> bool {
    (1..=LONGEST_TAG).contains(&tag.len())
        && !tag.starts_with(['.', '-'])
        && tag.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

impl fmt::Display for OciReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SCHEME}{}/{}", self.host, self.name)?;
        self.tag.iter().try_for_each(|tag| write!(f, ":{tag}"))?;
        self.manifest.iter().try_for_each(|manifest| write!(f, "@sha256:{manifest}"))
    }
}
