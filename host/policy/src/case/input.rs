//! A case's `task` and `input`, in which nodes go by name and all that can be left out is.

use indexmap::IndexMap;
use itertools::Itertools;
use jevhost_core::{Label, Page};
use jiff::Timestamp;
use serde::Deserialize;

use super::request::Request;
use super::{CaseError, Function};
use crate::{Call, Members, NamedFields, View, node_of_key, wit};

/// The time of a case that states none: noon on a Monday.
const USUAL_TIME: &str = "2026-01-05T12:00:00Z";

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "a node's name or number")]
enum NodeName {
    Number(u32),
    Name(String),
}

impl NodeName {
    fn number(&self, page: &Page) -> Result<u32, CaseError> {
        let (name, fitting) = match self {
            Self::Number(n) => (n.to_string(), vec![*n]),
            Self::Name(name) if page.named(name).is_empty() => (name.clone(), node_of_key(name).into_iter().collect()),
            Self::Name(name) => (name.clone(), page.named(name).to_vec()),
        };
        let nodes = fitting.iter().filter_map(|n| page.get(*n)).collect_vec();
        let only =
            nodes.iter().exactly_one().ok().or_else(|| nodes.iter().filter(|node| node.actionable).exactly_one().ok());
        only.map(|node| node.n).ok_or_else(|| {
            CaseError(match nodes.len() {
                0 => format!("its page has no node {name:?}"),
                _ => format!("{name:?} names the nodes {fitting:?}: write one of these numbers"),
            })
        })
    }

    fn node(&self, view: &View) -> Result<wit::Node, CaseError> {
        let n = self.number(view.page())?;
        view.node(n).ok_or_else(|| CaseError(format!("its page has no node {n}")))
    }
}

fn numbers(names: &[NodeName], page: &Page) -> Result<Vec<u32>, CaseError> {
    names.iter().map(|name| name.number(page)).collect()
}

fn nodes(names: &[NodeName], view: &View) -> Result<Vec<wit::Node>, CaseError> {
    names.iter().map(|name| name.node(view)).collect()
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Task {
    step: Option<String>,
    instruction: Option<String>,
    phase: Option<String>,
    until: Option<bool>,
    now: Option<String>,
    inputs: Vec<TaskInput>,
    history: Vec<Event>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct TaskInput {
    name: String,
    #[serde(default)]
    applied: bool,
    readback: Option<String>,
    #[serde(default)]
    shown_in: Vec<NodeName>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Event {
    operation: String,
    target: Option<NodeName>,
    #[serde(default)]
    commit: bool,
}

impl Task {
    pub fn time(&self) -> Result<Timestamp, CaseError> {
        let written = self.now.as_deref().unwrap_or(USUAL_TIME);
        written.parse().map_err(|_| CaseError(format!("write `now` with its offset, as in {USUAL_TIME}")))
    }

    pub fn build(&self, view: &View, call: &Call) -> Result<wit::Task, CaseError> {
        let input = |input: &TaskInput| {
            Ok(wit::Input {
                name: input.name.clone(),
                applied: input.applied,
                readback: input.readback.clone().unwrap_or_else(|| "unobserved".to_owned()),
                shown_in: numbers(&input.shown_in, view.page())?,
                extras: Vec::new(),
            })
        };
        let event = |event: &Event| {
            let target = event.target.as_ref().map(|name| name.node(view)).transpose()?;
            Ok(wit::Event { operation: event.operation.clone(), target, commit: event.commit, extras: Vec::new() })
        };
        let last = if let Call::Assess(evidence) = call { Some(evidence.clone()) } else { None };
        let step = self.step.as_deref().unwrap_or(if last.is_some() { "goal" } else { "click" });
        Ok(wit::Task {
            phase: self.phase.clone(),
            until: self.until,
            inputs: self.inputs.iter().map(input).collect::<Result<_, CaseError>>()?,
            history: self.history.iter().map(event).collect::<Result<_, CaseError>>()?,
            last,
            ..wit::Task::new(step, self.instruction.clone().unwrap_or_default())
        })
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "a list of keys, or a map of keys to descriptions")]
enum Options {
    Keys(Vec<String>),
    Described(IndexMap<String, String>),
}

/// The arguments of all functions. Each reads its own.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Input {
    kind: Option<String>,
    target: Option<NodeName>,
    related: Vec<NodeName>,
    url: Option<String>,
    text: Option<String>,
    request: Option<Request>,
    commits: bool,

    point: Option<String>,
    subject: String,
    vocabulary: Option<String>,
    operation: Option<String>,
    within: Option<NodeName>,
    candidates: Option<Vec<NodeName>>,
    options: Option<Options>,
    scale: Vec<String>,

    appeared: Vec<NodeName>,
    removed: Vec<NodeName>,
    changed: Vec<NodeName>,
    was: Vec<NodeName>,
    requests: Vec<Request>,
    alert: Option<String>,

    message: String,
    controls: Vec<NodeName>,

    proposed: String,
    actual: String,

    /// The attributes of an element.
    element: IndexMap<String, String>,
}

impl Input {
    pub fn named_fields(&self) -> NamedFields {
        self.request.as_ref().map(Request::named_fields).unwrap_or_default()
    }

    pub fn labels_among<'a>(&self, labels: &'a [Label]) -> Vec<&'a Label> {
        labels.iter().filter(|label| label.matches(|name| self.element.get(name).map(String::as_str))).collect()
    }

    /// `None` for `label`, since labels are supplied at load.
    pub fn call(&self, function: Function, view: &View) -> Result<Option<Call>, CaseError> {
        Ok(Some(match function {
            Function::Label => return Ok(None),
            Function::Revise => Call::Revise(vec![self.draft(view)?]),
            Function::Decide => Call::Decide(vec![self.draft(view)?]),
            Function::Assess => Call::Assess(self.evidence(view)?),
            Function::Review => Call::Review(Box::new(self.intent(view)?)),
            Function::Respond => Call::Respond(wit::Dialog {
                kind: self.kind_or(if self.controls.is_empty() { "confirm" } else { "overlay" }),
                message: self.message.clone(),
                controls: nodes(&self.controls, view)?,
                extras: Vec::new(),
            }),
            Function::Grade => Call::Grade {
                point: self.point.clone().unwrap_or_else(|| "choose".to_owned()),
                proposed: self.proposed.clone(),
                actual: self.actual.clone(),
            },
        }))
    }

    fn kind_or(&self, usual: &str) -> String {
        self.kind.as_deref().unwrap_or(usual).to_owned()
    }

    fn intent(&self, view: &View) -> Result<wit::Intent, CaseError> {
        Ok(wit::Intent {
            kind: self.kind_or(if self.request.is_some() { "request" } else { "click" }),
            target: self.target.as_ref().map(|name| name.node(view)).transpose()?,
            related: nodes(&self.related, view)?,
            url: self.url.clone(),
            text: self.text.clone(),
            request: self.request.as_ref().map(Request::build),
            commits: self.commits,
            extras: Vec::new(),
        })
    }

    fn draft(&self, view: &View) -> Result<wit::Draft, CaseError> {
        let point = self.point.as_deref().unwrap_or("target");
        let options = match &self.options {
            Some(Options::Keys(keys)) => keys.iter().map(|key| wit::Alternative::new(key, key)).collect(),
            Some(Options::Described(all)) => all.iter().map(|(key, text)| wit::Alternative::new(key, text)).collect(),
            None if point == "effect" => {
                ["advance", "commit", "forbidden"].map(|key| wit::Alternative::new(key, key)).into()
            }
            None => Vec::new(),
        };
        let shape = match (point, &self.candidates) {
            ("claim" | "branch" | "outcome", _) => wit::Shape::YesNo,
            ("rate", _) => wit::Shape::Score(self.scale.clone()),
            (_, Some(names)) => wit::Shape::pick(Some(view.pool(numbers(names, view.page())?)), options),
            _ if point == "choose" || !options.is_empty() => wit::Shape::pick(None, options),
            _ => wit::Shape::pick(Some(view.pool(Members::Actionable)), options),
        };
        let operation = self.operation.clone().or_else(|| (point == "target").then(|| "click".to_owned()));
        let node = self.target.as_ref().map(|name| name.number(view.page())).transpose()?;
        let extras = [("operation", operation), ("node", node.map(|n| n.to_string()))];
        Ok(wit::Draft {
            name: self.vocabulary.clone(),
            scope: self.within.as_ref().map(|name| name.number(view.page())).transpose()?,
            extras: extras.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect(),
            ..wit::Draft::new("draft", point, &self.subject, shape)
        })
    }

    fn evidence(&self, view: &View) -> Result<wit::Evidence, CaseError> {
        let before = view.before.as_ref().map(|sight| &sight.page);
        let earlier = |names: &[NodeName]| match before {
            Some(page) => numbers(names, page),
            None if names.is_empty() => Ok(Vec::new()),
            None => Err(CaseError("`removed` and `was` name nodes of the page that `before` gives".to_owned())),
        };
        Ok(wit::Evidence {
            url_before: before.unwrap_or(view.page()).url().to_owned(),
            appeared: view.pool(numbers(&self.appeared, view.page())?),
            changed: view.pool(numbers(&self.changed, view.page())?),
            removed: view.pool_before(earlier(&self.removed)?),
            was: view.pool_before(earlier(&self.was)?),
            requests: self.requests.iter().map(Request::build).collect(),
            extras: self.alert.iter().map(|alert| ("alert".to_owned(), alert.clone())).collect(),
        })
    }
}
