use std::path::Path;

use indexmap::IndexMap;
use url::Url;

use crate::read::{Columns, Meaning, Reader};
use crate::yaml::Node;
use crate::{Config, Data, Error, Flow, PolicyEntry, Step, Template, Wanted};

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
}

impl<'a> Loader<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self { config, set: IndexMap::new(), base_url: config.base_url.clone(), policies: Vec::new() }
    }

    pub fn load(&self, file: &Path) -> Result<Flow, Error> {
        Reader::new(self, Columns::None).flow(file, &Node::load(file)?)
    }

    /// Reads a flow's text as if it stood in `file`.
    pub fn parse(&self, file: &Path, text: &str) -> Result<Flow, Error> {
        Reader::new(self, Columns::None).flow(file, &Node::parse(file, text.to_owned())?)
    }

    /// Reads a flow and its data, and checks each against the other.
    pub fn load_with_data(&self, file: &Path, data: &Path, encoding: Option<&str>) -> Result<(Flow, Data), Error> {
        let root = Node::load(file)?;
        let mut survey = Reader::new(self, Columns::Wanted(Wanted::default()));
        survey.flow(file, &root)?;
        let wanted = if let Columns::Wanted(wanted) = survey.columns { wanted } else { Wanted::default() };
        let data = Data::load(data, encoding, &wanted)?;
        Ok((Reader::new(self, Columns::Known(&data)).flow(file, &root)?, data))
    }

    /// A flow with no steps, for a page that a command, a program or an agent drives.
    pub fn blank(&self) -> Result<Flow, Error> {
        Reader::new(self, Columns::None).blank()
    }

    /// The same, at the URL or HTML file that a user has named, and nowhere if there is none.
    pub fn blank_at(&self, url: Option<&str>) -> Result<Flow, Error> {
        let mut reader = Reader::new(self, Columns::None);
        let flow = reader.blank()?;
        let read = |url: &str| {
            let node = Node::from_json(&Template::literal(url).to_string().into(), Path::new(""))?;
            reader.start_url(&node, &flow)
        };
        let url = url.map(read).transpose()?;
        // A URL that is named in full is meant as it is.
        let is_full = url.as_ref().and_then(Template::as_literal).is_some_and(|url| Url::parse(url).is_ok());
        Ok(Flow { url, base_url: flow.base_url.filter(|_| !is_full), ..flow })
    }

    /// Reads a list of steps from an agent, which may read the configuration's secrets and values, and its own `outputs`.
    ///
    /// A target may be `n=NUMBER`. `${env.NAME}` and `include` are refused, and so is any file outside the configured folder.
    pub fn agent_steps(&self, steps: &serde_json::Value, outputs: &[String]) -> Result<Vec<Step>, Error> {
        let mut reader = Reader::new(self, Columns::None);
        reader.blank()?;
        reader.agent = true;
        reader.names.extend(outputs.iter().map(|name| (name.clone(), Meaning::Output)));
        let file = self.config.mcp_folder.clone().unwrap_or_default().join("steps");
        reader.steps(&Node::from_json(steps, &file)?)
    }
}
