//! What guards, completion rules and graders are given and may say. Each string is a reason, shown to the user.

use crate::bindings::{completion, convert, grader, guard};
use crate::{Node, Question, Request};

/// Something that the host is about to do.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Intent {
    /// An operation (`click`, `fill`, ...), `navigate`, `request`, `accept-dialog` or `complete`.
    pub kind: String,
    pub target: Option<Node>,
    /// The control that it really activates, the option chosen, the place of a drop.
    pub related: Vec<Node>,
    pub url: Option<String>,
    /// The public value to be written, or a dialog's message.
    pub text: Option<String>,
    pub request: Option<Request>,
    pub commits: bool,
}

impl Intent {
    /// The target and the related nodes: all that a rule about controls must look at.
    pub fn controls(&self) -> impl Iterator<Item = &Node> {
        self.target.iter().chain(&self.related)
    }
}

impl From<guard::Intent> for Intent {
    fn from(intent: guard::Intent) -> Self {
        let guard::Intent { kind, target, related, url, text, request, commits, .. } = intent;
        let (target, related, request) = (target.map(Into::into), convert(related), request.map(Into::into));
        Self { kind, target, related, url, text, request, commits }
    }
}

#[derive(Debug, Clone)]
pub enum Review {
    Allow,
    /// Allows a request, and says that it writes nothing.
    Harmless,
    Ask(Vec<Question>),
    NeedsApproval(String),
    Deny(String),
}

impl From<Review> for guard::Reply {
    fn from(review: Review) -> Self {
        match review {
            Review::Allow => Self::Allow,
            Review::Harmless => Self::Harmless,
            Review::Ask(questions) => Self::Ask(convert(questions)),
            Review::NeedsApproval(why) => Self::NeedsApproval(why),
            Review::Deny(why) => Self::Deny(why),
        }
    }
}

#[derive(Debug, Clone)]
pub enum Completion {
    Abstain,
    Ask(Vec<Question>),
    Complete(String),
    /// This save is proved, and the task goes on.
    Saved(String),
    Incomplete(String),
    Rejected(String),
}

impl From<Completion> for completion::Reply {
    fn from(completion: Completion) -> Self {
        match completion {
            Completion::Abstain => Self::Abstain,
            Completion::Ask(questions) => Self::Ask(convert(questions)),
            Completion::Complete(why) => Self::Complete(why),
            Completion::Saved(why) => Self::Saved(why),
            Completion::Incomplete(why) => Self::Incomplete(why),
            Completion::Rejected(why) => Self::Rejected(why),
        }
    }
}

#[derive(Debug, Clone)]
pub enum Grade {
    Abstain,
    Ask(Vec<Question>),
    Agree(String),
    Disagree(String),
}

impl From<Grade> for grader::Reply {
    fn from(grade: Grade) -> Self {
        match grade {
            Grade::Abstain => Self::Abstain,
            Grade::Ask(questions) => Self::Ask(convert(questions)),
            Grade::Agree(why) => Self::Agree(why),
            Grade::Disagree(why) => Self::Disagree(why),
        }
    }
}
