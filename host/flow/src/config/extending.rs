//! `extends`: a configuration takes in the settings and the guards of others.

use std::path::{Path, PathBuf};

use super::Config;
use crate::error::ticked;
use crate::grammar::files;
use crate::yaml::{Fields, Kind, Node};
use crate::{Error, limits};

/// Guards add up in place of being replaced, and the other two say something only of their own file.
const NOT_INHERITED: [&str; 6] = ["policies", "allow", "trusted", "redact", "root", "extends"];
const MERGED_BY_NAME: [&str; 6] = ["defaults", "secrets", "judge_keys", "cdp_headers", "judge_limits", "policy_limits"];

/// What tells one configuration from another. A link counts as a file of its own, as its paths start in its own folder.
pub(super) fn identity(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(Path::new("")));
    folder.canonicalize().unwrap_or(folder).join(file.file_name().unwrap_or_default())
}

impl Config {
    pub(super) fn read(file: &Path, root: &Node) -> Result<Self, Error> {
        let mut walk = Walk::default();
        walk.visit(file, root)?;
        let mut layers = walk.done.into_iter().rev();
        let Some(Layer { fields: Some(own), .. }) = layers.next() else {
            return Ok(Self { file: Some(file.to_owned()), files: vec![file.to_owned()], ..Self::default() });
        };
        let lower: Vec<_> = layers.collect();
        let settings = lower
            .iter()
            .filter_map(|layer| layer.fields.as_ref())
            .fold(own, |upper, lower| upper.with_defaults(&lower.without(&NOT_INHERITED), &MERGED_BY_NAME));
        let mut config = Self::from_fields(file, &settings)?;
        for Layer { file, fields } in lower {
            match fields {
                Some(fields) => {
                    config.add_guards(Self::from_fields(&file, &fields)?).map_err(|error| error.in_file(file))?;
                }
                None => config.files.push(file),
            }
        }
        Ok(config)
    }
}

struct Layer {
    file: PathBuf,
    /// `None` for an empty file.
    fields: Option<Fields>,
}

#[derive(Default)]
struct Walk {
    /// The files that lead to the one being read.
    open: Vec<PathBuf>,
    /// Each file once, after all that it extends.
    done: Vec<Layer>,
}

impl Walk {
    fn visit(&mut self, file: &Path, root: &Node) -> Result<(), Error> {
        let fields = (!matches!(root.kind, Kind::Empty)).then(|| root.fields(files::CONFIG)).transpose()?;
        self.open.push(identity(file));
        let named = fields.as_ref().and_then(|fields| fields.get("extends"));
        named.map(Node::items).unwrap_or_default().iter().rev().try_for_each(|name| self.follow(name))?;
        self.open.pop();
        self.done.push(Layer { file: file.to_owned(), fields });
        Ok(())
    }

    fn follow(&mut self, name: &Node) -> Result<(), Error> {
        let (file, written) = (name.path()?, name.words()?);
        let known_as = identity(&file);
        if self.open.contains(&known_as) {
            let error = name.error(format_args!("`extends` goes in a circle: {} leads back here", ticked(written)));
            return Err(error.hint("move what the files share into one that extends neither"));
        } else if self.done.iter().any(|layer| identity(&layer.file) == known_as) {
            return Ok(());
        } else if self.open.len() + self.done.len() >= limits::CONFIG_FILES {
            return Err(name.error(format_args!("`extends` passes the limit of {} files", limits::CONFIG_FILES)));
        } else if !file.is_file() {
            let error = name.error(format_args!("there is no file {}", ticked(&file.display().to_string())));
            return Err(error.hint("`extends` takes a path, which starts in the folder of this file"));
        }
        self.visit(&file, &Node::load(&file)?)
    }
}
