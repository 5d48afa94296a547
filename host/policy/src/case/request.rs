//! A request, as a case states it.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use crate::{NamedFields, wit};

type Fields = IndexMap<String, Value>;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    method: Option<String>,
    real_method: Option<String>,
    url: String,
    #[serde(default)]
    fields: Fields,
    /// Those that no visible control holds.
    #[serde(default)]
    hidden: Fields,
    #[serde(default)]
    query: Fields,
    #[serde(default)]
    graphql: Vec<Operation>,
    parsed: Option<bool>,
    status: Option<u16>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Operation {
    kind: Kind,
    name: Option<String>,
    #[serde(default)]
    fields: Vec<String>,
}

#[derive(Debug, Clone, Copy, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Query,
    Mutation,
    Subscription,
    Persisted,
}

fn texts(fields: &Fields) -> impl Iterator<Item = (String, String)> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    fields.iter().map(move |(name, value)| (name.clone(), text(value)))
}

impl Request {
    pub fn build(&self) -> wit::Request {
        let hidden = self.hidden.keys().map(|name| (name.clone(), "[hidden]".to_owned()));
        let operations = self.graphql.iter().map(|Operation { kind, name, fields }| {
            let head = [kind.to_string(), name.as_deref().unwrap_or("-").to_owned()];
            ("graphql", head.iter().chain(fields).join(" "))
        });
        let reads = |operation: &Operation| matches!(operation.kind, Kind::Query | Kind::Subscription);
        let only_reads = self.real_method.is_none() && !self.graphql.is_empty() && self.graphql.iter().all(reads);
        let extras = operations
            .chain(self.real_method.clone().map(|method| ("real-method", method)))
            .chain(only_reads.then(|| ("only-reads", true.to_string())));
        wit::Request {
            method: self.method.clone().unwrap_or_else(|| "POST".to_owned()),
            url: self.url.clone(),
            fields: texts(&self.fields).chain(hidden).collect(),
            parsed: self.parsed.unwrap_or(true),
            status: self.status,
            extras: extras.map(|(key, value)| (key.to_owned(), value)).collect(),
        }
    }

    pub fn named_fields(&self) -> NamedFields {
        NamedFields {
            body: texts(&self.fields).chain(texts(&self.hidden)).collect(),
            query: texts(&self.query).collect(),
        }
    }
}
