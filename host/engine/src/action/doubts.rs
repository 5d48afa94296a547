//! What the page shows against a write whose answer was good: a form that came back, a complaint, or the sign-in page.

use jevhost_core::{Changes, Node, State};

use crate::context::StepContext;
use crate::failure::Result;
use crate::ledger::{Class, Doubt, Fate, StepMode};
use crate::page::Observation;
use crate::recorder::LastAction;
use crate::written::Written;

/// `before` is the page on which the action was made, and `sent` are the fields that it may have sent.
pub(super) async fn note_doubts(cx: &StepContext<'_>, before: &Observation, sent: &[Written]) -> Result<()> {
    let writes = cx.ledger.step_writes();
    let accepted = writes.iter().rfind(|write| write.class == Class::Write && write.fate == Fate::Accepted);
    let Some(write) = accepted.filter(|_| cx.ledger.mode() == StepMode::Committing) else { return Ok(()) };
    // A page that cannot be read says nothing against the answer, and the next step will report it.
    let Ok(after) = cx.observe().await else { return cx.halt.check() };

    let has_password = |seen: &Observation| seen.page.nodes().iter().any(is_password);
    let is_at_sign_in = write.led_to_password_field() || (write.is_redirected() && has_password(&after));
    // Signing out also leads there, but carries no value and is no row's work.
    let is_save = write.carries_value || (cx.options.row.is_some() && !cx.is_teardown);
    if is_at_sign_in && is_save && !has_password(before) {
        cx.ledger
            .note_doubt(Doubt::Unknown("led to a page that asks for a password, so its effect is unknown".to_owned()));
        return Ok(());
    }

    let still_holds = |one: &Written| {
        let field = one.found.number_on(&after).and_then(|n| after.page.get(n));
        field.is_some_and(|field| !field.is(State::Empty))
    };
    let is_form_open = sent.iter().any(still_holds);
    if is_form_open && let Some(field) = newly_invalid(before, &after) {
        cx.ledger.note_doubt(Doubt::Refused(format!("by marking {} as invalid", after.page.label(field.n))));
        return Ok(());
    }

    let action = LastAction {
        before: before.clone(),
        requests: Vec::new(),
        alert: cx.recorder.last_alert(0),
        may_be_namesake: false,
    };
    if let Some(complaint) = cx.policies.complaint(&after, action, is_form_open).await? {
        cx.ledger.note_doubt(Doubt::Unknown(format!("was answered, but {complaint}, so its effect is unknown")));
    }
    cx.page.keep(&after);
    Ok(())
}

fn newly_invalid<'a>(before: &Observation, after: &'a Observation) -> Option<&'a Node> {
    let Changes { appeared, changed, .. } = Changes::between(&before.capture, &after.capture);
    appeared.into_iter().chain(changed).filter_map(|n| after.page.get(n)).find(|node| node.is(State::Invalid))
}

fn is_password(node: &Node) -> bool {
    node.input.as_deref() == Some("password")
}
