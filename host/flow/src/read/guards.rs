//! What both a flow and the configuration may hold: `allow`, `secrets` and `policies`.

use jevhost_core::{Grants, Secret, SitePattern, UnknownGrant};
use serde_json::json;

pub(crate) use super::check::regex;
use super::step::some;
use crate::error::ticked;
use crate::grammar::files::{BUILT_INS, MODES, POLICY, SECRET};
use crate::yaml::{Entry, Node};
use crate::{Error, Place, PolicyEntry, PolicyOrigin, PolicySite, PolicySource, limits, text};

pub(crate) fn allow(node: &Node, within: Option<&[SitePattern]>) -> Result<Vec<SitePattern>, Error> {
    let patterns = node.each(|item| {
        let pattern: SitePattern = item.parsed()?;
        if within.is_some_and(|outer| !outer.iter().any(|allowed| allowed.covers(&pattern))) {
            let error = item.error(format_args!("{pattern} is not within the configuration's `allow`"));
            return Err(error.hint("a flow can only narrow that list"));
        }
        Ok(pattern)
    })?;
    some(node, patterns)
}

/// A secret as it is declared.
#[derive(Debug, Clone)]
pub(crate) struct Declared {
    pub name: String,
    pub key: Node,
    source: Entry,
    sites: Vec<SitePattern>,
}

pub(crate) fn secrets(node: &Node) -> Result<Vec<Declared>, Error> {
    // A secret that was written in place must not be shown with its mistake.
    let misplaced = |node: &Node| {
        let error = Error::new("a secret is named here, never written out").at(&node.place());
        error.hint("write `NAME: {env: VARIABLE}` or `NAME: {file: PATH}`")
    };
    let declared = |Entry { name, key, value }: &Entry| {
        if !value.is_map() || value.entries()?.iter().any(|entry| &*entry.name == "value") {
            return Err(misplaced(value));
        }
        let fields = value.fields(&[SECRET])?;
        let sites = fields.read("sites", |sites| sites.each(Node::parsed))?.unwrap_or_default();
        let source = fields.exactly_one(&["env", "file"])?.clone();
        source.value.words()?;
        Ok(Declared { name: name.to_string(), key: key.clone(), source, sites })
    };
    node.entries().map_err(|_| misplaced(node))?.iter().map(declared).collect()
}

impl Declared {
    pub fn file(&self) -> Option<std::path::PathBuf> {
        self.source.value.path().ok().filter(|_| &*self.source.name == "file")
    }

    pub fn read(&self) -> Result<Secret, Error> {
        let Entry { name: kind, value: source, .. } = &self.source;
        let missing = |why: String| source.error(format_args!("the secret {} is missing: {why}", ticked(&self.name)));
        let place = source.words()?;
        let value = if &**kind == "env" {
            std::env::var(place)
                .map_err(|_| missing(format!("the environment variable {} is not set", ticked(place))))?
        } else {
            let text =
                text::read_within(&source.path()?, limits::FILE_BYTES).map_err(|error| missing(error.to_string()))?;
            text.strip_suffix('\n').unwrap_or(&text).to_owned()
        };
        if value.is_empty() {
            return Err(missing(format!("{} is empty", ticked(place))));
        }
        Ok(Secret { name: self.name.clone(), value: value.into(), sites: self.sites.clone() })
    }
}

pub(crate) fn policies(node: &Node, origin: PolicyOrigin) -> Result<Vec<PolicyEntry>, Error> {
    node.each(|entry| {
        let fields = entry.fields(&[POLICY])?;
        let site = |site: &Node| match site.text()? {
            "base" => Ok(PolicySite::Base),
            _ => site.parsed().map(PolicySite::Pattern),
        };
        let named = fields.need("use")?;
        let source = PolicySource::named(named.words()?, &named.place()).ok_or_else(|| {
            let name = named.as_text().unwrap_or_default();
            named
                .error(format_args!("there is no built-in policy {}", ticked(name)))
                .suggesting(name, BUILT_INS.iter().copied())
        })?;
        Ok(PolicyEntry {
            place: entry.place(),
            origin,
            source,
            sha256: fields.read("sha256", digest)?,
            sites: fields.read("sites", |sites| some(sites, sites.each(site)?))?,
            grants: fields.read("grants", grants)?,
            shadow: fields.read("mode", |mode| mode.one_of(MODES))? == Some("shadow"),
            settings: fields.read("settings", |map| map.entries().map(|_| map.to_json()))?.unwrap_or(json!({})),
        })
    })
}

pub(crate) fn digest(node: &Node) -> Result<String, Error> {
    let digest = node.as_text().filter(|text| text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit()));
    digest.map(str::to_ascii_lowercase).ok_or_else(|| node.expected("a SHA-256 digest of 64 hexadecimal digits"))
}

pub(crate) fn grants(node: &Node) -> Result<Grants, Error> {
    let named = |item: &Node| read_grants(item.text()?, |title| item.error(title));
    Ok(node.each(named)?.iter().flat_map(Grants::iter).collect())
}

fn read_grants(words: &str, error: impl FnOnce(String) -> Error) -> Result<Grants, Error> {
    words.parse().map_err(|UnknownGrant(word)| {
        let error = error(format!("there is no grant {}", ticked(&word)));
        match word.as_str() {
            "guard" => error.hint("every policy may guard: write `grants: []` for that alone"),
            _ => error.suggesting(&word, Grants::all().as_flag().split(',')),
        }
    })
}

impl PolicySource {
    /// A bare word that is no file must be a built-in.
    fn named(name: &str, place: &Place) -> Option<Self> {
        if BUILT_INS.contains(&name) {
            return Some(Self::BuiltIn(name.to_owned()));
        }
        Some(place.resolve(name)).filter(|file| name.contains(['.', '/']) || file.is_file()).map(Self::File)
    }
}

impl PolicyEntry {
    /// Reads one entry of `policies` that a program gives, as if it stood in `file`.
    pub fn parse(file: &std::path::Path, text: &str) -> Result<Self, Error> {
        let node = Node::parse(file, text.to_owned())?;
        let one = policies(&node, PolicyOrigin::Flag)?.try_into();
        one.map(|[entry]: [Self; 1]| entry).map_err(|_| node.expected("one policy"))
    }

    /// Reads `FILE[=GRANT,...]`, as `--policy` and `--shadow` take it.
    pub fn from_flag(flag: &str, shadow: bool) -> Result<Self, Error> {
        let (name, grants) = match flag.rsplit_once('=').filter(|(_, grants)| !grants.contains(['.', '/'])) {
            Some((name, grants)) => (name, Some(read_grants(grants, Error::new)?)),
            None => (flag, None),
        };
        let place = Place::default();
        let source = PolicySource::named(name, &place).unwrap_or_else(|| PolicySource::File(name.into()));
        let origin = PolicyOrigin::Flag;
        Ok(Self { place, origin, source, sha256: None, sites: None, grants, shadow, settings: json!({}) })
    }
}
