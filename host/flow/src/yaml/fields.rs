use super::{Entry, Kind, Node};
use crate::Error;
use crate::error::ticked;
use crate::grammar::Key;

/// A mapping whose keys are all known to the grammar.
#[derive(Debug, Clone)]
pub(crate) struct Fields {
    node: Node,
    entries: Vec<Entry>,
}

impl Node {
    pub fn fields(&self, tables: &[&[Key]]) -> Result<Fields, Error> {
        let known: Vec<&str> = tables.iter().flat_map(|table| table.iter().map(|key| key.name)).collect();
        let entries = self.entries().map_err(|error| match error.remedy() {
            Some(_) => error,
            None => error.hint(format_args!("its keys are: {}", known.join(", "))),
        })?;
        match entries.iter().find(|entry| !known.contains(&&*entry.name)) {
            Some(entry) => Err(entry.unknown(&known)),
            None => Ok(Fields { node: self.clone(), entries: entries.to_vec() }),
        }
    }
}

impl Entry {
    pub fn unknown(&self, known: &[&str]) -> Error {
        let error = self.key.error(format_args!("unknown key {}", ticked(&self.name)));
        let before = self.key.source.text.get(..self.key.span.start).unwrap_or_default();
        if matches!(self.value.kind, Kind::Empty) && self.name.contains(':') {
            error.hint("a key ends with a plain `:` and a space")
        } else if matches!(self.value.kind, Kind::Empty) && before.trim_end().ends_with(',') {
            error.hint("inside { }, a comma ends the text before it: put that text in quotes")
        } else if self.name.contains('\u{a0}') {
            error.hint("it holds a no-break space, as text pasted from a web page may: type plain spaces")
        } else {
            error.suggesting(&self.name, known.iter().copied())
        }
    }
}

impl Fields {
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| &*entry.name == name)
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.entry(name).map(|entry| &entry.value)
    }

    pub fn need(&self, name: &str) -> Result<&Node, Error> {
        self.get(name).ok_or_else(|| self.node.error(format_args!("`{name}` is missing here")))
    }

    pub fn read<'a, T>(
        &'a self,
        name: &str,
        read: impl FnOnce(&'a Node) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.get(name).map(read).transpose()
    }

    /// The one key among `names` that is given.
    pub fn exactly_one(&self, names: &[&str]) -> Result<&Entry, Error> {
        let mut given = self.entries.iter().filter(|entry| names.contains(&&*entry.name));
        match (given.next(), given.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => {
                Err(second.key.error(format_args!("`{}` cannot stand beside `{}`", second.name, first.name)))
            }
            (None, _) => Err(self.node.error(format_args!("this needs one of: {}", names.join(", ")))),
        }
    }

    pub fn without(&self, names: &[&str]) -> Self {
        let entries = self.entries.iter().filter(|entry| !names.contains(&&*entry.name)).cloned().collect();
        Self { node: self.node.clone(), entries }
    }

    /// Adds each default that it lacks. Under the `merged` keys, it does the same one level down.
    pub fn with_defaults(mut self, defaults: &Self, merged: &[&str]) -> Self {
        for default in &defaults.entries {
            match self.entries.iter_mut().find(|entry| entry.name == default.name) {
                None => self.entries.push(default.clone()),
                Some(own) if merged.contains(&&*own.name) => {
                    if let (Kind::Map(upper), Kind::Map(lower)) = (&own.value.kind, &default.value.kind) {
                        let kept = lower.iter().filter(|entry| upper.iter().all(|own| own.name != entry.name));
                        own.value.kind = Kind::Map(kept.chain(upper.iter()).cloned().collect());
                    }
                }
                Some(_) => {}
            }
        }
        self
    }
}
