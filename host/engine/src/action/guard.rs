//! The guard stage of an action, which alone issues permits.

use jevhost_core::{Action, Permit, State};
use jevhost_policy::{Bill, NamedFields, wit};

use super::request::ActionRequest;
use crate::context::StepContext;
use crate::failure::Result;
use crate::ledger::StepMode;
use crate::page::Observation;
use crate::target::{Operation, ResolvedTarget};

/// Shows an action to the guards. If they allow it, gives its permit, what it adds to budgets, and the action in words.
pub(super) async fn review(
    cx: &StepContext<'_>,
    request: &ActionRequest<'_>,
    action: Action,
    commits: bool,
) -> Result<(Permit, Bill, String)> {
    let seen = match request.target() {
        Some(found) => found.seen.clone(),
        // Guards are told what has the focus, and so would get the key.
        None if cx.policies.stack.has_guards() && matches!(action, Action::Press { .. }) => cx.observe().await?,
        None => cx.page.observer.latest(),
    };
    let (intent, what) = intent(cx, &seen, request, &action, commits).await?;
    let reviewed = cx.policies.clear(&seen, &intent, NamedFields::default(), &what).await?;
    #[expect(clippy::disallowed_methods, reason = "this is the guard stage")]
    let permit = Permit::issue(action, reviewed.clearance);
    // The document that a navigation asks for is reviewed in its turn, and counts then.
    let bill = if request.operation == Operation::Navigate { Bill::default() } else { reviewed.reviews.bill };
    Ok((permit, bill, what))
}

/// What guards are shown, and the same in words.
async fn intent(
    cx: &StepContext<'_>,
    seen: &Observation,
    request: &ActionRequest<'_>,
    action: &Action,
    commits: bool,
) -> Result<(wit::Intent, String)> {
    let found = request.target();
    let mut intent = wit::Intent { commits, ..wit::Intent::new(request.operation.to_string()) };
    let mut what = vec![request.operation.to_string()];
    match action {
        Action::Navigate(url) => intent.url = Some(cx.redactor().url(url.as_str())),
        Action::Call(call) => intent.url = Some(cx.redactor().url(call.url.as_str())),
        Action::Press { key, .. } => intent.text = Some(key.clone()),
        Action::Fill { text, .. } | Action::Type { text, .. } if text.is_public() => {
            intent.text = Some(cx.redactor().text(text.shown()));
        }
        _ => {}
    }
    what.extend(intent.url.clone().or_else(|| intent.text.clone().filter(|_| request.operation == Operation::Press)));
    what.extend(found.map(ResolvedTarget::label));
    if cx.policies.stack.has_guards() {
        let (view, _) = cx.policies.arguments(seen);
        let target = found.and_then(|found| found.n);
        let activated = cx.page.adapter().await?.activates(action).await?;
        let others = activated.into_iter().chain(request.related.iter().map(ResolvedTarget::handle));
        let mut related: Vec<u32> =
            others.filter_map(|handle| seen.capture.number(handle)).filter(|n| Some(*n) != target).collect();
        related.dedup();
        what.extend(related.iter().map(|n| format!("({})", seen.page.label(*n))));
        let nodes = || target.iter().chain(&related).filter_map(|n| seen.page.get(*n));
        let may_commit = cx.ledger.mode() == StepMode::Committing;
        intent.commits |=
            may_commit && request.operation != Operation::Hover && nodes().any(|node| node.is(State::Submit));
        intent.url = intent.url.or_else(|| nodes().find_map(|node| node.link.clone()));
        intent.target = target.and_then(|n| view.node(n));
        intent.related = related.iter().filter_map(|n| view.node(*n)).collect();
    }
    Ok((intent, what.join(" ")))
}
