//! How `extract` is told what to copy: by a description, which a policy decides, or by a selector.

use std::collections::HashMap;

use itertools::Itertools;
use jevhost_core::text::quoted;
use jevhost_core::{Handle, Node, Reason, Typed};
use jevhost_flow::Target;

use crate::context::StepContext;
use crate::failure::{Failure, Result};
use crate::page::Observation;

pub(super) struct Pointer {
    /// The description, redacted, or the selector as the flow spells it.
    pub words: String,
    pub selector: Option<Typed>,
}

impl Pointer {
    pub fn of(cx: &StepContext<'_>, target: &Target) -> Result<Self> {
        Ok(match target {
            Target::Sentence(sentence) => Self { words: cx.sentence(sentence)?, selector: None },
            Target::Css(selector) => Self { words: target.to_string(), selector: Some(cx.scope.text(selector)?) },
        })
    }
}

/// What is to be copied, unredacted. An element that is no node of the capture has the number of the nearest that is.
#[derive(Clone)]
pub(super) struct Source {
    pub node: Node,
    pub handle: Handle,
}

impl Source {
    pub fn at(seen: &Observation, n: u32) -> Option<Self> {
        Some(Self { node: seen.capture.tree.get(n)?.clone(), handle: seen.capture.handle(n)? })
    }
}

/// The visible elements that a selector matches.
pub(super) async fn select(cx: &StepContext<'_>, seen: &Observation, selector: &Typed) -> Result<Vec<Source>> {
    let adapter = cx.page.adapter().await?;
    let targets = adapter.select(selector.expose()).await?;
    let inspected = adapter.inspect(&targets.iter().map(|target| target.handle).collect_vec()).await?;
    let numbers: HashMap<Handle, u32> = seen.capture.handles.iter().copied().zip(1..).collect();
    let sources = targets.iter().zip(inspected).filter_map(|(target, element)| {
        let element = element.filter(|element| element.visible)?;
        let n = target.reviewed.and_then(|reviewed| numbers.get(&reviewed)).copied().unwrap_or_default();
        let frame = seen.capture.tree.get(n).map_or(0, |node| node.frame);
        let value = element.node.is_field().then(|| element.node.value.clone().unwrap_or_default());
        Some(Source { node: Node { n, frame, text: element.text, value, ..element.node }, handle: target.handle })
    });
    Ok(sources.collect())
}

/// For each place, the one source inside it, if there is any. `None` is the whole page.
pub(super) fn one_in_each(
    seen: &Observation,
    sources: &[Source],
    places: &[Option<u32>],
    pointer: &Pointer,
) -> Result<Vec<Option<Source>>> {
    let sorted = sources.iter().sorted_by_key(|source| source.node.n).collect_vec();
    let one_in = |place: &Option<u32>| {
        let start = place.map_or(0, |n| sorted.partition_point(|source| source.node.n < n));
        let is_inside = |source: &&&Source| place.is_none_or(|n| seen.page.contains(n, source.node.n));
        match sorted[start..].iter().take_while(is_inside).at_most_one() {
            Ok(source) => Ok(source.map(|source| Source::clone(source))),
            Err(all) => {
                let message =
                    format!("{} matches {} elements, and must match one", quoted(&pointer.words), all.count());
                Err(Failure::new(Reason::Ambiguous, message))
            }
        }
    };
    places.iter().map(one_in).collect()
}
