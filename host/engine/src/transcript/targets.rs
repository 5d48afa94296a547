//! What a gesture was aimed at, as the target of a step.

use std::sync::Arc;

use jevhost_browser::{Pointed, Spot};
use jevhost_core::Node;
use jevhost_flow::{Target, Template};

use crate::failure::Result;
use crate::naming::Namer;
use crate::page::Observation;
use crate::policy::PolicyRunner;
use crate::target::Operation;

pub(super) fn node_of(at: &Pointed) -> Option<&Node> {
    at.capture.tree.get(at.capture.number(at.spot.handle)?)
}

pub(super) fn observe(policies: &PolicyRunner, at: &Pointed) -> Observation {
    policies.observer.observe(Arc::clone(&at.capture))
}

/// A sentence that named just this element on the page as it was then, or else its selector.
pub(super) async fn target_of(
    policies: &PolicyRunner,
    at: &Pointed,
    spot: &Spot,
    operation: Operation,
) -> Result<Target> {
    let sentence = match at.capture.number(spot.handle) {
        Some(n) => Namer { policies, seen: &observe(policies, at) }.sentence(n, operation).await?,
        None => None,
    };
    Ok(match sentence {
        Some(sentence) => Target::Sentence(Template::literal(sentence)),
        None => Target::Css(Template::literal(&spot.selector)),
    })
}
