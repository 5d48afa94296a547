use std::time::Duration;

use jevhost_core::text::{cut, printable};

use crate::Grants;
use crate::limits::size;

const REASON_CHARS: usize = 200;
const MESSAGE_CHARS: usize = 600;

/// A policy's own text, shortened and made printable.
pub(crate) fn reason(text: &str) -> String {
    printable(&cut(text, REASON_CHARS))
}

/// The same for the longer text of an error, which may list what would have been right.
pub(crate) fn message(text: &str) -> String {
    printable(&cut(text, MESSAGE_CHARS))
}

/// Why a call gave no reply that can be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    #[error("it ran past its time limit of {0:?}")]
    Time(Duration),
    #[error("it passed its memory limit of {}", size(.0))]
    Memory(usize),
    #[error("it overflowed its stack")]
    Stack,
    #[error("it handed over more than its reply limit of {}", size(.0))]
    ReplySize(usize),
    #[error("it passed its limit of {0} calls to the host")]
    ImportCalls(usize),
    #[error("it passed its limit of {} to and from the host", size(.0))]
    ImportBytes(usize),
    #[error("it passed its limit of {0} questions")]
    Questions(usize),
    #[error("it still had questions after {0} rounds")]
    Rounds(usize),
    #[error("it has questions for the judge, which needs the grant `ask`")]
    MayNotAsk,
    #[error("it exited with status {0}")]
    Exit(i32),
    #[error("it trapped: {0}")]
    Trap(String),
    #[error("it replied with an error: {0}")]
    Refused(String),
    #[error("it replied with nonsense: {0}")]
    InvalidReply(String),
}

impl Cause {
    pub(crate) fn invalid_reply(what: impl AsRef<str>) -> Self {
        Self::InvalidReply(reason(what.as_ref()))
    }
}

/// A failure that ends the step as `error`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PolicyError {
    #[error("policy {policy} failed: {cause}")]
    Failed { policy: String, cause: Cause },
    #[error("no policy supplies the vocabulary {name:?} on this page")]
    NoVocabulary { name: String },
}

impl PolicyError {
    /// The policy that is to blame, if one is.
    pub fn policy(&self) -> Option<&str> {
        match self {
            Self::Failed { policy, .. } => Some(policy),
            Self::NoVocabulary { .. } => None,
        }
    }
}

/// The failure of a call that may have asked the judge.
#[derive(Debug, thiserror::Error)]
pub enum CallError<E> {
    #[error(transparent)]
    Policy(#[from] PolicyError),
    /// The [`crate::Asker`]'s own error, unchanged.
    #[error(transparent)]
    Asker(E),
}

/// A policy that cannot be loaded. This is bad input, so nothing runs.
#[derive(Debug, thiserror::Error)]
#[error("policy {policy} cannot be used: {fault}")]
pub struct LoadError {
    /// The file as it was named, or a built-in's name.
    pub policy: String,
    pub fault: LoadFault,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadFault {
    #[error("it cannot be read: {0}")]
    Unreadable(std::io::Error),
    #[error("it is larger than the limit of {}", size(.0))]
    TooLarge(usize),
    #[error("its SHA-256 is {found}, not the pinned {pinned}")]
    Pin { pinned: String, found: String },
    #[error("`trusted` does not list it")]
    Untrusted { digest: String, grants: Grants },
    #[error("`trusted` gives it only {allowed}, not {grants}")]
    BeyondTrust { digest: String, grants: Grants, allowed: Grants },
    #[error("it is not a WebAssembly component")]
    NotAComponent,
    #[error("it is a core WebAssembly module, not a component")]
    CoreModule,
    #[error("it is precompiled native code, which would run outside the sandbox")]
    Precompiled,
    #[error("it does not compile: {0}")]
    Invalid(String),
    #[error("compiling it ran past the time limit of {0:?}")]
    CompileTime(Duration),
    #[error("compiling it passed the memory limit of {}, or crashed the compiler", size(.0))]
    CompileMemory(usize),
    #[error("the compiler could not be run: {0}")]
    Compiler(String),
    #[error("this program was set up to load built-in policies only")]
    BuiltinsOnly,
    #[error("it imports {0}, which no policy gets")]
    Import(String),
    #[error("its imports do not fit this host: {0}")]
    Link(String),
    #[error("its export {name} does not fit this host: {why}")]
    Export { name: String, why: String },
    #[error("it does not export jevhost:policy/about, so it is no policy")]
    NoManifest,
    #[error("its name {0:?} must be 1 to 64 letters, digits, `-`, `_` or `.`")]
    Name(String),
    #[error("it rejects its settings: {0}")]
    Settings(String),
    #[error("the schema of its settings cannot be read: {0}")]
    Schema(String),
    #[error("its labels cannot be used: {0}")]
    Labels(String),
    #[error("there is no time zone {0:?}")]
    TimeZone(String),
    #[error("it has no `grants`, and needs {0}")]
    NeedsGrants(Grants),
    #[error(transparent)]
    Failed(#[from] Cause),
}

impl LoadError {
    /// The path of the setting that is to blame, as in `dialogs[0].match`, if the fault names one.
    pub fn setting(&self) -> Option<&str> {
        let rest = match &self.fault {
            LoadFault::Settings(why) => why.split_once("setting `")?.1,
            LoadFault::Labels(why) => why.strip_prefix('`')?,
            _ => return None,
        };
        Some(rest.split_once("`:")?.0)
    }

    /// How to fix it.
    pub fn hint(&self) -> Option<String> {
        let policy = &self.policy;
        Some(match &self.fault {
            LoadFault::Unreadable(_) => {
                "name a .wasm file, or one of the built-in policies: rules, consent, standard".into()
            }
            LoadFault::TooLarge(_) => "raise `policy_limits.component_size` in the configuration".into(),
            LoadFault::CompileTime(_) => "raise `policy_limits.compile_time` in the configuration".into(),
            LoadFault::CompileMemory(_) => "raise `policy_limits.compile_memory` in the configuration".into(),
            LoadFault::Pin { found, .. } => format!("if you have reviewed the new file, write `sha256: \"{found}\"`"),
            LoadFault::Untrusted { digest, grants } | LoadFault::BeyondTrust { digest, grants, .. } => {
                format!("if you trust it, write `\"{digest}\": {grants}` under `trusted` in the configuration")
            }
            LoadFault::NeedsGrants(grants) => format!(
                "add `grants: {grants}` to its entry (as a flag, {policy}={}), or `grants: []` to let it only guard; \
                 `jevhost policy inspect {policy}` says what each allows",
                grants.as_flag()
            ),
            LoadFault::Import(name) if name.starts_with("wasi:http") => {
                "with jco, build it with `-d http fetch-event`".into()
            }
            LoadFault::NotAComponent | LoadFault::Invalid(_) | LoadFault::Precompiled => {
                "fetch the .wasm file again, or make it with `jevhost policy build`".into()
            }
            LoadFault::CoreModule => "make a component of it with `jco new` or `wasm-tools component new`".into(),
            LoadFault::Import(_) | LoadFault::Link(_) | LoadFault::Export { .. } | LoadFault::NoManifest => {
                "build it against jevhost:policy@0.1, the WIT that `jevhost policy new` writes".into()
            }
            LoadFault::Settings(_) => "fix `settings` in its entry".into(),
            LoadFault::TimeZone(_) => "name a zone as in `Europe/Oslo` or `UTC`".into(),
            LoadFault::Schema(_) | LoadFault::Labels(_) => return None,
            LoadFault::Compiler(_) | LoadFault::BuiltinsOnly | LoadFault::Name(_) | LoadFault::Failed(_) => {
                return None;
            }
        })
    }
}
