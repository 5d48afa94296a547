//! The steps of a recording, as they come. The last ones may still change, as a form does while it is filled.

use console::{Term, truncate_str};
use jevhost_core::text::printable;

use super::lines::Stream;
use super::{is_fancy, note};

/// A click may yet turn out to tick a box of the form before it, or to be the second of a double click.
const UNSETTLED: usize = 2;

#[derive(Default)]
pub struct StepList {
    /// As they now stand.
    steps: Vec<String>,
    printed: Vec<String>,
    /// How many of those lie above other output, and cannot be redrawn.
    fixed: usize,
}

impl StepList {
    /// Where nothing can be redrawn, a step is printed once it is settled.
    pub fn show(&mut self, steps: &[String]) {
        self.steps = steps.to_vec();
        self.print(steps.len().saturating_sub(if is_fancy() { 0 } else { UNSETTLED }));
    }

    /// Prints something else below the steps so far.
    pub fn interrupt(&mut self, print: impl FnOnce()) {
        print();
        self.fixed = self.printed.len();
    }

    pub fn finish(mut self) {
        self.print(self.steps.len());
        if !self.printed.is_empty() {
            note("");
        }
    }

    fn print(&mut self, count: usize) {
        let terminal = Term::stderr();
        let same = self.printed.iter().zip(&self.steps).take_while(|(printed, step)| printed == step).count();
        if is_fancy() {
            let _ = terminal.clear_last_lines(self.printed.len() - same.max(self.fixed));
        }
        self.printed.truncate(same);
        self.fixed = self.fixed.min(same);
        // A line that wrapped could not be counted when it is redrawn.
        let width = if is_fancy() { usize::from(terminal.size().1).saturating_sub(6) } else { usize::MAX };
        for (step, number) in self.steps.iter().zip(1..).take(count).skip(same) {
            let number = Stream::Err.style().dim().apply_to(format!("{number:>3}"));
            note(format_args!("{number}  {}", truncate_str(&printable(step), width, "…")));
            self.printed.push(step.clone());
        }
    }
}
