use super::{Meaning, Reader};
use crate::error::{nearest, ticked};
use crate::grammar::steps::{self, BARE, MODIFIERS, VERBS, Verb};
use crate::yaml::{Entry, Fields, Kind, Node};
use crate::{Actual, Config, DialogAnswer, Error, Modifiers, ScrollTo, Step, StepKind, Tab, Value, limits};

impl Reader<'_> {
    pub fn steps(&mut self, node: &Node) -> Result<Vec<Step>, Error> {
        if !matches!(node.kind, Kind::List(_)) {
            return Err(node.expected("a list of steps").hint("start each step with `- `"));
        }
        if self.depth >= limits::STEP_DEPTH {
            return Err(node.error(format_args!("steps nest deeper than the limit of {}", limits::STEP_DEPTH)));
        }
        self.depth += 1;
        let steps = node.each(|step| self.step(step));
        self.depth -= 1;
        steps
    }

    /// Steps, of which there must be one at least.
    pub fn some_steps(&mut self, node: &Node) -> Result<Vec<Step>, Error> {
        Some(self.steps(node)?).filter(|steps| !steps.is_empty()).ok_or_else(|| node.error("there are no steps here"))
    }

    fn step(&mut self, node: &Node) -> Result<Step, Error> {
        self.steps += 1;
        if self.steps > limits::STEPS {
            return Err(node.error(format_args!("the flow has more steps than the limit of {}", limits::STEPS)));
        }
        if let Some(word) = node.as_text() {
            return bare_step(node, word).map(|kind| Step { place: node.place(), ..kind.into() });
        }
        let verb = verb_of(node)?;
        let fields = node.fields(&[&[verb.key], verb.beside, MODIFIERS])?;
        let mut modifiers = self.modifiers(&fields)?;
        let kind = self.kind(verb.key.name, fields.need(verb.key.name)?, &fields)?;
        modifiers.output = fields.read("as", |name| self.new_name(name))?;
        if let Some(name) = &modifiers.output {
            self.define(node, name.clone(), Meaning::Output)?;
        }
        Ok(Step { place: node.place(), kind, modifiers })
    }

    fn modifiers(&mut self, fields: &Fields) -> Result<Modifiers, Error> {
        Ok(Modifiers {
            output: None,
            within: fields.read("within", |node| self.target(node))?,
            timeout: fields.read("timeout", Node::duration)?,
            optional: fields.read("optional", Node::boolean)?.unwrap_or_default(),
            dialog: fields.read("dialog", |node| self.dialog(node))?,
            commit: fields.read("commit", Node::boolean)?,
            rejected: fields.read("rejected", Node::boolean)?.unwrap_or_default(),
            threshold: fields.read("threshold", |node| node.number(0.0..=1.0))?,
            state: fields.read("state", |node| self.template(node))?,
            actual: fields.read("actual", |node| self.actual(node))?,
        })
    }

    fn dialog(&mut self, node: &Node) -> Result<DialogAnswer, Error> {
        if node.is_map() {
            return self.template(node.fields(&[steps::DIALOG])?.need("text")?).map(DialogAnswer::Text);
        }
        Ok(if node.one_of(steps::DIALOG_WORDS)? == "accept" { DialogAnswer::Accept } else { DialogAnswer::Dismiss })
    }

    fn actual(&mut self, node: &Node) -> Result<Actual, Error> {
        if node.is_map() {
            return self.target(node.fields(&[steps::ACTUAL])?.need("target")?).map(Actual::Target);
        }
        self.template(node).map(Actual::Value)
    }

    fn kind(&mut self, verb: &str, node: &Node, beside: &Fields) -> Result<StepKind, Error> {
        let status = beside.read("status", |status| status.number(100..=599))?;
        Ok(match verb {
            "goto" => StepKind::Goto { url: self.url(node)?, status },
            "back" | "reload" if !node.to_json().is_null() && node.to_json() != true => {
                return Err(node.error(format_args!("`{verb}` takes no value")));
            }
            "back" => StepKind::Back { status },
            "reload" => StepKind::Reload { status },
            "click" => StepKind::Click(self.target(node)?),
            "dblclick" => StepKind::DblClick(self.target(node)?),
            "rightclick" => StepKind::RightClick(self.target(node)?),
            "hover" => StepKind::Hover(self.target(node)?),
            "check" => StepKind::Check(self.target(node)?),
            "uncheck" => StepKind::Uncheck(self.target(node)?),
            "fill" | "type" => {
                let fields = node.fields(&[steps::WRITE])?;
                let (target, value) = (self.target(fields.need("target")?)?, self.template(fields.need("value")?)?);
                if verb == "fill" { StepKind::Fill { target, value } } else { StepKind::Type { target, value } }
            }
            "select" => {
                let fields = node.fields(&[steps::SELECT])?;
                StepKind::Select {
                    target: self.target(fields.need("target")?)?,
                    value: self.texts(fields.need("value")?)?,
                }
            }
            "form" => {
                let field = |entry: &Entry| Ok((self.target(&entry.key)?, self.texts(&entry.value)?));
                StepKind::Form(some(node, node.entries()?)?.iter().map(field).collect::<Result<_, Error>>()?)
            }
            "press" => StepKind::Press(self.sentence(node)?),
            "upload" => {
                let fields = node.fields(&[steps::UPLOAD])?;
                let list = fields.need("files")?;
                let files = match list.kind {
                    Kind::List(_) => Value::List(list.each(|file| self.file(file).map(Value::Text))?),
                    _ => Value::Text(self.file(list)?),
                };
                StepKind::Upload { target: self.target(fields.need("target")?)?, files }
            }
            "download" => {
                let fields = node.fields(&[steps::DOWNLOAD])?;
                let to = fields.read("to", |file| self.file(file))?;
                if to.is_none() && self.agent.is_some() {
                    self.loader.config.agent_file(Config::AGENT_DOWNLOADS)?;
                }
                StepKind::Download { target: self.target(fields.need("target")?)?, to }
            }
            "drag" => {
                let fields = node.fields(&[steps::DRAG])?;
                StepKind::Drag {
                    source: self.target(fields.need("source")?)?,
                    target: self.target(fields.need("target")?)?,
                }
            }
            "scroll" => StepKind::Scroll(match node.text()? {
                "top" => ScrollTo::Top,
                "bottom" => ScrollTo::Bottom,
                _ => ScrollTo::Target(self.target(node)?),
            }),
            "tab" => StepKind::Tab(match node.text()? {
                "first" => Tab::First,
                "last" => Tab::Last,
                "close" => Tab::Close,
                _ => Tab::Matching(self.sentence(node)?),
            }),
            "act" => {
                let value = beside.read("value", |value| self.template(value))?;
                StepKind::Act { instruction: self.sentence(node)?, value }
            }
            "expect" => StepKind::Expect(some(node, node.each(|claim| self.sentence(claim))?)?),
            "assert" => StepKind::Assert(some(node, node.each(|check| self.check(check))?)?),
            "wait" if node.duration().is_ok() => {
                let hint = "say what to wait for, as in `wait: {text: Ready}`, with a `timeout` beside it";
                return Err(node.error("`wait` takes a claim or a check, not a time").hint(hint));
            }
            "wait" => StepKind::Wait(self.condition(node)?),
            "ask" => StepKind::Ask(self.sentence(node)?),
            "choose" => self.choose(node)?,
            "rate" => self.rate(node)?,
            "extract" => self.extract(node, beside)?,
            "goal" => StepKind::Goal(self.goal(node)?),
            "if" => self.branch(node, beside)?,
            "for" => self.for_each(node, beside)?,
            "repeat" => self.repeat(node, beside)?,
            "include" => self.include(node, beside)?,
            "screenshot" => StepKind::Screenshot(self.file(node)?),
            _ => return Err(unknown_step(node, verb)),
        })
    }
}

/// Refuses an empty list or mapping, which would pass without doing anything.
pub(super) fn some<T, L: AsRef<[T]>>(node: &Node, items: L) -> Result<L, Error> {
    if items.as_ref().is_empty() { Err(node.error("this cannot be empty")) } else { Ok(items) }
}

fn find_verb(name: &str) -> Option<&'static Verb> {
    VERBS.iter().find(|verb| verb.key.name == name)
}

fn verb_of(step: &Node) -> Result<&'static Verb, Error> {
    let entries = step.entries().map_err(|_| step.expected("a step").hint("write a step such as `click: Save`"))?;
    let mut verbs = entries.iter().filter_map(|entry| Some((find_verb(&entry.name)?, entry)));
    match (verbs.next(), verbs.next()) {
        (Some((verb, _)), None) => Ok(verb),
        (Some((_, first)), Some((_, second))) => Err(second
            .key
            .error(format_args!("`{}` and `{}` stand in one step", first.name, second.name))
            .hint("start each step with its own `- `")),
        (None, _) => Err(match entries.iter().find(|entry| MODIFIERS.iter().all(|key| key.name != &*entry.name)) {
            Some(entry) => unknown_step(&entry.key, &entry.name),
            None => step.error("this step does nothing").hint("if it belongs to the step above, take away its `-`"),
        }),
    }
}

fn bare_step(node: &Node, word: &str) -> Result<StepKind, Error> {
    match word {
        "back" => Ok(StepKind::Back { status: None }),
        "reload" => Ok(StepKind::Reload { status: None }),
        _ => {
            let (first, rest) = word.split_once([':', '：', ' ']).unwrap_or((word, "..."));
            Err(match find_verb(first).filter(|_| !BARE.contains(&first)) {
                Some(_) => node.expected("a step").hint(format_args!("write `{first}: {}`", rest.trim())),
                None => unknown_step(node, word),
            })
        }
    }
}

fn unknown_step(node: &Node, name: &str) -> Error {
    let verbs: Vec<&str> = VERBS.iter().map(|verb| verb.key.name).collect();
    let error = node.error(format_args!("unknown step {}", ticked(name)));
    match VERBS.iter().find(|verb| verb.beside.iter().any(|key| key.name == name)) {
        Some(_) if nearest(name, &verbs).is_none() => error.hint("if it belongs to the step above, take away its `-`"),
        _ => error.suggesting(name, verbs),
    }
}
