//! A request guard. It reads what is sent, not what a button is called, and it needs no grant.

use jevhost_sdk::{Answers, Intent, Policy, Request, Result, Review, Settings, Task};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SpendLimit {
    /// The most that one request may spend unasked.
    limit: f64,
    /// A request spends if its URL holds one of these.
    paths: Vec<String>,
    /// A field is an amount if its name ends with one of these.
    fields: Vec<String>,
}

impl Default for SpendLimit {
    fn default() -> Self {
        let words = |words: &[&str]| words.iter().map(|&word| word.into()).collect();
        Self { limit: 0.0, paths: words(&["/pay", "/transfer", "/checkout"]), fields: words(&["amount", "total"]) }
    }
}

impl Policy for SpendLimit {
    fn load(settings: &Settings) -> Result<Self> {
        settings.parse()
    }

    fn reviews_requests(&self) -> bool {
        true
    }

    fn review(&self, _: &Task, intent: &Intent, _: &Answers) -> Result<Review> {
        let spends = |request: &&Request| self.paths.iter().any(|path| request.url.contains(path));
        let Some(request) = intent.request.as_ref().filter(spends) else { return Ok(Review::Allow) };
        Ok(match self.sum(request) {
            Some(sum) if sum <= self.limit => Review::Allow,
            Some(sum) => Review::NeedsApproval(format!("it spends {sum}, and the limit is {}", self.limit)),
            None => Review::NeedsApproval("it spends an amount that cannot be read".into()),
        })
    }
}

impl SpendLimit {
    /// `None` if there is no amount, or one that is hidden, private or not plain digits: `1,200` has two readings.
    fn sum(&self, request: &Request) -> Option<f64> {
        let is_amount =
            |name: &str| self.fields.iter().any(|field| name.to_lowercase().ends_with(&field.to_lowercase()));
        let read = |value: &str| value.trim().parse().ok().filter(|amount: &f64| amount.is_finite() && *amount >= 0.0);
        let amounts: Vec<_> =
            request.fields.iter().filter(|(name, _)| is_amount(name)).map(|(_, value)| read(value)).collect();
        if amounts.is_empty() { None } else { amounts.into_iter().sum() }
    }
}

jevhost_sdk::export!(SpendLimit: guard);
