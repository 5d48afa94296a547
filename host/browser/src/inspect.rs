//! Looking at the page without changing it.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::{BoxFuture, join_all};
use jevhost_core::{Action, Gesture, Handle, Node, Target};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::context::{Core, PATIENCE};
use crate::document::Document;
use crate::error::{BrowserError, Result, unless_replaced};
use crate::keyboard::Chord;
use crate::link::string;
use crate::{Context, Inspection, PageText};

#[derive(Deserialize)]
#[serde(untagged)]
enum Piece {
    Text(String),
    Frame(u32),
}

#[derive(Deserialize)]
struct Selection {
    found: Vec<(u32, Option<u32>)>,
    frames: Vec<u32>,
}

#[derive(Deserialize)]
struct Inspected {
    node: Node,
    text: String,
    value: Option<String>,
    visible: bool,
    enabled: bool,
    focused: bool,
    href: Option<String>,
    selected: Vec<String>,
    beside: Vec<String>,
    validity: Option<String>,
    range: Option<(f64, f64)>,
    controls: Vec<u32>,
}

#[derive(Deserialize)]
struct Focus {
    id: u32,
    frame: bool,
}

impl Context {
    /// What a person could read in every frame and shadow root. What fields hold is left out.
    pub async fn text(&self, timeout: Duration) -> Result<PageText> {
        self.core.read_tab(timeout, |document| self.core.text_of(document, timeout)).await
    }

    /// The current tab's URL and title.
    pub async fn location(&self) -> Result<(String, String)> {
        let read = |document: Arc<Document>| async move {
            let (url, title) = self.core.ask(&document, "location", json!([])).await?;
            Ok((self.core.effective_url(&document, url), title))
        };
        self.core.read_tab(PATIENCE, read).await
    }

    /// What a selector matches in every frame and open shadow root, each with the nearest node of the last capture.
    pub async fn select(&self, css: &str) -> Result<Vec<Target>> {
        self.core.read_tab(PATIENCE, |document| self.core.select_in(document, css)).await
    }

    /// Each element as it is now, or `None` if it has gone.
    pub async fn inspect(&self, handles: &[Handle]) -> Result<Vec<Option<Inspection>>> {
        let core = &self.core;
        core.tab()?;
        let mut inspections = vec![None; handles.len()];
        for document in core.open_documents() {
            let own = handles.iter().enumerate().filter_map(|(place, handle)| Some((place, document.id(*handle)?)));
            let (places, ids): (Vec<usize>, Vec<u32>) = own.unzip();
            if ids.is_empty() {
                continue;
            }
            let found: Vec<Option<Inspected>> =
                unless_replaced(core.ask(&document, "inspect", json!([ids])).await)?.unwrap_or_default();
            let frame_url = core.effective_url(&document, String::new());
            for (place, found) in places.into_iter().zip(found) {
                inspections[place] = found.map(|found| Inspection {
                    node: found.node,
                    text: found.text,
                    value: found.value,
                    visible: found.visible,
                    enabled: found.enabled,
                    focused: found.focused,
                    href: found.href,
                    selected: found.selected,
                    beside: found.beside,
                    validity: found.validity,
                    range: found.range,
                    controls: found.controls.into_iter().map(|id| document.handle(id)).collect(),
                    frame_url: frame_url.clone(),
                });
            }
        }
        Ok(inspections)
    }

    /// The captured controls that an action would really set off, such as a label's field or the default button for Enter.
    pub async fn activates(&self, action: &Action) -> Result<Vec<Handle>> {
        let core = &self.core;
        let (handle, input) = match action {
            Action::Point { target, gesture: Gesture::Hover } => (Some(target.handle), "hover"),
            Action::Point { target, .. } | Action::Upload { target, .. } | Action::Download { target } => {
                (Some(target.handle), "press")
            }
            Action::Drag { source, .. } => (Some(source.handle), "press"),
            Action::Fill { target, .. } | Action::Type { target, .. } | Action::Choose { target, .. } => {
                (Some(target.handle), "write")
            }
            Action::Press { key, target } => {
                let input = if key.parse::<Chord>()?.is_enter() { "enter" } else { "key" };
                match target {
                    Some(target) => (Some(target.handle), input),
                    None => (core.read_tab(PATIENCE, |top| core.focus_in(top)).await?, input),
                }
            }
            Action::Navigate(_) | Action::Back | Action::Reload | Action::Scroll(_) | Action::Tab(_) => (None, ""),
        };
        let Some((document, id)) = handle.and_then(|handle| core.locate(handle)) else { return Ok(Vec::new()) };
        let ids: Vec<u32> =
            unless_replaced(core.ask(&document, "activates", json!([id, input])).await)?.unwrap_or_default();
        Ok(ids.into_iter().map(|id| document.handle(id)).collect())
    }

    /// The window as a PNG, with some nodes painted over and one outlined.
    pub async fn screenshot(&self, cover: &[Handle], outline: Option<Handle>) -> Result<Vec<u8>> {
        let core = &self.core;
        let tab = core.tab()?;
        let mut painted = Vec::new();
        for document in core.open_documents() {
            let own = |handles: &[Handle]| handles.iter().filter_map(|handle| document.id(*handle)).collect::<Vec<_>>();
            let (covered, outlined) = (own(cover), own(outline.as_slice()));
            if !covered.is_empty() || !outlined.is_empty() {
                unless_replaced(core.ask::<Value>(&document, "paint", json!([covered, outlined])).await)?;
                // A frame in another process hands in its picture in its own time.
                unless_replaced(core.ask::<Value>(&document, "frames", json!([])).await)?;
                painted.push(document);
            }
        }
        let shot = core.call(&tab.session, "Page.captureScreenshot", json!({"optimizeForSpeed": true})).await;
        for document in painted {
            unless_replaced(core.ask::<Value>(&document, "paint", json!([[], []])).await)?;
        }
        BASE64_STANDARD
            .decode(string(&shot?["data"]))
            .map_err(|error| BrowserError::protocol("Page.captureScreenshot", error))
    }
}

impl Core {
    fn text_of(&self, document: Arc<Document>, time: Duration) -> BoxFuture<'_, Result<PageText>> {
        Box::pin(async move {
            let reading = self.read::<Vec<Piece>>(&document, time, "text", json!([])).await?;
            let document = &document;
            let parts = reading.content.into_iter().map(|piece| async move {
                match piece {
                    Piece::Text(text) => Some(PageText { text, whole: true }),
                    Piece::Frame(element) => {
                        self.read_frame(document, element, |inner| self.text_of(inner, time)).await
                    }
                }
            });
            let parts = join_all(parts).await;
            let whole = reading.parsed && parts.iter().all(|part| part.as_ref().is_some_and(|part| part.whole));
            let texts: Vec<String> =
                parts.into_iter().flatten().map(|part| part.text).filter(|text| !text.is_empty()).collect();
            Ok(PageText { text: texts.join(" "), whole })
        })
    }

    fn select_in<'a>(&'a self, document: Arc<Document>, css: &'a str) -> BoxFuture<'a, Result<Vec<Target>>> {
        Box::pin(async move {
            let reading = self.read::<Option<Selection>>(&document, PATIENCE, "select", json!([css])).await?;
            let Selection { found, frames } =
                reading.content.ok_or_else(|| BrowserError::BadSelector(css.to_owned()))?;
            let inner = join_all(
                frames
                    .into_iter()
                    .map(|element| self.read_frame(&document, element, |inner| self.select_in(inner, css))),
            )
            .await;
            let own = found.into_iter().map(|(id, nearest)| Target {
                handle: document.handle(id),
                reviewed: nearest.map(|id| document.handle(id)),
            });
            Ok(own.chain(inner.into_iter().flatten().flatten()).collect())
        })
    }

    /// The focused element, in whatever frame.
    async fn focus_in(&self, mut document: Arc<Document>) -> Result<Option<Handle>> {
        loop {
            match self.ask(&document, "focused", json!([])).await? {
                Some(Focus { id, frame: true }) => document = self.inner_document(&document, id).await?,
                focus => return Ok(focus.map(|focus| document.handle(focus.id))),
            }
        }
    }
}
