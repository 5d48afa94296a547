//! Clicks, hovering, dragging, scrolling and keys.

use jevhost_core::{Action, Capture, Gesture, Handle, Node, Reason, Scroll};
use jevhost_flow::{ScrollTo, Target, Template};

use crate::Session;
use crate::failure::{Failure, Result};
use crate::session::{Aim, Deed, Operation};

impl Session {
    pub(super) async fn point(&mut self, target: &Target, operation: Operation, gesture: Gesture) -> Result<()> {
        let mut found = self.find(&Aim::new(target, operation)).await?;
        let written = if gesture == Gesture::Hover { Vec::new() } else { self.check_still_written().await? };
        let deed = Deed::new(operation, |target| Action::Point { target, gesture }).sending(written);
        let effects = self.perform(&mut found, deed).await?;
        self.check_taken(&effects).await
    }

    pub(super) async fn press(&mut self, key: &Template) -> Result<()> {
        let key = self.scope.text(key)?;
        if !key.secrets().is_empty() {
            return Err(Failure::new(
                Reason::BadValue,
                "`press` takes the name of a key: type a secret with `fill` or `type`",
            ));
        }
        self.check_still_written().await?;
        let effects = self
            .perform_on_page(Operation::Press, Action::Press { key: key.expose().to_owned(), target: None })
            .await?;
        self.check_taken(&effects).await
    }

    pub(super) async fn drag(&mut self, source: &Target, target: &Target) -> Result<()> {
        let mut source = self.find(&Aim::new(source, Operation::Drag)).await?;
        let place = self.find(&Aim::new(target, Operation::Drop)).await?;
        let target = place.target;
        self.written.clear();
        let deed = Deed::new(Operation::Drag, |source| Action::Drag { source, target }).related([place]);
        let before = self.observe().await?;
        let effects = self.perform(&mut source, deed).await?;
        if effects.writes.is_empty() && !is_rearranged(&before.capture, &self.observe().await?.capture, source.handle())
        {
            return Err(Failure::new(
                Reason::Unverified,
                format!("{} was dragged, and nothing changed", source.label()),
            ));
        }
        self.check_taken(&effects).await
    }

    pub(super) async fn scroll(&mut self, to: &ScrollTo) -> Result<()> {
        match to {
            ScrollTo::Top => self.perform_on_page(Operation::Scroll, Action::Scroll(Scroll::Top)).await,
            ScrollTo::Bottom => self.perform_on_page(Operation::Scroll, Action::Scroll(Scroll::Bottom)).await,
            ScrollTo::Target(target) => {
                let mut found = self.find(&Aim::new(target, Operation::Scroll)).await?;
                self.perform(&mut found, Deed::new(Operation::Scroll, |target| Action::Scroll(Scroll::To(target))))
                    .await
            }
        }
        .map(drop)
    }
}

/// Whether anything has changed, apart from where scrolling has put the rest of the page.
fn is_rearranged(before: &Capture, after: &Capture, dragged: Handle) -> bool {
    let place = |capture: &Capture| capture.tree.get(capture.number(dragged)?)?.bounds;
    let differs = |(was, is): (&Node, &Node)| Node { bounds: is.bounds, ..was.clone() } != *is;
    before.handles != after.handles
        || place(before) != place(after)
        || before.tree.nodes().iter().zip(after.tree.nodes()).any(differs)
}
