//! `completion`, `dialogs` and `guard`.

use jevhost_core::Review;

use super::Stack;
use crate::{Actual, Asker, Bill, Call, CallError, Mode, Reply, View, wit};

/// What the highest policy that did not abstain said.
#[derive(Debug, Clone, PartialEq)]
pub struct Ruling<T> {
    pub what: T,
    pub why: String,
    pub policy: String,
    /// That policy is the built-in `standard`.
    pub standard: bool,
    /// It asked the judge.
    pub judged: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Assessment {
    Complete,
    /// This commit is proved, and the task goes on.
    Saved,
    Incomplete,
    Rejected,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Response {
    /// Only for a native dialog.
    Accept,
    /// Only for a native dialog.
    Dismiss,
    /// One of the dialog's controls; only for a `modal` or an `overlay`.
    Click(u32),
    Stop,
}

/// What the guards made of one intent.
#[derive(Debug, Clone, Default)]
pub struct Reviews {
    pub each: Vec<Review>,
    /// To be [reserved](crate::Budgets::reserve) before the intent is sent.
    pub bill: Bill,
}

impl<T> Ruling<T> {
    fn read<U>(self, read: impl FnOnce(T) -> Option<U>) -> Option<Ruling<U>> {
        let Self { what, why, policy, standard, judged } = self;
        Some(Ruling { what: read(what)?, why, policy, standard, judged })
    }
}

impl Stack {
    /// Reads the evidence after a save. `None` if all abstain.
    pub async fn assess<A: Asker + ?Sized>(
        &self,
        view: &View,
        task: &wit::Task,
        evidence: &wit::Evidence,
        asker: &A,
    ) -> Result<Option<Ruling<Assessment>>, CallError<A::Error>> {
        let ruling = self.first(view, task, &Call::Assess(evidence.clone()), view.page().url(), asker).await?;
        Ok(ruling.and_then(|ruling| {
            ruling.read(|reply| match reply {
                Reply::Complete(_) => Some(Assessment::Complete),
                Reply::Saved(_) => Some(Assessment::Saved),
                Reply::Incomplete(_) => Some(Assessment::Incomplete),
                Reply::Rejected(_) => Some(Assessment::Rejected),
                _ => None,
            })
        }))
    }

    /// Answers a dialog. `frame` is the URL of the frame that opened a native one. `None` if all abstain.
    pub async fn respond<A: Asker + ?Sized>(
        &self,
        view: &View,
        task: &wit::Task,
        dialog: &wit::Dialog,
        frame: Option<&str>,
        asker: &A,
    ) -> Result<Option<Ruling<Response>>, CallError<A::Error>> {
        let url = frame.unwrap_or(view.page().url());
        let ruling = self.first(view, task, &Call::Respond(dialog.clone()), url, asker).await?;
        Ok(ruling.and_then(|ruling| {
            ruling.read(|reply| match reply {
                Reply::Accept(_) => Some(Response::Accept),
                Reply::Dismiss(_) => Some(Response::Dismiss),
                Reply::Click(n, _) => Some(Response::Click(n)),
                Reply::Stop(_) => Some(Response::Stop),
                _ => None,
            })
        }))
    }

    /// One review from each guard whose sites hold the top page, the frame of a target, or a URL of the intent.
    ///
    /// `Harmless` comes only for a request, and only from a policy with `safe-requests`.
    pub async fn review<A: Asker + ?Sized>(
        &self,
        view: &View,
        task: &wit::Task,
        intent: &wit::Intent,
        asker: &A,
    ) -> Result<Reviews, CallError<A::Error>> {
        let mut urls = vec![view.page().url()];
        urls.extend(intent.target.iter().chain(&intent.related).map(|node| node.origin.as_str()));
        urls.extend(intent.url.iter().chain(intent.request.as_ref().map(|request| &request.url)).map(String::as_str));
        let call = Call::Review(Box::new(intent.clone()));
        let mut reviews = Reviews::default();
        let mut strictest = (0, Actual { value: Reply::Allow.word(), by: "host".to_owned() });
        for active in self.active_policies(Mode::Enforce, view, &urls, true) {
            let Some(call) = active.shown(&call) else { continue };
            let (reply, _) = active.checked_reply(task, &call, asker).await?;
            let (value, policy) = (reply.word(), active.policy.name().to_owned());
            let actual = Actual { value, by: format!("policy:{policy}") };
            let (severity, review) = match reply {
                Reply::Deny(why) => (3, Review::Deny { policy, why }),
                Reply::NeedsApproval(why) => (2, Review::NeedsApproval { policy, why }),
                Reply::Harmless => (1, Review::Harmless),
                _ => (0, Review::Allow),
            };
            if severity > strictest.0 {
                strictest = (severity, actual);
            }
            reviews.each.push(review);
            reviews.bill.merge(Bill::of(Mode::Enforce, active.policy.name(), active.take_charges()));
        }
        reviews.bill.merge(self.observe(view, task, &call, &urls, &strictest.1.into()).await);
        Ok(reviews)
    }

    async fn first<A: Asker + ?Sized>(
        &self,
        view: &View,
        task: &wit::Task,
        call: &Call,
        url: &str,
        asker: &A,
    ) -> Result<Option<Ruling<Reply>>, CallError<A::Error>> {
        for active in self.active_policies(Mode::Enforce, view, &[url], false) {
            let Some(shown) = active.shown(call) else { continue };
            let (mut reply, mut asked) = active.checked_reply(task, &shown, asker).await?;
            // `standard` stops at a dialog about which it cannot ask this judge. It may be able to ask the next.
            for view in active.view.for_later_judges() {
                if active.policy.is_standard() && matches!(reply, Reply::Stop(_)) && asked.is_empty() {
                    (reply, asked) = active.moved(active.place, view).checked_reply(task, &shown, asker).await?;
                }
            }
            if reply == Reply::Abstain {
                continue;
            }
            let (policy, judged) = (active.policy.name().to_owned(), !asked.is_empty());
            let by = if judged { "judge".to_owned() } else { format!("policy:{policy}") };
            self.observe(view, task, call, &[url], &Actual { value: reply.word(), by }.into()).await;
            let why = reply.why().to_owned();
            return Ok(Some(Ruling { what: reply, why, policy, standard: active.policy.is_standard(), judged }));
        }
        self.observe(view, task, call, &[url], &Actual { value: Reply::Abstain.word(), by: "host".to_owned() }.into())
            .await;
        Ok(None)
    }
}
