//! A task's sentence, taken apart.

use jevhost_sdk::text::words;

use super::verbs::{self, CREATING, EDITING, REMOVING, SEARCHING};
use crate::dialog::without_inputs;
use crate::english::{is_any, is_form_of, terms};

const NEGATIONS: &[&str] =
    &["not", "dont", "never", "no", "without", "disable", "uncheck", "untick", "off", "disabled", "unchecked"];
const JOINTS: &[&str] = &["and", "then", "but"];

pub struct Clause {
    /// Without its quotations, and without the word that negates it.
    pub text: String,
    pub terms: Vec<String>,
    pub negated: bool,
}

pub struct Quote {
    pub text: String,
    /// The words of its clause that lead up to it.
    pub before: Vec<String>,
}

pub struct Brief {
    pub sentence: String,
    pub clauses: Vec<Clause>,
    pub quotes: Vec<Quote>,
    /// The terms of the clauses that ask for something.
    pub asked: Vec<String>,
    /// The first word of each of them.
    pub verbs: Vec<String>,
    /// The things that they name, in order.
    pub objects: Vec<String>,
}

impl Brief {
    pub fn of(sentence: &str) -> Self {
        let (mut runs, mut quotes) = (vec![Vec::new()], Vec::new());
        for (index, part) in sentence.split(['"', '“', '”']).enumerate() {
            if index % 2 == 1 {
                quotes.push(Quote { text: part.to_owned(), before: runs.last().cloned().unwrap_or_default() });
                continue;
            }
            for token in without_inputs(part).split_whitespace() {
                let is_joint = is_any(&token.to_lowercase(), JOINTS);
                if is_joint || token.eq_ignore_ascii_case("without") {
                    runs.push(Vec::new());
                }
                if let Some(run) = runs.last_mut().filter(|_| !is_joint) {
                    run.extend(words(token));
                }
                if token.ends_with(['.', ',', ';', '!']) {
                    runs.push(Vec::new());
                }
            }
        }
        let clauses: Vec<Clause> = runs.into_iter().map(Clause::of).filter(|clause| !clause.terms.is_empty()).collect();
        let wanted = || clauses.iter().filter(|clause| !clause.negated);
        let asked: Vec<String> = wanted().flat_map(|clause| clause.terms.clone()).collect();
        let verbs: Vec<String> = wanted().map(|clause| clause.terms[0].clone()).collect();
        let objects = asked.iter().filter(|term| !verbs::is_plain(term) && !verbs.contains(term)).cloned().collect();
        Self { sentence: sentence.to_owned(), clauses, quotes, asked, verbs, objects }
    }

    /// It is about a record that exists.
    pub fn alters(&self) -> bool {
        let first = self.verbs.first().map_or("", String::as_str);
        let is_new = self.clauses.first().is_some_and(|clause| verbs::has(&clause.terms, CREATING));
        !is_new && (is_form_of(first, EDITING) || is_form_of(first, REMOVING) || is_form_of(first, verbs::OPENING))
    }

    pub fn searches(&self) -> bool {
        verbs::has(&self.verbs, SEARCHING) || verbs::has(&self.verbs, &["look"])
    }

    /// Whether a word on a control is the task's own verb, or one that means the same.
    pub fn asks_to(&self, term: &str) -> bool {
        let same = |class| is_form_of(term, class) && verbs::has(&self.asked, class);
        let edits = is_form_of(term, &["edit", "change"]) && self.alters() && verbs::has(&self.verbs, EDITING);
        self.verbs.iter().any(|verb| verb == term) || same(CREATING) || same(REMOVING) || edits
    }
}

impl Clause {
    fn of(mut words: Vec<String>) -> Self {
        let negated = words.iter().any(|word| is_any(word, NEGATIONS));
        words.retain(|word| !is_any(word, NEGATIONS) && word != "do");
        let text = words.join(" ");
        Self { terms: terms(&text), text, negated }
    }
}

impl Quote {
    /// In `rename "Old" to "New"` the first names a record, and the second is to be typed.
    pub fn is_value(&self, brief: &Brief) -> bool {
        !brief.alters() || self.before.last().is_some_and(|word| is_any(word, &["to", "as", "with"]))
    }

    /// What the sentence calls it, the likeliest first: `with the text "..."` gives `text`.
    pub fn labels(&self) -> Vec<String> {
        let mut labels = terms(&self.before.join(" "));
        let is_name = verbs::has(&labels, &["rename"])
            || labels.last().is_some_and(|last| is_form_of(last, &["named", "called", "titled"]));
        labels.retain(|term| !verbs::is_plain(term) || is_form_of(term, &["name", "value"]));
        if self.before.last().is_none_or(|word| word != "to") {
            labels.reverse();
        }
        if is_name {
            labels.splice(0..0, terms("name title"));
        }
        labels
    }
}
