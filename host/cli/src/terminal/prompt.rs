use std::io::{self, IsTerminal, Write};

use async_trait::async_trait;
use jevhost_core::text::printable;
use jevhost_engine::{Approval, Approver};
use rustix::termios::{QueueSelector, tcflush};
use tokio::sync::{Mutex, MutexGuard, oneshot};

/// Workers ask one at a time, so that an answer cannot go to another's question.
static PROMPT_LOCK: Mutex<()> = Mutex::const_new(());

/// Whether a person is there to answer.
pub fn can_prompt() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// To be held while a line is read.
pub async fn take_turn() -> MutexGuard<'static, ()> {
    PROMPT_LOCK.lock().await
}

/// What was typed before a question was shown is no answer to it. Gives nothing if that may still be read.
pub fn drop_typed_ahead() -> Option<()> {
    if io::stdin().is_terminal() { tcflush(io::stdin(), QueueSelector::IFlush).ok() } else { Some(()) }
}

/// The line that a person types in reply; none if the input has ended.
pub async fn prompt(question: &str) -> Option<String> {
    let _turn = take_turn().await;
    let (question, (reply, replied)) = (printable(question), oneshot::channel());
    // A thread of its own: the runtime would wait at exit for one of its blocking threads.
    std::thread::spawn(move || {
        let hidden = super::HiddenProgress::new();
        let asked = drop_typed_ahead().and_then(|()| write!(io::stderr(), "{question} ").ok());
        let answer = asked.and_then(|()| io::stdin().lines().next()?.ok());
        drop(hidden);
        let _ = reply.send(answer);
    });
    replied.await.ok().flatten()
}

/// Whoever sits at the terminal.
pub struct Person;

#[async_trait]
impl Approver for Person {
    async fn approve(&self, Approval { action, url, policy, why, .. }: &Approval) -> bool {
        let answer =
            prompt(&format!("Policy {policy} wants your approval ({why}): {action}, on {url}. Allow it? [y/N]")).await;
        answer.is_some_and(|answer| matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
    }
}
