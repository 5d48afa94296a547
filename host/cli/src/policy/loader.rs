//! Loads policies for the `policy` commands. Those drive no browser, so a policy has every grant and `trusted` is ignored.

use std::path::{Path, PathBuf};

use jevhost_core::Status;
use jevhost_core::result::SCHEMA;
use jevhost_engine::Host;
use jevhost_flow::{Config, Error, PolicyEntry};
use jevhost_policy::{Builtin, Grants, LoadError, LoadFault, Pair, Pairs, PairsError, Policy, Source, Spec, Trial};
use serde_json::{Value, json};

use crate::fault::Outcome;
use crate::flags::{self, ConfigFlag};
use crate::terminal::{print, print_json};

#[derive(Debug, clap::Args)]
pub struct LoaderFlags {
    #[command(flatten)]
    pub config: ConfigFlag,
    /// The policy's settings, as a YAML or JSON map. They beat those of a case or a pair
    #[arg(long, value_name = "MAP", value_parser = settings)]
    pub settings: Option<Value>,
}

fn settings(text: &str) -> Result<Value, String> {
    serde_yaml::from_str(text).map(Value::Object).map_err(|error| error.to_string())
}

impl LoaderFlags {
    pub fn open(&self) -> Result<PolicyLoader, Error> {
        PolicyLoader::open(&self.config, self.settings.clone())
    }

    pub fn open_with(&self, config: Config) -> Result<PolicyLoader, Error> {
        PolicyLoader::new(config, self.settings.clone())
    }
}

pub struct PolicyLoader {
    pub host: Host,
    pub config: Config,
    settings: Option<Value>,
}

pub fn source(file: &Path) -> Source {
    file.to_str().map_or_else(|| Source::File(file.to_owned()), Source::from)
}

fn unusable(error: LoadError) -> Error {
    let hint = match error.fault {
        LoadFault::Settings(_) => Some("if it needs settings, give them as --settings '{NAME: VALUE}'".to_owned()),
        _ => error.hint(),
    };
    hint.into_iter().fold(Error::new(error), Error::hint)
}

impl PolicyLoader {
    /// With no judge.
    pub fn open(flag: &ConfigFlag, settings: Option<Value>) -> Result<Self, Error> {
        let mut config = flag.load()?;
        config.judge = Some("none".to_owned());
        Self::new(config, settings)
    }

    fn new(mut config: Config, settings: Option<Value>) -> Result<Self, Error> {
        (config.pairs, config.decisions) = (None, None);
        Ok(Self { host: Host::new(flags::settings(&config)?)?, config, settings })
    }

    /// The policy that an entry pins, with the entry's settings, on every site.
    pub async fn load_entry(&self, entry: &PolicyEntry) -> Result<Policy, Error> {
        let entry = PolicyEntry { grants: Some(Grants::all()), sites: None, shadow: false, ..entry.clone() };
        self.host.load_policy(&entry, None, None, Path::new("")).await
    }

    /// `settings` are those of a case or a pair.
    pub async fn load(&self, file: &Path, settings: Option<&Value>) -> Result<Policy, Error> {
        let blank = Spec::new(source(file));
        self.load_spec(Spec {
            settings: self.settings.as_ref().or(settings).unwrap_or(&blank.settings).clone(),
            ..blank
        })
        .await
    }

    pub async fn load_spec(&self, spec: Spec) -> Result<Policy, Error> {
        self.host.sandbox().load(Spec { grants: Some(Grants::all()), ..spec }, None).await.map_err(unusable)
    }

    /// A policy that may need settings to load, with those of the first pair that it takes.
    pub async fn load_for(&self, file: &Path, pairs: &[PathBuf]) -> Result<Policy, Error> {
        let plain = self.load(file, None).await;
        if plain.is_err() && self.settings.is_none() {
            for found in read_pairs(pairs) {
                if let Ok(policy) = self.load(file, Some(&found?.1.subject.settings)).await {
                    return Ok(policy);
                }
            }
        }
        plain
    }

    /// A pair's settings hold only for the policy that they were meant for.
    pub async fn trial(&self, policy: &Policy, name: &str, pair: &Pair) -> Result<Trial, Error> {
        let mut spec = policy.spec().clone();
        if self.settings.is_none() && pair.policy.name == name {
            spec.settings = pair.subject.settings.clone();
        }
        let standard = self.load_spec(Spec::new(Source::Builtin(Builtin::Standard))).await?;
        Ok(Trial::new(self.load_spec(spec).await?, standard))
    }
}

pub fn bad_pairs(error: PairsError) -> Error {
    match error {
        PairsError::Io { path, source } => Error::new(format_args!("the file cannot be used: {source}")).in_file(path),
        PairsError::Line { path, line, fault } => Error::new(fault)
            .at_line(path, u32::try_from(line).unwrap_or_default())
            .hint("pairs are written by --pairs; remove a line that a killed run left unfinished"),
    }
}

/// Each pair of the files, with its `FILE:LINE`.
pub fn read_pairs(files: &[PathBuf]) -> impl Iterator<Item = Result<(String, Pair), Error>> {
    files.iter().flat_map(|file| {
        let (pairs, unopened) =
            Pairs::read(file).map_or_else(|error| (None, Some(Err(error))), |pairs| (Some(pairs), None));
        let placed = move |(line, pair)| (format!("{}:{line}", file.display()), pair);
        pairs.into_iter().flatten().chain(unopened).map(move |read| read.map(placed).map_err(bad_pairs))
    })
}

/// Prints a command's result, as JSON or as lines.
pub fn print_result(passed: bool, json: Option<Value>, lines: &[String]) -> Outcome {
    let status = if passed { Status::Passed } else { Status::Failed };
    match json {
        Some(Value::Object(parts)) => {
            let mut whole = json!({"schema": SCHEMA, "status": status});
            whole.as_object_mut().into_iter().for_each(|whole| whole.extend(parts.clone()));
            print_json(&whole)?;
        }
        _ => print(lines.iter().map(|line| jevhost_core::text::printable(line)).collect::<Vec<_>>().join("\n"))?,
    }
    Ok(status)
}
