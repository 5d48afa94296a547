use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::name_index::NameIndex;
use crate::node::{Node, State};
use crate::table_layout::TableLayout;

/// Nodes in page order, each after its parent, with the look-ups that keep a large page cheap.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(from = "Vec<Node>", into = "Vec<Node>")]
pub struct Tree {
    nodes: Vec<Node>,
    /// For each node, the number of its last descendant, or its own.
    ends: Vec<u32>,
    /// For each node, the last heading that comes before it; 0 for none.
    headings: Vec<u32>,
    names: OnceLock<NameIndex>,
    /// The nodes whose content is not all there.
    incomplete: Vec<u32>,
    tables: OnceLock<TableLayout>,
}

impl From<Vec<Node>> for Tree {
    /// Numbers the nodes by their place. A parent that does not come before its child is dropped.
    fn from(mut nodes: Vec<Node>) -> Self {
        let mut headings = Vec::with_capacity(nodes.len());
        let mut heading = 0;
        for (node, n) in nodes.iter_mut().zip(1..) {
            node.n = n;
            node.parent = node.parent.filter(|parent| (1..n).contains(parent));
            headings.push(heading);
            if node.role == "heading" {
                heading = n;
            }
        }
        let mut ends: Vec<u32> = nodes.iter().map(|node| node.n).collect();
        for (index, node) in nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                ends[parent as usize - 1] = ends[parent as usize - 1].max(ends[index]);
            }
        }
        let lacks_content = |node: &&Node| [State::Busy, State::Partial, State::Unread].iter().any(|it| node.is(*it));
        let incomplete = nodes.iter().filter(lacks_content).map(|node| node.n).collect();
        Self { nodes, ends, headings, names: OnceLock::new(), incomplete, tables: OnceLock::new() }
    }
}

impl From<Tree> for Vec<Node> {
    fn from(tree: Tree) -> Self {
        tree.nodes
    }
}

impl Tree {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn get(&self, n: u32) -> Option<&Node> {
        self.nodes.get(n.checked_sub(1)? as usize)
    }

    /// The node and all below it, in page order; empty if there is no such node.
    pub fn subtree(&self, n: u32) -> &[Node] {
        match self.get(n) {
            Some(_) => &self.nodes[n as usize - 1..self.ends[n as usize - 1] as usize],
            None => &[],
        }
    }

    /// A subtree, or the whole page.
    pub fn scope(&self, within: Option<u32>) -> &[Node] {
        within.map_or(&self.nodes, |n| self.subtree(n))
    }

    pub fn descendants(&self, n: u32) -> &[Node] {
        self.subtree(n).get(1..).unwrap_or_default()
    }

    /// The nodes right below `parent`, or those at the top of the page.
    pub fn children(&self, parent: Option<u32>) -> impl Iterator<Item = &Node> {
        std::iter::successors(self.get(parent.unwrap_or(0).saturating_add(1)), |node| {
            self.get(self.ends[node.n as usize - 1] + 1)
        })
        .take_while(move |node| node.parent == parent)
    }

    /// From the parent outwards.
    pub fn ancestors(&self, n: u32) -> impl Iterator<Item = &Node> {
        std::iter::successors(self.get(n), |node| self.get(node.parent?)).skip(1)
    }

    /// Whether `n` is `outer` or lies below it.
    pub fn contains(&self, outer: u32, n: u32) -> bool {
        self.subtree(outer).last().is_some_and(|last| (outer..=last.n).contains(&n))
    }

    /// The nodes whose whole text or given name is `name`, ignoring case and spacing, in page order.
    pub fn named(&self, name: &str) -> &[u32] {
        self.names.get_or_init(|| NameIndex::of(&self.nodes)).get(name)
    }

    pub(crate) fn incomplete(&self) -> impl Iterator<Item = &Node> {
        self.incomplete.iter().filter_map(|n| self.get(*n))
    }

    pub(crate) fn tables(&self) -> &TableLayout {
        self.tables.get_or_init(|| TableLayout::of(&self.nodes, &self.ends))
    }

    pub(crate) fn heading_before(&self, n: u32) -> Option<&Node> {
        self.get(*self.headings.get(n.checked_sub(1)? as usize)?)
    }
}
