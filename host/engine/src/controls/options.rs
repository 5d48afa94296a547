//! Choosing among a control's options: a native select, a group of radio buttons or checkboxes, or a list that opens.

use std::sync::Arc;

use itertools::Itertools;
use jevhost_core::text::fold;
use jevhost_core::{Action, Reason, Typed};

use super::{Wanted, Written};
use crate::Session;
use crate::counsel::{Offer, Ruling, Seen};
use crate::failure::{Failure, Result};
use crate::session::{Deed, Found, Operation};

const OPTIONS_IN_MESSAGE: usize = 8;

impl Session {
    pub(crate) async fn choose_options(&mut self, found: &mut Found, values: Vec<Typed>) -> Result<Vec<Written>> {
        self.choose_among(found, values, true).await
    }

    pub(super) async fn choose_among(
        &mut self,
        found: &mut Found,
        values: Vec<Typed>,
        settles: bool,
    ) -> Result<Vec<Written>> {
        let node = self.node_of(found).await?;
        if node.input.as_deref() == Some("select") {
            let options = self.await_options(found, &values, |seen, own| inner(seen, own, &["option"])).await?;
            let (handles, labels) =
                (options.iter().map(Found::handle).collect_vec(), self.labels(found, &options, &values));
            let deed = Deed::new(Operation::Select, |target| Action::Choose { target, options: handles.clone() });
            self.perform(found, deed.related(options).settling(settles)).await?;
            return Ok(vec![Written { found: found.clone(), wanted: Wanted::Chosen(labels) }]);
        }
        if node.has_role(&["radiogroup", "group"]) {
            return self.choose_toggles(found, &values, settles).await;
        }
        self.choose_from_list(found, &node, &values).await
    }

    /// Of a group's checkboxes, those that are not named are turned off, as in a list.
    async fn choose_toggles(&mut self, group: &Found, values: &[Typed], settles: bool) -> Result<Vec<Written>> {
        let chosen = self.await_options(group, values, |seen, own| inner(seen, own, &["radio", "checkbox"])).await?;
        let seen = chosen.first().map_or(&group.seen, |toggle| &toggle.seen).clone();
        let boxes = inner(&seen, seen.capture.number(group.handle()), &["checkbox"]);
        let mut written = Vec::new();
        for &n in boxes.iter().filter(|n| chosen.iter().all(|toggle| toggle.n != Some(**n))) {
            written.push(self.toggle_to(&mut Found::at(&seen, n)?, false, settles).await?);
        }
        for mut toggle in chosen {
            written.push(self.toggle_to(&mut toggle, true, settles).await?);
        }
        Ok(written)
    }

    /// What the control should show once these are chosen. A private value stays hidden in it.
    pub(super) fn labels(&self, control: &Found, options: &[Found], values: &[Typed]) -> Vec<Typed> {
        let mut redactor = self.counsel.redactor();
        redactor.note_write(control.handle(), &values.iter().cloned().collect(), &control.seen.capture);
        options
            .iter()
            .filter_map(|option| Some(redactor.copied(&option.seen.capture.tree.get(option.n?)?.text)))
            .collect()
    }

    /// Waits until each value is one of the options that `offered` finds, given the page and the control's own node.
    pub(super) async fn await_options(
        &mut self,
        control: &Found,
        values: &[Typed],
        offered: impl Fn(&Seen, Option<u32>) -> Arc<[u32]>,
    ) -> Result<Vec<Found>> {
        let mut patience = self.patience();
        loop {
            let seen = self.observe().await?;
            let pool = offered(&seen, own_node(control, &seen));
            let mut picks = Vec::new();
            for value in values {
                picks.push(self.pick_option(&seen, &pool, control, value).await?);
            }
            match picks.into_iter().collect() {
                Ok(options) => return Ok(options),
                Err(failure) if !self.pause(&mut patience).await? => return Err(failure),
                Err(_) => {}
            }
        }
    }

    /// No policy may see a private value, so the host compares that itself.
    async fn pick_option(
        &self,
        seen: &Seen,
        pool: &Arc<[u32]>,
        control: &Found,
        value: &Typed,
    ) -> Result<Result<Found>> {
        let (picked, ruling) = if pool.is_empty() {
            (None, Ruling::None)
        } else if value.is_public() {
            let subject = self.counsel.redactor().sentence(value);
            let seen = self.counsel.see(Arc::clone(&seen.capture));
            let inquiry = self.target_inquiry("option", &subject, Offer::Nodes(Arc::clone(pool)), None);
            let decided = self.counsel.decide_one(&seen, inquiry).await?;
            (decided.node(), decided.ruling)
        } else {
            let named = named_in(seen, pool, value);
            (named.iter().copied().exactly_one().ok(), if named.is_empty() { Ruling::None } else { Ruling::Ambiguous })
        };
        let (label, value) = (control.label(), self.quote(value));
        Ok(match (picked, ruling) {
            (Some(n), _) => Ok(Found::at(seen, n)?),
            (_, Ruling::Ambiguous) => {
                Err(Failure::new(Reason::Ambiguous, format!("{label} has more than one option {value}")))
            }
            (_, Ruling::Unsure) => {
                Err(Failure::new(Reason::Unsure, format!("it is not certain which option of {label} is {value}")))
            }
            _ if pool.is_empty() => {
                Err(Failure::new(Reason::NoSuchOption, format!("{label} offers no option for {value}")))
            }
            _ => {
                let some = pool
                    .iter()
                    .filter_map(|n| seen.page.get(*n))
                    .take(OPTIONS_IN_MESSAGE)
                    .map(|node| &node.text)
                    .join(", ");
                let more = if pool.len() > OPTIONS_IN_MESSAGE { ", …" } else { "" };
                Err(Failure::new(
                    Reason::NoSuchOption,
                    format!("{label} has no option {value}; it offers [{some}{more}]"),
                ))
            }
        })
    }
}

pub(super) fn own_node(control: &Found, seen: &Seen) -> Option<u32> {
    seen.capture.number(control.handle()).or_else(|| control.on(seen)?.n)
}

/// The options whose whole text is the value.
pub(super) fn named_in(seen: &Seen, pool: &[u32], value: &Typed) -> Vec<u32> {
    seen.capture.tree.named(&fold(value.expose())).iter().copied().filter(|n| pool.contains(n)).collect()
}

fn inner(seen: &Seen, outer: Option<u32>, roles: &[&str]) -> Arc<[u32]> {
    outer
        .iter()
        .flat_map(|n| seen.page.descendants(*n))
        .filter(|node| node.has_role(roles))
        .map(|node| node.n)
        .collect()
}
