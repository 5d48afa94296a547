use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a step, a flow or a run ended. The order is that of gravity: a suite ends as its gravest flow.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// It was not run, and did not need to be.
    #[default]
    Skipped,
    Passed,
    /// The evidence does not decide.
    Inconclusive,
    /// The page is not as the flow says.
    Failed,
    /// A policy or a rule of the host refused.
    Stopped,
    /// The browser, the judge or a policy broke.
    Error,
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Skipped | Self::Passed => 0,
            Self::Failed => 1,
            Self::Inconclusive => 3,
            Self::Stopped => 4,
            Self::Error => 5,
        }
    }

    pub fn is_ok(self) -> bool {
        self <= Self::Passed
    }
}

/// The stable word for why something ended as it did. Later releases may add words.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, strum::Display, strum::EnumIter,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    Verified,
    Readback,
    Policy,
    DryRun,
    ExpectedStatus,

    AlreadyDone,
    NotRun,

    NotFound,
    Hidden,
    Disabled,
    Readonly,
    Covered,
    Unsteady,
    WrongControl,
    NoSuchOption,
    ValueMismatch,
    InvalidForm,
    Rejected,
    FalseClaim,
    CheckFailed,
    WrongAnswer,
    Navigation,
    NoDownload,
    MissingFile,
    BadValue,
    RepeatLimit,
    UnexpectedStatus,

    Unsure,
    Ambiguous,
    Unverified,
    EffectUnknown,
    MissingInput,
    ReplayMiss,
    PageCut,

    Denied,
    NeedsApproval,
    NotAllowed,
    SecretSite,
    Dialog,
    StepLimit,
    RequestLimit,
    Interrupted,

    BrowserError,
    JudgeError,
    PolicyError,
    WriteError,
}

impl Reason {
    /// The status that this reason gives. An `optional` step turns some of them into `skipped`.
    pub fn status(self) -> Status {
        use Reason::*;
        match self {
            Verified | Readback | Policy | DryRun | ExpectedStatus => Status::Passed,
            AlreadyDone | NotRun => Status::Skipped,
            NotFound | Hidden | Disabled | Readonly | Covered | Unsteady | WrongControl | NoSuchOption
            | ValueMismatch | InvalidForm | Rejected | FalseClaim | CheckFailed | WrongAnswer | Navigation
            | NoDownload | MissingFile | BadValue | RepeatLimit | UnexpectedStatus => Status::Failed,
            Unsure | Ambiguous | Unverified | EffectUnknown | MissingInput | ReplayMiss | PageCut => {
                Status::Inconclusive
            }
            Denied | NeedsApproval | NotAllowed | SecretSite | Dialog | StepLimit | RequestLimit | Interrupted => {
                Status::Stopped
            }
            BrowserError | JudgeError | PolicyError | WriteError => Status::Error,
        }
    }
}
