//! Guards and people have their say before anything is done.

use jevhost_core::text::printable;
use jevhost_core::{Permit, Reason, Refusal, Review, Typed};
use jevhost_policy::wit;
use url::Url;

use super::{Counsel, Seen};
use crate::Approval;
use crate::failure::{Failure, Result};

impl Counsel {
    /// Leave to do `action`, which `intent` shows to guards and `what` names to people, with what each guard said.
    pub async fn permit<T: Clone>(
        &self,
        seen: &Seen,
        intent: &wit::Intent,
        what: &str,
        action: T,
    ) -> Result<(Permit<T>, Vec<Review>)> {
        self.thinking(async {
            let mut reviews = Vec::new();
            if self.stack.has_guards() {
                let (view, task) = self.frame(seen);
                reviews = self.stack.review(&view, &task, intent, &self.questioner(seen)).await?;
            }
            let permit = match Permit::issue(action.clone(), &reviews, false) {
                Err(Refusal::Unapproved { policy, why }) => {
                    let approval = Approval { action: printable(what), url: seen.page.url().to_owned(), policy, why };
                    // Each request is a write of its own, but one click may take several attempts.
                    let approved = self.unless_halted(self.is_approved(&approval, intent.request.is_none())).await?;
                    Permit::issue(action, &reviews, approved)
                }
                settled => settled,
            };
            Ok((permit.map_err(|refusal| Failure::refused(what, &refusal))?, reviews))
        })
        .await
    }

    async fn is_approved(&self, approval: &Approval, remember: bool) -> bool {
        let Some(approver) = &self.host.0.settings.approver else { return false };
        if self.current().approved.contains(&approval.action) {
            return true;
        }
        let approved = approver.approve(approval).await;
        if approved && remember {
            self.current().approved.insert(approval.action.clone());
        }
        approved
    }

    pub(super) async fn review_navigation(&self, url: &str) -> Result<()> {
        let url = self.redactor().url(url);
        let what = format!("go to {url}");
        let intent = wit::Intent { url: Some(url), ..wit::Intent::new("navigate") };
        self.permit(&self.last_seen(), &intent, &what, ()).await.map(drop)
    }

    /// A secret goes only to the flow's own origin and to its own sites.
    pub fn check_secret_sites(&self, text: &Typed, url: &str) -> Result<()> {
        let place = Url::parse(url).ok();
        for secret in text.secrets() {
            if !place
                .as_ref()
                .is_some_and(|place| self.base.iter().chain(&secret.sites).any(|site| site.matches(place)))
            {
                let origin =
                    place.map_or_else(|| "this frame".to_owned(), |place| place.origin().ascii_serialization());
                let message = format!(
                    "the secret {:?} may not go to {origin}: if it should, list that under its `sites`",
                    secret.name
                );
                return Err(Failure::new(Reason::SecretSite, message));
            }
        }
        Ok(())
    }
}
