#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Mode {
    #[default]
    Enforce,
    /// Its replies are recorded as pairs, and change nothing.
    Shadow,
}
