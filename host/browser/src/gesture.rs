//! What a person does in a context that records.

use std::sync::Arc;

use jevhost_core::{Capture, Handle, TabChoice, Typed};
use serde::{Deserialize, Deserializer};

use crate::event::DialogAnswer;

/// Nothing in it is redacted.
#[derive(Debug)]
pub enum Gesture {
    Click(Pointed),
    /// It follows the two clicks that it is made of, if those did anything.
    DoubleClick(Pointed),
    RightClick(Pointed),
    Drag(Pointed, Spot),
    /// A click on a field that takes text.
    Focus(Pointed),
    /// A control's first new value.
    Edit(Pointed, Held),
    /// A later value of the control that was last edited or clicked.
    Value(Handle, Held),
    Key(String),
    /// The person asks for a check: of what a field holds, of a text, or else of the control itself.
    Check {
        at: Pointed,
        held: Option<Held>,
        text: Option<String>,
    },
    /// These three were done with the browser's own controls.
    Goto(String),
    Back,
    Reload,
    /// The next gesture is in another tab.
    Tab(TabChoice),
    /// The answer to a dialog that the last gesture opened.
    Dialog(DialogAnswer),
    /// A form's own validation has refused the last gesture.
    Invalid,
    Undo,
    Finish,
    /// A document has loaded, or changed its size. A tab's own gives its width and height.
    Loaded(Option<(u32, u32)>),
}

/// What a gesture is aimed at, and the page as it was before it heard of that gesture.
#[derive(Debug, Clone)]
pub struct Pointed {
    /// Its handles tell the nodes of one document apart, from gesture to gesture. No action can use them.
    pub capture: Arc<Capture>,
    pub spot: Spot,
    /// What the pointer had to rest on for it to show, from the outside in.
    pub hovers: Vec<Spot>,
}

/// An element, which may be no node of the capture.
#[derive(Debug, Clone)]
pub struct Spot {
    pub handle: Handle,
    /// It matches nothing else in its document.
    pub selector: String,
}

/// What a control holds.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Held {
    Text(String),
    Password(#[serde(deserialize_with = "hidden")] Typed),
    Chosen(Vec<String>),
    On(bool),
    /// Their names. A page is not told their paths.
    Files(Vec<String>),
}

fn hidden<'de, D: Deserializer<'de>>(source: D) -> Result<Typed, D::Error> {
    Ok(Typed::private("password", &String::deserialize(source)?))
}
