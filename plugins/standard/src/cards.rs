//! Lists that a page only draws: links that each hold a card, and grids with no table in their markup.

use jevhost_sdk::Node;

use crate::page_index::{List, PageIndex, only};

/// A link with more words is a card wherever it leads.
const CARD_WORDS: usize = 7;
/// A grid's header has at most so many nodes, and ends at most so many pixels above its first record.
const HEADER_NODES: u32 = 40;
const HEADER_GAP: i32 = 48;
/// A cell and its header may be padded differently.
const PADDING: u32 = 24;
const FEWEST_COLUMNS: usize = 3;

/// Links that stand together and each hold the text of a whole card.
pub fn card_links(index: &PageIndex) -> Vec<List<'_>> {
    let is_long = |node: &Node| node.text.split(' ').count() > CARD_WORDS;
    let folder = |node: &Node| {
        let (folder, last) = node.link.as_deref()?.trim_end_matches('/').rsplit_once('/')?;
        last.contains(char::is_numeric).then(|| folder.to_owned())
    };
    let is_card = |node: &&Node| {
        let has_several_facts = is_long(node) || node.text.split(' ').count() > 3 && folder(node).is_some();
        node.role == "link" && has_several_facts && index.record_of(node).is_none()
    };
    let links: Vec<&Node> = index.nodes.iter().filter(is_card).collect();
    let follows = |a: &&Node, b: &&Node| {
        let is_alike = is_long(a) && is_long(b) || folder(a) == folder(b);
        is_alike && a.parent == b.parent && a.n + index.subtree(a).len() as u32 == b.n
    };
    let runs = links.chunk_by(follows).filter(|run| run.len() > 1);
    runs.map(|run| List { records: run.to_vec(), title: String::new(), regular: true }).collect()
}

/// The cells of a grid's header may look like cards too. They are far narrower than its rows, and say far less.
pub fn drop_header_cards(index: &PageIndex, list: &mut List) {
    let Some(&last) = list.records.last().filter(|last| last.role == "card") else { return };
    let is_header = |card: &&&Node| {
        let is_narrow = card.bounds.zip(last.bounds).is_some_and(|(own, row)| own.width < row.width / 3);
        is_narrow && index.subtree(card).len() * 2 < index.subtree(last).len()
    };
    list.records.drain(..list.records.iter().take_while(is_header).count());
}

/// The line of short texts right above a grid's first record.
pub struct Header<'a>(Vec<&'a Node>);

impl<'a> Header<'a> {
    /// Nothing unless the records are stacked, and most parts of the first lie under a text of that line.
    pub fn above(index: &'a PageIndex, records: &[&Node]) -> Option<Self> {
        let (first, top) = records.first().and_then(|first| Some((first, first.bounds?)))?;
        if records.iter().any(|record| record.bounds.is_none_or(|own| own.x != top.x)) {
            return None;
        }
        let is_above = |node: &&Node| {
            let gap = node.bounds.map(|own| top.y.saturating_sub(own.y.saturating_add_unsigned(own.height)));
            gap.is_some_and(|gap| (-2..=HEADER_GAP).contains(&gap)) && node.text.contains(char::is_alphabetic)
        };
        let before = (first.n.saturating_sub(HEADER_NODES)..first.n).filter_map(|n| index.get(n));
        let header = Self(before.filter(is_above).filter(|node| !node.is_field() && node.role != "heading").collect());
        let parts = || index.subtree(first).iter().skip(1).filter(|part| !part.text.is_empty());
        let mut columns: Vec<&str> = parts().filter_map(|part| header.of(part)).collect();
        columns.dedup();
        let is_a_table = parts().any(|part| part.column.is_some());
        (!is_a_table && columns.len() >= FEWEST_COLUMNS && columns.len() * 2 >= header.0.len()).then_some(header)
    }

    pub fn of(&self, cell: &Node) -> Option<&'a str> {
        let cell = cell.bounds?;
        let lines_up = |header: &&&Node| {
            header.bounds.is_some_and(|own| {
                let (left, right) = (
                    own.x.abs_diff(cell.x),
                    own.x.saturating_add_unsigned(own.width).abs_diff(cell.x.saturating_add_unsigned(cell.width)),
                );
                left.min(right) <= PADDING
            })
        };
        only(self.0.iter().filter(lines_up)).map(|header| header.text.as_str())
    }
}
