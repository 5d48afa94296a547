use serde::{Deserialize, Serialize};

/// One line of a sparse page: a control, a run of text, or a container that gives others their meaning.
///
/// Roles are ARIA's, and these: `text` (one block's inline text, or the part of it between controls),
/// `clickable` (anything else that takes a click), `card` (one of several like blocks) and `iframe`.
/// No text stands twice: a label is its control's `text`, and a container's `text` is its own name only.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    /// Its place in page order, from 1.
    pub n: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<u32>,
    pub role: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// What a field holds or a dropdown shows. Never the text of a password field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// A placeholder, tooltip or description that says more than `text`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// What the labels of policies call it. These also stand first in `hint`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub given_names: Vec<String>,
    /// How a field takes its value: an `<input>`'s type, `textarea`, `select` or `editor`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// Where a link leads, with no query and no fragment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// The `form` node that owns it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<u32>,
    /// An index into the page's frames; 0 is the top page.
    #[serde(skip_serializing_if = "is_default")]
    pub frame: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub actionable: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub state: Vec<State>,
    /// Where a cell lies in its table, unless it simply follows the cell before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<Slot>,
    /// A card, a group or the text of a cell that only the page's looks tell.
    #[serde(skip_serializing_if = "is_default")]
    pub inferred: bool,
    /// Left out on very large pages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Rect>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum State {
    Empty,
    /// A password field that holds something.
    Filled,
    Checked,
    Unchecked,
    Mixed,
    Selected,
    Pressed,
    Unpressed,
    Expanded,
    Collapsed,
    Current,
    Disabled,
    Readonly,
    Required,
    /// The page has marked it so, as opposed to a required field that nobody has touched.
    Invalid,
    Multiple,
    /// Its content is loading.
    Busy,
    Modal,
    /// Behind a modal dialog: it can be read, and not used.
    Covered,
    /// A button that submits its form.
    Submit,
    Draggable,
    /// It has more content than it shows.
    Scrollable,
    /// A virtual list: it draws only some of its rows.
    Partial,
    /// A frame that has failed or is loading, or a viewer: its content could not be read.
    Unread,
    /// A row in the head of a table, though not all of its cells are column headers.
    Header,
    /// A row in the footer of a table.
    Footer,
    /// A menu, list, popover or dialog that floats open above the page.
    Popup,
    /// Text that is drawn as an error or a warning.
    Alarming,
    /// Text that a visitor wrote, with all that is inside it.
    Authored,
}

/// A cell's first column, from 1, and how many columns and rows it covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot {
    pub column: u32,
    pub columns: u32,
    pub rows: u32,
}

/// CSS pixels from the top left corner of the top document.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl Node {
    pub fn is(&self, state: State) -> bool {
        self.state.contains(&state)
    }

    /// The part of its hint that the page gave.
    pub fn own_hint(&self) -> Option<&str> {
        let hint = self.hint.as_deref()?;
        self.given_names.iter().try_fold(hint, |rest, name| rest.strip_prefix(name)?.strip_prefix("; "))
    }

    /// What its `hint` is if the page gives this one.
    pub(crate) fn hint_from(&self, own: Option<String>) -> Option<String> {
        self.given_names.iter().cloned().chain(own).reduce(|all, part| format!("{all}; {part}"))
    }

    /// Its states, less those that go without saying: a dialog floats, and a visitor writes in a field.
    pub fn notable_states(&self) -> impl Iterator<Item = State> {
        self.state.iter().copied().filter(|state| match state {
            State::Popup => !self.has_role(&["dialog", "alertdialog"]),
            State::Authored => !self.is_field(),
            _ => true,
        })
    }

    pub fn has_role(&self, roles: &[&str]) -> bool {
        roles.contains(&self.role.as_str())
    }

    /// It is on or off.
    pub fn is_toggle(&self) -> bool {
        self.has_role(&["checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"])
            || self.is(State::Pressed)
            || self.is(State::Unpressed)
    }

    /// It takes text, a date or a number.
    pub fn is_writable(&self) -> bool {
        self.has_role(&["textbox", "searchbox", "spinbutton", "slider"])
            || self.input.as_deref().is_some_and(|input| {
                !matches!(input, "select" | "file" | "checkbox" | "radio" | "submit" | "button" | "reset" | "image")
            })
    }

    /// It offers options.
    pub fn is_chooser(&self) -> bool {
        self.has_role(&["combobox", "listbox", "radiogroup"])
    }

    /// It holds a value of some kind.
    pub fn is_field(&self) -> bool {
        self.is_toggle() || self.is_writable() || self.is_chooser() || self.input.as_deref() == Some("file")
    }

    pub fn is_cell(&self) -> bool {
        self.has_role(&["cell", "gridcell", "rowheader", "columnheader"])
    }

    /// One of a kind: a row, a list item or a card.
    pub fn is_record(&self) -> bool {
        self.has_role(&["row", "listitem", "card", "article"])
    }
}
