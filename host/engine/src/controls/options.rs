//! Choosing among a control's options: a native select, a radio group, or a list that opens.

use std::sync::Arc;

use itertools::Itertools;
use jevhost_core::text::fold;
use jevhost_core::{Action, Changes, Node, Reason, Typed};

use super::{Wanted, Written};
use crate::Session;
use crate::counsel::{Offer, Ruling, Seen};
use crate::failure::{Failure, Result};
use crate::session::{Deed, Found, Operation};

const OPTIONS_IN_MESSAGE: usize = 8;

impl Session {
    pub(crate) async fn choose_options(&mut self, found: &mut Found, values: Vec<Typed>) -> Result<Vec<Written>> {
        let node = self.node_of(found).await?;
        if node.input.as_deref() == Some("select") {
            let options = self.await_options(found, &values, |seen, own| inner(seen, own, "option")).await?;
            let (handles, labels) =
                (options.iter().map(Found::handle).collect_vec(), self.labels(found, &options, &values));
            let deed = Deed::new(Operation::Select, |target| Action::Choose { target, options: handles.clone() });
            self.perform(found, deed.related(options)).await?;
            return Ok(vec![Written { found: found.clone(), wanted: Wanted::Chosen(labels) }]);
        }
        if node.has_role(&["radiogroup", "group"]) {
            let mut written = Vec::new();
            for mut radio in self.await_options(found, &values, |seen, own| inner(seen, own, "radio")).await? {
                written.push(self.set_toggle(&mut radio, true).await?);
            }
            return Ok(written);
        }
        let mut labels = Vec::new();
        for value in &values {
            let before = self.observe().await?;
            if node.is_writable() {
                self.write_text(found, value.clone(), Operation::Type, true).await?;
            } else if node.role != "listbox" {
                self.perform(found, Deed::click(Operation::Select)).await?;
            }
            let offered = |seen: &Seen, own: Option<u32>| {
                let appeared = Changes::between(&before.capture, &seen.capture).appeared;
                let is_offered =
                    |node: &&Node| node.role == "option" || (appeared.contains(&node.n) && Some(node.n) != own);
                seen.page.nodes().iter().filter(is_offered).map(|node| node.n).collect()
            };
            let mut options = self.await_options(found, std::slice::from_ref(value), offered).await?;
            labels.extend(self.labels(found, &options, &values));
            for option in &mut options {
                self.perform(option, Deed::click(Operation::Select).related([found.clone()])).await?;
            }
        }
        Ok(vec![Written { found: found.clone(), wanted: Wanted::Chosen(labels) }])
    }

    /// What the control should show once these are chosen. A private value stays hidden in it.
    fn labels(&self, control: &Found, options: &[Found], values: &[Typed]) -> Vec<Typed> {
        let mut redactor = self.counsel.redactor();
        redactor.note_write(control.handle(), &values.iter().cloned().collect(), &control.seen.capture);
        options
            .iter()
            .filter_map(|option| Some(redactor.copied(&option.seen.capture.tree.get(option.n?)?.text)))
            .collect()
    }

    /// Waits until each value is one of the options that `offered` finds, given the page and the control's own node.
    async fn await_options(
        &mut self,
        control: &Found,
        values: &[Typed],
        offered: impl Fn(&Seen, Option<u32>) -> Arc<[u32]>,
    ) -> Result<Vec<Found>> {
        let mut patience = self.patience();
        loop {
            let seen = self.observe().await?;
            let own = seen.capture.number(control.handle()).or_else(|| control.on(&seen)?.n);
            let pool = offered(&seen, own);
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
        let (picked, ruling) = if value.is_public() {
            let subject = self.counsel.redactor().sentence(value);
            let seen = self.counsel.see(Arc::clone(&seen.capture));
            let decided = self
                .counsel
                .decide_one(&seen, self.target_inquiry("option", &subject, Offer::Nodes(Arc::clone(pool)), None))
                .await?;
            (decided.node(), decided.ruling)
        } else {
            let named = seen
                .capture
                .tree
                .named(&fold(value.expose()))
                .iter()
                .copied()
                .filter(|n| pool.contains(n))
                .collect_vec();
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
            _ => {
                let some = pool
                    .iter()
                    .filter_map(|n| seen.page.get(*n))
                    .take(OPTIONS_IN_MESSAGE)
                    .map(|node| &node.text)
                    .join(", ");
                Err(Failure::new(Reason::NoSuchOption, format!("{label} has no option {value}; it offers [{some}]")))
            }
        })
    }
}

fn inner(seen: &Seen, outer: Option<u32>, role: &str) -> Arc<[u32]> {
    outer.iter().flat_map(|n| seen.page.descendants(*n)).filter(|node| node.role == role).map(|node| node.n).collect()
}
