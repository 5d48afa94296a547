//! From a parser's events to a tree, within the limits.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, ScanError, Span, StrInput, Tag};

use super::{Entry, Kind, Node, Source};
use crate::error::ticked;
use crate::{Error, limits, text};

impl Node {
    pub fn load(file: &Path) -> Result<Self, Error> {
        Self::parse(file, text::read_within(file, limits::FILE_BYTES)?)
    }

    pub fn parse(file: &Path, text: String) -> Result<Self, Error> {
        let source = Arc::new(Source { file: file.into(), text });
        let parser = Parser::new_from_str(&source.text);
        let mut builder = Builder { source: &source, parser, anchors: HashMap::new(), size: Size::default(), end: 0 };
        let mut root = Node { source: source.clone(), span: 0..0, end: 0, line: 1, kind: Kind::Empty };
        while let Some((event, span)) = builder.next()? {
            let node = builder.node(event, span, 0)?;
            match (&root.kind, &node.kind) {
                (_, Kind::Empty) => {}
                (Kind::Empty, _) => root = node,
                _ => return Err(node.error("a second document starts here").hint("give each its own file")),
            }
        }
        Ok(root)
    }

    fn depth(&self) -> usize {
        match &self.kind {
            Kind::List(items) => 1 + items.iter().map(Self::depth).max().unwrap_or_default(),
            Kind::Map(entries) => 1 + entries.iter().map(|entry| entry.value.depth()).max().unwrap_or_default(),
            _ => 0,
        }
    }
}

/// What a tree would hold with its aliases spelled out.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
}

struct Builder<'a> {
    source: &'a Arc<Source>,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, (Node, Size)>,
    size: Size,
    /// Where the last scalar, alias or closing bracket ended.
    end: usize,
}

impl<'a> Builder<'a> {
    /// The next event that starts a node; none at the end of a list, a mapping or the text.
    fn next(&mut self) -> Result<Option<(Event<'a>, Span)>, Error> {
        while let Some(next) = self.parser.next() {
            match next.map_err(|error| self.syntax_error(&error))? {
                (Event::SequenceEnd { .. } | Event::MappingEnd { .. }, span) => {
                    let is_bracket = |bytes: &Range<usize>| {
                        self.source.text.get(bytes.clone()).is_some_and(|text| text.starts_with([']', '}']))
                    };
                    self.end = span.byte_range().filter(is_bracket).map_or(self.end, |bytes| bytes.start + 1);
                    break;
                }
                (event, span) if event.is_node() || event.is_alias() => return Ok(Some((event, span))),
                _ => {}
            }
        }
        Ok(None)
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, Error> {
        let (before, anchor) = (self.size, event.anchor_id());
        let line = span.start.line() as u32;
        let span = span.byte_range().unwrap_or(0..0);
        if !span.is_empty() {
            self.end = span.end;
        }
        let mut node = Node { source: self.source.clone(), span, end: 0, line, kind: Kind::Empty };
        if depth > limits::DEPTH {
            return Err(too_deep(&node));
        }
        if event.tag().is_some_and(|tag| !Tag::is_yaml_core_schema(tag)) {
            return Err(node.error("a `!` starts a YAML tag, which means nothing here").hint("put the text in quotes"));
        }
        self.size.nodes += 1;
        match event {
            Event::Alias { anchor_id, .. } => {
                let (original, size) = self
                    .anchors
                    .get(&anchor_id)
                    .ok_or_else(|| node.error("this alias stands inside its own anchor"))?;
                if depth + original.depth() > limits::DEPTH {
                    return Err(too_deep(&node));
                }
                self.size = Size { nodes: self.size.nodes + size.nodes, bytes: self.size.bytes + size.bytes };
                node.kind = original.kind.clone();
            }
            Event::Scalar { style: ScalarStyle::Plain { implicit: true, .. }, .. } => {}
            Event::Scalar { value, style, tag, .. } => {
                self.size.bytes += value.len();
                let quoted = tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"))
                    || !matches!(style, ScalarStyle::Plain { .. });
                node.kind = Kind::Scalar { text: value.as_ref().into(), quoted };
            }
            Event::SequenceStart { .. } => node.kind = Kind::List(self.children(depth)?.into()),
            _ => {
                let entries = entries(&self.children(depth)?)?;
                if let Some(first) = entries.first().filter(|_| node.span.is_empty()) {
                    node.span.end = node.span.start + first.name.len();
                }
                node.kind = Kind::Map(entries.into());
            }
        }
        node.end = self.end;
        if self.size.nodes > limits::NODES || self.size.bytes > limits::EXPANDED_BYTES {
            let (nodes, size) = (limits::NODES, limits::EXPANDED_BYTES >> 20);
            let hint = format!("with its aliases spelled out, a file may hold {nodes} keys and values, and {size} MiB");
            return Err(node.error("the file holds too much").hint(hint));
        }
        if let Some(anchor) = anchor {
            let size = Size { nodes: self.size.nodes - before.nodes, bytes: self.size.bytes - before.bytes };
            self.anchors.insert(anchor, (node.clone(), size));
        }
        Ok(node)
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Node>, Error> {
        let mut children = Vec::new();
        while let Some((event, span)) = self.next()? {
            children.push(self.node(event, span, depth + 1)?);
        }
        Ok(children)
    }

    fn syntax_error(&self, error: &ScanError) -> Error {
        let Source { file, text } = &**self.source;
        let start = error.marker().byte_offset().unwrap_or_default();
        let line = error.marker().line().clamp(1, text.lines().count().max(1));
        let end = start + text.get(start..).and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8);
        Error::new(format_args!("this is not valid YAML: {}", error.info()))
            .at_line(file, line as u32)
            .showing(text, start..end)
            .hint(syntax_hint(text, text.lines().nth(line - 1).unwrap_or_default()))
    }
}

fn syntax_hint(text: &str, line: &str) -> &'static str {
    let indent = &line[..line.len() - line.trim_start().len()];
    if text.lines().any(|line| line.starts_with("<<<<<<<")) {
        "the file holds a merge conflict: resolve it"
    } else if line.starts_with("```") {
        text::UNFENCE
    } else if indent.contains('\t') {
        "indent with spaces, not tabs"
    } else if text.lines().any(|line| line.starts_with('\u{a0}') || line.contains(":\u{a0}")) {
        "the file has no-break spaces, as text pasted from a web page may: type plain spaces"
    } else if line.contains("${") {
        "put text with `${...}` in quotes"
    } else if line.contains('\\') {
        "put text with a backslash in 'single quotes'"
    } else {
        "check the indentation, and put text in quotes if it has `: ` in it or starts with a mark such as * or @"
    }
}

pub(super) fn too_deep(node: &Node) -> Error {
    node.error(format_args!("this is nested deeper than the limit of {} levels", limits::DEPTH))
}

/// Pairs keys with values, refusing a key that comes twice, and merging what stands under `<<`.
fn entries(children: &[Node]) -> Result<Vec<Entry>, Error> {
    let (mut entries, mut merged, mut lines) = (Vec::new(), Vec::new(), HashMap::new());
    for [key, value] in children.as_chunks().0 {
        let Kind::Scalar { text: name, quoted } = &key.kind else {
            return Err(key.expected("a key").hint("put text that starts with `{` in quotes"));
        };
        if let Some(first) = lines.insert(name.clone(), key.line) {
            let hint = format!("it is first given on line {first}: keep one of them");
            return Err(key.error(format_args!("the key {} is given twice", ticked(name))).hint(hint));
        }
        if &**name == "<<" && !quoted {
            merged.extend(value.each(|other| other.entries().map(<[Entry]>::to_vec))?.into_iter().flatten());
            continue;
        }
        // A missing value has no position, so errors about it point at its key.
        let value =
            if matches!(value.kind, Kind::Empty) { Node { kind: Kind::Empty, ..key.clone() } } else { value.clone() };
        entries.push(Entry { name: name.clone(), key: key.clone(), value });
    }
    merged.retain(|entry| lines.insert(entry.name.clone(), 0).is_none());
    merged.append(&mut entries);
    Ok(merged)
}
