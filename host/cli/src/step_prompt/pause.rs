//! The prompt at a step that did not pass.

use async_trait::async_trait;
use jevhost_engine::{FailureHook, OpenPage, Pause, Resume};
use jevhost_flow::{Config, Error, Loader};
use tokio::sync::Mutex;

use super::{Purpose, StepPrompt};
use crate::terminal::{HiddenProgress, drop_typed_ahead, note};

pub struct PauseAtPrompt {
    config: Config,
    /// Flows that run side by side pause one at a time.
    turn: Mutex<()>,
}

impl PauseAtPrompt {
    pub fn new(config: Config) -> Self {
        Self { config, turn: Mutex::default() }
    }
}

#[async_trait]
impl FailureHook for PauseAtPrompt {
    async fn pause(&self, page: &mut dyn OpenPage, pause: &Pause) -> Resume {
        let _turn = self.turn.lock().await;
        let _hidden = HiddenProgress::new();
        drop_typed_ahead();
        note("\nThe window is as the flow left it. Press Enter to end the flow, or type a step to try it.");
        note(match pause {
            Pause { place: None, .. } => "`look` lists the controls, and `help` says more.",
            Pause { may_have_saved: true, .. } => "`continue` goes on after the failed step, and `help` says more.",
            _ => "`retry` runs the failed step again, `continue` goes on after it, and `help` says more.",
        });
        let loader = Loader::new(&self.config);
        StepPrompt::new(page, &loader, Purpose::Pause(pause)).converse().await
    }
}

pub(super) fn go_on(pause: &Pause) -> Result<Resume, Error> {
    match pause.place {
        Some(_) => Ok(Resume::Continue),
        None => Err(Error::new("the flow has no step to go on from").hint("`quit` ends it")),
    }
}

pub(super) fn retry(pause: &Pause) -> Result<Resume, Error> {
    go_on(pause)?;
    if pause.may_have_saved {
        let error = Error::new("that step may have saved something, so it is not run again");
        return Err(error.hint("look at the site; then `continue`, or type the step yourself"));
    }
    Ok(Resume::Retry)
}
