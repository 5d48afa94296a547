//! Which lines of a page to keep when not all fit.

use std::collections::HashMap;

use super::{Excerpt, Line};
use crate::text::tokens;
use crate::{Node, Page};

/// A line's dash and break.
const LINE_TOKENS: usize = 3;
/// The mark of a cut, which a line that stands apart brings with it.
const GAP_TOKENS: usize = 9;

pub(super) fn choose(page: &Page, lines: Vec<Line>, excerpt: Excerpt) -> Vec<Line> {
    let Some(mut left) = excerpt.budget else { return lines };
    let mut costs: HashMap<u32, usize> = lines.iter().map(|line| (line.n, tokens(&line.text) + LINE_TOKENS)).collect();
    if costs.values().sum::<usize>() <= left {
        return lines;
    }
    let scope = page.scope(excerpt.within);
    let focus = || excerpt.focus.iter().filter_map(|n| page.get(*n));
    let records = focus()
        .filter_map(|node| page.ancestors(node.n).find(|outer| outer.is_record()))
        .flat_map(|record| page.subtree(record.n));
    let notices = scope
        .iter()
        .filter(|node| node.has_role(&["alert", "status", "dialog", "alertdialog"]))
        .flat_map(|node| page.subtree(node.n));
    let landmarks = scope.iter().filter(|node| node.has_role(&["heading", "columnheader"]));
    let wanted =
        focus().chain(records).chain(focus().flat_map(|node| page.descendants(node.n))).chain(notices).chain(landmarks);
    let is_option = |node: &&Node| node.role == "option";
    let rest = scope.iter().filter(|node| !is_option(node)).chain(scope.iter().filter(is_option));

    // A line that is kept leaves `costs`.
    for node in wanted.chain(rest) {
        if !costs.contains_key(&node.n) {
            continue;
        }
        let family: Vec<u32> = std::iter::once(node)
            .chain(page.ancestors(node.n))
            .map(|node| node.n)
            .filter(|n| costs.contains_key(n))
            .collect();
        let gaps = family.iter().filter(|&&n| costs.contains_key(&(n - 1)) && !family.contains(&(n - 1))).count();
        let cost = family.iter().map(|n| costs[n]).sum::<usize>() + gaps * GAP_TOKENS;
        if let Some(after) = left.checked_sub(cost) {
            left = after;
            family.iter().for_each(|n| _ = costs.remove(n));
        }
    }
    lines.into_iter().filter(|line| !costs.contains_key(&line.n)).collect()
}
