//! A write counts once the control shows it.

use std::time::Duration;

use itertools::Itertools;
use jevhost_browser::Inspection;
use jevhost_core::text::fold;
use jevhost_core::{Node, Reason, State, Typed, field_holds};

use crate::Session;
use crate::failure::{Failure, Result};
use crate::session::Found;

/// A page that has come to rest and still shows something else gets this much longer.
const LATE_ANSWER: Duration = Duration::from_secs(3);

/// A control that was set, and what it should now hold.
#[derive(Clone)]
pub(crate) struct Written {
    pub found: Found,
    pub wanted: Wanted,
}

#[derive(Clone)]
pub(crate) enum Wanted {
    Text(Typed),
    Toggle(bool),
    /// The labels of options, as the page spells them.
    Chosen(Vec<Typed>),
}

pub(super) fn toggled(node: &Node) -> Option<bool> {
    let has = |states: [State; 2]| states.into_iter().any(|state| node.is(state));
    has([State::Checked, State::Pressed]).then_some(true).or(has([State::Unchecked, State::Unpressed]).then_some(false))
}

/// Without the arrow, flag or cross that a dropdown draws beside its choice.
fn bare(text: &str) -> String {
    let words = text.trim_matches(|c: char| !c.is_alphanumeric() && !c.is_ascii_graphic());
    fold(if words.is_empty() { text } else { words })
}

impl Wanted {
    pub fn is_held_by(&self, element: &Inspection) -> bool {
        let value = element.value.as_deref().or(element.node.value.as_deref());
        match self {
            Self::Text(text) => field_holds(text.expose(), value.unwrap_or_default()),
            Self::Toggle(on) => toggled(&element.node) == Some(*on),
            Self::Chosen(labels) if element.node.input.as_deref() == Some("select") => labels
                .iter()
                .map(|label| fold(label.expose()))
                .sorted()
                .eq(element.selected.iter().map(|label| fold(label)).sorted()),
            Self::Chosen(labels) => {
                let own = value.into_iter().chain([element.text.as_str()]).filter(|_| element.node.role != "listbox");
                let texts = element.selected.iter().chain(&element.beside).map(String::as_str).chain(own);
                let shown = texts.flat_map(|text| text.split(", ").chain([text])).map(bare).collect_vec();
                labels.iter().all(|label| shown.contains(&bare(label.expose())))
            }
        }
    }
}

impl Session {
    /// Waits until each control shows what it was given.
    pub(crate) async fn confirm(&mut self, mut written: Vec<Written>) -> Result<()> {
        let mut patience = self.patience_of(self.timeout().min(LATE_ANSWER));
        while let Some(failure) = self.first_mismatch(&mut written).await? {
            if !self.pause(&mut patience).await? {
                return Err(failure);
            }
        }
        // One toggle may well set another, as radio buttons do.
        written.retain(|one| !matches!(one.wanted, Wanted::Toggle(_)));
        self.written.retain(|old| written.iter().all(|new| new.found.handle() != old.found.handle()));
        self.written.extend(written);
        Ok(())
    }

    /// Before a click or a key, which may send them: the fields written since the last one still hold their values.
    pub(crate) async fn check_still_written(&mut self) -> Result<Vec<Written>> {
        let mut written = std::mem::take(&mut self.written);
        if written.is_empty() {
            return Ok(written);
        }
        self.first_mismatch(&mut written).await?.map_or(Ok(written), Err)
    }

    /// A control that the page has redrawn is followed. One that it took away, as a code field does when it is full, has nothing to show.
    pub(crate) async fn first_mismatch(&mut self, written: &mut [Written]) -> Result<Option<Failure>> {
        let handles = written.iter().map(|one| one.found.handle()).collect_vec();
        let inspected = self.context().await?.inspect(&handles).await?;
        for (one, mut element) in written.iter_mut().zip(inspected) {
            if element.is_none()
                && let Some(again) = one.found.on(&self.observe().await?)
            {
                element = self.context().await?.inspect(&[again.handle()]).await?.pop().flatten();
                one.found = again;
            }
            if let Some(element) = element.filter(|element| !one.wanted.is_held_by(element)) {
                return Ok(Some(Failure::new(Reason::ValueMismatch, self.mismatch(one, &element))));
            }
        }
        Ok(None)
    }

    fn mismatch(&self, written: &Written, element: &Inspection) -> String {
        let label = written.found.label();
        let wanted = match &written.wanted {
            Wanted::Toggle(on) => return format!("{label} is still {}", if *on { "unchecked" } else { "checked" }),
            Wanted::Text(text) => std::slice::from_ref(text),
            Wanted::Chosen(labels) => labels.as_slice(),
        };
        let shown = element.selected.first().or(element.value.as_ref()).unwrap_or(&element.text);
        // What is left of a private value is no longer known as one.
        let shown = if wanted.iter().all(Typed::is_public) {
            self.quote_field(element, shown)
        } else {
            "something else".to_owned()
        };
        format!("{label} holds {shown}, not {}", wanted.iter().map(|text| self.quote(text)).join(", "))
    }
}
