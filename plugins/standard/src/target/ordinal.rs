//! `the third Remove link`, `Edit in the last row`, `the second message in the list`.

use jevhost_sdk::text::words;
use jevhost_sdk::{Node, Verdict};

use super::description::{Kind, PREPOSITIONS};
use super::{CONTAINERS, fit, offered_among};
use crate::english::stem;
use crate::layout::Area;
use crate::sentence::{after, around, before_any, without_article};
use crate::survey::{Survey, only};
use crate::{Case, pick};

/// Counted from 1; from the end if negative.
const ORDINALS: &[(&str, isize)] = &[
    ("second to last", -2),
    ("second last", -2),
    ("second-to-last", -2),
    ("next to last", -2),
    ("penultimate", -2),
    ("last", -1),
    ("first", 1),
    ("second", 2),
    ("third", 3),
    ("fourth", 4),
    ("fifth", 5),
    ("sixth", 6),
    ("seventh", 7),
    ("eighth", 8),
    ("ninth", 9),
    ("tenth", 10),
];
const OF_THE_LIST: &[&str] = &["in the list", "of the list", "in the table", "of the table", "on the page"];

/// The ordinal that opens a phrase, and what it counts.
pub fn ordinal(phrase: &str) -> Option<(isize, &str)> {
    let phrase = without_article(phrase);
    let in_digits = || {
        let (word, rest) = phrase.split_once(' ')?;
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending))?;
        Some((digits.parse().ok().filter(|place| *place > 0)?, rest))
    };
    let (place, rest) = after(phrase, ORDINALS).or_else(in_digits)?;
    Some((place, before_any(rest, OF_THE_LIST).unwrap_or(rest))).filter(|(_, rest)| !rest.is_empty())
}

/// As a reader counts them, which a style sheet can make differ from the page's own order.
pub fn nth<'a>(nodes: &[&'a Node], place: isize) -> Option<&'a Node> {
    let precedes = |a: &Node, b: &Node| a.bounds.zip(b.bounds).is_some_and(|(a, b)| Area::from(a).precedes(b.into()));
    let is_reversed = nodes.len() > 1 && nodes.windows(2).all(|pair| precedes(pair[1], pair[0]));
    let steps = place.unsigned_abs() - 1;
    if (place < 0) == is_reversed { nodes.get(steps) } else { nodes.iter().nth_back(steps) }.copied()
}

pub fn settle(case: &Case) -> Option<Verdict> {
    let sentence = case.draft.subject.trim();
    let in_record = around(sentence, PREPOSITIONS).find_map(|(head, rest)| Some((head, ordinal(rest)?)));
    if let Some((head, (place, noun))) = in_record {
        return within_record(case, &Survey::take(case.draft.scope)?, &Kind::of(head), place, noun);
    }
    let (place, counted) = ordinal(sentence)?;
    let survey = Survey::take(case.draft.scope)?;
    among_controls(case, &survey, place, counted).or_else(|| record_itself(case, &survey, place, counted))
}

fn among_controls(case: &Case, survey: &Survey, place: isize, counted: &str) -> Option<Verdict> {
    let mut ways = [(counted, "")].into_iter().chain(around(counted, PREPOSITIONS));
    let nodes = ways.find_map(|(head, region)| {
        let kind = Kind::of(head);
        let is_counted = |node: &&Node| kind.fits(node) && !node.has_role(CONTAINERS) && fit(node, region).is_some();
        let mut nodes: Vec<&Node> = survey.nodes.iter().filter(is_counted).collect();
        nodes.retain(|node| !node.is("covered"));
        // One alone is not counted: `the first name field` is not the field `Name`.
        (nodes.len() > 1).then_some(nodes)
    })?;
    match nth(&nodes, place) {
        Some(node) => pick::sole(&offered_among(case, [node]), "it is at that place in their order"),
        None => Some(pick::absent(case, format!("the page has only {} of them", nodes.len()))),
    }
}

/// The record, or for a click the one link that opens it.
fn record_itself(case: &Case, survey: &Survey, place: isize, noun: &str) -> Option<Verdict> {
    let list = survey.list_of(&only(words(noun))?).filter(|list| list.regular)?;
    let Some(record) = nth(&list.records, place) else {
        return Some(pick::absent(case, format!("the list has only {}", list.records.len())));
    };
    let link = || only(survey.subtree(record).iter().filter(|node| node.role == "link"));
    let meant = if super::wants_control(case) && !record.actionable { link()? } else { record };
    pick::sole(&offered_among(case, [meant]), "it is at that place in its list")
}

fn within_record(case: &Case, survey: &Survey, kind: &Kind, place: isize, noun: &str) -> Option<Verdict> {
    let controls = |record: &Node| survey.subtree(record).iter().filter(|node| kind.fits(node)).collect::<Vec<_>>();
    let holds_it = |records: &[&Node]| records.iter().any(|record| !controls(record).is_empty());
    let noun = only(words(noun))?;
    let called = survey.list_of(&noun).or_else(|| survey.list_about(&noun)).filter(|list| holds_it(&list.records));
    let records = match called {
        Some(list) => list.records,
        None => {
            // `the second admin` counts only the records that say so.
            let list = only(survey.lists().into_iter().filter(|list| holds_it(&list.records)))?;
            let saying = survey.saying(&list.records, &[stem(&noun)]);
            Some(saying.exactly).filter(|records| !records.is_empty() && saying.nearly.is_empty())?
        }
    };
    let Some(record) = nth(&records, place) else {
        return Some(pick::absent(case, format!("the list has only {}", records.len())));
    };
    pick::sole(&offered_among(case, controls(record)), "it is in the record at that place")
}
