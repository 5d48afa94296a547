//! The frozen page. It stays in the host, and a policy looks up what it needs.

use crate::bindings::{convert, each, extra, flag, flagged, host, wit};

pub use wit::Rect;

const DEFAULT_LIMIT: u32 = 1000;
/// Each piece of a sentence costs a look-up, and a paragraph may have hundreds of links.
const SENTENCE_REACH: usize = 6;

/// A row, card or container around a node.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// Its role, or `section` for the part of the page under a heading.
    pub role: String,
    /// A container's name, or the texts of a row or card with ` | ` between them. It may be empty.
    pub name: String,
}

impl Place {
    fn from_extra(extra: &str) -> Self {
        let (role, name) = extra.split_once(' ').unwrap_or((extra, ""));
        Self { role: role.into(), name: name.into() }
    }

    pub fn has_role(&self, roles: &[&str]) -> bool {
        roles.contains(&self.role.as_str())
    }
}

/// A control, a run of text, or a container.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Node {
    /// Its place in page order, from 1.
    pub n: u32,
    pub parent: Option<u32>,
    /// An ARIA role, or `text`, `clickable`, `card` or `iframe`.
    pub role: String,
    /// A control's name, a container's own name, or the text itself.
    pub text: String,
    /// What a field holds. A private value reads `[input:NAME]`.
    pub value: Option<String>,
    /// A placeholder, tooltip or description.
    pub hint: Option<String>,
    /// What the labels of policies call it. These also stand first in `hint`.
    pub given_names: Vec<String>,
    /// How a field takes its value: an `<input>`'s type, `textarea`, `select`, `editor` or `segments`.
    pub input: Option<String>,
    /// Where a link leads, with no query.
    pub link: Option<String>,
    /// The row, card, group or form around it, in words.
    pub context: String,
    /// The parts of `context`, from the inside out.
    pub places: Vec<Place>,
    /// It goes on with the sentence of the node before it, which a link splits.
    pub continues: bool,
    /// The headers above it in its table, from the top down, joined by spaces.
    pub column: Option<String>,
    /// What a row is to its table: `record`, `uneven` (a record with fewer cells), `header`, `footer` or `note`.
    pub row: Option<String>,
    /// The cells that reach into a row from a row above.
    pub shares: Vec<u32>,
    /// The origin of its frame.
    pub origin: String,
    /// The `form` node that owns it.
    pub form: Option<u32>,
    pub actionable: bool,
    /// Words such as `checked`, `empty`, `disabled`, `required` and `submit`.
    /// `popup` marks a menu, list or dialog that floats open, `alarming` text that is drawn as an error or a warning,
    /// and `authored` text that a visitor wrote. `popup` and `authored` also hold for all that is inside the node.
    pub state: Vec<String>,
    pub bounds: Option<Rect>,
}

impl Node {
    pub fn is(&self, state: &str) -> bool {
        self.state.iter().any(|own| own == state)
    }

    pub fn has_role(&self, roles: &[&str]) -> bool {
        roles.contains(&self.role.as_str())
    }

    /// It is on or off.
    pub fn is_toggle(&self) -> bool {
        self.has_role(&["checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"])
            || self.is("pressed")
            || self.is("unpressed")
    }

    /// It holds a value of some kind.
    pub fn is_field(&self) -> bool {
        self.is_toggle()
            || self.has_role(&["textbox", "searchbox", "spinbutton", "slider", "combobox", "listbox", "radiogroup"])
            || self.input.as_deref().is_some_and(|input| !matches!(input, "submit" | "button" | "reset" | "image"))
    }

    /// The key that names it in an answer or a verdict.
    pub fn key(&self) -> String {
        format!("n{}", self.n)
    }

    /// The node that a key names.
    pub fn from_key(key: &str) -> Option<Self> {
        Self::get(key.strip_prefix('n')?.parse().ok()?)
    }

    pub fn get(n: u32) -> Option<Self> {
        find().among(&[n]).first()
    }

    /// From the parent outwards.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        let mut next = self.parent;
        std::iter::from_fn(move || Self::get(next?).inspect(|node| next = node.parent))
    }

    /// Its text, with the rest of its sentence if links split that. Call it only while the node is on the page.
    pub fn sentence(&self) -> String {
        use std::iter::successors;
        if !self.has_role(&["text", "link"]) {
            return self.text.clone();
        }
        let earlier = |node: &Self| node.continues.then(|| Self::get(node.n - 1)).flatten();
        let later = |node: &Self| Self::get(node.n + 1).filter(|next| next.continues);
        let first = successors(Some(self.clone()), earlier).take(SENTENCE_REACH).last();
        let pieces: Vec<Self> = successors(first, later).take(2 * SENTENCE_REACH).collect();
        jevhost_text::join(pieces.iter().map(|piece| piece.text.as_str()))
    }

    /// As a message names it: `button "Save"`.
    pub fn label(&self) -> String {
        match self.given_names.first() {
            _ if !self.text.is_empty() => format!("{} \"{}\"", self.role, self.text),
            Some(name) => format!("{} labelled \"{name}\"", self.role),
            None => self.role.clone(),
        }
    }
}

impl From<wit::Node> for Node {
    fn from(node: wit::Node) -> Self {
        Self {
            hint: extra(&node.extras, "hint"),
            given_names: each(&node.extras, "given-name").map(Into::into).collect(),
            input: extra(&node.extras, "input"),
            link: extra(&node.extras, "link"),
            places: node.extras.iter().filter(|(key, _)| key == "place").map(|(_, it)| Place::from_extra(it)).collect(),
            continues: flag(&node.extras, "continues"),
            row: extra(&node.extras, "row"),
            shares: node.extras.iter().filter(|(key, _)| key == "shares").filter_map(|(_, n)| n.parse().ok()).collect(),
            n: node.n,
            parent: node.parent,
            role: node.role,
            text: node.text,
            value: node.value,
            context: node.context,
            column: node.column,
            origin: node.origin,
            form: node.form,
            actionable: node.actionable,
            state: node.state,
            bounds: node.bounds,
        }
    }
}

/// A set of nodes that the host offers.
#[derive(Debug, Clone, Copy)]
pub struct Pool(pub(crate) u32);

impl Pool {
    /// Looks among these nodes only.
    pub fn find(self) -> Query {
        let mut query = find();
        query.0.pool = Some(self.0);
        query
    }
}

/// Looks in the whole page: `find().roles(&["button"]).named("Save").first()`.
pub fn find() -> Query {
    Query(host::Query {
        pool: None,
        ids: Vec::new(),
        roles: Vec::new(),
        name: None,
        words: Vec::new(),
        within: None,
        offset: 0,
        limit: DEFAULT_LIMIT,
        extras: Vec::new(),
    })
}

/// A look-up. Every condition must hold.
#[derive(Debug, Clone)]
#[must_use]
pub struct Query(host::Query);

impl Query {
    /// Its whole text or a given name, ignoring case and spacing. This is indexed, and costs the same on any page.
    pub fn named(mut self, name: &str) -> Self {
        self.0.name = Some(name.into());
        self
    }

    /// A part of its text, ignoring case.
    pub fn containing(mut self, part: &str) -> Self {
        self.0.words.push(part.into());
        self
    }

    /// Whole words of a sentence, in any script, even if links split it. It finds the sentence's first node.
    pub fn phrase(mut self, phrase: &str) -> Self {
        self.0.extras.push(("phrase".into(), phrase.into()));
        self
    }

    /// One of these roles; with none given, any.
    pub fn roles(mut self, roles: &[&str]) -> Self {
        self.0.roles = roles.iter().map(|&role| role.into()).collect();
        self
    }

    /// One of these numbers.
    pub fn among(mut self, numbers: &[u32]) -> Self {
        // No node is 0, and an empty list would mean any node.
        self.0.ids = if numbers.is_empty() { vec![0] } else { numbers.to_vec() };
        self
    }

    /// Inside this container.
    pub fn within(mut self, container: impl Into<Option<u32>>) -> Self {
        self.0.within = container.into();
        self
    }

    pub fn actionable(mut self) -> Self {
        self.0.extras.extend(flagged("actionable", true));
        self
    }

    pub fn skip(mut self, nodes: u32) -> Self {
        self.0.offset = nodes;
        self
    }

    /// At most so many; 1,000 unless set.
    pub fn limit(mut self, nodes: u32) -> Self {
        self.0.limit = nodes;
        self
    }

    pub fn run(&self) -> Found {
        let found = host::find(&self.0);
        Found { gap: extra(&found.extras, "gap"), nodes: convert(found.nodes), total: found.total, whole: found.whole }
    }

    /// The matches in page order, up to the limit.
    pub fn all(&self) -> Vec<Node> {
        self.run().nodes
    }

    pub fn first(self) -> Option<Node> {
        self.limit(1).all().pop()
    }

    pub fn count(self) -> u32 {
        self.limit(0).run().total
    }
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Found {
    pub nodes: Vec<Node>,
    /// How many match, whatever the limit.
    pub total: u32,
    /// False if part of the page was loading, undrawn, unread or outside the policy's sites: it then proves no count or absence.
    pub whole: bool,
    /// The gravest reason why it is not whole: `busy`, `partial` (a virtual list), `unread` or `cut`.
    pub gap: Option<String>,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Location {
    /// With no query.
    pub url: String,
    pub title: String,
}

pub fn page() -> Location {
    let page = host::page();
    Location { url: page.url, title: page.title }
}

/// False for a judge that reads only a question's subject, as the embedded one does.
pub fn follows_instructions() -> bool {
    host::follows_instructions()
}

/// Shown with `-v`.
pub fn log(message: &str) {
    host::log(message);
}
