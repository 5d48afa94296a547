//! `form`: all labels are bound in one request for each state of the page, and then set.

use itertools::Itertools;
use jevhost_core::{Handle, Reason, Typed};
use jevhost_flow::{Target, Value};

use super::fields::field_values;
use crate::action::finish_edits;
use crate::context::{Probe, StepContext};
use crate::controls::{OtherChoices, set};
use crate::failure::{Failure, Result};
use crate::resolver::{Resolution, Search};
use crate::target::{Locator, Operation, ResolvedTarget};

struct Entry {
    locator: Locator,
    values: Vec<Typed>,
}

pub(super) async fn form(cx: &StepContext<'_>, fields: &[(Target, Value)]) -> Result<()> {
    let entry = |(label, value): &(Target, Value)| {
        let values = field_values(cx, label, value)?;
        Ok(Entry { locator: cx.locator(label, Operation::Bind)?.for_values(&values), values })
    };
    let mut pending: Vec<Entry> = fields.iter().map(entry).collect::<Result<_>>()?;
    let mut used = Vec::new();
    cx.recorder.current().has_fields_left = true;
    // Setting some fields may bring up the others.
    while !pending.is_empty() {
        let bindings = cx.wait_until(&cx.deadline(), || bind(cx, &pending, &used)).await?;
        let (mut written, mut left) = (Vec::new(), pending.len());
        for (entry, binding) in std::mem::take(&mut pending).into_iter().zip(bindings) {
            match binding {
                Some(mut found) => {
                    left -= 1;
                    cx.note_pick(&entry.locator, &found);
                    cx.recorder.current().has_fields_left = left > 0;
                    written.extend(set(cx, &mut found, entry.values, OtherChoices::Remove).await?);
                    used.push(found.handle());
                }
                None => pending.push(entry),
            }
        }
        cx.settle().await?;
        finish_edits(cx, written).await?;
    }
    Ok(())
}

/// Waits until some of the labels has its control.
pub(super) async fn await_form(cx: &StepContext<'_>, fields: &[(Target, Value)]) -> Result<()> {
    let entry = |(label, _): &(Target, Value)| {
        Ok(Entry { locator: Locator { sealed: true, ..cx.locator(label, Operation::Bind)? }, values: Vec::new() })
    };
    let entries: Vec<Entry> = fields.iter().map(entry).collect::<Result<_>>()?;
    cx.wait_until(&cx.deadline(), || bind(cx, &entries, &[])).await.map(drop)
}

/// Each entry's control, once at least one entry has one. `used` are the controls of the entries that are done.
async fn bind(cx: &StepContext<'_>, entries: &[Entry], used: &[Handle]) -> Result<Probe<Vec<Option<ResolvedTarget>>>> {
    let locators = entries.iter().map(|entry| &entry.locator).collect_vec();
    let (seen, scope) = cx.observe_region(locators.iter().any(|locator| locator.sealed)).await?;
    let bindings = match cx.resolver.bind(Search { driver: cx.page, seen: &seen, scope }, &locators).await {
        Err(failure) if cx.policies.lacks_judge(&failure) => return Ok(Probe::Retry(failure)),
        bindings => bindings?,
    };
    let bindings = bindings.into_iter().map(Resolution::into_result).collect_vec();
    let bound = bindings.iter().flatten().map(ResolvedTarget::handle);
    if let Some(twice) = bound.chain(used.iter().copied()).duplicates().next() {
        let label = seen.capture.number(twice).map(|n| seen.page.label(n)).unwrap_or_default();
        return Err(Failure::new(Reason::Ambiguous, format!("two labels both mean {label}")));
    }
    let faults = || bindings.iter().filter_map(|binding| binding.as_ref().err());
    if let Some(failure) = faults().find(|failure| failure.reason == Reason::Ambiguous) {
        return Err(failure.clone());
    }
    if bindings.iter().any(Result::is_ok) {
        return Ok(Probe::Ready(bindings.into_iter().map(Result::ok).collect()));
    }
    let reason =
        if faults().all(|failure| failure.reason == Reason::NotFound) { Reason::NotFound } else { Reason::Unsure };
    Ok(Probe::Retry(Failure::new(reason, faults().join("; "))))
}
