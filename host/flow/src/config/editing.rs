//! Changing one entry of `policies` in a configuration's text, and keeping every other byte.
//!
//! YAML has forms, such as aliases, in which a change reaches further than it should. So read the new text back.

use std::ops::Range;
use std::path::Path;

use crate::yaml::{Entry, Kind, Node};

/// The text without the entry at this place of `policies`, counted from 0.
pub fn without_policy(text: &str, index: usize) -> Option<String> {
    after_mark(text, |text| {
        let Entry { key, value: list, .. } = policies(text)?;
        let entry = list.items().get(index)?.bytes();
        if !matches!(list.kind, Kind::List(_)) {
            return replaced(text, key.bytes().end..entry.end, ": []");
        }
        if text.get(list.bytes())?.starts_with('[') {
            let comma = text.get(entry.end..)?.trim_start().strip_prefix(',');
            let end = comma.map_or(entry.end, |rest| text.len() - rest.trim_start_matches(' ').len());
            return replaced(text, entry.start..end, "");
        }
        let dash = text.get(..entry.start)?.trim_end().strip_suffix('-')?.len();
        let next_line = text.get(entry.end..)?.find('\n').map_or(text.len(), |at| entry.end + at + 1);
        let shorter = replaced(text, line_start(text, dash)..next_line, "")?;
        if list.items().len() > 1 {
            return Some(shorter);
        }
        let colon = key.bytes().end + text.get(key.bytes().end..)?.find(':')? + 1;
        replaced(&shorter, colon..colon, " []")
    })
}

/// The text with one key of that entry set to a value, which is YAML on one line.
pub fn with_policy_key(text: &str, index: usize, name: &str, value: &str) -> Option<String> {
    after_mark(text, |text| {
        let list = policies(text)?.value;
        let entry = list.items().get(index)?;
        let find = |name: &str| entry.entries().ok()?.iter().find(|one| &*one.name == name);
        if let Some(old) = find(name) {
            return replaced(text, old.key.bytes().end..old.value.bytes().end, &format!(": {value}"));
        }
        let first = find("use")?;
        let (start, end) = (first.key.bytes().start, first.value.bytes().end);
        if text.get(entry.bytes())?.starts_with('{') {
            return replaced(text, end..end, &format!(", {name}: {value}"));
        } else if matches!(list.kind, Kind::List(_)) && text.get(list.bytes())?.starts_with('[') {
            return replaced(text, start..end, &format!("{{{}, {name}: {value}}}", text.get(start..end)?));
        }
        let line_end = text.get(end..)?.find(['\r', '\n']).map_or(text.len(), |at| end + at);
        let (line_break, indent) = (if text.contains("\r\n") { "\r\n" } else { "\n" }, start - line_start(text, start));
        replaced(text, line_end..line_end, &format!("{line_break}{:indent$}{name}: {value}", ""))
    })
}

/// Edits what follows a byte-order mark.
fn after_mark(text: &str, edit: impl FnOnce(&str) -> Option<String>) -> Option<String> {
    let rest = text.trim_start_matches('\u{feff}');
    Some(format!("{}{}", &text[..text.len() - rest.len()], edit(rest)?))
}

fn policies(text: &str) -> Option<Entry> {
    let root = Node::parse(Path::new(""), text.to_owned()).ok()?;
    root.entries().ok()?.iter().find(|entry| &*entry.name == "policies").cloned()
}

fn line_start(text: &str, at: usize) -> usize {
    text.get(..at).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1)
}

fn replaced(text: &str, old: Range<usize>, new: &str) -> Option<String> {
    text.get(old.clone())?;
    Some([&text[..old.start], new, &text[old.end..]].concat())
}
