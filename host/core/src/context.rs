//! A node's surroundings, and how a node is described in words.

use std::fmt;

use itertools::Itertools;

use crate::text::{cut, quoted};
use crate::{Node, Tree};

const SUMMARY_CHARS: usize = 200;
const SUMMARY_NODES: usize = 40;
const NAME_CHARS: usize = 120;

/// These are places even with no name.
const LANDMARK_ROLES: &[&str] = &["navigation", "banner", "contentinfo", "dialog", "alertdialog", "menu", "toolbar"];
const MOST_PLACES: usize = 3;

/// A record or container around a node.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// Its node's role, or `section` for the part of the page under a heading.
    pub role: String,
    /// A container's name or a record's summary, which ends in `…` if it was cut. A landmark may have none.
    pub name: Option<String>,
}

impl Place {
    fn new(role: &str, name: impl Into<String>) -> Self {
        Self { role: role.to_owned(), name: Some(name.into()) }
    }

    /// `row "Nordlys | Oslo" in table "Suppliers"`. Locks store this text and policies read it, so it may not change.
    pub fn in_words(places: &[Self]) -> String {
        places.iter().join(" in ")
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.role)?;
        self.name.iter().try_for_each(|name| write!(f, " {}", quoted(name)))
    }
}

impl Tree {
    /// What a container says: its name and its texts, joined by ` | `. Buttons and fields are left out, as they are
    /// alike in every row, unless a checkbox's name is all that it says, as in a list of things to do.
    pub fn summary(&self, n: u32) -> String {
        let said = |counts: &dyn Fn(&Node) -> bool| {
            let nodes = self.subtree(n).iter().take(SUMMARY_NODES).filter(|node| !node.text.is_empty() && counts(node));
            nodes.map(|node| node.text.as_str()).dedup().join(" | ")
        };
        let texts = said(&|node| node.n == n || !(node.is_field() || node.has_role(&["button", "option"])));
        let texts = if texts.is_empty() { said(&Node::is_toggle) } else { texts };
        cut(&texts, SUMMARY_CHARS).into_owned()
    }

    /// A record's summary, after what the cells say that it shares with a row above.
    fn record_summary(&self, record: u32) -> String {
        let parts = self.shared_cells(record).map(|cell| cell.n).chain([record]).map(|n| self.summary(n));
        parts.filter(|part| !part.is_empty()).join(" | ")
    }

    /// The nearest record and the named containers around a node, from the inside out.
    pub fn places(&self, n: u32) -> Vec<Place> {
        let mut places = Vec::new();
        let mut has_record = false;
        for outer in self.ancestors(n).filter(|outer| !outer.is_cell()) {
            if outer.is_record() && !has_record {
                let summary = self.record_summary(outer.n);
                has_record = !summary.is_empty() && self.get(n).is_some_and(|node| node.text != summary);
                if has_record {
                    places.push(Place::new(&outer.role, summary));
                }
            } else if let Some(name) = self.place_name(outer, n) {
                places.push(Place::new(&outer.role, cut(name, NAME_CHARS)));
            } else if outer.has_role(LANDMARK_ROLES) {
                places.push(Place { role: outer.role.clone(), name: None });
            }
        }
        if places.is_empty()
            && let Some(heading) = self.heading_before(n)
            && heading.parent.is_none_or(|parent| self.contains(parent, n))
        {
            places.push(Place::new("section", cut(&heading.text, NAME_CHARS)));
        }
        places.truncate(MOST_PLACES);
        places
    }

    /// A node's places in words, for messages and locks. Code that needs a part of it reads [`Tree::places`].
    pub fn context(&self, n: u32) -> String {
        Place::in_words(&self.places(n))
    }

    /// A container's own name, or else the last of its own headings before the node.
    fn place_name<'a>(&'a self, outer: &'a Node, n: u32) -> Option<&'a str> {
        if !outer.text.is_empty() {
            return Some(&outer.text);
        }
        self.heading_before(n).filter(|heading| heading.parent == Some(outer.n)).map(|heading| heading.text.as_str())
    }

    /// A node as a message names it: `button "Save"`.
    pub fn label(&self, n: u32) -> String {
        let Some(node) = self.get(n) else { return String::new() };
        let text = if node.text.is_empty() { self.summary(n) } else { node.text.clone() };
        match node.given_names.first() {
            _ if !text.is_empty() => format!("{} {}", node.role, quoted(&cut(&text, NAME_CHARS))),
            Some(name) => format!("{} labelled {}", node.role, quoted(name)),
            None => node.role.clone(),
        }
    }

    /// A node as an option describes it: its label, value, state, column and context.
    pub fn describe(&self, n: u32) -> String {
        let Some(node) = self.get(n) else { return String::new() };
        let mut parts = vec![self.label(n)];
        parts.extend(
            node.value
                .iter()
                .filter(|value| !value.is_empty())
                .map(|value| format!("= {}", quoted(&cut(value, NAME_CHARS)))),
        );
        parts.extend(node.hint.iter().map(|hint| format!("({})", quoted(&cut(hint, NAME_CHARS)))));
        let states = node.notable_states().join(", ");
        if !states.is_empty() {
            parts.push(format!("[{states}]"));
        }
        parts.extend(self.column(n).map(|column| format!("in column {}", quoted(&cut(column, NAME_CHARS)))));
        parts
            .extend(Some(self.context(n)).filter(|context| !context.is_empty()).map(|context| format!("in {context}")));
        parts.join(" ")
    }
}
