//! Keys, and writing in fields.

use std::str::FromStr;

use chromiumoxide::keys::{KeyDefinition, USKEYBOARD_LAYOUT, get_key_definition};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::act::{Attempt, Located};
use crate::context::Core;
use crate::error::{BrowserError, Result, unless_replaced};
use crate::pointer::Point;

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;
const MODIFIERS: [(&str, u8); 4] = [("Alt", ALT), ("Control", CONTROL), ("Meta", META), ("Shift", SHIFT)];
const PRIMARY: &str = if cfg!(target_os = "macos") { "Meta" } else { "Control" };
const ALIASES: &[(&str, &str)] = &[
    ("ctrl", "Control"),
    ("cmd", "Meta"),
    ("command", "Meta"),
    ("option", "Alt"),
    ("controlormeta", PRIMARY),
    ("esc", "Escape"),
    ("return", "Enter"),
    ("del", "Delete"),
    ("space", " "),
    ("up", "ArrowUp"),
    ("down", "ArrowDown"),
    ("left", "ArrowLeft"),
    ("right", "ArrowRight"),
];

/// Whether `press` would know this key.
pub fn check_key(key: &str) -> Result<()> {
    key.parse::<Chord>().map(drop)
}

/// A key, and the modifiers that are held for it.
pub(crate) struct Chord {
    modifiers: u8,
    key: String,
}

#[derive(Clone, Copy)]
pub(crate) enum Writing {
    AtOnce { leave: bool },
    KeyByKey,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Begun {
    /// The field takes no typed text, and has been given its value.
    set: bool,
    editor: bool,
    length: usize,
    /// The page hears of the text only when the field is left.
    deaf: bool,
    /// Nothing has begun: the pointer must first come here, since a click has left it where the field may open a picker.
    rest: Option<Point>,
}

fn key_named(name: &str) -> Option<String> {
    if name.chars().count() == 1 {
        return Some(name.to_owned());
    }
    let name = name.trim();
    let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map(|(_, key)| *key);
    let defined =
        || USKEYBOARD_LAYOUT.iter().map(|definition| definition.key).find(|key| key.eq_ignore_ascii_case(name));
    alias.or_else(defined).map(str::to_owned)
}

impl FromStr for Chord {
    type Err = BrowserError;

    fn from_str(source: &str) -> Result<Self> {
        let bad = || BrowserError::BadKey(source.to_owned());
        // The key itself may be the plus sign.
        let before_last = &source[..source.char_indices().next_back().ok_or_else(bad)?.0];
        let (held, key) = before_last.rfind('+').map_or(("", source), |at| (&source[..at], &source[at + 1..]));
        let mut modifiers = 0;
        for name in held.split('+').filter(|_| !held.is_empty()) {
            let name = key_named(name).ok_or_else(bad)?;
            modifiers |= MODIFIERS.iter().find(|(modifier, _)| *modifier == name).ok_or_else(bad)?.1;
        }
        let mut key = key_named(key).filter(|key| !key.chars().any(char::is_control)).ok_or_else(bad)?;
        // `Control+A` names the key, not the capital.
        if modifiers != 0 && key.len() == 1 {
            key = if modifiers & SHIFT == 0 { key.to_ascii_lowercase() } else { key.to_ascii_uppercase() };
        }
        Ok(Self { modifiers, key })
    }
}

impl Chord {
    fn plain(key: &str) -> Self {
        Self { modifiers: 0, key: key.to_owned() }
    }

    pub fn is_enter(&self) -> bool {
        self.key == "Enter"
    }

    pub fn can_submit(&self) -> bool {
        self.is_enter() || self.key == " "
    }

    fn events(&self) -> Vec<Value> {
        let mut held = 0;
        let mut events = Vec::new();
        let modifiers = MODIFIERS.iter().filter(|(_, bit)| self.modifiers & bit != 0);
        for (name, bit) in modifiers.clone() {
            held |= bit;
            events.push(key_event("rawKeyDown", name, held));
        }
        let text = if self.is_enter() { "\r" } else { &self.key };
        let mut down = key_event("rawKeyDown", &self.key, held);
        if text.chars().count() == 1 && held & !SHIFT == 0 {
            down["type"] = "keyDown".into();
            down["text"] = text.into();
        }
        // On macOS these shortcuts belong to the menu, which key events do not reach.
        if cfg!(target_os = "macos") && (held == CONTROL || held == META) && self.key == "a" {
            down["commands"] = json!(["selectAll"]);
        }
        events.extend([down, key_event("keyUp", &self.key, held)]);
        for (name, bit) in modifiers.rev() {
            held &= !bit;
            events.push(key_event("keyUp", name, held));
        }
        events
    }
}

fn key_event(kind: &str, key: &str, modifiers: u8) -> Value {
    let is_on_main_block =
        |definition: &&KeyDefinition| definition.key == key && !definition.code.starts_with("Numpad");
    let definition = USKEYBOARD_LAYOUT.iter().find(is_on_main_block).or_else(|| get_key_definition(key));
    let (code, number) = definition.map_or(("", 0), |definition| (definition.code, definition.key_code));
    json!({"type": kind, "key": key, "code": code, "windowsVirtualKeyCode": number, "modifiers": modifiers})
}

impl Core {
    pub async fn press(&self, session: &str, chord: &Chord) -> Result<()> {
        let sent: Vec<_> =
            chord.events().into_iter().map(|event| self.call(session, "Input.dispatchKeyEvent", event)).collect();
        futures::future::join_all(sent).await.into_iter().try_for_each(|reply| unless_replaced(reply).map(drop))
    }

    async fn insert(&self, session: &str, text: &str) -> Result<()> {
        unless_replaced(self.call(session, "Input.insertText", json!({"text": text})).await).map(drop)
    }

    pub async fn write(&self, field: &Located, text: &str, writing: Writing) -> Attempt {
        let session = self.tab()?.session;
        let mut begun: Begun = self.at_field(field, "beginWriting", text.into()).await?;
        if let Some(point) = begun.rest {
            self.move_pointer(&session, point).await?;
            begun = self.at_field(field, "beginWriting", text.into()).await?;
        }
        if begun.editor {
            // An editor keeps a selection of its own.
            self.press(&session, &format!("{PRIMARY}+a").parse()?).await?;
        }
        match writing {
            _ if begun.set => {}
            Writing::AtOnce { .. } if text.is_empty() => self.clear(&session, field, &begun).await?,
            Writing::AtOnce { .. } => self.insert(&session, text).await?,
            Writing::KeyByKey => {
                self.clear(&session, field, &begun).await?;
                for character in text.chars().map(String::from) {
                    if character.contains(char::is_control) {
                        self.insert(&session, &character).await?;
                    } else {
                        self.press(&session, &Chord::plain(&character)).await?;
                    }
                }
            }
        }
        let leaves = matches!(writing, Writing::AtOnce { leave: true });
        if leaves || begun.deaf {
            self.unless_leaving(self.ask::<Value>(&field.document, "leaveField", json!([!leaves]))).await?;
        }
        Ok(())
    }

    /// One Backspace removes the selection, but a mask that handles keys itself takes one character at a time.
    async fn clear(&self, session: &str, field: &Located, begun: &Begun) -> Result<()> {
        let mut length = begun.length.max(begun.editor.into());
        while length > 0 {
            self.press(session, &Chord::plain("Backspace")).await?;
            let left = self.unless_leaving(self.ask::<usize>(&field.document, "focusedLength", json!([]))).await?;
            length = left.filter(|left| *left < length).unwrap_or(0);
        }
        Ok(())
    }
}
