//! What Tab offers: the keys of steps, the commands, and the targets that the page has now.

use std::borrow::Cow;

use jevhost_core::text::{fold, printable};
use jevhost_engine::Suggestion;
use jevhost_flow::{Template, spelled_text, step_names};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hinter, HistoryHinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};
use tokio::sync::{mpsc, oneshot};

/// A target is all that follows these.
const WITH_A_TARGET: &[&str] = &["click", "dblclick", "rightclick", "hover", "check", "uncheck", "scroll"];
/// These have a `target`, and then this key.
const WITH_TWO_KEYS: &[(&str, &str)] =
    &[("fill", "value"), ("type", "value"), ("select", "value"), ("upload", "files")];

/// The editor has a thread of its own, and asks for targets with this.
pub struct Wish {
    pub step: String,
    pub words: String,
    pub reply: oneshot::Sender<Vec<Suggestion>>,
}

pub struct Completion {
    pub commands: Vec<&'static str>,
    pub wishes: mpsc::UnboundedSender<Wish>,
}

impl Completion {
    fn first_words(&self, typed: &str) -> Vec<Pair> {
        let opening = |name: &str| match name {
            "back" | "reload" => name.to_owned(),
            "form" => "form: {".to_owned(),
            _ if WITH_TWO_KEYS.iter().any(|(own, _)| *own == name) => format!("{name}: {{target: "),
            _ => format!("{name}: "),
        };
        let steps = step_names().map(|(name, _)| (name, opening(name)));
        let all = steps.chain(self.commands.iter().map(|name| (*name, format!("{name} "))));
        let fitting = all.filter(|(name, _)| name.starts_with(typed));
        fitting.map(|(name, replacement)| Pair { display: name.to_owned(), replacement }).collect()
    }

    /// `ending` follows a target that stands inside `{ }`.
    fn targets(&self, step: &str, typed: &str, ending: Option<&str>) -> Vec<Pair> {
        let (reply, replied) = oneshot::channel();
        let words = fold(typed.trim_start_matches('"'));
        let _ = self.wishes.send(Wish { step: step.to_owned(), words: words.clone(), reply });
        let mut targets: Vec<String> = replied.blocking_recv().into_iter().flatten().map(|one| one.target).collect();
        let begins = |target: &String| fold(target).starts_with(&words);
        let any_begins = targets.iter().any(begins);
        targets.retain(|target| if any_begins { begins(target) } else { fold(target).contains(&words) });
        let pair = |target: &String| {
            let spelled = spelled_text(&Template::literal(target).to_string(), ending.is_some());
            Pair { display: printable(target), replacement: printable(&spelled) + ending.unwrap_or_default() }
        };
        targets.iter().map(pair).collect()
    }
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(&self, line: &str, at: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..at];
        if before.starts_with("save ") {
            return FilenameCompleter::new().complete_path(line, at);
        }
        let Some((step, rest)) = before.split_once(": ") else { return Ok((0, self.first_words(before))) };
        let (step, rest) = (step.trim_start_matches(['-', ' ']), rest.trim_start());
        let second_key = WITH_TWO_KEYS.iter().find(|(own, _)| *own == step).map(|(_, key)| format!(", {key}: "));
        let open = match (step, second_key) {
            ("form", _) => {
                let label = rest.rsplit_once(['{', ',']).map(|(_, label)| label.trim_start());
                label.filter(|label| !label.contains(':')).map(|label| (label, Some(": ".to_owned())))
            }
            (_, Some(key)) => rest.strip_prefix("{target: ").filter(|it| !it.contains(',')).map(|it| (it, Some(key))),
            _ => WITH_A_TARGET.contains(&step).then_some((rest, None)),
        };
        Ok(match open {
            Some((typed, ending)) => (at - typed.len(), self.targets(step, typed, ending.as_deref())),
            None => (at, Vec::new()),
        })
    }
}

impl Hinter for Completion {
    type Hint = String;

    /// Without colour, a hint would look like typed text.
    fn hint(&self, line: &str, at: usize, context: &Context<'_>) -> Option<String> {
        HistoryHinter::new().hint(line, at, context).filter(|_| console::colors_enabled_stderr())
    }
}

impl Highlighter for Completion {
    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        console::style(prompt).for_stderr().bold().cyan().to_string().into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        console::style(hint).for_stderr().dim().to_string().into()
    }
}

impl Validator for Completion {}

impl Helper for Completion {}
