//! Closed shadow roots, which no script can reach until the protocol hands them over.

use futures::future::join_all;
use serde_json::{Value, json};

use crate::context::{Core, PATIENCE};
use crate::document::Document;
use crate::error::Result;
use crate::link::{list, string};

/// Deeper replies would pass the JSON parser's limit on nesting.
const LEVELS_AT_ONCE: u32 = 24;

impl Core {
    /// The page's hooks see the roots that scripts attach, and this finds those that came with the markup.
    pub async fn has_closed_roots(&self, document: &Document) -> Result<bool> {
        let object = self.object(document, "document", json!([])).await?;
        let markup = self
            .call(&document.session, "DOM.getOuterHTML", json!({"objectId": object, "includeShadowDOM": true}))
            .await?;
        Ok(string(&markup["outerHTML"]).contains(r#"shadowrootmode="closed""#))
    }

    pub async fn open_closed_roots(&self, document: &Document) -> Result<()> {
        let mut unread = vec![json!({"objectId": self.object(document, "document", json!([])).await?})];
        let mut roots = Vec::new();
        while !unread.is_empty() {
            let describe = |mut params: Value| {
                params["depth"] = LEVELS_AT_ONCE.into();
                params["pierce"] = true.into();
                self.call(&document.session, "DOM.describeNode", params)
            };
            let replies = join_all(std::mem::take(&mut unread).into_iter().map(describe)).await;
            for reply in replies.iter().flatten() {
                search(&reply["node"], &mut roots, &mut unread);
            }
        }
        let resolve = |root| {
            self.call(
                &document.session,
                "DOM.resolveNode",
                json!({"backendNodeId": root, "executionContextId": document.world}),
            )
        };
        let resolved = join_all(roots.into_iter().map(resolve)).await;
        let objects = resolved.iter().flatten().map(|root| json!({"objectId": root["object"]["objectId"]})).collect();
        self.invoke(document, PATIENCE, "openRoots", objects, true).await.map(drop)
    }
}

fn search(node: &Value, roots: &mut Vec<Value>, unread: &mut Vec<Value>) {
    match string(&node["shadowRootType"]) {
        "user-agent" => return,
        "closed" => roots.push(node["backendNodeId"].clone()),
        _ => {}
    }
    for inner in list(&node["shadowRoots"]).iter().chain(list(&node["children"])) {
        if inner.get("children").is_none() && inner["childNodeCount"].as_u64().is_some_and(|count| count > 0) {
            unread.push(json!({"backendNodeId": inner["backendNodeId"]}));
        } else {
            search(inner, roots, unread);
        }
    }
}
