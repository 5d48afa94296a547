//! The check that a person asks for by pointing.

use jevhost_browser::{Held, Pointed};
use jevhost_core::State;
use jevhost_flow::{Check, Property, Template};

use super::targets::{node_of, target_of};
use crate::failure::Result;
use crate::policy::PolicyRunner;
use crate::target::Operation;

const LONGEST_TEXT: usize = 120;

pub(super) async fn check_for(
    policies: &PolicyRunner,
    at: &Pointed,
    held: Option<Held>,
    text: Option<String>,
) -> Result<Check> {
    let is_public = |text: &str| policies.observer.redactor().text(text) == text;
    if let Some(text) = text.as_deref().filter(|text| is_public(text)) {
        return Ok(Check::Text(Template::literal(first_words(text))));
    }
    let property = match held {
        Some(Held::On(on)) => Property::Checked(on),
        Some(Held::Text(value)) if is_public(&value) => Property::Value(Template::literal(value)),
        Some(Held::Chosen(labels)) => Property::Value(Template::literal(labels.join(", "))),
        _ if node_of(at).is_some_and(|node| node.is(State::Disabled)) => Property::Enabled(false),
        _ => Property::Visible(true),
    };
    let target = target_of(policies, at, &at.spot, Operation::Inspect).await?;
    Ok(Check::Target { target, properties: vec![property] })
}

fn first_words(text: &str) -> &str {
    let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) else { return text };
    text[..end].rsplit_once(' ').map_or(&text[..end], |(words, _)| words)
}
