//! From a YAML tree to the model, checking each name on the way.

mod check;
mod flow;
pub(crate) mod guards;
mod names;
mod nested;
mod question;
mod step;

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;
pub(crate) use names::{Columns, Meaning};

use crate::error::ticked;
use crate::yaml::{Kind, Node};
use crate::{Agent, Config, Error, Loader, Target, Template, TemplateError, Value};

pub(crate) struct Reader<'a> {
    loader: &'a Loader<'a>,
    /// Later names hide earlier ones.
    pub names: Vec<(String, Meaning)>,
    pub columns: Columns<'a>,
    /// Set if the steps come from one. It may name nodes, and may reach neither the environment nor most files.
    pub agent: Option<Agent<'a>>,
    /// The names from `--set` that nothing has read yet.
    unread: Vec<String>,
    /// The files that are being read, outermost first.
    including: Vec<PathBuf>,
    parsed: HashMap<PathBuf, Node>,
    steps: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(loader: &'a Loader<'a>, columns: Columns<'a>) -> Self {
        let (names, including, parsed) = Default::default();
        let unread = loader.set.keys().cloned().collect();
        Self { loader, names, columns, unread, agent: None, including, parsed, steps: 0, depth: 0 }
    }

    fn template(&mut self, node: &Node) -> Result<Template, Error> {
        self.template_of(node, node.text()?)
    }

    /// A template that is not blank.
    fn sentence(&mut self, node: &Node) -> Result<Template, Error> {
        self.template_of(node, node.words()?)
    }

    fn template_of(&mut self, node: &Node, text: &str) -> Result<Template, Error> {
        let hint = "write `${name}` to read a value, and `$${` for the characters themselves";
        let template: Template = text.parse().map_err(|error: TemplateError| node.error(error).hint(hint))?;
        template.references().try_for_each(|path| self.resolve(node, path))?;
        names::within_limit(node, self.weigh_text(&template))?;
        Ok(template)
    }

    pub fn target(&mut self, node: &Node) -> Result<Target, Error> {
        let text = node.words()?;
        if let Some((agent, number)) = self.agent.zip(text.strip_prefix("n=")) {
            let number = number.trim_start_matches('n').parse().map_err(|_| node.expected("a number after `n=`"))?;
            return (agent.node_words)(number).map(|words| Target::Sentence(Template::literal(words)));
        }
        match text.strip_prefix("css=") {
            Some(selector) if selector.trim().is_empty() => {
                Err(node.error("a selector is missing after `css=`").hint("put the target in quotes if it has a `#`"))
            }
            Some(selector) => self.template_of(node, selector).map(Target::Css),
            None => self.template_of(node, text).map(Target::Sentence),
        }
    }

    fn value(&mut self, node: &Node) -> Result<Value, Error> {
        Ok(match &node.kind {
            Kind::List(_) => Value::List(node.each(|item| self.value(item))?),
            Kind::Map(_) => Value::Map(self.values(node)?),
            _ => Value::Text(self.template(node)?),
        })
    }

    fn values(&mut self, node: &Node) -> Result<IndexMap<String, Value>, Error> {
        node.entries()?.iter().map(|entry| Ok((entry.name.to_string(), self.value(&entry.value)?))).collect()
    }

    /// A text, or a list of texts.
    fn texts(&mut self, node: &Node) -> Result<Value, Error> {
        match node.kind {
            Kind::List(_) => node.each(|item| self.template(item).map(Value::Text)).map(Value::List),
            _ => self.template(node).map(Value::Text),
        }
    }

    /// A reference in the place of a list or a mapping.
    fn reference(&mut self, node: &Node, instead_of: &str) -> Result<Value, Error> {
        let template = node.as_text().map(|_| self.template(node)).transpose()?;
        let reference = template.filter(|template| template.as_reference().is_some());
        reference.map(Value::Text).ok_or_else(|| node.expected(&format!("{instead_of} or one `${{name}}`")))
    }

    /// The path of a file that a step reads or writes.
    fn file(&mut self, node: &Node) -> Result<Template, Error> {
        let template = self.sentence(node)?;
        if self.agent.is_some() {
            let path = template.as_literal().ok_or_else(|| {
                node.error(format_args!("{} may lie outside the configured folder", ticked(&template.to_string())))
                    .hint("write the path out, with no `${...}`")
            })?;
            self.loader.config.agent_file(path)?;
        }
        Ok(template)
    }
}

impl Config {
    /// Where, in the folder of agents, a download with no `to` is kept.
    pub const AGENT_DOWNLOADS: &str = "downloads";

    /// The file that an agent means by a path, if it may use it.
    pub fn agent_file(&self, path: &str) -> Result<PathBuf, Error> {
        let folder = self.mcp_folder.as_deref().ok_or_else(|| {
            Error::new("no folder is set aside for files").hint("the operator sets `mcp: {folder: PATH}`")
        })?;
        let file = folder.join(path);
        if !stays_within(folder, &file) {
            let error = Error::new(format_args!("{} is not a file in the configured folder", ticked(path)));
            return Err(error.hint("write a path below that folder, with no `..`"));
        }
        // A later run in that folder would take it for the operator's.
        if file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(Self::FILE_NAME)) {
            return Err(
                Error::new(format_args!("{} is the name of a configuration", ticked(path))).hint("take another")
            );
        }
        Ok(file)
    }
}

/// Whether a path, which need not exist yet, lies below a folder once links are followed.
pub fn stays_within(folder: &Path, path: &Path) -> bool {
    let (Ok(folder), Ok(path)) = (folder.canonicalize(), std::path::absolute(path)) else { return false };
    let Some(existing) = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()) else { return false };
    let plain = |rest: &Path| rest.components().all(|part| matches!(part, Component::Normal(_)));
    path.strip_prefix(existing).is_ok_and(plain) && existing.canonicalize().is_ok_and(|real| real.starts_with(folder))
}
