//! Writing steps that a person has done as a flow, with a secret in the place of each password.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;
use jevhost_core::{Secret, Typed};
use jevhost_flow::{Check, Error, Part, Step, StepKind, Target, Template, step_line};
use serde_json::{Map, Value as Json, json};
use url::Url;

/// A shorter one is replaced only where it is a whole text, as it would also stand inside many words.
const SHORTEST_IN_A_TEXT: usize = 6;

/// A flow's text, and what its author should know of it.
#[derive(Debug, Clone, Default)]
pub struct WrittenFlow {
    pub text: String,
    /// Each new step on one line.
    pub steps: Vec<String>,
    /// The environment variables from which it reads the passwords that were typed.
    pub variables: Vec<String>,
    /// How many controls the new steps name, and how many of those by a selector.
    pub targets: usize,
    pub selectors: usize,
}

/// What has been typed into a password field.
#[derive(Clone)]
pub(crate) struct Password {
    pub typed: Typed,
    /// What the field came to hold, if `typed` was only the start of it.
    pub whole: Typed,
    /// Of the field's frame.
    pub url: String,
}

/// What a flow is made of beside its new steps.
pub(crate) struct Draft<'a> {
    /// Its top-level keys so far.
    pub keys: Map<String, Json>,
    pub base: Option<&'a Url>,
    /// Those that it can read already.
    pub secrets: &'a [Secret],
    /// The names that it has a use for already.
    pub names: Vec<String>,
    pub passwords: &'a [Password],
}

impl Draft<'_> {
    /// The keys that a new flow starts with.
    pub fn head(name: &str, url: Option<&Url>) -> Map<String, Json> {
        let url = url.map(|url| ("url".to_owned(), json!(Template::literal(without_credentials(url)).to_string())));
        [("name".to_owned(), json!(name))].into_iter().chain(url).collect()
    }

    pub fn write<'s>(mut self, steps: impl IntoIterator<Item = &'s Step>) -> Result<WrittenFlow, Error> {
        let steps = steps.into_iter().collect_vec();
        let mut declared = IndexMap::new();
        let new = steps.iter().map(|step| self.conceal(step.to_json(), false, &mut declared)).collect_vec();
        let lines = new.iter().map(step_line).collect();
        let mut variables = Vec::new();
        for (name, password) in declared.into_values() {
            let variable = format!("APP_{}", name.to_uppercase());
            let mut source = json!({"env": variable});
            let origin = Url::parse(&password.url).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
            if let Some(origin) = origin.filter(|origin| self.base.is_none_or(|base| base.origin() != *origin)) {
                source["sites"] = json!([origin.ascii_serialization()]);
            }
            if let Json::Object(secrets) = self.keys.entry("secrets").or_insert(json!({})) {
                secrets.insert(name, source);
            }
            variables.push(variable);
        }
        let (old, teardown) = (self.keys.shift_remove("steps"), self.keys.shift_remove("teardown"));
        let old = old.and_then(|old| old.as_array().cloned()).unwrap_or_default();
        self.keys.insert("steps".to_owned(), old.into_iter().chain(new).collect());
        self.keys.extend(teardown.map(|teardown| ("teardown".to_owned(), teardown)));
        let targets = steps.iter().flat_map(|step| targets_of(&step.kind)).collect_vec();
        Ok(WrittenFlow {
            text: serde_yaml::to_string(&self.keys).map_err(Error::new)?,
            steps: lines,
            variables,
            targets: targets.len(),
            selectors: targets.iter().filter(|target| matches!(target, Target::Css(_))).count(),
        })
    }

    /// `declared` gathers the new secrets, by their values.
    fn conceal(&self, json: Json, has_labels: bool, declared: &mut IndexMap<String, (String, Password)>) -> Json {
        match json {
            Json::String(text) => self.conceal_text(&text, declared).into(),
            Json::Array(items) => items.into_iter().map(|item| self.conceal(item, false, declared)).collect(),
            Json::Object(entries) => {
                let entry = |(key, value): (String, Json)| {
                    let value = self.conceal(value, key == "form", declared);
                    (if has_labels { self.conceal_text(&key, declared) } else { key }, value)
                };
                entries.into_iter().map(entry).collect()
            }
            other => other,
        }
    }

    fn conceal_text(&self, spelled: &str, declared: &mut IndexMap<String, (String, Password)>) -> String {
        let Ok(mut template) = spelled.parse::<Template>() else { return spelled.to_owned() };
        let known = self.secrets.iter().map(Typed::secret);
        let known = known.map(|typed| Password { whole: typed.clone(), typed, url: String::new() });
        let all = known.chain(self.passwords.iter().cloned());
        for password in all.sorted_by_key(|password| Reverse(password.typed.expose().len())) {
            let value = password.typed.expose();
            let is_whole = template.as_literal() == Some(value);
            if value.is_empty() || !(is_whole || value.chars().count() >= SHORTEST_IN_A_TEXT) {
                continue;
            }
            let mut parts = Vec::new();
            for part in template.parts {
                let Part::Literal(text) = &part else {
                    parts.push(part);
                    continue;
                };
                for (place, piece) in text.split(value).enumerate() {
                    parts.extend((place > 0).then(|| Part::Reference(vec![self.name_of(&password, declared)])));
                    parts.extend(Template::literal(piece).parts);
                }
            }
            template = Template { parts };
        }
        template.to_string()
    }

    fn name_of(&self, password: &Password, declared: &mut IndexMap<String, (String, Password)>) -> String {
        let value = password.whole.expose();
        if let Some(known) = self.secrets.iter().find(|secret| Typed::secret(secret).expose() == value) {
            return known.name.clone();
        }
        let is_free = |name: &String| !self.names.contains(name) && declared.values().all(|(other, _)| other != name);
        let mut names = (1..).map(|n| if n == 1 { "password".to_owned() } else { format!("password_{n}") });
        let free = names.find(is_free).unwrap_or_default();
        declared.entry(value.to_owned()).or_insert((free, password.clone())).0.clone()
    }
}

pub(crate) fn without_credentials(url: &Url) -> Url {
    let mut url = url.clone();
    // These fail only for a URL that can have none.
    let _ = (url.set_username(""), url.set_password(None));
    url
}

fn targets_of(kind: &StepKind) -> Vec<&Target> {
    use StepKind as Kind;
    match kind {
        Kind::Click(target)
        | Kind::DblClick(target)
        | Kind::RightClick(target)
        | Kind::Hover(target)
        | Kind::Check(target)
        | Kind::Uncheck(target)
        | Kind::Fill { target, .. }
        | Kind::Type { target, .. }
        | Kind::Select { target, .. }
        | Kind::Upload { target, .. }
        | Kind::Download { target, .. } => vec![target],
        Kind::Drag { source, target } => vec![source, target],
        Kind::Form(fields) => fields.iter().map(|(label, _)| label).collect(),
        Kind::Assert(checks) => checks
            .iter()
            .filter_map(|check| if let Check::Target { target, .. } = check { Some(target) } else { None })
            .collect(),
        _ => Vec::new(),
    }
}
