use std::path::PathBuf;

use url::Url;

use crate::{Handle, Typed};

/// What an action lands on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Target {
    /// The element that takes the input.
    pub handle: Handle,
    /// The captured node that was picked and reviewed: the element itself, or the nearest around a `css=` target.
    /// The browser does nothing if that node's role, name or record is no longer what the last capture said.
    pub reviewed: Option<Handle>,
}

impl From<Handle> for Target {
    fn from(handle: Handle) -> Self {
        Self { handle, reviewed: Some(handle) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    Click,
    DoubleClick,
    RightClick,
    Hover,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scroll {
    Top,
    Bottom,
    /// Bring it into view.
    To(Target),
    /// Move the scroller at or around it on by most of its height.
    Onward(Target),
    /// Move the scroller at or around it back to its start.
    Rewind(Target),
    /// One move of reading a virtual list.
    Through(Target, ListMove),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum ListMove {
    Start,
    /// To a view that overlaps this one.
    Next,
    /// To where it was before `Start`.
    Back,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TabChoice {
    First,
    Last,
    Close,
    /// The one tab whose title or URL contains this.
    Matching(String),
}

/// An HTTP request that a flow makes itself, with the browser's cookies.
#[derive(Debug, Clone)]
pub struct Call {
    pub method: String,
    pub url: Url,
    /// They go to the origin of `url` only.
    pub headers: Vec<(String, Typed)>,
    pub body: Option<Typed>,
    pub follows_redirects: bool,
}

/// One thing that the browser can be made to do.
#[derive(Debug, Clone)]
pub enum Action {
    Navigate(Url),
    Back,
    Reload,
    Point {
        target: Target,
        gesture: Gesture,
    },
    /// Replace the value at once.
    Fill {
        target: Target,
        text: Typed,
    },
    /// Replace the value key by key. Never presses Enter or Tab.
    Type {
        target: Target,
        text: Typed,
    },
    /// Select exactly these options of a native `<select>`.
    Choose {
        target: Target,
        options: Vec<Handle>,
    },
    /// Press a key, in the target or else wherever the focus is.
    Press {
        key: String,
        target: Option<Target>,
    },
    Upload {
        target: Target,
        files: Vec<PathBuf>,
    },
    /// Click, and wait for the one whole file that follows.
    Download {
        target: Target,
    },
    Drag {
        source: Target,
        target: Target,
    },
    Scroll(Scroll),
    Tab(TabChoice),
    Call(Box<Call>),
}

/// What one guard made of an intent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Review {
    Allow,
    /// A request that writes nothing.
    Harmless,
    NeedsApproval {
        policy: String,
        why: String,
    },
    Deny {
        policy: String,
        why: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("policy {policy} denied it: {why}")]
    Denied { policy: String, why: String },
    #[error("policy {policy} wants a person's approval: {why}")]
    Unapproved { policy: String, why: String },
}

/// Proof that the guards' reviews of an intent were weighed, and let it go ahead.
#[derive(Debug)]
pub struct Clearance(());

impl Clearance {
    /// A denial outranks all else, and a request for approval is met only if a person has `approved`.
    pub fn from_reviews(reviews: &[Review], approved: bool) -> Result<Self, Refusal> {
        let mut waiting = None;
        for review in reviews.iter().cloned() {
            match review {
                Review::Deny { policy, why } => return Err(Refusal::Denied { policy, why }),
                Review::NeedsApproval { policy, why } if !approved => {
                    waiting.get_or_insert(Refusal::Unapproved { policy, why });
                }
                _ => {}
            }
        }
        waiting.map_or(Ok(Self(())), Err)
    }
}

/// Permission to do one action, once. It cannot be copied, and dispatch consumes it.
#[derive(Debug)]
pub struct Permit(Action);

impl Permit {
    /// Only the engine's guard stage calls this, which `clippy.toml` enforces.
    pub fn issue(action: Action, _: Clearance) -> Self {
        Self(action)
    }

    /// The one exception: `watch` and `record` open a page for a person, whom no guard rules.
    pub fn to_open_for_person(url: Url) -> Self {
        Self(Action::Navigate(url))
    }

    pub fn into_action(self) -> Action {
        self.0
    }
}
