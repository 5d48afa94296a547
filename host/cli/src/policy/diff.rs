use std::path::PathBuf;

use itertools::Itertools;
use jevhost_flow::Error;
use jevhost_policy::{NoAnswers, PairFilter, Policy, Recorded};
use serde_json::{Map, Value, json};

use super::fetch::as_file;
use super::loader::{LoaderFlags, PolicyLoader, print_result, read_pairs};
use crate::fault::Outcome;
use crate::terminal::lines::count;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The version in use: a .wasm file, or oci://HOST/NAME:TAG
    old: PathBuf,
    /// The version to take its place
    new: PathBuf,
    /// Files of pairs on which to compare their replies
    pairs: Vec<PathBuf>,
    #[command(flatten)]
    loader: LoaderFlags,
}

fn facts(policy: &Policy) -> [(&'static str, Vec<String>); 6] {
    [
        ("exports", policy.exports().iter().map(ToString::to_string).collect()),
        ("grants", policy.needs().iter().map(|grant| grant.to_string()).collect()),
        ("reviews", policy.manifest().reviews.clone()),
        ("vocabularies", policy.manifest().vocabularies.clone()),
        ("request_fields", policy.request_fields().map(str::to_owned).collect()),
        ("labels", policy.labels().iter().map(ToString::to_string).collect()),
    ]
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let loader = args.loader.open()?;
    let old = loader.load_for(&as_file(&loader, &args.old).await?, &args.pairs).await?;
    let new = loader.load_for(&as_file(&loader, &args.new).await?, &args.pairs).await?;
    let changes = compare(&loader, &old, &new, &args.pairs).await?;
    print_result(changes.is_empty, json.then(|| changes.json.into()), &changes.lines)
}

pub struct Changes {
    pub is_empty: bool,
    pub lines: Vec<String>,
    pub json: Map<String, Value>,
}

pub async fn compare(loader: &PolicyLoader, old: &Policy, new: &Policy, pairs: &[PathBuf]) -> Result<Changes, Error> {
    let (mut lines, mut result) = (Vec::new(), Map::new());
    for ((what, then), (_, now)) in facts(old).into_iter().zip(facts(new)) {
        let added = now.iter().filter(|name| !then.contains(name)).collect_vec();
        let removed = then.iter().filter(|name| !now.contains(name)).collect_vec();
        let changes =
            added.iter().map(|name| format!("+{name}")).chain(removed.iter().map(|name| format!("-{name}"))).join(" ");
        lines.extend((!changes.is_empty()).then(|| format!("{what}: {changes}")));
        result.insert(what.to_owned(), json!({"added": added, "removed": removed}));
    }

    let mut filter = PairFilter::new(old.name());
    read_pairs(pairs).try_for_each(|found| found.map(|(_, pair)| filter.scan(&pair)))?;
    let (mut compared, mut replies) = (0, Vec::new());
    for found in read_pairs(pairs).filter_ok(|(_, pair)| filter.accepts(pair)) {
        let (place, pair) = found?;
        let (subject, examiner) = (&pair.subject, Recorded { pair: &pair, rest: &NoAnswers });
        let Ok(then) = loader.trial(old, old.name(), &pair).await?.propose(subject, &examiner).await;
        let Ok(now) = loader.trial(new, old.name(), &pair).await?.propose(subject, &examiner).await;
        compared += 1;
        if !now.is_like(&then) {
            let (subject, then, now) = (subject.in_words(), then.in_words(subject), now.in_words(subject));
            lines.extend([format!("{place}: {subject}"), format!("  old {then}"), format!("  new {now}")]);
            replies.push(json!({"place": place, "subject": subject, "old": then, "new": now}));
        }
    }
    let is_same = lines.is_empty();
    lines.extend(is_same.then(|| "the same exports and grants".to_owned()));
    lines.push(match compared {
        0 => "no replies were compared: that takes pairs".to_owned(),
        _ => format!("{}: {} changed", count(compared, "pair"), replies.len()),
    });
    result.extend([("compared".to_owned(), compared.into()), ("replies".to_owned(), replies.into())]);
    Ok(Changes { is_empty: is_same, lines, json: result })
}
