//! Named counters for each policy, and what an intent adds to them.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

use jevhost_core::Refusal;
use jevhost_core::text::quoted;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::error::reason;
use crate::{Cause, Mode};

const MILLION: f64 = 1e6;
const LARGEST_TOTAL: f64 = 1e12;
const BUDGETS_IN_A_CALL: usize = 64;
const BUDGETS_OF_A_POLICY: usize = 10_000;

/// A number in millionths, so that sums of money are exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub struct Amount(pub i64);

impl From<f64> for Amount {
    /// An amount above zero never rounds down to nothing.
    fn from(number: f64) -> Self {
        Self(((number * MILLION).round() as i64).max(i64::from(number > 0.0)))
    }
}

impl From<Amount> for f64 {
    fn from(amount: Amount) -> Self {
        amount.0 as f64 / MILLION
    }
}

impl Amount {
    fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(f)
    }
}

/// What one policy's budgets hold, by name.
pub(crate) type Used = BTreeMap<String, Amount>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charge {
    pub amount: Amount,
    pub max: Amount,
}

/// What one policy says that an intent adds, by the names of its budgets.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charges(pub BTreeMap<String, Charge>);

impl Charges {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Checks one call of `budgets.add`, and sums it with those before it.
    pub(crate) fn add(&mut self, name: String, amount: f64, max: f64) -> Result<(), Cause> {
        if name.is_empty() || reason(&name) != name {
            return Err(Cause::invalid_reply("a budget's name must be 1 to 200 printable characters"));
        }
        if !(amount >= 0.0 && max >= 0.0) {
            return Err(Cause::invalid_reply(format!("a budget's amount or `max` is negative, or no number: {name}")));
        }
        let max = max.min(LARGEST_TOTAL).into();
        let charge = self.0.entry(name).or_insert(Charge { amount: Amount(0), max });
        *charge = Charge { amount: charge.amount.plus(amount.into()), max: charge.max.min(max) };
        if self.0.len() > BUDGETS_IN_A_CALL {
            return Err(Cause::invalid_reply(format!("it adds to more than {BUDGETS_IN_A_CALL} budgets")));
        }
        Ok(())
    }

    /// Why they cannot be added to budgets that hold so much, if they cannot.
    pub(crate) fn excess(&self, used: &Used) -> Option<String> {
        if used.len() + self.0.keys().filter(|name| !used.contains_key(*name)).count() > BUDGETS_OF_A_POLICY {
            return Some(format!("it would have more than {BUDGETS_OF_A_POLICY} budgets"));
        }
        self.0.iter().find_map(|(name, Charge { amount, max })| {
            let used = used.get(name).copied().unwrap_or_default();
            (used.plus(*amount) > *max).then(|| {
                format!("{amount} more would pass the budget {}, which has used {used} of {max}", quoted(name))
            })
        })
    }

    /// As a message gives them: `adds 1 to "saves"`.
    pub(crate) fn in_words(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(name, charge)| format!("adds {} to {}", charge.amount, quoted(name)))
    }
}

/// A policy in shadow counts apart from its enforced namesake.
type Owner = (Mode, String);

/// What all the guards say that one intent adds.
#[derive(Debug, Clone, Default)]
pub struct Bill(BTreeMap<Owner, Charges>);

impl Bill {
    pub(crate) fn of(mode: Mode, policy: &str, charges: Charges) -> Self {
        Self((!charges.is_empty()).then(|| ((mode, policy.to_owned()), charges)).into_iter().collect())
    }

    /// Takes in another review of the same intent. Where both name a budget, the intent counts once, at its strictest.
    pub fn merge(&mut self, other: Self) {
        for (owner, charges) in other.0 {
            let own = self.0.entry(owner).or_default();
            for (name, new) in charges.0 {
                let old = own.0.entry(name).or_insert(new);
                *old = Charge { amount: old.amount.max(new.amount), max: old.max.min(new.max) };
            }
        }
    }

    /// Each enforced policy's name, a budget's, and what it adds.
    pub fn enforced(&self) -> impl Iterator<Item = (String, String, Amount)> {
        let enforced = self.0.iter().filter(|((mode, _), _)| *mode == Mode::Enforce);
        enforced.flat_map(|((_, policy), charges)| {
            charges.0.iter().map(move |(name, charge)| (policy.clone(), name.clone(), charge.amount))
        })
    }
}

/// The budgets of all policies, shared by the flows of a run.
#[derive(Debug, Default)]
pub struct Budgets(Mutex<HashMap<Owner, Arc<Used>>>);

impl FromIterator<(String, String, Amount)> for Budgets {
    /// From what earlier runs have used, as [`Bill::enforced`] gives it.
    fn from_iter<I: IntoIterator<Item = (String, String, Amount)>>(earlier: I) -> Self {
        let mut all: HashMap<Owner, Arc<Used>> = HashMap::new();
        for (policy, name, amount) in earlier {
            Arc::make_mut(all.entry((Mode::Enforce, policy)).or_default()).insert(name, amount);
        }
        Self(Mutex::new(all))
    }
}

impl Budgets {
    pub(crate) fn used(&self, mode: Mode, policy: &str) -> Arc<Used> {
        self.0.lock().get(&(mode, policy.to_owned())).cloned().unwrap_or_default()
    }

    /// Adds all of a bill in one step, or none of it if an enforced budget would pass its `max`.
    pub fn reserve(&self, bill: &Bill) -> Result<(), Refusal> {
        let mut all = self.0.lock();
        for (owner, charges) in bill.0.iter().filter(|((mode, _), _)| *mode == Mode::Enforce) {
            if let Some(why) = charges.excess(all.entry(owner.clone()).or_default()) {
                return Err(Refusal::Denied { policy: owner.1.clone(), why });
            }
        }
        change(&mut all, bill, 1);
        Ok(())
    }

    /// Takes back a bill that was reserved, and whose intent was not sent.
    pub fn release(&self, bill: &Bill) {
        change(&mut self.0.lock(), bill, -1);
    }
}

fn change(all: &mut HashMap<Owner, Arc<Used>>, bill: &Bill, sign: i64) {
    for (owner, charges) in &bill.0 {
        let used = Arc::make_mut(all.entry(owner.clone()).or_default());
        for (name, charge) in &charges.0 {
            let total = used.entry(name.clone()).or_default();
            *total = total.plus(Amount(sign * charge.amount.0));
        }
    }
}
