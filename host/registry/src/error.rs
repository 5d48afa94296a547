use std::io;
use std::path::PathBuf;

/// Why a push or a pull did not happen. No text holds a credential.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RegistryError {
    #[error("the registry cannot be reached: {0}")]
    Unreachable(String),
    #[error("the registry answered {0}")]
    Refused(String),
    #[error("the registry's answer cannot be used: {0}")]
    BadAnswer(&'static str),
    #[error("the registry does not allow it {0}")]
    Denied(String),
    #[error("the registry does not have it")]
    NotFound,
    #[error("it is not a policy, which has exactly one layer of the type application/wasm")]
    NotAPolicy,
    #[error("the registry's answer is larger than the limit of {0} bytes")]
    TooLarge(usize),
    #[error("it was altered: the registry sent something whose SHA-256 is {found} in place of {expected}")]
    Altered { expected: String, found: String },
    #[error("its SHA-256 is {found}, not the pinned {pinned}")]
    Pin { pinned: String, found: String },
    #[error("it has no signature")]
    Unsigned,
    #[error("none of its signatures was made for it with that key")]
    WrongSignature,
    #[error("a push goes to a tag, with no digest after it")]
    PushByDigest,
    #[error("{} cannot be written: {source}", path.display())]
    Unwritable { path: PathBuf, source: io::Error },
}

impl RegistryError {
    /// Something broke, so that the same command may work later.
    pub fn is_breakage(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::Refused(_) | Self::BadAnswer(_) | Self::Unwritable { .. })
    }

    /// How to fix it.
    pub fn hint(&self) -> Option<&'static str> {
        Some(match self {
            Self::Denied(_) => "check the name, and sign in with `docker login`, `oras login` or `cosign login`",
            Self::NotFound => "check its name and its tag",
            Self::NotAPolicy => "publish the .wasm file with `jevhost policy push`",
            Self::TooLarge(_) => "for a large policy, raise `policy_limits.component_size` in the configuration",
            Self::Pin { .. } => "if the tag has moved on, `jevhost policy update` shows what is new and pins it",
            Self::Unsigned | Self::WrongSignature => "check the key, and ask the author to sign it with `cosign sign`",
            _ => return None,
        })
    }
}
