//! The hours in which writing is allowed.

use jevhost_sdk::{Result, Time};
use serde::Deserialize;

const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const MINUTES_IN_A_DAY: u32 = 24 * 60;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hours {
    pub zone: String,
    /// The days on which the hours begin.
    days: Option<Vec<String>>,
    from: TimeOfDay,
    to: TimeOfDay,
}

/// In minutes.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct TimeOfDay(u32);

impl TryFrom<String> for TimeOfDay {
    type Error = &'static str;

    fn try_from(written: String) -> std::result::Result<Self, Self::Error> {
        let minutes = || {
            let (hour, minute) = written.split_once(':').filter(|(_, minute)| minute.len() == 2)?;
            let (hour, minute): (u8, u8) = (hour.parse().ok()?, minute.parse().ok().filter(|minute| *minute < 60)?);
            Some(u32::from(hour) * 60 + u32::from(minute)).filter(|minutes| *minutes <= MINUTES_IN_A_DAY)
        };
        minutes().map(Self).ok_or("write a time from 00:00 to 24:00")
    }
}

impl Hours {
    /// The reason to deny a write at this time, if there is one.
    pub fn objection(&self, now: Option<&Time>) -> Result<Option<String>> {
        let now = now.ok_or("`hours` is set, and the host gave no time")?;
        let (minute, today) = (u32::from(now.hour) * 60 + u32::from(now.minute), usize::from(now.weekday) + 6);
        let begins_on = |day: usize| self.days.as_ref().is_none_or(|days| days.iter().any(|own| own == DAYS[day % 7]));
        let (has_begun, has_ended) = (minute >= self.from.0, minute >= self.to.0);
        let is_open = if self.from.0 <= self.to.0 {
            begins_on(today) && has_begun && !has_ended
        } else {
            (begins_on(today) && has_begun) || (begins_on(today + 6) && !has_ended)
        };
        let (day, zone) = (DAYS[today % 7], &self.zone);
        Ok((!is_open).then(|| format!("{day} {:02}:{:02} in {zone} is outside `hours`", now.hour, now.minute)))
    }
}
