//! `the filters are left of the products`, `the first row is Ada King`.

use jevhost_sdk::text::words;
use jevhost_sdk::{Node, Verdict};

use crate::english::terms;
use crate::layout::{Area, position as read_position};
use crate::sentence::{after, after_any, around, unquoted, without_article};
use crate::survey::{Survey, only};
use crate::target::{nth, ordinal, roles_of};

const VERBS: &[&str] = &["is", "are", "comes", "come", "appears", "appear"];

pub fn position(survey: &Survey, claim: &str) -> Option<Verdict> {
    around(claim, VERBS).find_map(|(subject, rest)| {
        let rest = after_any(rest, &["shown", "listed", "displayed"]).unwrap_or(rest);
        let holds = match after(rest, &[("before", true), ("after", false)]) {
            Some((true, other)) => area(survey, subject)?.precedes(area(survey, other)?),
            Some((false, other)) => area(survey, other)?.precedes(area(survey, subject)?),
            None => {
                let position = read_position(rest)?;
                let lies = area(survey, subject)?.gap(position.side, area(survey, position.anchor)?).is_some();
                // Whether anything lies between is left to the judge.
                Some(lies).filter(|lies| !(*lies && position.adjacent))?
            }
        };
        Some(Verdict::yes_no(holds, "their positions on the page say so"))
    })
}

/// What a phrase covers: a named node, the one node of a kind, or a list.
fn area(survey: &Survey, phrase: &str) -> Option<Area> {
    let noun = without_article(phrase);
    let named = survey.named(phrase);
    let section = only(named.iter().copied().filter(|node| survey.subtree(node).len() > 1));
    let of_kind = || roles_of(noun).and_then(|roles| only(survey.nodes.iter().filter(|node| node.has_role(roles))));
    let list = || survey.list_of(&only(words(noun)).filter(|noun| noun.ends_with('s'))?).map(|list| list.records);
    let nodes: Vec<&Node> = match section.map(|node| vec![node]).or_else(list) {
        Some(nodes) => nodes,
        None => vec![only(named).or_else(of_kind)?],
    };
    nodes.iter().map(|node| node.bounds.map(Area::from)).reduce(|a, b| Some(a?.with(b?)))?
}

pub fn place(survey: &Survey, claim: &str) -> Option<Verdict> {
    let ways = around(claim, &["is"]).flat_map(|(one, other)| [(one, other), (other, one)]);
    ways.into_iter().find_map(|(counted, name)| {
        let (place, noun) = ordinal(counted)?;
        let list = survey.list_of(&only(words(noun))?).filter(|list| list.regular)?;
        let (record, saying) = (nth(&list.records, place)?, survey.saying(&list.records, &terms(unquoted(name))));
        let is_among = |records: &[&Node]| records.iter().any(|other| other.n == record.n);
        let is_known = is_among(&saying.exactly) || !saying.exactly.is_empty() && !is_among(&saying.nearly);
        is_known.then(|| Verdict::yes_no(is_among(&saying.exactly), "the order of the list says so"))
    })
}
