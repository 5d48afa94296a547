use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// Something more than guarding that an operator lets a policy do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Grant {
    Vocabulary,
    Claims,
    Completion,
    Dialogs,
    SafeRequests,
    Ask,
    RequestFields,
}

impl Grant {
    /// What it allows, in a sentence.
    pub fn allows(self) -> &'static str {
        match self {
            Self::Vocabulary => "It can change which control a step acts on, and supply named vocabularies.",
            Self::Claims => "It can decide claims, branches and extracted values, and so make a test pass.",
            Self::Completion => "It can say that a goal is complete, or was rejected.",
            Self::Dialogs => "It can accept a dialog, and click a control in a dialog or an overlay.",
            Self::SafeRequests => "It can call a writing request harmless, so that it may be sent twice.",
            Self::Ask => "It can send its own questions, with its view of the page, to the judge.",
            Self::RequestFields => "It can read the hidden fields and query keys that it names, in writing requests.",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a grant: the grants are {all}", all = Grants::all())]
pub struct UnknownGrant(pub String);

impl FromStr for Grant {
    type Err = UnknownGrant;

    fn from_str(word: &str) -> Result<Self, UnknownGrant> {
        Grants::all().iter().find(|grant| grant.to_string() == word).ok_or_else(|| UnknownGrant(word.to_owned()))
    }
}

/// A set of grants. It is shown as a list in YAML, and parsed from words with commas between them, of which `all` is every grant.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grants(BTreeSet<Grant>);

impl Grants {
    pub fn all() -> Self {
        Grant::VARIANTS.iter().copied().collect()
    }

    pub fn has(&self, grant: Grant) -> bool {
        self.0.contains(&grant)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Grant> + '_ {
        self.0.iter().copied()
    }

    /// As a flag takes them: `vocabulary,ask`.
    pub fn as_flag(&self) -> String {
        self.iter().join(",")
    }
}

impl FromIterator<Grant> for Grants {
    fn from_iter<I: IntoIterator<Item = Grant>>(grants: I) -> Self {
        Self(grants.into_iter().collect())
    }
}

impl FromStr for Grants {
    type Err = UnknownGrant;

    fn from_str(words: &str) -> Result<Self, UnknownGrant> {
        let named =
            |word| if word == "all" { Ok(Self::all().0) } else { Grant::from_str(word).map(|one| [one].into()) };
        words.split(',').map(str::trim).filter(|word| !word.is_empty()).map(named).flatten_ok().collect()
    }
}

impl fmt::Display for Grants {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", self.iter().join(", "))
    }
}

/// The only components that may be loaded besides the built-ins, by SHA-256, each with the most that it may be granted.
pub type Trusted = BTreeMap<String, Grants>;
