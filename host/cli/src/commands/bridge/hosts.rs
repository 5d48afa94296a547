//! The hosts of a bridge. Pages with the same settings share one, so that a judge's models are loaded once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use jevhost_engine::{Host, Settings, TestLock};
use jevhost_flow::{Config, Error};
use parking_lot::Mutex;

use super::Args;
use super::protocol::Options;
use crate::flags::settings;

/// The configuration's files with their bytes, the judge, and the model.
type Key = (Vec<(PathBuf, Vec<u8>)>, Option<String>, Option<String>);

pub struct Hosts {
    flags: Args,
    hosts: Mutex<HashMap<Key, Host>>,
    warned: Mutex<HashSet<String>>,
}

impl Hosts {
    pub fn new(flags: Args) -> Self {
        Self { flags, hosts: Mutex::default(), warned: Mutex::default() }
    }

    pub fn config(&self, options: &Options) -> Result<Config, Error> {
        let mut config = match &options.config {
            Some(file) => Config::load_under(file, Path::new("."))?,
            None => self.flags.config.load()?,
        };
        self.flags.judge.apply_to(&mut config);
        config.judge = options.judge.clone().or(config.judge);
        config.model = options.model.clone().or(config.model);
        config.cdp = None;
        Ok(config)
    }

    pub fn host(&self, config: &Config) -> Result<Host, Error> {
        let files = config.files.iter().map(|file| (file.clone(), std::fs::read(file).unwrap_or_default()));
        let key = (files.collect(), config.judge.clone(), config.model.clone());
        let mut hosts = self.hosts.lock();
        if let Some(host) = hosts.get(&key) {
            return Ok(host.clone());
        }
        let host = Host::new(Settings { approver: None, ..settings(config)? })?;
        Ok(hosts.entry(key).or_insert(host).clone())
    }

    pub fn lock(&self, options: &Options, config: &Config) -> Result<TestLock, Error> {
        let named = options.lock.as_ref().or(self.flags.lock.as_ref()).or(config.lock.as_ref());
        let unknown =
            |mode| Error::new(format_args!("{mode:?} is no mode of a lock")).hint("record, replay, heal or off");
        let mode = named.map(|mode| mode.parse().map_err(|_| unknown(mode))).transpose()?;
        match &options.lockfile {
            Some(file) => TestLock::open(file.clone(), mode, options.update.unwrap_or(self.flags.update)),
            None if options.lock.as_ref().is_some_and(|mode| mode != "off") || options.update == Some(true) => {
                Err(Error::new("a lock needs a file").hint("name one with the option `lockfile`"))
            }
            None => Ok(TestLock::default()),
        }
    }

    pub fn new_warnings(&self) -> Vec<String> {
        let mut warnings: Vec<String> = self.hosts.lock().values().flat_map(Host::warnings).collect();
        let mut warned = self.warned.lock();
        warnings.retain(|warning| warned.insert(warning.clone()));
        warnings
    }
}
