//! What each policy replied, in words, for whoever keeps a record of a run.

use std::sync::Arc;

use itertools::Itertools;
use jevhost_core::Page;
use jevhost_core::text::{cut, printable, quoted};

use crate::{Call, Policy, node_of_key, wit};

pub(crate) const QUOTED_CHARS: usize = 120;

/// Is told of each reply, before anything is done about it.
pub type Listener = Arc<dyn Fn(&Notice<'_>) + Send + Sync>;

/// One reply of one policy. Its texts are printable, and made of what that policy could see.
pub struct Notice<'a> {
    pub policy: &'a Policy,
    /// Its place in the stack, from 0 for the highest.
    pub place: usize,
    pub call: &'a Call,
    /// The top page.
    pub url: &'a str,
    /// What was to be decided: `click button "Delete"`.
    pub intent: String,
    /// As a pair has it, or `edit`, `error`, `needs-judge` or `abstain`.
    pub reply: String,
    pub reason: &'a str,
    /// Given for a policy in shadow.
    pub shadow: Option<Comparison>,
}

/// A shadow policy's reply beside what was done.
pub struct Comparison {
    pub actual: String,
    pub effect: Effect,
}

/// What enforcing a shadow policy would have done to one decision.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Abstains,
    Nothing,
    Changes,
    /// It has questions, and those are not sent from shadow.
    Unknown,
}

impl Call {
    /// What is to be decided: `click button "Delete"`.
    pub(crate) fn in_words(&self, task: &wit::Task) -> String {
        let quote = |text: &str| quoted(&cut(text, QUOTED_CHARS));
        let what = match self {
            Self::Review(intent) => {
                let nodes = intent.target.iter().chain(&intent.related);
                let nodes = nodes.map(|node| format!("{} {}", node.role, quote(&node.text)));
                let request = intent.request.iter().map(|request| format!("{} {}", request.method, request.url));
                nodes.chain(request).chain(intent.url.clone()).join(", ")
            }
            Self::Respond(dialog) => quote(&dialog.message),
            Self::Decide(drafts) | Self::Revise(drafts) => drafts.iter().map(|draft| quote(&draft.subject)).join(", "),
            Self::Assess(_) | Self::Grade { .. } => quote(&task.instruction),
        };
        printable(&format!("{} {what}", self.point()))
    }
}

/// A reply, with nodes by their labels.
pub(crate) fn value_in_words(page: &Page, value: &str) -> String {
    let word = |word: &str| match node_of_key(word.trim_end_matches(',')).map(|n| page.label(n)) {
        Some(label) if !label.is_empty() => format!("{word} {label}"),
        _ => word.to_owned(),
    };
    printable(&cut(&value.split(' ').map(word).join(" "), 2 * QUOTED_CHARS))
}
