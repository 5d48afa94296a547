//! Fields that were set one after another, as one step.

use itertools::Itertools;
use jevhost_browser::{Held, Pointed};
use jevhost_core::Handle;
use jevhost_flow::{StepKind, Target, Template, Value};

use super::targets::{node_of, observe, target_of};
use crate::failure::Result;
use crate::naming::Namer;
use crate::policy::PolicyRunner;
use crate::target::Operation;

pub(super) struct Field {
    pub at: Pointed,
    pub held: Held,
    /// The page answers its keys, as with suggestions, so it is written key by key.
    pub is_typed: bool,
    /// For a step of its own.
    target: Target,
    label: Option<Label>,
}

/// What `form` calls a field. For a radio button that may be its group, which then takes the button's name.
struct Label {
    words: String,
    control: Handle,
    choice: Option<String>,
}

impl Field {
    pub async fn new(policies: &PolicyRunner, at: Pointed, held: Held) -> Result<Self> {
        let operation = match held {
            Held::Text(_) | Held::Password(_) => Operation::Fill,
            Held::Chosen(_) => Operation::Select,
            Held::On(_) => Operation::Check,
            Held::Files(_) => Operation::Upload,
        };
        let target = target_of(policies, &at, &at.spot, operation).await?;
        // `form` would choose from such a field's list, and not type into it.
        let is_typed = operation == Operation::Fill && node_of(&at).is_some_and(|node| node.is_chooser());
        let label = if is_typed || operation == Operation::Upload { None } else { label_of(policies, &at).await? };
        Ok(Self { at, held, is_typed, target, label })
    }

    pub fn handle(&self) -> Handle {
        self.at.spot.handle
    }

    pub fn holds_text(&self) -> bool {
        matches!(self.held, Held::Text(_) | Held::Password(_))
    }

    fn value(&self) -> Value {
        let text = |text: &str| Value::Text(Template::literal(text));
        match &self.held {
            Held::Text(own) => text(own),
            Held::Password(typed) => text(typed.expose()),
            Held::On(on) => text(if *on { "yes" } else { "no" }),
            Held::Chosen(names) | Held::Files(names) => match names.as_slice() {
                [one] => text(one),
                _ => Value::List(names.iter().map(|name| text(name)).collect()),
            },
        }
    }

    fn in_form(&self) -> Option<(Target, Value)> {
        let Label { words, choice, .. } = self.label.as_ref().filter(|_| !self.is_typed)?;
        let choice = choice.as_ref().map(|choice| Value::Text(Template::literal(choice)));
        Some((Target::Sentence(Template::literal(words)), choice.unwrap_or_else(|| self.value())))
    }

    fn alone(&self) -> StepKind {
        let (target, value) = (self.target.clone(), self.value());
        let text = value.as_text().cloned().unwrap_or_default();
        match self.held {
            Held::On(true) => StepKind::Check(target),
            Held::On(false) => StepKind::Uncheck(target),
            Held::Chosen(_) => StepKind::Select { target, value },
            Held::Files(_) => StepKind::Upload { target, files: value },
            _ if self.is_typed => StepKind::Type { target, value: text },
            _ => StepKind::Fill { target, value: text },
        }
    }
}

/// There is one field at least.
pub(super) fn step_for(fields: &[Field]) -> StepKind {
    match fields {
        [one] if matches!(one.target, Target::Sentence(_)) || one.in_form().is_none() => one.alone(),
        _ => StepKind::Form(fields.iter().filter_map(Field::in_form).collect()),
    }
}

/// `form` binds all of its labels at once, so they must all hold on the page as it was before the first was set.
pub(super) async fn may_join(policies: &PolicyRunner, fields: &[Field], new: &Field) -> Result<bool> {
    let Some(first) = fields.first() else { return Ok(false) };
    let bound = fields.iter().chain([new]).map(|field| {
        let label = field.label.as_ref().filter(|_| !field.is_typed)?;
        Some((label.words.as_str(), first.at.capture.number(label.control)?))
    });
    match bound.collect::<Option<Vec<_>>>().filter(|bound| bound.iter().map(|(_, n)| n).all_unique()) {
        Some(bound) => Namer { policies, seen: &observe(policies, &first.at) }.binds(&bound).await,
        None => Ok(false),
    }
}

async fn label_of(policies: &PolicyRunner, at: &Pointed) -> Result<Option<Label>> {
    let (tree, Some(node)) = (&at.capture.tree, node_of(at)) else { return Ok(None) };
    let is_option = node.role == "radio" && !Operation::Bind.fits(tree, node);
    let group = tree.ancestors(node.n).find(|outer| is_option && Operation::Bind.fits(tree, outer));
    let n = group.unwrap_or(node).n;
    let words = Namer { policies, seen: &observe(policies, at) }.label(n).await?;
    let choice = group.map(|_| node.text.clone());
    Ok(words.zip(at.capture.handle(n)).map(|(words, control)| Label { words, control, choice }))
}
