mod browser;
mod call;
mod flow;

use std::path::Path;

use indexmap::IndexMap;
use jevhost_core::Secret;
use serde_json::json;
use url::Url;

use crate::reader::{Columns, Meaning, Reader};
use crate::yaml::Node;
use crate::{Agent, Config, Data, Error, Flow, PolicyEntry, Step, Target, Template, Wanted};

/// Reads flows under a configuration and the flags of a run.
#[derive(Debug, Clone)]
pub struct Loader<'a> {
    pub config: &'a Config,
    /// `--set`.
    pub set: IndexMap<String, String>,
    /// `--base-url`; at first, the configuration's.
    pub base_url: Option<Url>,
    /// `--policy` and `--shadow`, highest first.
    pub policies: Vec<PolicyEntry>,
    /// Those that a program holds. They stand in for the configuration's of the same name.
    pub secrets: Vec<Secret>,
}

impl<'a> Loader<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self {
            config,
            set: IndexMap::new(),
            base_url: config.base_url.clone(),
            policies: Vec::new(),
            secrets: Vec::new(),
        }
    }

    pub fn load(&self, file: &Path) -> Result<Flow, Error> {
        self.reader(Columns::None).flow(self, file, &Node::load(file)?)
    }

    /// Reads a flow's text as if it stood in `file`.
    pub fn parse(&self, file: &Path, text: &str) -> Result<Flow, Error> {
        self.reader(Columns::None).flow(self, file, &Node::parse(file, text.to_owned())?)
    }

    /// Reads a flow and its data, and checks each against the other.
    pub fn load_with_data(
        &self,
        file: &Path,
        data: &Path,
        encoding: Option<&str>,
        sheet: Option<&str>,
    ) -> Result<(Flow, Data), Error> {
        let root = Node::load(file)?;
        let mut first_pass =
            self.reader(Columns::Wanted(Wanted { sheet: sheet.map(str::to_owned), ..Wanted::default() }));
        first_pass.flow(self, file, &root)?;
        let wanted = if let Columns::Wanted(wanted) = first_pass.columns { wanted } else { Wanted::default() };
        let data = Data::load(data, encoding, &wanted)?;
        Ok((self.reader(Columns::Known(&data)).flow(self, file, &root)?, data))
    }

    /// A flow with no steps, for a page that a command, a program or an agent drives.
    pub fn blank(&self) -> Result<Flow, Error> {
        self.reader(Columns::None).blank(self)
    }

    /// The same, at the URL or HTML file that a user has named, and nowhere if there is none.
    pub fn blank_at(&self, url: Option<&str>) -> Result<Flow, Error> {
        let mut reader = self.reader(Columns::None);
        let flow = reader.blank(self)?;
        let read = |url: &str| {
            let node = Node::from_json(&Template::literal(url).to_string().into(), Path::new(""))?;
            reader.start_url(&node, &flow)
        };
        let url = url.map(read).transpose()?;
        // `--base-url` does not move a URL that the user gave in full.
        let is_full = url.as_ref().and_then(Template::as_literal).is_some_and(|url| Url::parse(url).is_ok());
        Ok(Flow { url, base_url: flow.base_url.filter(|_| !is_full), ..flow })
    }

    /// Reads a list of steps from a program, which may also read the `outputs` of its earlier ones.
    pub fn steps(&self, text: &str, outputs: &[String]) -> Result<Vec<Step>, Error> {
        self.reader_after(outputs)?.some_steps(&Node::parse(Path::new("steps"), text.to_owned())?)
    }

    /// Reads the one step that a person has typed, with or without its `- `. It may also read these `names`.
    pub fn typed_step(&self, line: &str, names: &[String]) -> Result<Step, Error> {
        let root = Node::parse(Path::new(""), line.to_owned())?;
        match root.items() {
            [step] => self.reader_after(names)?.step(step),
            _ => Err(root.expected("one step").hint("write each on a line of its own")),
        }
    }

    /// Refuses in a step that was made in code what would be refused in a file.
    pub fn check_step(&self, step: &Step) -> Result<(), Error> {
        self.reader_after(&[])?.steps(&Node::from_json(&json!([step.to_json()]), Path::new(""))?).map(drop)
    }

    /// Reads steps from an agent. An error says which of them it is about.
    ///
    /// A target may be `n=NUMBER`. `${env.NAME}`, `include`, `request` and `stub` are refused, and so is any file outside the configured folder.
    pub fn agent_steps(&self, steps: &[serde_json::Value], agent: Agent<'_>) -> Result<Vec<Step>, Error> {
        let mut reader = self.reader_after(agent.outputs)?;
        reader.agent = Some(agent);
        let file = self.config.mcp_folder.clone().unwrap_or_default().join("steps");
        let mut all = Vec::new();
        for (step, number) in steps.iter().zip(1..) {
            let numbered = |error: Error| {
                error
                    .remedy()
                    .into_iter()
                    .fold(Error::new(format_args!("step {number}: {}", error.title())), Error::hint)
            };
            all.extend(Node::from_json(&json!([step]), &file).and_then(|list| reader.steps(&list)).map_err(numbered)?);
        }
        Ok(all)
    }

    /// Reads one target, under the same rules.
    pub fn agent_target(&self, target: &str, agent: Agent<'_>) -> Result<Target, Error> {
        let mut reader = self.reader_after(agent.outputs)?;
        reader.agent = Some(agent);
        reader.target(&Node::from_json(&json!(target), Path::new(""))?)
    }

    fn reader<'r>(&'r self, columns: Columns<'r>) -> Reader<'r> {
        Reader::new(self.config, &self.set, columns)
    }

    fn reader_after(&self, outputs: &[String]) -> Result<Reader<'_>, Error> {
        let mut reader = self.reader(Columns::None);
        reader.blank(self)?;
        reader.names.extend(outputs.iter().map(|name| (name.clone(), Meaning::Output)));
        Ok(reader)
    }
}
