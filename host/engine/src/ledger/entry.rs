//! One write in the ledger.

use std::sync::Arc;

use jevhost_browser::{Answer, Channel, Outcome, Progress, Request};

use super::body::{GraphQl, graphql};
use super::classify::Class;
use super::fate::{Fate, fate_of, has_password_field};

/// What the page showed against a write whose answer was good. A later check of the caller's outweighs it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// The form came back with a field marked as invalid.
    Refused(String),
    Unknown(String),
}

/// A write as the rest of the engine reads it. Nothing in it is redacted.
#[derive(Clone)]
pub(crate) struct Write {
    pub request: Arc<Request>,
    pub class: Class,
    /// The answer, once there is one.
    pub answer: Option<Answer>,
    pub fate: Fate,
    pub carries_value: bool,
    /// Its answer was good, and only the page speaks against it.
    pub is_doubted: bool,
}

impl Write {
    pub fn status(&self) -> Option<u16> {
        self.answer.as_ref()?.status
    }

    pub fn is_redirected(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| answer.redirect.is_some())
    }

    pub fn led_to_password_field(&self) -> bool {
        self.is_redirected() && self.answer.as_ref().is_some_and(|answer| has_password_field(&answer.body))
    }

    /// Applications also read by POST, and pages may need the answer in order to go on.
    pub fn may_be_read(&self) -> bool {
        let Request { method, channel, .. } = &*self.request;
        let can_read =
            method == "GET" || (method == "POST" && *channel == Channel::Script) || *channel == Channel::Socket;
        can_read && graphql(&self.request) != Some(GraphQl::Mutation)
    }
}

pub(super) struct Entry {
    pub request: Arc<Request>,
    pub progress: Progress,
    pub class: Class,
    /// The number of the action that it followed.
    pub input: u64,
    /// The typed values that it carries.
    pub values: Vec<usize>,
    /// It must not be sent again. The writes of `setup`, `login` and `commit: false` may be.
    pub commits: bool,
    /// A caller or a policy has said that its action saves.
    pub is_marked: bool,
    /// A dry run has kept it from leaving.
    pub is_held: bool,
    pub doubt: Option<Doubt>,
    /// A step has failed because of it, or has expected its refusal, or a check has outweighed the lack of an answer.
    pub is_accounted_for: bool,
}

impl Entry {
    pub fn fate(&self) -> Fate {
        let outcome = if self.is_held { Outcome::NotSent } else { self.progress.outcome() };
        match (fate_of(&self.request, &outcome), &self.doubt) {
            (Fate::Accepted, Some(Doubt::Refused(why))) => Fate::Refused(why.clone()),
            (Fate::Accepted, Some(Doubt::Unknown(why))) => Fate::Unknown(why.clone()),
            (fate, _) => fate,
        }
    }

    pub fn is_unknown_commit(&self) -> bool {
        self.commits && matches!(self.fate(), Fate::Unknown(_))
    }

    pub fn write(&self) -> Write {
        let answer = if let Outcome::Answered(answer) = self.progress.outcome() { Some(answer) } else { None };
        let (request, carries_value) = (Arc::clone(&self.request), !self.values.is_empty());
        Write { request, class: self.class, answer, fate: self.fate(), carries_value, is_doubted: self.doubt.is_some() }
    }

    /// Whether `request` tries the same thing again. A token in it may have been renewed.
    pub fn is_repeated_by(&self, request: &Request, values: &[usize]) -> bool {
        let is_same_content = (self.request.url == request.url && self.request.body == request.body)
            || (!values.is_empty() && self.values == values);
        self.request.method == request.method && self.request.endpoint() == request.endpoint() && is_same_content
    }
}
