//! Dialogs, native or in the page.

use crate::bindings::{convert, dialogs};
use crate::text::words;
use crate::{Node, Question};

const DECLINING: &[&str] =
    &["cancel", "no", "not", "dont", "never", "close", "dismiss", "back", "stay", "keep", "later"];
const AGREEING: &[&str] = &["ok", "okay", "yes", "confirm", "continue", "proceed", "accept", "agree"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
    /// In the page, opened by a goal's save.
    Modal,
    /// In the page, covering a target.
    Overlay,
    /// A kind that is newer than this SDK.
    Other,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    /// Those of a dialog in the page.
    pub controls: Vec<Node>,
}

impl Dialog {
    pub fn is_in_page(&self) -> bool {
        matches!(self.kind, DialogKind::Modal | DialogKind::Overlay)
    }

    /// The button that says yes: the one named like `OK` or `Confirm`, or else the only one that does not decline.
    pub fn agreeing(&self) -> Option<&Node> {
        only(self.buttons().filter(|button| says(button, AGREEING) && !declines(button)))
            .or_else(|| only(self.buttons().filter(|button| !declines(button))))
    }

    /// The first button named like `Cancel`, `No` or `Close`.
    pub fn declining(&self) -> Option<&Node> {
        self.buttons().find(|button| declines(button))
    }

    /// Says yes, whatever kind of dialog it is; or stops, if no one button does.
    pub fn accept(&self, why: impl Into<String>) -> Response {
        if self.is_in_page() { click(self.agreeing(), why.into()) } else { Response::Accept(why.into()) }
    }

    /// Says no, whatever kind of dialog it is; or stops, if no button does.
    pub fn dismiss(&self, why: impl Into<String>) -> Response {
        if self.is_in_page() { click(self.declining(), why.into()) } else { Response::Dismiss(why.into()) }
    }

    fn buttons(&self) -> impl Iterator<Item = &Node> {
        self.controls.iter().filter(|control| !control.is_field() && !control.is("disabled"))
    }
}

fn says(button: &Node, any: &[&str]) -> bool {
    words(&button.text).iter().any(|word| any.contains(&word.as_str()))
}

fn declines(button: &Node) -> bool {
    says(button, DECLINING) || matches!(button.text.trim(), "×" | "✕" | "✖" | "x" | "X")
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

fn click(button: Option<&Node>, why: String) -> Response {
    match button {
        Some(button) => Response::Click(button.n, why),
        None => Response::Stop(format!("{why}, but none of its buttons plainly gives that answer")),
    }
}

impl From<dialogs::Dialog> for Dialog {
    fn from(dialog: dialogs::Dialog) -> Self {
        let kind = match dialog.kind.as_str() {
            "alert" => DialogKind::Alert,
            "confirm" => DialogKind::Confirm,
            "prompt" => DialogKind::Prompt,
            "beforeunload" => DialogKind::BeforeUnload,
            "modal" => DialogKind::Modal,
            "overlay" => DialogKind::Overlay,
            _ => DialogKind::Other,
        };
        Self { kind, message: dialog.message, controls: convert(dialog.controls) }
    }
}

/// Each string is a reason, shown to the user.
#[derive(Debug, Clone)]
pub enum Response {
    Abstain,
    Ask(Vec<Question>),
    /// For a native dialog; [`Dialog::accept`] suits any.
    Accept(String),
    /// For a native dialog; [`Dialog::dismiss`] suits any.
    Dismiss(String),
    /// The number of one of the controls of a dialog in the page.
    Click(u32, String),
    Stop(String),
}

impl From<Response> for dialogs::Reply {
    fn from(response: Response) -> Self {
        match response {
            Response::Abstain => Self::Abstain,
            Response::Ask(questions) => Self::Ask(convert(questions)),
            Response::Accept(why) => Self::Accept(why),
            Response::Dismiss(why) => Self::Dismiss(why),
            Response::Click(n, why) => Self::Click((n, why)),
            Response::Stop(why) => Self::Stop(why),
        }
    }
}
