use std::fmt;
use std::path::PathBuf;

use jevhost_core::{Handle, Node};

use crate::Request;

/// What became of one attempt to act.
#[derive(Debug)]
pub enum Acted {
    /// Nothing reached the page, so it is safe to try again.
    NotReady(Obstacle),
    Done(Effects),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    /// The element has left the page.
    Gone,
    /// Its role, name or record is no longer what the last capture said.
    Changed,
    Hidden,
    Disabled,
    Readonly,
    Moving,
    /// `by` is the dialog or overlay in the last capture. `description` is the page's own text, and may hold secrets.
    Covered {
        by: Option<Handle>,
        description: String,
    },
    /// A field changed its value as the press took the focus from it, so the click was held back.
    Rewritten,
    Unfocusable,
    /// This kind of control cannot take this action. Trying again does not help.
    WrongControl,
    /// A date, time, range or colour field cannot hold this value. Trying again does not help.
    BadValue,
    /// An option to choose is disabled.
    OptionDisabled,
    /// So many tabs fit the choice.
    Tabs {
        matching: usize,
    },
    /// There is no page to go back to.
    NoHistory,
}

/// What an action caused.
#[derive(Debug, Default)]
pub struct Effects {
    /// The moment before it, for [`crate::Context::writes_since`].
    pub mark: Mark,
    /// Background polls and beacons are left out.
    pub writes: Vec<Write>,
    /// A form was submitted, whether or not a script then took over.
    pub submitted: bool,
    /// The fields whose validation blocked a submit, with the browser's message.
    pub invalid: Vec<(Handle, String)>,
    /// The last document that the tab loaded, or tried to.
    pub navigation: Option<Navigation>,
    /// `None` after [`jevhost_core::Action::Download`] if no whole file came in time.
    pub download: Option<Download>,
    /// After [`jevhost_core::Action::Upload`]: a file field took the files.
    pub uploaded: bool,
    /// After [`jevhost_core::Action::Scroll`]: it was not there already.
    pub scrolled: bool,
    /// The page came to rest. A page that never does can still be used.
    pub settled: bool,
}

/// A moment in a context's life.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(crate) u64);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Write {
    pub request: Request,
    pub outcome: WriteOutcome,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum WriteOutcome {
    Pending,
    /// The status of its own answer, which may be a redirect.
    Status(u16),
    /// It may have left, and no answer came. The code is `net::ERR_ABORTED` if the page cancelled it or was left.
    Failed(String),
    /// It never left: `allow` or a reply kept it in.
    Refused,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Navigation {
    pub url: String,
    /// `None` if no server answered, or none was needed.
    pub status: Option<u16>,
    /// Why no document came. A refusal by `allow` or by a reply is none: it has its event.
    pub error: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Download {
    /// A temporary file, which goes with the context.
    pub path: PathBuf,
    /// The name that the site gave it.
    pub name: String,
}

/// The rendered text of every frame and shadow root, with single spaces. It may hold secrets.
pub struct PageText {
    pub text: String,
    /// False if a frame could not be read, so that it proves no absence.
    pub whole: bool,
}

/// One element as it is now. It may hold secrets, and the text of a password field.
#[derive(Clone, Default)]
pub struct Inspection {
    /// Its role, name, value and state; it has no number and no parent.
    pub node: Node,
    /// Its rendered text, with single spaces.
    pub text: String,
    /// What a field holds, character for character.
    pub value: Option<String>,
    pub visible: bool,
    pub enabled: bool,
    pub focused: bool,
    /// Where a link leads, in full.
    pub href: Option<String>,
    /// The labels of the chosen options, or the names of the chosen files.
    pub selected: Vec<String>,
    /// The texts that a dropdown draws beside its field: its choice, or a chip for each.
    pub beside: Vec<String>,
    /// Why the browser would not submit this field.
    pub validity: Option<String>,
    /// A slider's least and greatest value.
    pub range: Option<(f64, f64)>,
    /// The lists that it says it controls or owns.
    pub controls: Vec<Handle>,
    /// The URL of its frame.
    pub frame_url: String,
}

impl fmt::Debug for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspection").field("role", &self.node.role).finish_non_exhaustive()
    }
}
