use std::cell::LazyCell;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use crate::{Capture, Node, State, Tree};

/// What is different on a page. Content counts and identity does not, so a list that is only drawn again has not changed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Changes {
    /// Numbers on the later page.
    pub appeared: Vec<u32>,
    /// Numbers on the earlier page.
    pub removed: Vec<u32>,
    /// Nodes that now say something else, by their numbers on the later page.
    pub changed: Vec<u32>,
    /// The same nodes in the same order, by their numbers on the earlier page.
    pub was: Vec<u32>,
}

#[derive(PartialEq, Eq, Hash)]
struct Content<'a> {
    role: &'a str,
    text: &'a str,
    value: Option<&'a str>,
    state: Vec<State>,
}

impl<'a> Content<'a> {
    fn of(node: &'a Node) -> Self {
        // Opening a modal covers everything, and changes nothing.
        let is_incidental = |state: &State| {
            matches!(
                state,
                State::Covered | State::Scrollable | State::Partial | State::Unread | State::Popup | State::Authored
            )
        };
        let state = node.state.iter().copied().filter(|state| !is_incidental(state)).collect();
        Self { role: &node.role, text: &node.text, value: node.value.as_deref(), state }
    }
}

/// Each node's content, with what its record says: `Oslo` in a new row is new, though another row has it too.
fn keys(tree: &Tree) -> Vec<(Content<'_>, Rc<str>)> {
    let mut keys: Vec<(Content, Rc<str>)> = Vec::with_capacity(tree.nodes().len());
    let nothing: Rc<str> = "".into();
    for node in tree.nodes() {
        let outer = node.parent.map_or(&nothing, |parent| &keys[parent as usize - 1].1);
        let record = if node.is_record() { tree.summary(node.n).into() } else { outer.clone() };
        keys.push((Content::of(node), record));
    }
    keys
}

impl Changes {
    pub fn between(before: &Capture, after: &Capture) -> Self {
        let (old, new) = (keys(&before.tree), keys(&after.tree));
        let by_handle = LazyCell::new(|| before.handles.iter().zip(0..old.len()).collect::<HashMap<_, usize>>());
        let same_element = |index: usize| {
            let handle = after.handles.get(index)?;
            let is_in_place = index < old.len() && before.handles.get(index) == Some(handle);
            if is_in_place { Some(index) } else { by_handle.get(handle).copied() }
        };

        let mut taken = vec![false; old.len()];

        let mut open: Vec<usize> = (0..new.len()).collect();
        open.retain(|&index| {
            let same = same_element(index).filter(|&was| old[was] == new[index]);
            same.map(|was| taken[was] = true).is_none()
        });

        let mut by_content: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (was, key) in old.iter().enumerate().filter(|(was, _)| !taken[*was]) {
            by_content.entry(key).or_default().push_back(was);
        }
        open.retain(|&index| {
            by_content.get_mut(&new[index]).and_then(VecDeque::pop_front).map(|was| taken[was] = true).is_none()
        });

        let mut changes = Self::default();
        for index in open {
            let (n, same) = (after.tree.nodes()[index].n, same_element(index).filter(|&was| !taken[was]));
            let Some(was) = same else {
                changes.appeared.push(n);
                continue;
            };
            taken[was] = true;
            if old[was].0 != new[index].0 {
                changes.changed.push(n);
                changes.was.push(before.tree.nodes()[was].n);
            }
        }
        changes.removed =
            before.tree.nodes().iter().zip(taken).filter(|(_, taken)| !taken).map(|(node, _)| node.n).collect();
        changes
    }

    pub fn is_empty(&self) -> bool {
        self.appeared.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }
}
