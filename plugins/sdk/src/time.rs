use crate::bindings::{extra, wit};

/// When a decision began, in the policy's time zone.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Time {
    /// As in `2026-03-02T09:30:00+01:00`.
    pub iso: String,
    /// As in `2026-03-02`.
    pub date: String,
    pub hour: u8,
    pub minute: u8,
    /// From 1 for Monday to 7 for Sunday.
    pub weekday: u8,
}

impl Time {
    pub(crate) fn from_extras(extras: &wit::Extras) -> Option<Self> {
        let iso = extra(extras, "now")?;
        let (date, clock) = iso.split_once('T')?;
        let (hour, minute) = (clock.get(..2)?.parse().ok()?, clock.get(3..5)?.parse().ok()?);
        Some(Self { date: date.into(), hour, minute, weekday: extra(extras, "weekday")?.parse().ok()?, iso })
    }
}
