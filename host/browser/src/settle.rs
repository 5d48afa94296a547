//! Waiting by what the page does.

use std::time::Duration;

use futures::future::join_all;
use jevhost_core::Handle;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Context;
use crate::clock::Moment;
use crate::context::Core;
use crate::document::Document;
use crate::error::{BrowserError, Result, unless_replaced};
use crate::state::{Phase, State};

const QUIET_FRAMES: u32 = 2;
/// How long reads, timers and animations are waited for. Some pages never run out of them.
const RESTLESS_TIME: Duration = Duration::from_millis(2500);
/// A page that does nothing but mutate for this many looks is a clock or a ticker.
const MUTATING_LOOKS: u32 = 4;
const LEAST_TIME: Duration = Duration::from_secs(1);
/// What a page does with an answer follows it by a few tasks.
const ANSWER_TIME: Duration = Duration::from_millis(8);
const FRAME_LOOK_TIME: Duration = Duration::from_millis(500);
/// Styles, properties and other frames change with no mutation of the top document.
const LONGEST_WATCH: Duration = Duration::from_millis(200);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Look {
    mutating: bool,
    /// For a timer or an animation.
    waiting: bool,
    submitted: bool,
    invalid: Vec<(u32, String)>,
}

#[derive(Default)]
pub(crate) struct Rest {
    pub settled: bool,
    pub submitted: bool,
    pub invalid: Vec<(Handle, String)>,
}

impl Context {
    /// Waits for loading, requests, short timers, animations and mutations to end. False if the page stayed restless.
    pub async fn settle(&self, timeout: Duration) -> Result<bool> {
        Ok(self.core.settle(timeout).await?.settled)
    }

    /// True as soon as the page may differ from when it was last read, and false once the timeout has passed.
    pub async fn changed(&self, timeout: Duration) -> Result<bool> {
        let core = &self.core;
        let deadline = core.clock.after(timeout);
        if core.has_loaded(deadline).await? {
            let watch = async {
                let top = core.top_document(&core.tab()?).await?;
                core.ask::<Value>(&top, "changed", json!([timeout.min(LONGEST_WATCH).as_millis() as u64])).await
            };
            core.unless_leaving(watch).await?;
        }
        Ok(core.clock.now() < deadline)
    }
}

impl Core {
    fn is_loading(&self, state: &State) -> bool {
        let now = self.clock.now();
        let loads = match state.phase(&state.current) {
            Phase::Idle => false,
            Phase::Fetching | Phase::Parsing => true,
            Phase::Asked(until) | Phase::Parsed(until) => now < until,
        };
        loads || state.coming_popup.as_ref().is_some_and(|(until, _)| now < *until) || self.clock.is_held()
    }

    pub async fn has_loaded(&self, deadline: Moment) -> Result<bool> {
        Ok(self.until(deadline, |state| (!self.is_loading(state)).then_some(())).await?.is_some())
    }

    /// Waits until the current tab has a document that can be read. Chromium's own error page is none.
    pub async fn has_document(&self, deadline: Moment) -> Result<()> {
        if self.until(deadline, |state| (state.phase(&state.current) != Phase::Fetching).then_some(())).await?.is_none()
        {
            return Err(self.free(&self.tab()?.session));
        }
        let state = self.state.lock();
        let arrival =
            state.frames.get(&state.current).filter(|frame| frame.unreachable).and_then(|frame| frame.arrival.as_ref());
        match arrival.and_then(|arrival| Some((arrival.url.clone(), arrival.error.clone()?))) {
            Some((url, why)) => Err(BrowserError::Navigation { url, why }),
            None => Ok(()),
        }
    }

    /// A call into a tab that has begun to leave its page is not answered until the next page comes.
    pub async fn unless_leaving<T>(&self, call: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        let leaves = |state: &mut State| (state.phase(&state.current) == Phase::Fetching).then_some(());
        tokio::select! {
            biased;
            outcome = call => unless_replaced(outcome),
            left = self.until(self.clock.after(Duration::MAX), leaves) => left.map(|_| None),
        }
    }

    pub async fn settle(&self, time: Duration) -> Result<Rest> {
        let deadline = self.clock.after(time.max(LEAST_TIME));
        let mut patience = None;
        let mut mutating_looks = 0;
        let mut rest = Rest::default();
        while self.has_loaded(deadline).await? && self.clock.now() < deadline {
            if self.state.lock().tabs.is_empty() {
                return Ok(Rest { settled: true, ..rest });
            }
            let restless_until = *patience.get_or_insert_with(|| self.clock.after(RESTLESS_TIME).min(deadline));
            let look = self.look(&mut rest).await?;
            let (loading, writing, reading, answered) = {
                let state = self.state.lock();
                let answered = state.traffic.last_end.is_some_and(|end| self.clock.now() < end.plus(ANSWER_TIME));
                (
                    self.is_loading(&state),
                    state.traffic.awaits_write(),
                    state.traffic.awaits_any(self.clock.now()),
                    answered,
                )
            };
            let Some(look) = look.filter(|_| !loading) else {
                patience = None;
                continue;
            };
            if writing {
                self.until(deadline, |state| (!state.traffic.awaits_write()).then_some(())).await?;
                patience = Some(restless_until.max(self.clock.after(LEAST_TIME)).min(deadline));
            } else if !(reading || answered || look.waiting || look.mutating) {
                return Ok(Rest { settled: true, ..rest });
            } else if self.clock.now() >= restless_until {
                break;
            } else if reading {
                self.until(restless_until, |state| (!state.traffic.awaits_any(self.clock.now())).then_some(())).await?;
            } else if !answered && !look.waiting {
                mutating_looks += 1;
                if mutating_looks >= MUTATING_LOOKS {
                    break;
                }
            }
        }
        let state = &mut *self.state.lock();
        state.traffic.give_up();
        Ok(rest)
    }

    /// Whether the page has begun to answer the last action.
    pub async fn is_stirring(&self) -> Result<bool> {
        for document in self.open_documents() {
            if self.unless_leaving(self.ask(&document, "isStirring", json!([]))).await? != Some(false) {
                return Ok(true);
            }
        }
        let state = self.state.lock();
        Ok(self.is_loading(&state) || state.traffic.awaits_any(self.clock.now()))
    }

    /// What goes on in the current tab over the next frames, or nothing if it has left its page.
    async fn look(&self, rest: &mut Rest) -> Result<Option<Look>> {
        let Ok(tab) = self.tab() else { return Ok(None) };
        let watch = async {
            let top = self.top_document(&tab).await?;
            let look: Look = self.ask(&top, "lookForRest", json!([QUIET_FRAMES])).await?;
            Ok((top, look))
        };
        let Some((top, top_look)) = self.unless_leaving(watch).await? else { return Ok(None) };
        let inner: Vec<_> = self.open_documents().into_iter().filter(|document| document.owner.is_some()).collect();
        // A frame that is off the screen draws no frames of its own.
        let glances = inner.iter().map(|document| {
            self.clock.by(self.clock.after(FRAME_LOOK_TIME), self.ask::<Look>(document, "lookForRest", json!([0])))
        });
        let glances = join_all(glances).await;
        let inner_looks = inner.iter().zip(glances).filter_map(|(document, look)| Some((&**document, look?.ok()?)));
        let mut all = Look::default();
        for (document, look) in inner_looks.chain([(&*top, top_look)]) {
            all.mutating |= look.mutating;
            all.waiting |= look.waiting;
            rest.note(document, look);
        }
        Ok(Some(all).filter(|_| self.state.lock().current == tab.id))
    }
}

impl Rest {
    fn note(&mut self, document: &Document, look: Look) {
        self.submitted |= look.submitted;
        self.invalid.extend(look.invalid.into_iter().map(|(id, message)| (document.handle(id), message)));
    }
}
