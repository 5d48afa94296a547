use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use url::Url;

use crate::SitePattern;

/// A policy's name for the elements that meet all of its conditions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Label {
    /// Each attribute that the element must have, with its value if that matters. `class` is one of its classes.
    pub conditions: Vec<(String, Option<String>)>,
    pub name: String,
    /// For an element that has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
}

impl Label {
    /// Whether it names an element that has these attributes.
    pub fn matches<'a>(&self, attribute: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.conditions.iter().all(|(name, wanted)| match (attribute(name), wanted) {
            (Some(classes), Some(wanted)) if name == "class" => classes.split_whitespace().any(|class| class == wanted),
            (Some(value), Some(wanted)) => value == wanted,
            (value, _) => value.is_some(),
        })
    }
}

impl fmt::Display for Label {
    /// As in `Archive(class=ic-7)`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = self.role.iter().map(|role| format!("role={role}"));
        let conditions = self.conditions.iter().map(|(name, value)| [name].into_iter().chain(value).join("="));
        write!(f, "{}({})", self.name, conditions.chain(role).join(","))
    }
}

/// One policy's labels, and where they hold.
#[derive(Debug, Clone)]
pub struct Labels {
    /// `None` is everywhere.
    pub sites: Option<Vec<SitePattern>>,
    pub labels: Arc<[Label]>,
}

impl Labels {
    /// Those that hold in a document at this URL.
    pub fn at(&self, url: &str) -> &[Label] {
        let covers =
            |sites: &Vec<SitePattern>| Url::parse(url).is_ok_and(|url| sites.iter().any(|it| it.matches(&url)));
        if self.sites.as_ref().is_none_or(covers) { &self.labels } else { &[] }
    }
}
