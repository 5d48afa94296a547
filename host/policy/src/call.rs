//! Every function of a policy, as one request type and one reply type.

use serde::{Deserialize, Serialize};

use crate::{Grant, wit};

/// What a policy may export besides `about`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumString, strum::EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Interface {
    Vocabulary,
    Decider,
    Completion,
    Dialogs,
    Guard,
    Grader,
    Labels,
}

impl Interface {
    /// The grant without which exporting it is of no use.
    pub fn grant(self) -> Option<Grant> {
        match self {
            Self::Vocabulary | Self::Decider | Self::Labels => Some(Grant::Vocabulary),
            Self::Completion => Some(Grant::Completion),
            Self::Dialogs => Some(Grant::Dialogs),
            Self::Guard | Self::Grader => None,
        }
    }
}

/// A function and its arguments, less the task and the answers so far.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Call {
    Revise(Vec<wit::Draft>),
    Decide(Vec<wit::Draft>),
    Assess(wit::Evidence),
    Respond(wit::Dialog),
    Review(Box<wit::Intent>),
    Grade { point: String, proposed: String, actual: String },
}

impl Call {
    pub fn name(&self) -> &'static str {
        self.into()
    }

    pub fn interface(&self) -> Interface {
        match self {
            Self::Revise(_) => Interface::Vocabulary,
            Self::Decide(_) => Interface::Decider,
            Self::Assess(_) => Interface::Completion,
            Self::Respond(_) => Interface::Dialogs,
            Self::Review(_) => Interface::Guard,
            Self::Grade { .. } => Interface::Grader,
        }
    }

    /// The kind of decision: a draft's point, a dialog's or an intent's kind, or `completion`.
    pub fn point(&self) -> &str {
        match self {
            Self::Revise(drafts) | Self::Decide(drafts) => drafts.first().map_or("", |draft| &draft.point),
            Self::Assess(_) => "completion",
            Self::Respond(dialog) => &dialog.kind,
            Self::Review(intent) => &intent.kind,
            Self::Grade { point, .. } => point,
        }
    }
}

/// What any function replied. Each string is a reason, already cut and printable.
#[derive(Debug, Clone, PartialEq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Reply {
    Ask(Vec<wit::Question>),
    Abstain,
    Edits(Vec<wit::Edit>),
    Done(Vec<wit::Verdict>),
    Complete(String),
    Saved(String),
    Incomplete(String),
    Rejected(String),
    Accept(String),
    Dismiss(String),
    Click(u32, String),
    Stop(String),
    Allow,
    Harmless,
    NeedsApproval(String),
    Deny(String),
    Agree(String),
    Disagree(String),
}

impl Reply {
    /// What it comes to, without its reason: `deny`, `accept`, `click n7`.
    pub fn word(&self) -> String {
        match self {
            Self::Click(n, _) => format!("click {}", crate::node_key(*n)),
            other => <&str>::from(other).to_owned(),
        }
    }

    pub fn why(&self) -> &str {
        match self {
            Self::Complete(why)
            | Self::Saved(why)
            | Self::Incomplete(why)
            | Self::Rejected(why)
            | Self::Accept(why)
            | Self::Dismiss(why)
            | Self::Click(_, why)
            | Self::Stop(why)
            | Self::NeedsApproval(why)
            | Self::Deny(why)
            | Self::Agree(why)
            | Self::Disagree(why) => why,
            Self::Ask(_) | Self::Abstain | Self::Edits(_) | Self::Done(_) | Self::Allow | Self::Harmless => "",
        }
    }
}
