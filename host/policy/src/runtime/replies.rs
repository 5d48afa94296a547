//! Each interface's reply as a [`Reply`]. This is where a policy's reasons are cut and made printable.

use crate::error::reason;
use crate::wit::bindings::exports::jevhost::policy::{completion, decider, dialogs, grader, guard};
use crate::{Reply, wit};

impl From<Vec<wit::Edit>> for Reply {
    fn from(edits: Vec<wit::Edit>) -> Self {
        Self::Edits(edits.into_iter().map(|edit| wit::Edit { why: reason(&edit.why), ..edit }).collect())
    }
}

impl From<decider::Reply> for Reply {
    fn from(reply: decider::Reply) -> Self {
        match reply {
            decider::Reply::Ask(questions) => Self::Ask(questions),
            decider::Reply::Done(verdicts) => Self::Done(
                verdicts.into_iter().map(|verdict| wit::Verdict { why: reason(&verdict.why), ..verdict }).collect(),
            ),
        }
    }
}

impl From<completion::Reply> for Reply {
    fn from(reply: completion::Reply) -> Self {
        match reply {
            completion::Reply::Abstain => Self::Abstain,
            completion::Reply::Ask(questions) => Self::Ask(questions),
            completion::Reply::Complete(why) => Self::Complete(reason(&why)),
            completion::Reply::Saved(why) => Self::Saved(reason(&why)),
            completion::Reply::Incomplete(why) => Self::Incomplete(reason(&why)),
            completion::Reply::Rejected(why) => Self::Rejected(reason(&why)),
        }
    }
}

impl From<dialogs::Reply> for Reply {
    fn from(reply: dialogs::Reply) -> Self {
        match reply {
            dialogs::Reply::Abstain => Self::Abstain,
            dialogs::Reply::Ask(questions) => Self::Ask(questions),
            dialogs::Reply::Accept(why) => Self::Accept(reason(&why)),
            dialogs::Reply::Dismiss(why) => Self::Dismiss(reason(&why)),
            dialogs::Reply::Click((n, why)) => Self::Click(n, reason(&why)),
            dialogs::Reply::Stop(why) => Self::Stop(reason(&why)),
        }
    }
}

impl From<guard::Reply> for Reply {
    fn from(reply: guard::Reply) -> Self {
        match reply {
            guard::Reply::Allow => Self::Allow,
            guard::Reply::Harmless => Self::Harmless,
            guard::Reply::Ask(questions) => Self::Ask(questions),
            guard::Reply::NeedsApproval(why) => Self::NeedsApproval(reason(&why)),
            guard::Reply::Deny(why) => Self::Deny(reason(&why)),
        }
    }
}

impl From<grader::Reply> for Reply {
    fn from(reply: grader::Reply) -> Self {
        match reply {
            grader::Reply::Abstain => Self::Abstain,
            grader::Reply::Ask(questions) => Self::Ask(questions),
            grader::Reply::Agree(why) => Self::Agree(reason(&why)),
            grader::Reply::Disagree(why) => Self::Disagree(reason(&why)),
        }
    }
}
