//! A writing request, and what it really does.

use crate::bindings::{each, extra, flag, wit};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Request {
    /// A guard reviews a request that asks for another method twice, once with each.
    pub method: String,
    /// What `_method` or a header asks the server to take it for, or else `method`.
    pub real_method: String,
    /// With no query.
    pub url: String,
    /// Redacted. A field that no visible control holds reads `[hidden]`, unless `request_fields` names it.
    pub fields: Vec<(String, String)>,
    /// It has more fields than are shown.
    pub cut: bool,
    /// The keys of the URL's query that `request_fields` names, with their values.
    pub query: Vec<(String, String)>,
    /// Each of its GraphQL operations.
    pub graphql: Vec<Operation>,
    /// It is GraphQL, and nothing in it mutates.
    pub only_reads: bool,
    /// False for a body that is neither a form nor JSON.
    pub parsed: bool,
    /// None until it is answered.
    pub status: Option<u16>,
}

impl From<wit::Request> for Request {
    fn from(request: wit::Request) -> Self {
        let wit::Request { method, url, fields, parsed, status, extras } = request;
        let query = extras.iter().filter_map(|(key, value)| Some((key.strip_prefix("query:")?.into(), value.clone())));
        Self {
            real_method: extra(&extras, "real-method").unwrap_or_else(|| method.clone()),
            cut: flag(&extras, "cut"),
            query: query.collect(),
            graphql: each(&extras, "graphql").map(Operation::from_extra).collect(),
            only_reads: flag(&extras, "only-reads"),
            method,
            url,
            fields,
            parsed,
            status,
        }
    }
}

/// One operation of GraphQL.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Operation {
    pub kind: OperationKind,
    pub name: Option<String>,
    /// Its top fields, by their own names and not their aliases.
    pub fields: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum OperationKind {
    Query,
    Mutation,
    Subscription,
    /// Only the server has its text, so it may do anything.
    Persisted,
}

impl Operation {
    fn from_extra(extra: &str) -> Self {
        let mut words = extra.split(' ');
        let kind = match words.next() {
            Some("query") => OperationKind::Query,
            Some("mutation") => OperationKind::Mutation,
            Some("subscription") => OperationKind::Subscription,
            _ => OperationKind::Persisted,
        };
        let name = words.next().filter(|name| *name != "-").map(Into::into);
        Self { kind, name, fields: words.map(Into::into).collect() }
    }
}
