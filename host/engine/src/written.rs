//! Controls that have been set, and what each should hold.

use itertools::Itertools;
use jevhost_browser::Inspection;
use jevhost_core::text::fold;
use jevhost_core::{Node, State, Typed, field_holds};
use jevhost_value::{Locale, Match};
use parking_lot::Mutex;

use crate::target::ResolvedTarget;

/// A control that was set, and what it should now hold.
#[derive(Clone)]
pub(crate) struct Written {
    pub found: ResolvedTarget,
    pub wanted: Wanted,
}

#[derive(Clone)]
pub(crate) enum Wanted {
    Text(Typed),
    Toggle(bool),
    /// The labels of options, as the page spells them.
    Chosen(Vec<Typed>),
}

pub(crate) fn toggled(node: &Node) -> Option<bool> {
    let has = |states: [State; 2]| states.into_iter().any(|state| node.is(state));
    has([State::Checked, State::Pressed]).then_some(true).or(has([State::Unchecked, State::Unpressed]).then_some(false))
}

/// Without the arrow, flag or cross that a dropdown draws beside its choice.
fn bare(text: &str) -> String {
    let words = text.trim_matches(|c: char| !c.is_alphanumeric() && !c.is_ascii_graphic());
    // A sign that stands apart, as in `# garden`, is a mark of the chip.
    let is_marked = |(sign, rest): &(&str, &str)| {
        sign.chars().count() == 1 && sign.starts_with(['#', '@', '*']) && !rest.is_empty()
    };
    let words = words.split_once(' ').filter(is_marked).map_or(words, |(_, rest)| rest);
    fold(if words.is_empty() { text } else { words })
}

impl Wanted {
    /// The `locale` is needed only for a text that the control has rewritten.
    pub fn is_held_by(&self, element: &Inspection, locale: impl FnOnce() -> Locale) -> bool {
        let value = element.value.as_deref().or(element.node.value.as_deref());
        match self {
            Self::Text(text) if value == Some(text.expose()) => true,
            Self::Text(text) => field_holds(text.expose(), value.unwrap_or_default(), &locale()) == Match::Equal,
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

/// Whether two targets are one control, or a segmented field and one of its boxes.
fn overlap(one: &ResolvedTarget, other: &ResolvedTarget) -> bool {
    let is_box_of = |part: &ResolvedTarget, field: &ResolvedTarget| {
        let parent = part.node().and_then(|node| node.parent).and_then(|n| part.seen.capture.handle(n));
        parent == Some(field.handle()) && field.node().is_some_and(|node| node.input.as_deref() == Some("segments"))
    };
    one.handle() == other.handle() || is_box_of(one, other) || is_box_of(other, one)
}

/// The fields that were written since the last click or key, which may send them.
#[derive(Default)]
pub(crate) struct UnsentFields(Mutex<Vec<Written>>);

impl UnsentFields {
    /// A later value of a field replaces an earlier one. Toggles are left out, as one may set another.
    pub fn add(&self, mut written: Vec<Written>) {
        written.retain(|one| !matches!(one.wanted, Wanted::Toggle(_)));
        let mut unsent = self.0.lock();
        unsent.retain(|old| written.iter().all(|new| !overlap(&new.found, &old.found)));
        unsent.extend(written);
    }

    pub fn take(&self) -> Vec<Written> {
        std::mem::take(&mut self.0.lock())
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }
}
