//! What a goal's result shows of its way.

use super::run::GoalRun;
use crate::options::Tracing;
use crate::page::Observation;

impl GoalRun<'_> {
    /// Adds a move to the path. Call it just before the move, whose control is node `n`.
    pub(super) async fn note_move(&self, seen: &Observation, words: String, n: Option<u32>) {
        let picture = match self.cx.options.tracing {
            Tracing::Whole => self.picture(seen, n).await.map(|(_, picture)| picture),
            _ => None,
        };
        let current = &mut *self.cx.recorder.current();
        current.result.path.push(words);
        current.path_pictures.push(picture);
    }

    /// Keeps the page that a save has led to, before the search for proof loads another. A failure shows this one.
    pub(super) async fn keep_page(&self) {
        if self.cx.options.tracing != Tracing::Never && self.cx.recorder.current().left_page.is_none() {
            let kept = self.picture(&self.cx.page.observer.latest(), None).await;
            self.cx.recorder.current().left_page = kept;
        }
    }

    /// Only a fresh capture tells what a picture must cover.
    async fn picture(&self, seen: &Observation, n: Option<u32>) -> Option<(Observation, Vec<u8>)> {
        let now = self.cx.observe().await.ok()?;
        let picture = self.cx.page.screenshot(&now, n.and_then(|n| seen.capture.handle(n))).await.ok()?;
        Some((now, picture))
    }
}
