//! Configurations nest: the guards of every `jevhost.yaml` above the working folder, or above a flow, hold too.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use jevhost_core::{SitePattern, Trusted};

use super::Config;
use super::extending::identity;
use crate::yaml::Node;
use crate::{Error, PolicyOrigin, policy_entry};

#[derive(Debug, Clone, Default)]
pub(crate) struct Nesting {
    /// The file says `root: true`.
    pub is_root: bool,
    /// The real folder of each `jevhost.yaml` whose guards are in force, with whether that file is a root.
    /// `None` for a configuration that was read alone, and looks for no others.
    pub merged: Option<Vec<(PathBuf, bool)>>,
    /// The real folder of a named file that is a root. No file in that folder or above it is read.
    pub boundary: Option<PathBuf>,
}

/// A folder as the user would name it, and its real path.
struct Folder {
    named: PathBuf,
    real: PathBuf,
}

impl Config {
    /// Reads the file in this folder or the nearest above, with the guards of those above that one.
    pub fn find(folder: &Path) -> Result<Self, Error> {
        let mut config = Self::default();
        for folder in upwards(folder)? {
            if let Some(file) = file_in(&folder.named)? {
                config = Self::load(&file)?;
                config.nesting.merged = Some(vec![(folder.real, config.nesting.is_root)]);
                break;
            }
        }
        config.add_guards_above(folder)?;
        Ok(config)
    }

    /// Reads a file that the user named, with the guards of those in `folder` and above it.
    pub fn load_under(file: &Path, folder: &Path) -> Result<Self, Error> {
        let mut config = Self::load(file)?;
        let own_folder = real_folder(folder_of(file))?;
        if file.ends_with(Self::FILE_NAME) {
            config.nesting.merged = Some(vec![(own_folder.clone(), config.nesting.is_root)]);
        }
        config.nesting.boundary = config.nesting.is_root.then_some(own_folder);
        config.add_guards_above(folder)?;
        Ok(config)
    }

    /// The same configuration, with the guards of the files above a flow.
    pub(crate) fn for_flow(&self, flow: &Path) -> Result<Cow<'_, Self>, Error> {
        if self.nesting.merged.is_none() {
            return Ok(Cow::Borrowed(self));
        }
        let mut config = self.clone();
        // A link to a flow is under the guards of both its own folder and its target's.
        let target = flow.canonicalize().ok().filter(|_| flow.is_symlink());
        for flow in [Some(flow), target.as_deref()].into_iter().flatten().filter(|flow| flow.is_file()) {
            let held = config.policies.len();
            config.add_guards_above(folder_of(flow))?;
            // The policies nearest to the flow are the highest.
            config.policies.rotate_left(held);
        }
        Ok(Cow::Owned(config))
    }

    /// The same, with the flow's own policies on top. The rest of the flow is not read, so it needs no data or secrets.
    pub fn with_policies_of(&self, flow: &Path) -> Result<Self, Error> {
        let root = Node::load(flow)?;
        let mut config = self.for_flow(flow)?.into_owned();
        if let Some(own) = root.entries()?.iter().find(|entry| &*entry.name == "policies") {
            config.policies.splice(..0, policy_entry::policies(&own.value, PolicyOrigin::Flow)?);
        }
        Ok(config)
    }

    /// Stops after a file that says `root: true`, and after the top folder of a Git repository.
    fn add_guards_above(&mut self, folder: &Path) -> Result<(), Error> {
        let mut merged = self.nesting.merged.take().unwrap_or_default();
        for Folder { named, real } in upwards(folder)? {
            if self.nesting.boundary.as_ref().is_some_and(|boundary| boundary.starts_with(&real)) {
                break;
            }
            let is_repository = real.join(".git").exists();
            let mut is_root = merged.iter().find(|(known, _)| *known == real).map(|(_, is_root)| *is_root);
            if is_root.is_none()
                && let Some(file) = file_in(&named)?
            {
                let other = Self::load(&file)?;
                is_root = Some(other.nesting.is_root);
                merged.push((real, other.nesting.is_root));
                self.add_guards(other).map_err(|error| error.in_file(file))?;
            }
            if is_repository || is_root == Some(true) {
                break;
            }
        }
        self.nesting.merged = Some(merged);
        Ok(())
    }

    /// The policies of a file count once, by however many ways it is reached.
    pub(super) fn add_guards(&mut self, other: Self) -> Result<(), Error> {
        let known: Vec<PathBuf> = self.files.iter().map(|file| identity(file)).collect();
        let is_new = |file: &Path| !known.contains(&identity(file));
        self.policies.extend(other.policies.into_iter().filter(|policy| is_new(&policy.place.file)));
        self.files.extend(other.files.into_iter().filter(|file| is_new(file)));
        self.redact.extend(other.redact);
        self.allow = match (self.allow.take(), other.allow) {
            (Some(own), Some(other)) => Some(narrower(own, other)?),
            (own, other) => own.or(other),
        };
        self.trusted = match (self.trusted.take(), other.trusted) {
            (Some(own), Some(other)) => Some(trusted_by_both(own, &other)),
            (own, other) => own.or(other),
        };
        Ok(())
    }
}

fn narrower(one: Vec<SitePattern>, other: Vec<SitePattern>) -> Result<Vec<SitePattern>, Error> {
    let outside = |inner: &[SitePattern], outer: &[SitePattern]| {
        inner.iter().find(|pattern| !outer.iter().any(|allowed| allowed.covers(pattern))).cloned()
    };
    match (outside(&one, &other), outside(&other, &one)) {
        (None, _) => Ok(one),
        (_, None) => Ok(other),
        (Some(there), Some(here)) => Err(Error::new(format_args!(
            "this `allow` has {here} and lacks {there}, and another configuration that applies does the reverse"
        ))
        .hint("a nearer file can only narrow the list of a file above it; one that says `root: true` stands alone")),
    }
}

fn trusted_by_both(own: Trusted, other: &Trusted) -> Trusted {
    let in_both = own.into_iter().filter_map(|(digest, grants)| {
        let allowed = other.get(&digest)?;
        Some((digest, grants.iter().filter(|grant| allowed.has(*grant)).collect()))
    });
    in_both.collect()
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

fn real_folder(folder: &Path) -> Result<PathBuf, Error> {
    let real = Path::new(".").join(folder).canonicalize();
    real.map_err(|error| Error::new(format_args!("the folder cannot be read: {error}")).in_file(folder))
}

/// A folder, and then each one above it.
fn upwards(folder: &Path) -> Result<Vec<Folder>, Error> {
    let first = folder.strip_prefix(".").unwrap_or(folder).to_owned();
    let names = std::iter::successors(Some(first), |named| Some(named.join("..")));
    Ok(real_folder(folder)?.ancestors().zip(names).map(|(real, named)| Folder { named, real: real.into() }).collect())
}

fn file_in(folder: &Path) -> Result<Option<PathBuf>, Error> {
    let file = folder.join(Config::FILE_NAME);
    if file.symlink_metadata().is_ok() {
        return Ok(Some(file));
    }
    // Ignoring a misnamed file would run the flows without its policies.
    match ["jevhost.yml", "jevhost.yaml.txt"].map(|name| folder.join(name)).iter().find(|file| file.exists()) {
        Some(file) => {
            Err(Error::new("the configuration has the wrong name").in_file(file).hint("name it jevhost.yaml"))
        }
        None => Ok(None),
    }
}
