//! From a node to words that find it again with no judge.

mod sentences;

use itertools::Itertools;
use jevhost_core::Typed;

pub(crate) use self::sentences::by_order;
use self::sentences::{labels_for, sentences_for};
use crate::failure::Result;
use crate::page::Observation;
use crate::policy::{DecisionRequest, Offer, PolicyRunner};
use crate::target::Operation;

/// Tries words on the policies of a flow, on one look at a page.
#[derive(Clone, Copy)]
pub(crate) struct Namer<'a> {
    pub policies: &'a PolicyRunner,
    pub seen: &'a Observation,
}

impl Namer<'_> {
    /// A sentence with which this operation gets this node.
    pub async fn sentence(self, n: u32, operation: Operation) -> Result<Option<String>> {
        let tree = &self.seen.capture.tree;
        let Some(node) = tree.get(n).filter(|node| operation.fits(tree, node)) else { return Ok(None) };
        let step = if operation == Operation::Inspect { "assert".to_owned() } else { operation.to_string() };
        for sentence in sentences_for(tree, node).into_iter().filter(|sentence| self.hides_nothing(sentence)) {
            let mut request = self.request("target", &sentence, operation);
            request.extras.push(("operation", operation.to_string()));
            if self.policies.nodes_by_code(self.seen, &step, &[request]).await?.is_some_and(|nodes| nodes == [n]) {
                return Ok(Some(sentence));
            }
        }
        Ok(None)
    }

    /// A label with which `form` gets this node.
    pub async fn label(self, n: u32) -> Result<Option<String>> {
        let tree = &self.seen.capture.tree;
        let Some(node) = tree.get(n).filter(|node| Operation::Bind.fits(tree, node)) else { return Ok(None) };
        for label in labels_for(tree, node).into_iter().filter(|label| self.hides_nothing(label)) {
            if self.binds(&[(&label, n)]).await? {
                return Ok(Some(label));
            }
        }
        Ok(None)
    }

    /// Whether one `form` with all of these labels gets these nodes.
    pub async fn binds(self, fields: &[(&str, u32)]) -> Result<bool> {
        let requests = fields.iter().map(|(label, _)| self.request("bind", label, Operation::Bind)).collect_vec();
        let nodes = self.policies.nodes_by_code(self.seen, "form", &requests).await?;
        Ok(nodes.is_some_and(|nodes| nodes.iter().eq(fields.iter().map(|(_, n)| n))))
    }

    fn hides_nothing(self, words: &str) -> bool {
        self.policies.observer.redactor().message(words) == words
    }

    fn request(self, point: &'static str, words: &str, operation: Operation) -> DecisionRequest {
        let subject = self.policies.observer.redactor().sentence(&Typed::public(words));
        let offer = Offer::Nodes(operation.pool(&self.seen.page, None));
        DecisionRequest { sealed: operation == Operation::Inspect, ..DecisionRequest::new(point, &subject, offer) }
    }
}
