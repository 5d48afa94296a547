//! A page as sparse YAML: one line for each node, nested as the page is.
//!
//! ```yaml
//! page: {url: "https://shop.test/ship", title: "Shipping"}
//! nodes:
//! - n1 form "Address":
//!   - n2 textbox "City" = "Oslo"
//!   - n3 checkbox "Gift wrap" [unchecked]
//! ```

mod budget;
mod read;

use std::fmt::Write;

use itertools::Itertools;

pub use self::read::SnapshotError;
use crate::text::{cut, printable, quoted};
use crate::{Node, Page, Rect, Slot};

const TEXT_CHARS: usize = 4000;
/// The line of a node with children is a YAML key, which may have 1,024 characters.
const KEY_CHARS: usize = 140;
/// Deeper nodes are written at this depth, or indentation would outgrow the page.
const DEEPEST: usize = 40;

/// Nodes with these roles are actionable; any other that is says so.
const CONTROL_ROLES: &[&str] = &[
    "button",
    "checkbox",
    "clickable",
    "combobox",
    "link",
    "listbox",
    "menuitem",
    "menuitemcheckbox",
    "menuitemradio",
    "option",
    "radio",
    "searchbox",
    "slider",
    "spinbutton",
    "switch",
    "tab",
    "textbox",
    "treeitem",
];

/// Which part of a page to write.
#[derive(Debug, Clone, Copy, Default)]
pub struct Excerpt<'a> {
    pub within: Option<u32>,
    /// Over the budget, these and their surroundings are kept first.
    pub focus: &'a [u32],
    /// The most tokens; `None` for no limit.
    pub budget: Option<usize>,
    /// Add positions.
    pub geometry: bool,
    /// Frames to leave out.
    pub hidden_frames: &'a [u32],
}

#[derive(Debug, Clone, Default)]
pub struct Snapshot {
    pub text: String,
    /// The nodes that it shows, in page order.
    pub shown: Vec<u32>,
    /// Nodes were left out to meet the budget.
    pub over_budget: bool,
    /// Something in scope is missing from it, for any reason.
    pub cut: bool,
}

impl Page {
    /// The whole page. The same page gives the same bytes.
    pub fn snapshot(&self) -> String {
        self.excerpt(Excerpt::default()).text
    }

    pub fn excerpt(&self, excerpt: Excerpt) -> Snapshot {
        let scope = self.scope(excerpt.within);
        let visible = scope.iter().filter(|node| !excerpt.hidden_frames.contains(&node.frame));
        let lines: Vec<Line> =
            visible.map(|node| Line::new(node, !self.descendants(node.n).is_empty(), excerpt.geometry)).collect();
        let mut text =
            format!("page: {{url: {}, title: {}", plain(&self.url, TEXT_CHARS), plain(&self.title, KEY_CHARS));
        if let Some(context) = excerpt.within.map(|n| self.context(n)).filter(|context| !context.is_empty()) {
            let _ = write!(text, ", in: {}", plain(&context, TEXT_CHARS));
        }
        text.push_str(if self.is_whole() { "}\nnodes:" } else { ", cut: true}\nnodes:" });

        let offered = lines.len();
        let kept = budget::choose(self, lines, excerpt);
        let mut open: Vec<u32> = Vec::new();
        let mut next = scope.first().map_or(1, |node| node.n);
        for line in &kept {
            while open.last().is_some_and(|outer| !self.contains(*outer, line.n)) {
                open.pop();
            }
            if !open.is_empty() && kept_before(&kept, line.n) == open.last().copied() {
                text.push(':');
            }
            write_gap(&mut text, open.len(), line.n - next);
            let _ = write!(text, "\n{}- {}", "  ".repeat(open.len()), line.text);
            if open.len() < DEEPEST {
                open.push(line.n);
            }
            next = line.n + 1;
        }
        write_gap(&mut text, 0, scope.last().map_or(0, |last| last.n + 1 - next));
        text.push_str(if scope.is_empty() { " []\n" } else { "\n" });
        let is_incomplete = self.gap(excerpt.within).is_some();
        let cut = is_incomplete || kept.len() < scope.len() || kept.iter().any(|line| line.cut);
        Snapshot { text, over_budget: kept.len() < offered, cut, shown: kept.iter().map(|line| line.n).collect() }
    }
}

fn kept_before(kept: &[Line], n: u32) -> Option<u32> {
    kept[..kept.partition_point(|line| line.n < n)].last().map(|line| line.n)
}

fn write_gap(text: &mut String, depth: usize, missing: u32) {
    if missing > 0 {
        let _ = write!(text, "\n{}- ({missing} cut)", "  ".repeat(depth));
    }
}

struct Line {
    n: u32,
    text: String,
    cut: bool,
}

impl Line {
    fn new(node: &Node, has_children: bool, geometry: bool) -> Self {
        let most = if has_children { KEY_CHARS } else { TEXT_CHARS };
        let mut text = format!("n{} {}", node.n, node.role);
        let own = [(" ", Some(&*node.text), ""), (" = ", node.value.as_deref(), ""), (" (", node.own_hint(), ")")];
        let given = node.given_names.iter().map(|name| (" labelled ", Some(name.as_str()), ""));
        let mut cut = false;
        for (before, part, after) in own.into_iter().chain(given) {
            if let Some(part) = part.filter(|part| !part.is_empty()) {
                cut |= part.len() > most && part.chars().count() > most;
                let _ = write!(text, "{before}{}{after}", plain(part, most));
            }
        }
        let unusual = (node.actionable && !node.has_role(CONTROL_ROLES)).then_some("actionable");
        let mut states = node.notable_states().map(<&str>::from).chain(unusual).peekable();
        if states.peek().is_some() {
            let _ = write!(text, " [{}]", states.join(", "));
        }
        if let Some(Slot { column, columns, rows }) = node.slot {
            let _ = write!(text, " column={column} colspan={columns} rowspan={rows}");
        }
        if let Some(Rect { x, y, width, height }) = node.bounds.filter(|_| geometry) {
            let _ = write!(text, " at {x},{y} {width}x{height}");
        }
        if text.contains(": ") || text.contains(" #") {
            text = format!("'{}'", text.replace('\'', "''"));
        }
        Self { n: node.n, text, cut }
    }
}

/// Quoted, with nothing in it that a terminal or a YAML reader would act on.
fn plain(text: &str, most: usize) -> String {
    quoted(
        &cut(text, most)
            .split('\n')
            .map(|line| printable(line).replace(['\u{feff}', '\u{fffe}', '\u{ffff}'], ""))
            .join("\n"),
    )
}
