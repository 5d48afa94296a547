//! Finding nodes by their whole text, or by a name that a policy gave them.
//! The index is built anew for each changed page, so it keeps no text.

use std::hash::{BuildHasher, RandomState};

use crate::Node;
use crate::text::fold;

#[derive(Debug, Clone)]
pub(crate) struct NameIndex {
    /// Its keys are random, so a page cannot make two names collide.
    hasher: RandomState,
    /// The hashes of the folded texts, sorted.
    hashes: Vec<u64>,
    /// The node of each.
    numbers: Vec<u32>,
}

impl NameIndex {
    pub fn of(nodes: &[Node]) -> Self {
        let hasher = RandomState::new();
        let mut entries: Vec<(u64, u32)> = Vec::new();
        for node in nodes {
            let names = std::iter::once(&node.text).chain(&node.given_names).filter(|name| !name.is_empty());
            entries.extend(names.map(|name| (hasher.hash_one(fold(name)), node.n)));
        }
        entries.sort_unstable();
        entries.dedup();
        let (hashes, numbers) = entries.into_iter().unzip();
        Self { hasher, hashes, numbers }
    }

    /// In page order.
    pub fn get(&self, name: &str) -> &[u32] {
        let hash = self.hasher.hash_one(fold(name));
        let start = self.hashes.partition_point(|own| *own < hash);
        &self.numbers[start..self.hashes.partition_point(|own| *own <= hash)]
    }
}
