use crate::{Asked, Charges};

/// What a policy made of a subject.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Proposal {
    /// `None` is an abstention, unless it `needs_judge` or has `failed`.
    pub value: Option<String>,
    /// Its reason, or the cause of its failure.
    pub why: String,
    pub asked: Vec<Asked>,
    /// What a guard would add to its budgets.
    pub adds: Charges,
    pub needs_judge: bool,
    pub failed: bool,
}
