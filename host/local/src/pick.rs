//! A choice among nodes: which of them a description means.

use candle_core::Result;
use itertools::Itertools;
use jevhost_core::Alternative;

use crate::evidence::Evidence;
use crate::models::Models;
use crate::softmax;
use crate::words::words;

/// A share for each option.
pub(crate) fn weigh(
    models: &mut Models,
    evidence: &Evidence,
    subject: &str,
    options: &[Alternative],
) -> Result<Vec<f32>> {
    let wanted = words(subject).into_iter().filter(|word| !word.filler).collect_vec();
    let name = |option: &Alternative| {
        let node = evidence.page().zip(option.node).and_then(|(page, n)| page.get(n));
        node.map(|node| node.text.clone()).filter(|name| !name.is_empty()).unwrap_or_else(|| option.description.clone())
    };
    let coverage = |option: &Alternative| {
        let held = words(&option.description);
        wanted.iter().filter(|word| word.is_in(&held)).count() as f32 / wanted.len().max(1) as f32
    };
    let real = options.iter().enumerate().filter(|(_, option)| !option.abstains());
    let ranked = real.map(|(index, option)| (index, name(option), coverage(option)));
    let ranked = ranked.sorted_by(|a, b| b.2.total_cmp(&a.2)).take(100).collect_vec();
    let likeness = models.embedder.likeness(&ranked.iter().map(|(_, name, _)| (subject, &**name)).collect_vec())?;
    let mut scores = vec![f32::NEG_INFINITY; options.len()];
    for ((index, _, coverage), likeness) in ranked.into_iter().zip(likeness) {
        scores[index] = 10.0 * likeness + 10.0 * coverage;
    }
    if let Some(index) = options.iter().position(Alternative::abstains) {
        scores[index] = 9.0;
    }
    Ok(softmax(&scores))
}
