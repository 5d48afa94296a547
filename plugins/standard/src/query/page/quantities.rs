//! Which quantity of a list a sentence speaks of.

use super::matching::best_named;
use super::measure::{Measure, Unit};
use super::records::{Collection, Quantity};
use crate::page_index::only;
use crate::query::Context;
use crate::query::meaning::{Meaning, Odds};
use crate::query::reading::role::Scale;
use crate::terms::terms;

/// All that a sentence says of a quantity.
#[derive(Clone, Copy)]
pub struct Clues<'a> {
    /// The caller's word for it, or for what it counts.
    pub field: Option<&'a str>,
    /// The word that compares by it: `cheapest`.
    pub wording: &'a str,
    pub scale: Scale,
    /// The amount that it is compared with.
    pub amount: Option<&'a Measure>,
}

impl<'a> Context<'a> {
    /// The one quantity that has that word in its name.
    pub fn quantity_named<'l>(&self, list: &'l Collection<'a>, word: &str) -> Option<&'l Quantity<'a>> {
        best_named(&list.quantities(&self.locale).iter().collect::<Vec<_>>(), |it| &it.name, word)
    }

    pub fn quantity<'l>(&self, list: &'l Collection<'a>, clues: Clues) -> Option<&'l Quantity<'a>> {
        let all = list.quantities(&self.locale);
        let suits = |it: &&Quantity| {
            clues.amount.is_none_or(|amount| amount.suits(&it.unit)) && (clues.scale != Scale::Time || it.is_temporal())
        };
        let mut possible: Vec<&Quantity> = all.iter().filter(suits).collect();
        let field = clues
            .field
            .or(clues.amount.map(|amount| amount.rest.as_str()))
            .filter(|field| field.contains(char::is_alphabetic));
        if let Some(named) = field.and_then(|field| best_named(&possible, |it| &it.name, field)) {
            return Some(named);
        } else if field.is_some_and(|field| list.labels().iter().any(|label| terms(label) == terms(field))) {
            return None;
        }
        possible.retain(|it| !it.is_code);
        let has_unit = clues.amount.is_some_and(|amount| amount.unit != Unit::None) || clues.scale == Scale::Time;
        if let ([sole], true) = (&possible[..], has_unit) {
            return Some(sole);
        }
        let phrase = [clues.wording, field.unwrap_or_default()].join(" ");
        let names = |(at, it): (usize, &&Quantity)| {
            let noun = (it.unit != Unit::None || it.name.is_empty()).then(|| it.unit.noun().to_owned());
            noun.into_iter().chain([it.name.clone()]).map(move |name| (name, at))
        };
        let options: Vec<(String, usize)> = possible.iter().enumerate().flat_map(names).collect();
        let odds = if possible.len() == 1 { Odds::POSSIBLE } else { Odds::DESCRIBED };
        let meant = |phrase: &str| self.meanings.of("quantity", phrase.trim(), &options, odds);
        match (phrase.trim(), field) {
            ("", _) => only(possible),
            (phrase, None) => match meant(phrase) {
                // `the largest order` names no quantity, so it can only be the one that there is.
                Meaning::Nothing | Meaning::Unsure => only(possible.into_iter().filter(|it| !it.is_temporal())),
                meaning => meaning.known().map(|at| possible[at]),
            },
            (phrase, Some(field)) => {
                [meant(field), meant(phrase)].into_iter().find_map(Meaning::known).map(|at| possible[at])
            }
        }
    }

    /// A caller's amount. A date with no year is of the one year that the list has.
    pub fn amount(&self, list: &Collection<'a>, text: &str) -> Option<Measure> {
        let dates = list.quantities(&self.locale).iter().flat_map(|it| it.values.iter().flatten());
        let mut years: Vec<u32> = dates.filter_map(|(measure, _)| measure.year()).collect();
        years.dedup();
        let read = Measure::read(text, &self.locale);
        let dated =
            || Measure::read(&format!("{text} {}", only(years)?), &self.locale).filter(|it| it.unit == Unit::Date);
        if read.as_ref().is_some_and(|it| it.unit != Unit::None) { read } else { dated().or(read) }
    }
}
