//! Telling the navigations and changes of tab that a person makes from those that a page makes.

use std::time::{Duration, Instant};

use jevhost_core::TabChoice;
use serde_json::Value;

use crate::gesture::Gesture;
use crate::protocol::page::{
    EventFrameNavigated, EventFrameRequestedNavigation, EventFrameStartedNavigating, EventNavigatedWithinDocument,
};
use crate::protocol::string;
use crate::protocol::target::EventAttachedToTarget;
use crate::recording_state::Started;
use crate::state::State;

/// A navigation that starts this soon after a gesture, or a page's own request for one, is the page's.
const PROMPT_TIME: Duration = Duration::from_millis(500);

/// It decides when the document comes, as the events before that come from two processes in either order.
pub(super) fn follow(state: &mut State, method: &str, params: &Value) -> Vec<Gesture> {
    let target = &params["targetInfo"];
    if method == EventAttachedToTarget::IDENTIFIER && target["type"] == "page" {
        let tab = string(&target["targetId"]);
        let urls = Vec::from_iter(Some(string(&target["url"]).to_owned()).filter(|_| state.tabs.is_empty()));
        state.recording.histories.entry(tab.to_owned()).or_default().urls = urls;
        if state.tabs.is_empty() || target.get("openerId").is_some() {
            tab.clone_into(&mut state.recording.tab);
        }
    }
    let is_commit = method == EventFrameNavigated::IDENTIFIER;
    let (frame, url) = match is_commit {
        true => (&params["frame"]["id"], &params["frame"]["url"]),
        false => (&params["frameId"], &params["url"]),
    };
    let (tab, url) = (string(frame), string(url));
    let is_popup = state.tabs.iter().any(|own| own.id == tab && !own.opener.is_empty());
    let Some(history) = state.recording.histories.get_mut(tab) else { return Vec::new() };
    match method {
        EventFrameRequestedNavigation::IDENTIFIER => {
            (history.prompted_at, history.requested_url) = (Some(Instant::now()), Some(url.to_owned()));
        }
        EventFrameStartedNavigating::IDENTIFIER => {
            let kind = string(&params["navigationType"]).to_owned();
            history.started = Some(Started { at: Instant::now(), url: url.to_owned(), kind });
        }
        EventFrameNavigated::IDENTIFIER | EventNavigatedWithinDocument::IDENTIFIER => {
            let started = history.started.take_if(|started| is_commit || started.url == url);
            let (prompted_at, requested_url) = (history.prompted_at.take(), history.requested_url.take());
            let is_first_of_popup = is_popup && history.urls.is_empty();
            let by_person = started.filter(|started| {
                let is_prompted = prompted_at.is_some_and(|at| started.at.saturating_duration_since(at) < PROMPT_TIME);
                let is_page = ["http:", "https:", "file:"].iter().any(|scheme| started.url.starts_with(scheme));
                is_page && !is_prompted && !is_first_of_popup && requested_url.as_ref() != Some(&started.url)
            });
            let is_back = history.urls.iter().nth_back(1).is_some_and(|before| before == url);
            let gesture = by_person.map(|Started { url, kind, .. }| match kind {
                _ if kind.starts_with("reload") => Gesture::Reload,
                _ if kind.starts_with("history") && is_back => Gesture::Back,
                _ => Gesture::Goto(url),
            });
            if matches!(gesture, Some(Gesture::Back)) {
                history.urls.pop();
            } else if history.urls.last().is_none_or(|last| last != url) {
                history.urls.push(url.to_owned());
            }
            if let Some(gesture) = gesture {
                let change = enter(state, tab).filter(|change| matches!(change, Gesture::Tab(_)));
                return change.into_iter().chain([gesture]).collect();
            }
        }
        _ => {}
    }
    Vec::new()
}

/// Makes a tab the current one, and gives what a replay must do to be there too.
pub(super) fn enter(state: &mut State, tab: &str) -> Option<Gesture> {
    tab.clone_into(&mut state.current);
    let before = std::mem::replace(&mut state.recording.tab, tab.to_owned());
    if before == tab {
        return None;
    }
    // A replay has no tab that the person opened, so it opens that tab's page in its own.
    let is_persons = |id: &str| state.tabs.iter().skip(1).any(|own| own.id == id && own.opener.is_empty());
    if is_persons(tab) || is_persons(&before) {
        return Some(Gesture::Goto(state.url_of(tab)));
    }
    let title = state.recording.histories.get(tab).map(|history| history.title.clone()).unwrap_or_default();
    Some(Gesture::Tab(match state.tabs.iter().position(|own| own.id == tab)? {
        0 => TabChoice::First,
        place if place + 1 == state.tabs.len() => TabChoice::Last,
        _ if title.is_empty() => TabChoice::Matching(state.url_of(tab)),
        _ => TabChoice::Matching(title),
    }))
}
