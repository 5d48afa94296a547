//! What the policies in shadow would have changed in a whole run.

use indexmap::IndexMap;
use jevhost_core::result::RunResult;
use jevhost_core::text::printable;

use crate::terminal::lines::count;

const LISTED_CHANGES: usize = 10;

#[derive(Default)]
struct Totals {
    decisions: u64,
    changed: u64,
    needs_judge: u64,
    /// Each change in words, with how often it came.
    changes: IndexMap<String, u64>,
}

/// A line for each policy, and indented lines under it for its changes. With no policy in shadow, there are none.
pub fn summary(result: &RunResult) -> Vec<String> {
    let mut policies: IndexMap<(&str, &str), Totals> = IndexMap::new();
    for flow in &result.flows {
        for policy in flow.policies.iter().filter(|policy| policy.mode == "shadow") {
            policies.entry((&policy.name, &policy.digest)).or_default();
        }
        for shadow in &flow.shadows {
            let totals = policies.entry((&shadow.policy, &shadow.digest)).or_default();
            totals.decisions = totals.decisions.saturating_add(shadow.decisions);
            totals.changed = totals.changed.saturating_add(shadow.changed);
            totals.needs_judge = totals.needs_judge.saturating_add(shadow.needs_judge);
            for change in &shadow.changes {
                let file = change.file.as_deref().unwrap_or(&flow.file);
                let place = if change.line == 0 { file.to_owned() } else { format!("{file}:{}", change.line) };
                let reason = if change.reason.is_empty() { String::new() } else { format!(" ({})", *change.reason) };
                let words =
                    format!("{place}: {}: {} in place of {}{reason}", *change.intent, *change.reply, *change.actual);
                let times = totals.changes.entry(words).or_default();
                *times = times.saturating_add(change.times);
            }
        }
    }
    let lines = policies.iter().flat_map(|((name, digest), totals)| {
        let has_namesake = policies.keys().filter(|(other, _)| other == name).count() > 1;
        totals.lines(&if has_namesake { format!("{name} ({digest:.8})") } else { (*name).to_owned() })
    });
    lines.map(|line| printable(&line)).collect()
}

impl Totals {
    fn lines(&self, name: &str) -> Vec<String> {
        let mut lines = vec![match self.decisions {
            0 => format!("shadow policy {name} was shown no decision"),
            all => format!("shadow policy {name} would have changed {} of {}", self.changed, count(all, "decision")),
        }];
        let mut unlisted = self.changed;
        for (words, times) in self.changes.iter().take(LISTED_CHANGES) {
            lines.push(if *times > 1 { format!("  {words}, {times} times") } else { format!("  {words}") });
            unlisted = unlisted.saturating_sub(*times);
        }
        lines.extend((unlisted > 0).then(|| format!("  and {unlisted} more; `--decisions FILE` records them all")));
        lines.extend((self.needs_judge > 0).then(|| {
            let open = count(self.needs_judge, "decision");
            format!("  it needs the judge for {open}: record them with `--pairs`, and run `jevhost policy grade`")
        }));
        lines
    }
}
