//! Steps, as plain data that a file, a program or an agent can make.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;

use crate::{Template, Value};

/// Where something stands. What was made in code has an empty file and line 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// As the user would name it, from the working folder.
    pub file: Arc<Path>,
    pub line: u32,
}

impl Default for Place {
    fn default() -> Self {
        Self { file: Path::new("").into(), line: 0 }
    }
}

impl Place {
    /// Paths are relative to the file that names them.
    pub fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        self.file.parent().unwrap_or(Path::new("")).join(path.strip_prefix(".").unwrap_or(path))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub place: Place,
    pub kind: StepKind,
    pub modifiers: Modifiers,
}

impl From<StepKind> for Step {
    fn from(kind: StepKind) -> Self {
        Self { place: Place::default(), kind, modifiers: Modifiers::default() }
    }
}

/// What may stand beside a step.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Modifiers {
    /// `as:`, the name under which its output is kept.
    pub output: Option<String>,
    pub within: Option<Target>,
    pub timeout: Option<Duration>,
    pub optional: bool,
    pub dialog: Option<DialogAnswer>,
    pub commit: Option<bool>,
    pub threshold: Option<f64>,
    /// The step passes only if the site or the form refuses what it sends.
    pub rejected: bool,
    /// Beside `if`, `ask`, `choose` and `rate`: judged in place of the page.
    pub state: Option<Template>,
    /// Beside the same steps: what a person decided.
    pub actual: Option<Actual>,
}

/// A path in a step is a [`Template`]: expand it, then give it to [`Place::resolve`].
#[derive(Debug, Clone, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum StepKind {
    Goto {
        url: Template,
        status: Option<u16>,
    },
    Back {
        status: Option<u16>,
    },
    Reload {
        status: Option<u16>,
    },
    Click(Target),
    DblClick(Target),
    RightClick(Target),
    Hover(Target),
    Fill {
        target: Target,
        value: Template,
    },
    Type {
        target: Target,
        value: Template,
    },
    /// The value is a text or a list of texts.
    Select {
        target: Target,
        value: Value,
    },
    Check(Target),
    Uncheck(Target),
    /// Labels, each with a text or a list of texts.
    Form(Vec<(Target, Value)>),
    Press(Template),
    /// The files are a text or a list of texts.
    Upload {
        target: Target,
        files: Value,
    },
    Download {
        target: Target,
        to: Option<Template>,
    },
    Drag {
        source: Target,
        target: Target,
    },
    Scroll(ScrollTo),
    Tab(Tab),
    Act {
        instruction: Template,
        value: Option<Template>,
    },
    Expect(Vec<Template>),
    Assert(Vec<Check>),
    Wait(Condition),
    Ask(Template),
    Choose {
        question: Template,
        options: Options,
        is: Option<Template>,
    },
    Rate {
        question: Template,
        scale: Options,
        at_least: Option<Template>,
    },
    Extract {
        fields: IndexMap<String, Field>,
        each: Option<Template>,
    },
    If {
        condition: Condition,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    /// The list is written out, or is one reference.
    For {
        list: Value,
        steps: Vec<Step>,
    },
    Repeat {
        until: Check,
        max: u32,
        steps: Vec<Step>,
    },
    Goal(Goal),
    /// The steps see all that the including file sees, and `with` above it.
    Include {
        file: PathBuf,
        with: IndexMap<String, Value>,
        steps: Vec<Step>,
    },
    Screenshot(Template),
}

impl StepKind {
    /// Its key in a flow, such as `dblclick`.
    pub fn name(&self) -> &'static str {
        self.into()
    }

    /// The steps directly inside it.
    pub fn children(&self) -> impl Iterator<Item = &Step> {
        let (first, second): (&[Step], &[Step]) = match self {
            Self::If { then, otherwise, .. } => (then, otherwise),
            Self::For { steps, .. } | Self::Repeat { steps, .. } | Self::Include { steps, .. } => (steps, &[]),
            _ => (&[], &[]),
        };
        first.iter().chain(second)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Target {
    Sentence(Template),
    /// Without its `css=`. Only the caller's own text makes one: an expanded value never does.
    Css(Template),
}

/// As a flow spells it.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sentence(sentence) => sentence.fmt(f),
            Self::Css(selector) => write!(f, "css={selector}"),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Check {
    Text(Template),
    NoText(Template),
    Url(Template),
    Title(Template),
    /// All must hold. There is at least one.
    Target {
        target: Target,
        properties: Vec<Property>,
    },
    Equals {
        value: Template,
        expected: Template,
    },
    /// The pattern is a regular expression.
    Matches {
        value: Template,
        pattern: Template,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum Property {
    Value(Template),
    Text(Template),
    Checked(bool),
    Enabled(bool),
    Visible(bool),
    /// A whole number, once expanded.
    Count(Template),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Condition {
    /// A claim for `wait`, a question for `if`.
    Sentence(Template),
    Check(Check),
}

#[derive(Debug, Clone, PartialEq)]
pub enum ScrollTo {
    Top,
    Bottom,
    Target(Target),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Tab {
    First,
    Last,
    Close,
    Matching(Template),
}

/// The options of `choose`, or the scale of `rate`.
#[derive(Debug, Clone, PartialEq)]
pub enum Options {
    /// A list of labels, a map of key to description (`choose` only), or one reference to either.
    Own(Value),
    Vocabulary(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub description: Template,
    pub kind: FieldKind,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum FieldKind {
    #[default]
    Text,
    Number,
    Link,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Goal {
    pub task: Template,
    pub values: GoalValues,
    pub until: Option<Check>,
    pub max_steps: Option<u32>,
    /// True unless the goal says `private: false`.
    pub private: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum GoalValues {
    /// A map, which may be empty, or one reference to a map.
    Given(Value),
    /// `values: row`: every column of the data row.
    Row,
}

#[derive(Debug, Clone, PartialEq)]
pub enum DialogAnswer {
    Accept,
    Dismiss,
    Text(Template),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Actual {
    Value(Template),
    /// Under `watch`: the control that holds the person's decision.
    Target(Target),
}
