//! By which controls each kind of thing is reached, so that a goal need not look for it.

use std::collections::BTreeMap;

use jevhost_sdk::{Draft, Result, Task};
use jevhost_text::english::is_same_word;
use jevhost_text::{is_unspaced, words};
use serde::Deserialize;

const BETWEEN_STEPS: &str = " > ";

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Routes(BTreeMap<String, Vec<String>>);

impl Routes {
    pub fn check(&self) -> Result<()> {
        for (thing, steps) in &self.0 {
            if words(thing).is_empty() {
                return Err("setting `routes`: a name is empty".into());
            } else if steps.is_empty()
                || steps.iter().any(|step| step.trim().is_empty() || step.contains(BETWEEN_STEPS))
            {
                return Err(format!("setting `routes.{thing}`: list the names of its controls, as in [Admin, Users]"));
            }
        }
        Ok(())
    }

    /// A hint for each thing that a goal's task speaks of, in the order of the task. What it quotes is no kind of thing.
    pub fn hints(&self, task: &Task, draft: &Draft, sentence: &str) -> Vec<String> {
        if task.step != "goal" || draft.point != "action" {
            return Vec::new();
        }
        let said: Vec<String> = sentence.split(['"', '“', '”']).step_by(2).flat_map(words).collect();
        let mut found: Vec<_> =
            self.0.iter().filter_map(|(thing, steps)| Some((place_of(thing, &said)?, steps))).collect();
        found.sort();
        found.into_iter().map(|(_, steps)| format!("Route: {}", steps.join(BETWEEN_STEPS))).collect()
    }
}

/// Where the words of a task name the thing, in the singular or the plural.
fn place_of(thing: &str, said: &[String]) -> Option<usize> {
    let thing = words(thing);
    let is_same = |(word, own): (&String, &String)| {
        is_same_word(word, own) || own.contains(is_unspaced) && word.contains(own.as_str())
    };
    said.windows(thing.len().max(1)).position(|run| run.iter().zip(&thing).all(is_same))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thing_is_named_by_whole_words_in_any_number() {
        for (thing, task, expected) in [
            ("boats", "Add a boat", Some(2)),
            ("price lists", "Open the price list", Some(2)),
            ("boats", "Add a boathouse", None),
            ("顧客", "新しい顧客を追加", Some(0)),
        ] {
            assert_eq!(place_of(thing, &words(task)), expected, "{task}");
        }
    }
}
