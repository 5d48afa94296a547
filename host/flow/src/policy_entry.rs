//! An entry of `policies`, from a file or from a flag.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jevhost_core::{Grants, OciReference, SitePattern, UnknownGrant};
use serde_json::json;

use crate::error::ticked;
use crate::grammar::files::{BUILT_INS, MODES, POLICY};
use crate::yaml::{Fields, Kind, Node};
use crate::{Error, Part, Place, Template};

#[derive(Debug, Clone, PartialEq)]
pub struct PolicyEntry {
    pub place: Place,
    pub origin: PolicyOrigin,
    pub source: PolicySource,
    /// In lower case.
    pub sha256: Option<String>,
    /// `None` is everywhere.
    pub sites: Option<Vec<PolicySite>>,
    /// `None` if the entry has no `grants` key. `all` is already spelled out.
    pub grants: Option<Grants>,
    pub shadow: bool,
    /// An object.
    pub settings: serde_json::Value,
    /// The line of each setting, by its path: `dialogs[0].match`.
    pub setting_lines: BTreeMap<String, u32>,
}

/// Who named a policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PolicyOrigin {
    Flag,
    Flow,
    Config,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PolicySource {
    /// `standard`, `rules` or `consent`.
    BuiltIn(String),
    File(PathBuf),
    /// Its entry always has a `sha256`, by which it is found in the cache.
    Registry {
        reference: OciReference,
        /// The file of a public key.
        signed_by: Option<PathBuf>,
    },
}

impl std::fmt::Display for PolicySource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::BuiltIn(name) => name.fmt(f),
            Self::File(file) => file.display().fmt(f),
            Self::Registry { reference, .. } => reference.fmt(f),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum PolicySite {
    /// The flow's own origin.
    Base,
    Pattern(SitePattern),
}

pub(crate) fn policies(node: &Node, origin: PolicyOrigin) -> Result<Vec<PolicyEntry>, Error> {
    node.each(|entry| {
        let fields = entry.fields(&[POLICY])?;
        let site = |site: &Node| match site.text()? {
            "base" => Ok(PolicySite::Base),
            _ => site.parsed().map(PolicySite::Pattern),
        };
        Ok(PolicyEntry {
            place: entry.place(),
            origin,
            source: source(&fields)?,
            sha256: fields.read("sha256", digest)?,
            sites: fields.read("sites", |sites| sites.non_empty(sites.each(site)?))?,
            grants: fields.read("grants", grants)?,
            shadow: fields.read("mode", |mode| mode.one_of(MODES))? == Some("shadow"),
            settings: fields.read("settings", |map| map.entries().and_then(|_| settings(map)))?.unwrap_or(json!({})),
            setting_lines: fields.read("settings", |map| Ok(lines_below(map, "")))?.unwrap_or_default(),
        })
    })
}

fn source(fields: &Fields) -> Result<PolicySource, Error> {
    let named = fields.need("use")?;
    let name = named.words()?;
    if OciReference::is_meant(name) {
        // A wrong one may hold a password.
        let reference: OciReference = named.parsed().map_err(Error::without_excerpt)?;
        if fields.get("sha256").is_none() {
            let error = named.error("a policy from a registry needs its `sha256`");
            return Err(error.hint(format_args!("`jevhost policy inspect {reference}` prints it")));
        }
        return Ok(PolicySource::Registry { reference, signed_by: fields.read("signed_by", Node::path)? });
    }
    if let Some(entry) = fields.entry("signed_by") {
        let error = entry.key.error("only a policy from a registry has a signature");
        return Err(error.hint("pin a file with `sha256`, or name the policy as oci://HOST/NAME:TAG"));
    }
    PolicySource::named(name, &named.place()).ok_or_else(|| {
        let error = named.error(format_args!("there is no built-in policy {}", ticked(name)));
        error.suggesting(name, BUILT_INS.iter().copied())
    })
}

/// A policy's settings as JSON, with each `${env.NAME}` replaced.
fn settings(node: &Node) -> Result<serde_json::Value, Error> {
    match &node.kind {
        Kind::Scalar { text, .. } if text.contains("${") => with_environment(node, text).map(Into::into),
        Kind::List(items) => items.iter().map(settings).collect(),
        Kind::Map(entries) => entries
            .iter()
            .map(|entry| Ok((with_environment(&entry.key, &entry.name)?, settings(&entry.value)?)))
            .collect(),
        _ => Ok(node.to_json()),
    }
}

fn lines_below(node: &Node, path: &str) -> BTreeMap<String, u32> {
    let dot = if path.is_empty() { "" } else { "." };
    let children: Vec<(String, &Node, &Node)> = match &node.kind {
        Kind::List(items) => items.iter().enumerate().map(|(at, item)| (format!("{path}[{at}]"), item, item)).collect(),
        Kind::Map(all) => all.iter().map(|one| (format!("{path}{dot}{}", one.name), &one.key, &one.value)).collect(),
        _ => Vec::new(),
    };
    let lines = |(path, start, value): (String, &Node, &Node)| {
        lines_below(value, &path).into_iter().chain([(path, start.place().line)])
    };
    children.into_iter().flat_map(lines).collect()
}

/// Any other name is refused: a policy is loaded once for all rows, and must never see a secret or a private value.
fn with_environment(node: &Node, text: &str) -> Result<String, Error> {
    let hint = "settings can read only `${env.NAME}`; write `$${` for the characters themselves";
    let template = text.parse::<Template>().map_err(|error| node.error(error).hint(hint))?;
    let expand = |part: Part| match part {
        Part::Literal(text) => Ok(text),
        Part::Reference(path) => match &path[..] {
            [env, name] if env == "env" => {
                std::env::var(name).ok().filter(|value| !value.is_empty()).ok_or_else(|| {
                    node.error(format_args!("the environment variable {} is not set, or is empty", ticked(name)))
                })
            }
            _ => {
                let reference = ticked(&format!("${{{}}}", path.join(".")));
                Err(node.error(format_args!("a policy's settings cannot read {reference}")).hint(hint))
            }
        },
    };
    template.parts.into_iter().map(expand).collect()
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
    /// Where a setting stands, or else the nearest one around it, or else the entry.
    pub fn place_of(&self, setting: &str) -> Place {
        let outer = setting.rmatch_indices(['.', '[']).map(|(end, _)| &setting[..end]);
        let line = std::iter::once(setting).chain(outer).find_map(|path| self.setting_lines.get(path));
        Place { line: line.copied().unwrap_or(self.place.line), ..self.place.clone() }
    }

    /// Reads one entry of `policies` that a program gives, as if it stood in `file`.
    pub fn parse(file: &std::path::Path, text: &str) -> Result<Self, Error> {
        let node = Node::parse(file, text.to_owned())?;
        let one = policies(&node, PolicyOrigin::Flag)?.try_into();
        one.map(|[entry]: [Self; 1]| entry).map_err(|_| node.expected("one policy"))
    }

    /// Reads `FILE[=GRANT,...]`, as `--policy` and `--shadow` take it.
    pub fn from_flag(flag: &str, shadow: bool) -> Result<Self, Error> {
        if OciReference::is_meant(flag) {
            let error = Error::new("a flag cannot name a policy in a registry, as it has no place for the digest");
            return Err(error.hint("list it in the configuration with `jevhost policy add`"));
        }
        let (name, grants) = match flag.rsplit_once('=').filter(|(_, grants)| !grants.contains(['.', '/'])) {
            Some((name, grants)) => (name, Some(read_grants(grants, Error::new)?)),
            None => (flag, None),
        };
        let place = Place::default();
        let source = PolicySource::named(name, &place).unwrap_or_else(|| PolicySource::File(name.into()));
        let origin = PolicyOrigin::Flag;
        let (settings, setting_lines) = (json!({}), BTreeMap::new());
        Ok(Self { place, origin, source, sha256: None, sites: None, grants, shadow, settings, setting_lines })
    }
}
