//! Where the lines come from: an editor at a terminal, or else stdin as it is.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::path::PathBuf;
use std::pin::pin;

use jevhost_engine::OpenPage;
use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};
use rustyline::{Behavior, CompletionType, Config, Editor};
use tokio::sync::{mpsc, oneshot};

use super::completion::{Completion, Wish};
use crate::terminal::{can_prompt, note, take_turn, warn};

const KEPT_LINES: usize = 500;
const COMPLETED_CONTROLS: usize = 100;
/// As much as a whole flow may have.
const LONGEST_LINE: u64 = 1 << 20;

type LineEditor = Editor<Completion, FileHistory>;

pub struct Input {
    /// It is away while it reads a line.
    editor: Option<Box<LineEditor>>,
    is_typed: bool,
    wishes: mpsc::UnboundedReceiver<Wish>,
    /// The rest of what was pasted.
    waiting: VecDeque<String>,
    history_file: PathBuf,
}

impl Input {
    pub fn open(history_file: PathBuf, commands: Vec<&'static str>) -> Self {
        let (sender, wishes) = mpsc::unbounded_channel();
        let editor = can_prompt().then(|| LineEditor::with_config(config()).ok()).flatten().map(|mut editor| {
            editor.set_helper(Some(Completion { commands, wishes: sender }));
            // There is none at first.
            let _ = editor.load_history(&history_file);
            Box::new(editor)
        });
        Self { is_typed: editor.is_some(), editor, wishes, waiting: VecDeque::new(), history_file }
    }

    pub fn is_typed(&self) -> bool {
        self.is_typed
    }

    /// None once the input has ended.
    pub async fn next_line(&mut self, page: &dyn OpenPage, prompt: &'static str) -> Option<String> {
        if !self.is_typed {
            let interrupted = tokio::signal::ctrl_c();
            return tokio::select! { line = on_a_thread(piped_line) => line?, _ = interrupted => None };
        }
        let mut was_interrupted = false;
        while self.waiting.is_empty() {
            match self.edit(page, prompt).await? {
                Ok(text) => self.waiting.extend(text.split(['\n', '\r']).map(str::to_owned)),
                Err(ReadlineError::Interrupted) if !std::mem::replace(&mut was_interrupted, true) => {
                    note("Press Ctrl-C again, or Ctrl-D, to leave.");
                }
                Err(_) => return None,
            }
        }
        self.waiting.pop_front()
    }

    async fn edit(&mut self, page: &dyn OpenPage, prompt: &'static str) -> Option<rustyline::Result<String>> {
        let _turn = take_turn().await;
        let mut editor = self.editor.take()?;
        let mut reading = pin!(on_a_thread(move || (editor.readline(prompt), editor)));
        let (line, editor) = loop {
            tokio::select! {
                read = &mut reading => break read?,
                Some(Wish { step, words, reply }) = self.wishes.recv() => {
                    // A page that cannot be read has nothing to offer, and the next step says why.
                    let _ = reply.send(page.suggest(&step, &words, COMPLETED_CONTROLS).await.unwrap_or_default());
                }
            }
        };
        self.editor = Some(editor);
        Some(line)
    }

    /// Keeps a line for later prompts too. The others are remembered only by this one.
    pub fn keep(&self, line: &str) {
        if !self.is_typed {
            return;
        }
        let mut history = FileHistory::with_config(&config());
        let _ = history.load(&self.history_file);
        let folder = self.history_file.parent().map_or(Ok(()), std::fs::create_dir_all);
        let kept = folder.map_err(ReadlineError::Io).and_then(|()| history.add(line));
        if let Err(error) = kept.and_then(|_| history.save(&self.history_file)) {
            warn(format_args!("{} cannot be written: {error}", self.history_file.display()));
        }
    }
}

fn config() -> Config {
    let builder = Config::builder().auto_add_history(true).behavior(Behavior::PreferTerm);
    let builder = builder.completion_type(CompletionType::List).completion_show_all_if_ambiguous(true);
    builder.clone().max_history_size(KEPT_LINES).unwrap_or(builder).build()
}

/// A thread of its own: the runtime would wait at exit for one of its blocking threads.
async fn on_a_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (reply, replied) = oneshot::channel();
    std::thread::spawn(move || drop(reply.send(work())));
    replied.await.ok()
}

/// A line that is no text, or too long, is given as one that the reader of steps refuses.
fn piped_line() -> Option<String> {
    let mut bytes = Vec::new();
    io::stdin().lock().take(LONGEST_LINE + 1).read_until(b'\n', &mut bytes).ok().filter(|length| *length > 0)?;
    if bytes.len() as u64 > LONGEST_LINE {
        io::stdin().lock().skip_until(b'\n').ok()?;
    }
    let line = String::from_utf8(bytes).unwrap_or_else(|_| "a line that is not UTF-8".to_owned());
    Some(line.trim_start_matches('\u{feff}').to_owned())
}
