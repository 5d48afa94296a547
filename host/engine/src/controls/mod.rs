//! Giving a control a value by its kind, and reading it back.

mod dropdown;
mod options;
mod readback;
mod slider;

use jevhost_core::text::fold;
use jevhost_core::{Action, Node, Reason, Typed};

pub(crate) use self::readback::{Wanted, Written};
use crate::Session;
use crate::failure::{Failure, Result};
use crate::session::{Deed, Found, Operation};

impl Session {
    /// Sets any field. It may not wait for the page: settle, and then [`Self::confirm`] what it gives.
    pub(crate) async fn set(&mut self, found: &mut Found, values: Vec<Typed>) -> Result<Vec<Written>> {
        let node = self.node_of(found).await?;
        let is_plain_text = node.is_writable() && !node.is_chooser();
        match values.as_slice() {
            [value] if node.is_toggle() => {
                let bad = || {
                    Failure::new(
                        Reason::BadValue,
                        format!("{} takes yes or no, not {}", found.label(), self.quote(value)),
                    )
                };
                let on = is_on(value.expose()).ok_or_else(bad)?;
                Ok(vec![self.toggle_from(found, &node, on, false).await?])
            }
            [value] if is_plain_text => self.write(found, value.clone(), Operation::Fill, false).await,
            _ if is_plain_text || node.is_toggle() => {
                Err(Failure::new(Reason::BadValue, format!("{} takes one value, not a list", found.label())))
            }
            _ => self.choose_among(found, values, false).await,
        }
    }

    /// Gives one value to a field that takes text, or else to a slider or a list.
    pub(crate) async fn write(
        &mut self,
        found: &mut Found,
        text: Typed,
        operation: Operation,
        settles: bool,
    ) -> Result<Vec<Written>> {
        let node = self.node_of(found).await?;
        if node.role == "slider" && node.input.is_none() {
            Ok(vec![self.slide(found, text).await?])
        } else if node.is_chooser() && !node.is_writable() {
            self.choose_among(found, vec![text], settles).await
        } else {
            Ok(vec![self.write_text(found, text, operation, settles).await?])
        }
    }

    pub(crate) async fn write_text(
        &mut self,
        found: &mut Found,
        text: Typed,
        operation: Operation,
        settles: bool,
    ) -> Result<Written> {
        let action = |target| match operation {
            Operation::Type => Action::Type { target, text: text.clone() },
            _ => Action::Fill { target, text: text.clone(), leave: false },
        };
        self.perform(found, Deed::new(operation, action).settling(settles)).await?;
        Ok(Written { found: found.clone(), wanted: Wanted::Text(text) })
    }

    pub(crate) async fn set_toggle(&mut self, found: &mut Found, on: bool) -> Result<Written> {
        self.toggle_to(found, on, true).await
    }

    async fn toggle_to(&mut self, found: &mut Found, on: bool, settles: bool) -> Result<Written> {
        let node = self.node_of(found).await?;
        self.toggle_from(found, &node, on, settles).await
    }

    /// One click at most: a second, sent because the first has not shown yet, would undo it.
    async fn toggle_from(&mut self, found: &mut Found, node: &Node, on: bool, settles: bool) -> Result<Written> {
        if !node.is_toggle() {
            return Err(Failure::new(
                Reason::WrongControl,
                format!("{} is not a checkbox, radio button or switch", found.label()),
            ));
        }
        if readback::toggled(node) != Some(on) {
            self.perform(found, Deed::click(if on { Operation::Check } else { Operation::Uncheck }).settling(settles))
                .await?;
        }
        Ok(Written { found: found.clone(), wanted: Wanted::Toggle(on) })
    }

    /// The element as it is now, unredacted. For a selector it may be no node of the capture.
    async fn node_of(&self, found: &Found) -> Result<Node> {
        let captured = found
            .n
            .filter(|_| found.target.reviewed == Some(found.handle()))
            .and_then(|n| found.seen.capture.tree.get(n));
        if let Some(node) = captured.filter(|node| !node.is_toggle()) {
            return Ok(node.clone());
        }
        let inspected = self.context().await?.inspect(&[found.handle()]).await?.pop().flatten();
        inspected
            .map(|element| element.node)
            .or_else(|| captured.cloned())
            .ok_or_else(|| Failure::new(Reason::NotFound, format!("{} has left the page", found.label())))
    }
}

/// What a flow or a spreadsheet's cell says to a checkbox.
pub(crate) fn is_on(text: &str) -> Option<bool> {
    match fold(text).as_str() {
        "yes" | "y" | "true" | "on" | "1" | "x" | "checked" => Some(true),
        "no" | "n" | "false" | "off" | "0" | "" | "unchecked" => Some(false),
        _ => None,
    }
}
