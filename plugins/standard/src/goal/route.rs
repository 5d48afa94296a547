//! A way that a policy or an earlier row knows, given as the hint `Route: Admin > Users`.

use jevhost_sdk::{Node, Verdict};
use jevhost_text::{fold, words};

use super::turn::Turn;

impl Turn<'_> {
    /// The first step on this page that comes after the last one which was taken.
    pub(super) fn by_route(&self) -> Option<Verdict> {
        let has_arrived = self.way.moves.iter().any(|event| !event.leads_on && !event.is_guess);
        let routes = self.action.draft.hints.iter().filter_map(|hint| hint.strip_prefix("Route: "));
        let next = |route: &str| {
            let steps: Vec<&str> = route.split(" > ").collect();
            let taken = steps.iter().rposition(|step| self.way.targets().any(|old| is_step(old, step)));
            let is_open = |control: &&Node| !self.way.has_tried(control);
            let mut left = steps[taken.map_or(0, |at| at + 1)..].iter();
            left.find_map(|step| self.controls.iter().filter(is_open).find(|control| is_step(control, step)))
        };
        let control = routes.filter(|_| !has_arrived || self.parsed.only_looks()).find_map(next)?;
        let opens_form = self.by_verb().is_some_and(|candidate| candidate.node.n == control.n);
        let why = "it is on the known route";
        Some(if opens_form { Verdict::node(control, why) } else { self.toward(control.key(), why) })
    }
}

/// A count beside a name, as in `Issues 3`, is no part of it.
fn is_step(control: &Node, step: &str) -> bool {
    let bare = |text: &str| words(text).into_iter().filter(|word| word.parse::<u32>().is_err()).collect::<Vec<_>>();
    fold(&control.text) == fold(step) || !bare(step).is_empty() && bare(&control.text) == words(step)
}
