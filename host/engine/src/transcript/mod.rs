//! `record`: a person works in a window, and what they do is written down as a flow.

mod checks;
mod fields;
mod passwords;
mod steps;
mod targets;

use std::sync::Arc;
use std::time::Duration;

use jevhost_browser::{DialogAnswer, Event, Gesture, Release};
use jevhost_core::{Permit, Reason};
use jevhost_flow::{Flow, Modifiers, Template};
use tokio::sync::{Notify, mpsc};
use tokio::time::{sleep, timeout};
use url::Url;

use self::steps::Transcript;
use crate::adapter::PageAdapter;
use crate::draft::WrittenFlow;
use crate::failure::{Failure, Result};
use crate::host::Host;
use crate::options::RunOptions;
use crate::session::Session;

/// Shorter than the browser's own time limit, after which it would stop the person's page.
const LOOK: Duration = Duration::from_secs(10);
/// How long a page gets to answer a gesture before it is read again.
const BEFORE_A_LOOK: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub enum RecordingNews<'a> {
    /// The page is open, and what the person does from now on counts.
    Ready {
        url: &'a str,
    },
    /// The flow as it now stands. It may have no steps.
    Changed(&'a WrittenFlow),
    Warning(&'a str),
}

impl Host {
    /// Records at the `url` of a flow with no steps, until the person finishes or closes the window, or `stop` ends.
    ///
    /// In a browser that is attached to, it uses a tab that is open, and needs no `url`. The flow's policies say what a
    /// sentence means. Its guards rule the host, and not the person. `allow` holds.
    pub async fn record(
        &self,
        flow: Flow,
        stop: impl Future<Output = ()>,
        news: &dyn Fn(RecordingNews<'_>) -> Result<()>,
    ) -> Result<()> {
        let (mut session, is_there) = self.session_to_record(flow).await?;
        let ((event_sender, events), (gesture_sender, mut gestures)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        (session.page.options.events, session.page.options.gestures) = (event_sender, Some(gesture_sender));
        let window = session.page.adapter().await?;
        let wants_look = Notify::new();
        let mut transcript = Transcript::new(&session);
        let recording = async {
            if !is_there {
                open(&session, window).await?;
            }
            news(RecordingNews::Ready { url: &session.page.observer.redactor().url(&window.url()) })?;
            let mut stop = std::pin::pin!(stop);
            loop {
                let gesture = tokio::select! {
                    biased;
                    Some(gesture) = gestures.recv() => gesture,
                    () = &mut stop => break,
                    () = window.closed() => break,
                };
                match gesture {
                    Gesture::Finish => break,
                    Gesture::Value(..) => {}
                    _ => wants_look.notify_one(),
                }
                take(&mut transcript, gesture, window, news).await?;
            }
            window.end_recording().await;
            while let Ok(gesture) = gestures.try_recv() {
                take(&mut transcript, gesture, window, news).await?;
            }
            Ok(())
        };
        let outcome = tokio::select! {
            outcome = recording => outcome,
            outcome = serve(&session, events, news) => outcome,
            () = keep_read(window, &wants_look) => Ok(()),
        };
        if outcome.is_err() {
            window.end_recording().await;
        }
        session.close().await;
        outcome.map_err(|failure| session.redacted(failure))
    }

    /// With whether its tab shows the page already.
    async fn session_to_record(&self, mut flow: Flow) -> Result<(Session, bool)> {
        let (mut options, mut is_there) = (RunOptions::default(), false);
        if self.settings().cdp.is_some() {
            let wanted = flow.url.as_ref().and_then(Template::as_literal).and_then(|url| flow.rebase(url).ok());
            let (tab, url) = self.browser().tab_to_record(wanted.as_ref().map(Url::as_str)).await?;
            is_there = wanted.as_ref().is_none_or(|wanted| wanted.as_str() == url);
            if wanted.is_none() {
                if !url.starts_with("http") && !url.starts_with("file:") {
                    return Err(Failure::new(Reason::Navigation, "no tab of that browser shows a page: give a URL"));
                }
                (flow.url, flow.base_url) = (Some(Template::literal(url)), None);
            }
            // The tab is signed in as its owner has left it.
            (options.attach, flow.browser.storage_state) = (Some(tab), None);
        }
        Ok((Session::new(self, Arc::new(flow), options).await?, is_there))
    }
}

async fn open(session: &Session, window: &dyn PageAdapter) -> Result<()> {
    let Some(url) = session.base.clone() else { return Ok(()) };
    let time = session.context(&Modifiers::default()).timeout().max(LOOK * 3);
    let acted = window.act(Permit::to_open_for_person(url.clone()), time, true).await?;
    let jevhost_browser::Acted::Done(effects) = acted else { return Ok(()) };
    match effects.navigation.and_then(|navigation| navigation.error.filter(|_| navigation.status.is_none())) {
        Some(why) => {
            let url = session.page.observer.redactor().url(url.as_str());
            Err(Failure::new(Reason::Navigation, format!("{url} did not load: {why}")))
        }
        None => Ok(()),
    }
}

async fn take(
    transcript: &mut Transcript<'_>,
    gesture: Gesture,
    window: &dyn PageAdapter,
    news: &dyn Fn(RecordingNews<'_>) -> Result<()>,
) -> Result<()> {
    transcript.take(gesture).await?;
    let flow = transcript.write().map_err(|error| Failure::new(Reason::WriteError, error.title()))?;
    window.show_recorded(flow.steps.len(), flow.steps.last().map_or("", String::as_str));
    news(RecordingNews::Changed(&flow))?;
    transcript.take_warnings().iter().try_for_each(|warning| news(RecordingNews::Warning(warning)))
}

/// Lets everything through, and leaves dialogs to the person.
async fn serve(
    session: &Session,
    mut events: mpsc::UnboundedReceiver<Event>,
    news: &dyn Fn(RecordingNews<'_>) -> Result<()>,
) -> Result<()> {
    // A send fails only for a page that has gone.
    while let Some(event) = events.recv().await {
        match event {
            Event::Dialog { reply, .. } => drop(reply.send(DialogAnswer::Leave)),
            Event::Navigation { reply, .. } => drop(reply.send(true)),
            Event::Write { reply, .. } => drop(reply.send(Release::Pass)),
            Event::Refused { url, tab_navigation: true } => {
                let url = session.page.observer.redactor().url(&url);
                news(RecordingNews::Warning(&format!("`allow` does not cover {url}")))?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// A gesture brings a reading of its own document only. This reads the other frames, and opens closed shadow roots.
async fn keep_read(window: &dyn PageAdapter, wants_look: &Notify) {
    loop {
        // A page that cannot be read now is read after the next gesture.
        let _ = timeout(LOOK, window.capture(LOOK * 2)).await;
        wants_look.notified().await;
        sleep(BEFORE_A_LOOK).await;
    }
}
