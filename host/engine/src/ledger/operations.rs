//! The GraphQL operations of a request, for guards. Any place where a server may look for one is read.

use std::collections::HashMap;

use apollo_parser::cst::{Definition, OperationDefinition, Selection, SelectionSet};
use indexmap::IndexSet;
use jevhost_browser::Request;
use serde_json::Value as Json;

use super::body::{GraphQl, fields_of, graphql, method_override, query_of};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Kind {
    Query,
    Mutation,
    Subscription,
    /// The server has its text, and the request only an id.
    Persisted,
}

#[derive(Debug)]
pub(crate) struct GraphQlOperation {
    pub kind: Kind,
    pub name: Option<String>,
    /// By their own names and not their aliases, with those that fragments bring in.
    pub fields: IndexSet<String>,
}

/// All of them, whichever one `operationName` picks.
pub(crate) fn graphql_operations(request: &Request) -> Vec<GraphQlOperation> {
    let body = request.body.text();
    let mut operations = of_json(body);
    if request.content_type.as_deref().is_some_and(|kind| kind.starts_with("application/graphql")) {
        operations.extend(of_document(body));
    }
    let is_json = body.trim_start().starts_with(['{', '[']);
    let form = if is_json { None } else { fields_of(request).filter(|_| request.method != "GET") };
    for (name, value) in form.into_iter().flatten().chain(query_of(request)) {
        match name.as_str() {
            "query" => operations.extend(of_document(&value)),
            // A request that uploads files has its JSON in this field.
            "operations" => operations.extend(of_json(&value)),
            _ => {}
        }
    }
    operations
}

/// Whether the request is nothing but GraphQL, and none of its operations may write.
pub(crate) fn only_reads(request: &Request, operations: &[GraphQlOperation]) -> bool {
    matches!(request.method.as_str(), "POST" | "SEND")
        && graphql(request) == Some(GraphQl::Read)
        && method_override(request).is_none()
        && operations.iter().all(|operation| matches!(operation.kind, Kind::Query | Kind::Subscription))
}

fn of_json(text: &str) -> Vec<GraphQlOperation> {
    let batch = match serde_json::from_str(text) {
        Ok(Json::Array(batch)) => batch,
        Ok(one) => vec![one],
        Err(_) => Vec::new(),
    };
    let of_one = |one: &Json| match one["query"].as_str() {
        Some(document) => of_document(document),
        None if one["extensions"]["persistedQuery"].is_object() || one["documentId"].is_string() => {
            let name = one["operationName"].as_str().filter(|name| !name.is_empty()).map(str::to_owned);
            vec![GraphQlOperation { kind: Kind::Persisted, name, fields: IndexSet::new() }]
        }
        None => Vec::new(),
    };
    batch.iter().flat_map(|one| [one, &one["payload"]]).flat_map(of_one).collect()
}

fn of_document(document: &str) -> Vec<GraphQlOperation> {
    let tree = apollo_parser::Parser::new(document).parse();
    let (mut operations, mut fragments) = (Vec::new(), HashMap::new());
    for definition in tree.document().definitions() {
        match definition {
            Definition::OperationDefinition(operation) => operations.push(operation),
            Definition::FragmentDefinition(fragment) => {
                let name = fragment.fragment_name().and_then(|name| Some(name.name()?.text().to_string()));
                fragments.extend(name.zip(fragment.selection_set()));
            }
            _ => {}
        }
    }
    let read = |operation: &OperationDefinition| GraphQlOperation {
        kind: match operation.operation_type() {
            Some(kind) if kind.mutation_token().is_some() => Kind::Mutation,
            Some(kind) if kind.subscription_token().is_some() => Kind::Subscription,
            _ => Kind::Query,
        },
        name: operation.name().map(|name| name.text().to_string()),
        fields: top_fields(operation.selection_set(), &fragments),
    };
    // Text that does not parse is most likely a search. A server may still make sense of a mutation in it.
    let is_sound = tree.errors().next().is_none();
    operations.iter().map(read).filter(|operation| is_sound || operation.kind == Kind::Mutation).collect()
}

fn top_fields(top: Option<SelectionSet>, fragments: &HashMap<String, SelectionSet>) -> IndexSet<String> {
    let (mut fields, mut spread) = (IndexSet::new(), IndexSet::new());
    let mut open: Vec<SelectionSet> = top.into_iter().collect();
    while let Some(set) = open.pop() {
        for selection in set.selections() {
            match selection {
                Selection::Field(field) => fields.extend(field.name().map(|name| name.text().to_string())),
                Selection::InlineFragment(inline) => open.extend(inline.selection_set()),
                Selection::FragmentSpread(fragment) => {
                    let name = fragment.fragment_name().and_then(|name| Some(name.name()?.text().to_string()));
                    let new = name.filter(|name| spread.insert(name.clone()));
                    open.extend(new.and_then(|name| fragments.get(&name)).cloned());
                }
            }
        }
    }
    fields
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use jevhost_browser::Body;

    use super::*;

    const FORM: &str = "application/x-www-form-urlencoded";

    /// Its operations in words, and whether it only reads.
    fn read(query: &str, kind: &str, body: &str) -> (String, bool) {
        let (url, content_type) = (format!("https://a.test/api{query}"), Some(kind.to_owned()));
        let request =
            Request { method: "POST".into(), url, content_type, body: Body::Text(body.into()), ..Request::default() };
        let operations = graphql_operations(&request);
        let words = |one: &GraphQlOperation| format!("{} {}", one.kind, one.name.iter().chain(&one.fields).join(" "));
        (operations.iter().map(words).join(", "), only_reads(&request, &operations))
    }

    #[test]
    fn an_operation_is_found_wherever_it_stands() {
        let spread = "mutation { ...A ... on Mutation { pin } } fragment A on Mutation { x: drop { id } ...A }";
        for (query, kind, body, operations, reads) in [
            ("", "", r#"{"query": "query Mine { me { drop } }"}"#, "query Mine me", true),
            ("", "", r#"[{"query": "{ a }"}, {"query": "mutation B { b c }"}]"#, "query a, mutation B b c", false),
            ("", "", r#"{"query": "mutation { drop }", "trace": 1}"#, "mutation drop", false),
            ("", "", r#"{"query": "{ a }", "title": "A saved query"}"#, "query a", false),
            ("", "", r#"{"query": "mutation { drop(id: ) }"}"#, "mutation drop", false),
            ("", "", r#"{"operationName": "Drop", "extensions": {"persistedQuery": {}}}"#, "persisted Drop", false),
            ("", "", r#"{"query": "red shoes"}"#, "", false),
            ("", "application/graphql", spread, "mutation pin drop", false),
            ("", FORM, "query=mutation%7Bdrop%7D", "mutation drop", false),
            ("", FORM, r#"operations={"query":"mutation{drop}"}"#, "mutation drop", false),
            ("?query=mutation{drop}", "", r#"{"query": "{ a }"}"#, "query a, mutation drop", false),
            ("?_method=DELETE", "", r#"{"query": "{ a }"}"#, "query a", false),
        ] {
            assert_eq!(read(query, kind, body), (operations.to_owned(), reads), "{body}");
        }
    }
}
