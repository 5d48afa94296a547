use std::fmt;

use indexmap::IndexMap;
use jevhost_flow::{self as flow, GoalValues, Part, Template, Value};

/// What goes into a field: a text, `true` or `false` for a checkbox, or a secret by its name.
///
/// A text is entered as it is: `${name}` in it is never expanded.
#[derive(Clone)]
pub struct Input(pub(super) Template);

impl Input {
    /// A secret of the configuration, or one given to [`HostBuilder::secret`](crate::HostBuilder::secret).
    pub fn secret(name: impl Into<String>) -> Self {
        Self(Template { parts: vec![Part::Reference(vec![name.into()])] })
    }
}

impl From<&str> for Input {
    fn from(text: &str) -> Self {
        Self(Template::literal(text))
    }
}

impl From<String> for Input {
    fn from(text: String) -> Self {
        Self(Template::literal(text))
    }
}

impl From<&String> for Input {
    fn from(text: &String) -> Self {
        Self(Template::literal(text))
    }
}

impl From<bool> for Input {
    fn from(is_on: bool) -> Self {
        is_on.to_string().into()
    }
}

/// It may be private, so it is not shown.
impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").finish_non_exhaustive()
    }
}

/// A task whose clicks and fields are found on the way, for [`Page::goal`](crate::Page::goal).
#[derive(Debug, Clone)]
pub struct Goal {
    task: String,
    values: IndexMap<String, Input>,
    until_text: Option<String>,
    max_steps: Option<u32>,
}

impl Goal {
    /// Such as "Add a supplier and save it".
    pub fn new(task: impl Into<String>) -> Self {
        Self { task: task.into(), values: IndexMap::new(), until_text: None, max_steps: None }
    }

    /// A value that the task must enter. The judge and the policies see only its name.
    #[must_use]
    pub fn value(mut self, name: impl Into<String>, value: impl Into<Input>) -> Self {
        self.values.insert(name.into(), value.into());
        self
    }

    /// The goal is complete only once the page shows this text.
    #[must_use]
    pub fn until_text(self, text: impl Into<String>) -> Self {
        Self { until_text: Some(text.into()), ..self }
    }

    /// The most actions that it may take.
    #[must_use]
    pub fn max_steps(self, most: u32) -> Self {
        Self { max_steps: Some(most), ..self }
    }

    pub(super) fn into_step(self) -> flow::Goal {
        let values = self.values.into_iter().map(|(name, value)| (name, Value::Text(value.0)));
        flow::Goal {
            task: Template::literal(self.task),
            values: GoalValues::Given(Value::Map(values.collect())),
            until: self.until_text.map(|text| flow::Check::Text(Template::literal(text))),
            max_steps: self.max_steps,
            private: true,
        }
    }
}
