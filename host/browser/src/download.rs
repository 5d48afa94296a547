//! Receiving the file that a click downloads.

use std::path::Path;
use std::time::Duration;

use jevhost_core::Gesture;
use serde_json::{Value, json};
use url::Url;

use crate::clock::Moment;
use crate::context_inner::ContextInner;
use crate::document::Document;
use crate::error::Result;
use crate::inline_files::is_file;
use crate::located::Located;
use crate::obstacle::{Attempt, AttemptError};
use crate::outcome::Download;
use crate::protocol::BROWSER;
use crate::protocol::browser::{SetDownloadBehaviorBehavior, SetDownloadBehaviorParams};
use crate::state::{State, Tab};

impl ContextInner {
    /// Saves downloads in the context's temporary folder, each under its id.
    pub fn enable_downloads(&self) {
        if self.has_owners_downloads() {
            let listen = SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::Default);
            return self.connection.send(BROWSER, SetDownloadBehaviorParams { events_enabled: Some(true), ..listen });
        }
        let behavior = SetDownloadBehaviorParams {
            behavior: SetDownloadBehaviorBehavior::AllowAndName,
            browser_context_id: self.context_id(),
            download_path: Some(self.downloads.path().to_string_lossy().into_owned()),
            events_enabled: Some(true),
        };
        self.connection.send(BROWSER, behavior);
    }

    /// A program that has made a context has said where its downloads go, and expects to find them there.
    fn has_owners_downloads(&self) -> bool {
        self.is_attached() && self.context_id().is_some()
    }

    /// `None` if no file came in time, or only a part of one.
    pub async fn download(&self, found: &Located, time: Duration) -> Attempt<Option<Download>> {
        self.enable_downloads();
        let first_tab = self.tab()?;
        let earlier = self.state.lock().downloads.len();
        let _responses = self.watch_responses().await?;
        self.point(found, Gesture::Click).await?;
        self.receive_file(earlier, &first_tab, &found.document, time).await.map_err(AttemptError::Failed)
    }

    /// A file with no HTTP response, as at a `blob:` or `file:` URL, is shown first. It is saved from there, and left.
    async fn receive_file(
        &self,
        earlier: usize,
        first_tab: &Tab,
        clicked: &Document,
        time: Duration,
    ) -> Result<Option<Download>> {
        let deadline = self.clock.after(time);
        let mut seen = None;
        loop {
            let news = |state: &mut State| {
                let shown = state.since_action.navigation.as_ref().filter(|shown| {
                    shown.status.is_none_or(|status| status < 300)
                        && Some(&shown.url) != seen.as_ref()
                        && state.frames.get(&state.current).is_some_and(|frame| frame.url == shown.url)
                });
                if state.downloads.len() > earlier { Some(None) } else { shown.map(|shown| Some(shown.url.clone())) }
            };
            let Some(Some(url)) = self.wait_until(deadline, news).await? else {
                return self.finished_download(earlier, deadline).await;
            };
            let tab = self.tab()?;
            let content_type = async {
                let document = self.top_document(&tab).await?;
                Ok((self.call_agent::<String>(&document, "contentType", json!([])).await?, document))
            };
            if let Some((content_type, document)) = self.unless_leaving(content_type).await?
                && is_file(&content_type, &url, "")
            {
                let download = match Url::parse(&url)
                    .ok()
                    .filter(|url| url.scheme() == "file")
                    .and_then(|url| url.to_file_path().ok())
                {
                    Some(path) => self.copy_local_file(&path),
                    None => {
                        // A blob of a page with an opaque origin can be read only by that page.
                        let saver =
                            if url.starts_with("blob:null") && tab.id != first_tab.id { clicked } else { &*document };
                        self.call_agent::<Value>(saver, "downloadUrl", json!([url])).await?;
                        self.finished_download(earlier, deadline).await?
                    }
                };
                if tab.id != first_tab.id {
                    self.close_tab(&tab).await?;
                } else if let Err(AttemptError::Failed(error)) = self.go_back(time).await {
                    return Err(error);
                }
                return Ok(download);
            }
            seen = Some(url);
        }
    }

    async fn finished_download(&self, place: usize, deadline: Moment) -> Result<Option<Download>> {
        let ended = self.wait_until(deadline, |state| {
            let file = state.downloads.get(place)?;
            let owners = file.path.as_ref().filter(|_| self.has_owners_downloads());
            let path = owners.map_or_else(|| self.downloads.path().join(&file.id), Into::into);
            let download = Download { path, name: file.name.clone() };
            Some(file.completed?.then_some(download))
        });
        Ok(ended.await?.flatten())
    }

    fn copy_local_file(&self, file: &Path) -> Option<Download> {
        let name = file.file_name()?;
        let path = self.downloads.path().join(name);
        std::fs::copy(file, &path).ok()?;
        Some(Download { path, name: name.to_string_lossy().into_owned() })
    }
}
