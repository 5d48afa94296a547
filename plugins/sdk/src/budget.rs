use crate::bindings::budgets;

/// A counter that the host keeps for this policy, across calls and workers. Only `review` may use one.
#[derive(Debug, Clone, Copy)]
pub struct Budget<'a>(&'a str);

/// The budget of this name: `budget("refunds").add(amount, 1000.0)`.
pub fn budget(name: &str) -> Budget<'_> {
    Budget(name)
}

impl Budget<'_> {
    /// What has been added so far. Another worker may add more before this intent is sent.
    pub fn used(self) -> f64 {
        budgets::used(self.0)
    }

    /// Says what this intent adds if it is sent. The host denies it if the total would then pass `max`.
    pub fn add(self, amount: f64, max: f64) {
        budgets::add(self.0, amount, max);
    }
}
