//! Writing a goal's inputs, and what must be so before a form is sent.

use std::path::PathBuf;

use itertools::Itertools;
use jevhost_browser::Effects;
use jevhost_core::text::fold;
use jevhost_core::{Action, Node, Reason, State, Tree, Typed};
use jevhost_policy::wit;

use super::input::Placed;
use super::moves::Ground;
use super::{Leftover, Progress, Pursuit};
use crate::controls::{Wanted, Written};
use crate::counsel::{Ruling, Seen};
use crate::failure::{Failure, Result};
use crate::session::{Deed, Found, Operation};

/// A field that loses its value, as when another is changed, is written once more.
const MOST_WRITES: u32 = 2;

impl Pursuit<'_> {
    /// In the page's order, as a person would: a later field may depend on an earlier one.
    pub(super) async fn write(&mut self, seen: &Seen, bindings: Vec<(usize, u32)>) -> Result<()> {
        self.note_named(seen.capture.tree.nodes());
        let mut unconfirmed = Vec::new();
        for (index, n) in bindings.into_iter().sorted_by_key(|(_, n)| *n) {
            let mut control = Found::at(seen, n)?;
            let values = self.inputs[index].values.clone();
            let written = if let Some(radio) = radio_for(&seen.capture.tree, n, &values) {
                control = Found::at(seen, radio)?;
                vec![self.session.set_toggle(&mut control, true).await?]
            } else if control.node().is_some_and(|node| node.input.as_deref() == Some("file")) {
                self.upload(&mut control, index).await?
            } else {
                self.session.set(&mut control, values).await?
            };
            self.session.note_event(seen, "fill", Some(n), false);
            unconfirmed.push(index);
            let rank = self.session.counsel.current().task.history.len();
            self.inputs[index].writes += 1;
            self.inputs[index].placed = Some(Placed { control, written, rank });
        }
        self.session.context().await?.settle(self.session.timeout()).await?;
        for index in unconfirmed {
            let written = self.inputs[index].placed.iter().flat_map(|placed| placed.written.clone()).collect_vec();
            // Text shows at once, so that waiting would not mend it.
            let is_text = written.iter().all(|one| matches!(one.wanted, Wanted::Text(_)));
            if !(is_text && self.forget_if_lost(index).await?) {
                self.session.confirm(written).await.inspect_err(|_| self.inputs[index].placed = None)?;
            }
        }
        self.session.taken(&Effects::default()).await
    }

    async fn upload(&mut self, control: &mut Found, index: usize) -> Result<Vec<Written>> {
        let input = &self.inputs[index];
        let files: Vec<PathBuf> = input.values.iter().map(|file| self.place.resolve(file.expose())).collect();
        if !files.iter().all(|file| file.is_file()) {
            return Err(Failure::new(Reason::MissingFile, format!("the input {} does not name a file", input.name)));
        }
        let deed = Deed::new(Operation::Upload, |target| Action::Upload { target, files: files.clone() });
        match self.session.perform(control, deed).await?.uploaded {
            true => Ok(Vec::new()),
            false => Err(Failure::new(Reason::WrongControl, format!("{} did not take the file", control.label()))),
        }
    }

    /// Makes an input pending again if its control no longer holds it.
    async fn forget_if_lost(&mut self, index: usize) -> Result<bool> {
        let input = &mut self.inputs[index];
        let Some(placed) = input.placed.as_mut().filter(|_| !input.is_saved) else { return Ok(false) };
        let Some(mismatch) = self.session.first_mismatch(&mut placed.written).await? else { return Ok(false) };
        input.placed = None;
        if input.writes < MOST_WRITES { Ok(true) } else { Err(mismatch) }
    }

    /// `None` if the control at `n` may send its form.
    pub(super) async fn hold_back(
        &mut self,
        ground: &Ground<'_>,
        n: Option<u32>,
        leftovers: &[Leftover],
    ) -> Result<Option<Progress>> {
        let seen = ground.seen;
        let mut has_lost = false;
        for index in 0..self.inputs.len() {
            has_lost |= self.forget_if_lost(index).await?;
        }
        if has_lost {
            return Ok(Some(Progress::Onward));
        }
        let is_homeless =
            |(index, verdict): &&Leftover| self.inputs[*index].is_pending() && verdict.ruling != Ruling::Later;
        let homeless = leftovers.iter().filter(is_homeless).cloned().collect_vec();
        let form = n.and_then(|n| seen.page.get(n)?.form);
        let forms = ground.held.iter().filter_map(|n| seen.page.get(*n)).map(|field| field.form).collect_vec();
        let failure = if !homeless.is_empty() {
            Some(self.unplaced(seen, &homeless))
        } else if forms.iter().chain([&form]).flatten().unique().count() > 1 {
            let button = seen.page.label(n.unwrap_or_default());
            Some(Failure::new(Reason::Ambiguous, format!("{button} does not belong to the form that holds the inputs")))
        } else {
            form.map(Some).or(forms.first().copied()).and_then(|form| missing_values(seen, form))
        };
        Ok(failure.map(Progress::Stuck))
    }

    pub(super) fn unplaced(&self, seen: &Seen, leftovers: &[Leftover]) -> Failure {
        let tell = |(index, verdict): &Leftover| {
            let (input, fields) =
                (&self.inputs[*index], verdict.nodes().take(4).map(|n| seen.page.describe(n)).join("; "));
            match verdict.ruling {
                Ruling::Ambiguous => format!("more than one field fits the input {}: {fields}", input.name),
                Ruling::Unsure => format!("no field is certain for the input {}: {}", input.name, verdict.why),
                _ if input.is_quoted => format!("{} was neither found nor typed", input.name),
                _ => format!("the input {} has no field: {}", input.name, verdict.why),
            }
        };
        let is_ambiguous = leftovers.iter().any(|(_, verdict)| verdict.ruling == Ruling::Ambiguous);
        Failure::new(
            if is_ambiguous { Reason::Ambiguous } else { Reason::MissingInput },
            leftovers.iter().map(tell).join("; "),
        )
    }

    /// A quotation that is not typed must name something that the goal works on.
    pub(super) fn note_named(&mut self, nodes: &[Node]) {
        for input in self.inputs.iter_mut().filter(|input| input.is_quoted && input.is_pending()) {
            input.is_found = input.is_shown_by(nodes);
        }
    }
}

impl crate::Session {
    /// Tells the policies of something that the running step does.
    pub(crate) fn note_event(&self, seen: &Seen, operation: &str, n: Option<u32>, commit: bool) {
        let view = jevhost_policy::View::new(seen.page.clone(), false);
        let event = wit::Event {
            operation: operation.to_owned(),
            target: n.and_then(|n| view.node(n)),
            commit,
            extras: Vec::new(),
        };
        self.counsel.current().task.history.push(event);
    }
}

/// Of the radio buttons that stand in a row with node `n`, the one that is named like the value.
fn radio_for(tree: &Tree, n: u32, values: &[Typed]) -> Option<u32> {
    let [value] = values else { return None };
    let fields = tree.nodes().iter().filter(|node| node.is_field()).collect_vec();
    let mut runs = fields.split(|field| field.role != "radio");
    let run = runs.find(|run| run.iter().any(|radio| radio.n == n))?;
    run.iter().filter(|radio| fold(&radio.text) == fold(value.expose())).map(|radio| radio.n).exactly_one().ok()
}

/// The same control on a later page.
pub(super) fn locate(control: &Found, seen: &Seen) -> Option<u32> {
    seen.capture.number(control.handle()).or_else(|| control.on(seen)?.n)
}

/// Names the required fields of a form that hold nothing.
pub(super) fn missing_values(seen: &Seen, form: Option<u32>) -> Option<Failure> {
    let is_blank = |node: &Node| node.is(State::Empty) || (node.role == "checkbox" && node.is(State::Unchecked));
    let is_missing = |node: &&Node| {
        node.form == form
            && node.is(State::Required)
            && is_blank(node)
            && !node.is(State::Disabled)
            && !node.is(State::Covered)
    };
    let labels = seen.page.nodes().iter().filter(is_missing).map(|node| seen.page.label(node.n)).join(", ");
    (!labels.is_empty())
        .then(|| Failure::new(Reason::MissingInput, format!("no value was given for the required {labels}")))
}
