use std::path::PathBuf;

use jevhost_flow::Error;
use jevhost_policy::{Agreement, Call, Grading, Interface, Pair, PairFilter, Policy, Proposal, Recorded, Spec, Tally};
use serde_json::json;

use super::fetch::as_file;
use super::loader::{LoaderFlags, PolicyLoader, print_result, read_pairs, source};
use crate::fault::{Fault, Outcome};
use crate::flags::JudgeFlags;

const LISTED: usize = 50;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A .wasm file, oci://HOST/NAME:TAG, or the name of a built-in policy
    file: PathBuf,
    /// Files that --pairs wrote, for this policy or any other
    #[arg(required = true)]
    pairs: Vec<PathBuf>,
    /// A policy that says whether a proposal is as good as what was done [default: they must be equal]
    #[arg(long, value_name = "FILE")]
    grader: Option<PathBuf>,
    /// Fail unless the agreement, from 0 to 1, is at least this
    #[arg(long, value_name = "P", value_parser = share)]
    min_agree: Option<f64>,
    #[command(flatten)]
    loader: LoaderFlags,
    #[command(flatten)]
    judge: JudgeFlags,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("it must be a number from 0 to 1")
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let mut config = args.loader.config.load()?;
    args.judge.apply_to(&mut config);
    let loader = args.loader.open_with(config)?;
    let policy = loader.load_for(&as_file(&loader, &args.file).await?, &args.pairs).await?;
    let grader = grader(args, &loader, &policy).await?;
    // A bad line is found before the judge is asked anything.
    let mut filter = PairFilter::new(policy.name());
    read_pairs(&args.pairs).try_for_each(|found| found.map(|(_, pair)| filter.scan(&pair)))?;

    let mut grading = Grading::default();
    for found in read_pairs(&args.pairs) {
        let (place, pair) = found?;
        if !filter.accepts(&pair) {
            continue;
        }
        let trial = loader.trial(&policy, policy.name(), &pair).await?;
        let proposal = trial.propose(&pair.subject, &Recorded { pair: &pair, rest: &loader.host }).await?;
        let verdict = match &grader {
            Some(grader) => graded(&loader, grader, &pair, &proposal).await?,
            None => None,
        };
        grading.add(place, &pair, &proposal, verdict.unwrap_or_else(|| Agreement::of(&proposal, &pair.actual.value)));
    }
    if grading.points.is_empty() {
        return Err(Error::new("there is no pair to grade")
            .hint("record some with `jevhost run --shadow FILE --pairs PAIRS`")
            .into());
    }
    let agreement = grading.total.agreement();
    let passed = args.min_agree.is_none_or(|least| agreement.is_some_and(|agreement| agreement >= least));
    let mut lines = report(&grading);
    lines.extend(args.min_agree.filter(|_| !passed).map(|least| format!("failed: --min-agree is {least}")));
    let Grading { total, points, disagreements } = &grading;
    let result = || json!({"policy": policy.name(), "agreement": agreement, "total": total, "points": points, "disagreements": disagreements});
    print_result(passed, json.then(result), &lines)
}

async fn grader(args: &Args, loader: &PolicyLoader, graded: &Policy) -> Result<Option<Policy>, Error> {
    let Some(file) = &args.grader else { return Ok(None) };
    let grader = loader.load_spec(Spec::new(source(file))).await?;
    if grader.digest() == graded.digest() {
        return Err(Error::new("a policy never grades itself").in_file(file).hint("name another policy as --grader"));
    }
    if !grader.exports().contains(&Interface::Grader) {
        return Err(Error::new("this policy does not export `grader`").in_file(file));
    }
    Ok(Some(grader))
}

/// `None` if there is no proposal, or the grader abstains.
async fn graded(
    loader: &PolicyLoader,
    grader: &Policy,
    pair: &Pair,
    proposal: &Proposal,
) -> Result<Option<Agreement>, Fault> {
    let Some(proposed) = proposal.value.clone() else { return Ok(None) };
    let mut subject = pair.subject.clone();
    subject.input = Call::Grade { point: pair.point.clone(), proposed, actual: pair.actual.value.clone() };
    let grade = jevhost_policy::Trial::new(grader.clone(), grader.clone()).propose(&subject, &loader.host).await?;
    match grade.value.as_deref() {
        _ if grade.failed => Err(Fault::broken(grade.why)),
        _ if grade.needs_judge => Ok(Some(Agreement::NeedsJudge)),
        Some("agree") => Ok(Some(Agreement::Agree)),
        Some(_) => Ok(Some(Agreement::Disagree)),
        None => Ok(None),
    }
}

fn report(grading: &Grading) -> Vec<String> {
    let row = |point: &str, tally: &Tally| {
        let Tally { agree, disagree, abstain, needs_judge, error } = tally;
        let agreement = tally.agreement().map_or("-".to_owned(), |agreement| format!("{agreement:.2}"));
        format!("{point:<14}{agree:>6}{disagree:>10}{abstain:>9}{error:>7}{needs_judge:>13}{agreement:>11}")
    };
    let mut lines = vec!["point          agree  disagree  abstain  error  needs-judge  agreement".to_owned()];
    lines.extend(grading.points.iter().map(|(point, tally)| row(point, tally)));
    lines.push(row("all", &grading.total));
    for one in grading.disagreements.iter().take(LISTED) {
        let mark = if one.more_permissive { " (more permissive)" } else { "" };
        let why = if one.why.is_empty() { String::new() } else { format!(": {}", one.why) };
        lines.extend([String::new(), format!("{}: {}", one.place, one.subject)]);
        lines.extend([
            format!("  proposed {}{mark}{why}", one.proposed),
            format!("  actual   {}, by {}", one.actual, one.by),
        ]);
    }
    if grading.disagreements.len() > LISTED {
        lines.extend([String::new(), format!("and {} more, which --json lists", grading.disagreements.len() - LISTED)]);
    }
    lines
}
