//! The types of `wit/policy.wit`.

#[allow(unsafe_code, missing_docs)]
pub(crate) mod bindings {
    wasmtime::component::bindgen!({
        path: "wit",
        world: "extended",
        imports: { default: trappable },
        exports: { default: async },
        additional_derives: [PartialEq, serde::Serialize, serde::Deserialize],
    });
}

pub use bindings::exports::jevhost::policy::about::Manifest;
pub use bindings::exports::jevhost::policy::decider::Verdict;
pub use bindings::exports::jevhost::policy::dialogs::Dialog;
pub use bindings::exports::jevhost::policy::guard::Intent;
pub use bindings::exports::jevhost::policy::labels::Label;
pub use bindings::jevhost::policy::host::{Found, Location, Query};
pub use bindings::jevhost::policy::types::{
    Alternative, Answer, Draft, Edit, Event, Evidence, Extras, Input, Node, Pick, Pool, Question, Rect, Request, Shape,
    Task,
};

/// The interface, as authors get it.
pub const SOURCE: &str = include_str!("../wit/policy.wit");

/// The value of one key of a record's `extras`.
pub fn extra<'a>(extras: &'a [(String, String)], key: &str) -> Option<&'a str> {
    extras.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
}

impl Task {
    /// A task about which nothing has been done yet.
    pub fn new(step: impl Into<String>, instruction: impl Into<String>) -> Self {
        Self {
            step: step.into(),
            instruction: instruction.into(),
            phase: None,
            inputs: Vec::new(),
            history: Vec::new(),
            until: None,
            last: None,
            extras: Vec::new(),
        }
    }
}

impl Draft {
    /// A draft about the whole page, with no edit.
    pub fn new(id: impl Into<String>, point: impl Into<String>, subject: impl Into<String>, shape: Shape) -> Self {
        let (id, point, subject) = (id.into(), point.into(), subject.into());
        Self { id, point, name: None, subject, shape, scope: None, edit: None, extras: Vec::new() }
    }
}

impl Shape {
    /// A choice among the nodes of a pool, and then these options.
    pub fn pick(pool: Option<Pool>, options: Vec<Alternative>) -> Self {
        Self::Choice(Pick { pool, options, extras: Vec::new() })
    }
}

impl Alternative {
    /// An option that is no node.
    pub fn new(key: impl Into<String>, description: impl Into<String>) -> Self {
        Self { key: key.into(), description: description.into(), node: None, operation: None, extras: Vec::new() }
    }
}

impl Edit {
    /// An edit that changes nothing.
    pub fn new(draft: impl Into<String>) -> Self {
        Self {
            draft: draft.into(),
            subject: None,
            instructions: None,
            hints: Vec::new(),
            without: Vec::new(),
            options: Vec::new(),
            threshold: None,
            settled: None,
            must_ask: false,
            why: String::new(),
            extras: Vec::new(),
        }
    }
}

impl Intent {
    /// An intent with no target, that commits nothing.
    pub fn new(kind: impl Into<String>) -> Self {
        Self {
            kind: kind.into(),
            target: None,
            related: Vec::new(),
            url: None,
            text: None,
            request: None,
            commits: false,
            extras: Vec::new(),
        }
    }
}
