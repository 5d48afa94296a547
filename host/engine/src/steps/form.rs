//! `form`: all labels are bound in one request for each state of the page, and then set.

use itertools::Itertools;
use jevhost_browser::Effects;
use jevhost_core::{Reason, Typed};
use jevhost_flow::{Target, Value};

use super::fields::aim;
use crate::Session;
use crate::counsel::{Offer, Seen};
use crate::failure::{Failure, Result};
use crate::session::{Aim, Found, Operation, Sought, no_pick};

struct Entry {
    aim: Aim,
    values: Vec<Typed>,
}

impl Session {
    pub(super) async fn form(&mut self, fields: &[(Target, Value)]) -> Result<()> {
        let entry = |(label, value): &(Target, Value)| {
            let values = self.field_values(label, value)?;
            Ok(Entry { aim: aim(label, Operation::Bind, &values), values })
        };
        let mut pending: Vec<Entry> = fields.iter().map(entry).collect::<Result<_>>()?;
        let mut taken = Vec::new();
        let mut patience = self.patience();
        while !pending.is_empty() {
            let (seen, scope) = self.observe_region(pending.iter().any(|entry| entry.aim.sealed)).await?;
            let bindings = self.bind(&seen, scope, &pending).await?;
            let bound = bindings.iter().filter_map(|binding| binding.as_ref().ok());
            if let Some(twice) = bound.clone().map(Found::handle).chain(taken.iter().copied()).duplicates().next() {
                let label = seen.capture.number(twice).map(|n| seen.page.label(n)).unwrap_or_default();
                return Err(Failure::new(Reason::Ambiguous, format!("two labels both mean {label}")));
            }
            let faults = || bindings.iter().filter_map(|binding| binding.as_ref().err());
            if let Some(failure) = faults().find(|failure| failure.reason == Reason::Ambiguous) {
                return Err(failure.clone());
            }
            if bound.count() == 0 {
                if self.pause(&mut patience).await? {
                    continue;
                }
                let reason = if faults().all(|failure| failure.reason == Reason::NotFound) {
                    Reason::NotFound
                } else {
                    Reason::Unsure
                };
                return Err(Failure::new(reason, faults().join("; ")));
            }
            let mut written = Vec::new();
            for (entry, binding) in std::mem::take(&mut pending).into_iter().zip(bindings) {
                match binding {
                    Ok(mut found) => {
                        written.extend(self.set(&mut found, entry.values).await?);
                        taken.push(found.handle());
                    }
                    Err(_) => pending.push(entry),
                }
            }
            self.context().await?.settle(self.timeout()).await?;
            self.confirm(written).await?;
            patience = self.patience();
        }
        self.check_taken(&Effects::default()).await
    }

    /// For each entry, its control or why it has none.
    async fn bind(&mut self, seen: &Seen, scope: Option<u32>, entries: &[Entry]) -> Result<Vec<Result<Found>>> {
        let pool = Operation::Bind.pool(&seen.page, scope);
        let mut inquiries = Vec::new();
        for Entry { aim, .. } in entries {
            if let Target::Sentence(label) = &aim.target {
                let mut inquiry =
                    self.target_inquiry("bind", &self.sentence(label)?, Offer::Nodes(pool.clone()), scope);
                inquiry.sealed = aim.sealed;
                inquiries.push(inquiry);
            }
        }
        let decided = if inquiries.is_empty() { Vec::new() } else { self.counsel.decide(seen, &inquiries).await? };
        let mut verdicts = inquiries.iter().zip(decided);
        let mut bindings = Vec::new();
        for Entry { aim, .. } in entries {
            let verdict = matches!(aim.target, Target::Sentence(_)).then(|| verdicts.next()).flatten();
            bindings.push(match verdict {
                Some((inquiry, decided)) => match decided.node() {
                    Some(n) => Ok(Found { aim: Some(aim.clone()), judged: true, ..Found::at(seen, n)? }),
                    None => Err(no_pick(seen, &inquiry.subject, &decided)),
                },
                None => match self.seek_in(seen, aim, scope, false).await? {
                    Sought::One(found) => Ok(found),
                    Sought::Not(failure, _) => Err(failure),
                },
            });
        }
        Ok(bindings)
    }
}
