//! Writing requests: how results and policies are shown them.

use itertools::Itertools;
use jevhost_browser::Request;
use jevhost_core::result::RequestNote;
use jevhost_core::text::{cut, fold};
use jevhost_policy::{NamedFields, wit};

use super::runner::PolicyRunner;
use crate::ledger::{GraphQlOperation, Write, fields_of, graphql_operations, method_override, only_reads, query_of};
use crate::page::Observation;

const MOST_FIELDS: usize = 200;
const FIELD_CHARS: usize = 500;

impl PolicyRunner {
    pub fn write_note(&self, write: &Write) -> RequestNote {
        self.request_note(&write.request, write.status())
    }

    fn request_note(&self, request: &Request, status: Option<u16>) -> RequestNote {
        RequestNote {
            method: request.method.clone(),
            url: self.observer.redactor().url(&request.url),
            status,
            fields: Vec::new(),
        }
    }

    /// `seen` is the page that sent it.
    pub fn write_for_policies(&self, seen: &Observation, write: &Write) -> wit::Request {
        self.request_for_policies(seen, &write.request, write.status())
    }

    /// A field that no visible control holds, such as a token against forgery, is none of a policy's business.
    pub fn request_for_policies(&self, seen: &Observation, request: &Request, status: Option<u16>) -> wit::Request {
        let controls = seen.page.nodes().iter().filter(|node| node.is_field() || node.role == "option");
        let visible =
            controls.flat_map(|node| node.value.iter().chain([&node.text])).map(|text| fold(text)).collect_vec();
        let is_visible = |value: &str| {
            value.is_empty() || matches!(value, "on" | "true" | "false") || visible.contains(&fold(value))
        };
        let fields = self.fields(request);
        let RequestNote { method, url, .. } = self.request_note(request, status);
        let parsed = fields.is_some();
        let hide = |(name, value): (String, String)| {
            if is_visible(&value) { (name, value) } else { (name, "[hidden]".to_owned()) }
        };
        wit::Request {
            method,
            url,
            fields: fields.into_iter().flatten().map(hide).collect(),
            parsed,
            status,
            extras: self.what_it_does(request),
        }
    }

    fn what_it_does(&self, request: &Request) -> wit::Extras {
        let operations = graphql_operations(request);
        let is_cut = fields_of(request).is_some_and(|fields| fields.len() > MOST_FIELDS);
        let flags = [("only-reads", only_reads(request, &operations)), ("cut", is_cut)];
        let in_words = |GraphQlOperation { kind, name, fields }: &GraphQlOperation| {
            let names = [name.as_deref().unwrap_or("-")].into_iter().chain(fields.iter().map(String::as_str));
            ("graphql", format!("{kind} {}", names.map(|name| self.shown(name).replace(' ', "_")).join(" ")))
        };
        let extras = operations.iter().map(in_words);
        let extras = extras.chain(method_override(request).map(|method| ("real-method", method)));
        let extras = extras.chain(flags.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| (key, "true".into())));
        extras.map(|(key, value)| (key.to_owned(), value)).collect()
    }

    /// The fields and query keys that some guard has named, and has the grant to read. They are redacted like all else.
    pub fn named_fields(&self, request: &Request) -> NamedFields {
        let named = |all: Vec<(String, String)>| {
            // A name is compared as it is redacted, or a policy could find a secret by naming it.
            let shown = |(name, value): (String, String)| {
                let is_named = self.stack.names_field(&name) && self.shown(&name) == name;
                is_named.then(|| (name, self.shown(&value)))
            };
            all.into_iter().filter_map(shown).collect()
        };
        NamedFields { body: named(fields_of(request).unwrap_or_default()), query: named(query_of(request)) }
    }

    /// Redacted. A body that is neither a form nor JSON is given whole.
    pub fn shown_fields(&self, request: &Request) -> Vec<(String, String)> {
        let whole = || {
            Some(request.body.text()).filter(|body| !body.is_empty()).map(|body| ("body".to_owned(), self.shown(body)))
        };
        self.fields(request).unwrap_or_else(|| whole().into_iter().collect())
    }

    fn fields(&self, request: &Request) -> Option<Vec<(String, String)>> {
        let fields = fields_of(request)?;
        Some(fields.iter().take(MOST_FIELDS).map(|(name, value)| (self.shown(name), self.shown(value))).collect())
    }

    fn shown(&self, text: &str) -> String {
        cut(&self.observer.redactor().text(text), FIELD_CHARS).into_owned()
    }
}
