//! Yes or no: whether the state bears a statement out.

use candle_core::Result;
use itertools::Itertools;

use crate::evidence::{Evidence, Kind, Piece};
use crate::models::{Inference, Models};
use crate::statement::{declared, denied, takes_overview};
use crate::words::{Word, has_run, words};

const UNDECIDED: f32 = 0.5;
const NEVER: f32 = 0.01;
/// A longer claim would be cut to fit the model, and its end never read.
const CLAIM_CHARS: usize = 600;
/// How many pieces the embedding ranks, and how many of those the larger model reads.
const RANKED: usize = 24;
const READ: usize = 3;
/// A contradiction of this strength, from a piece that is about the claim, outweighs any support.
const DISAGREEMENT: f32 = 0.8;
/// A piece that is this like what is said to be absent may be it, in other words.
const SUSPICIOUS: f32 = 0.5;

/// The probability of yes.
pub(crate) fn weigh(models: &mut Models, evidence: &Evidence, subject: &str) -> Result<f32> {
    if subject.len() > CLAIM_CHARS {
        return Ok(UNDECIDED);
    }
    let claim = declared(subject);
    let pieces = evidence.pieces();
    let Some(presence) = denied(&claim) else { return Ok(support(&read(models, pieces, &claim)?, &claim)) };
    let readings = read(models, pieces, &presence)?;
    let strongest = readings.iter().map(|reading| reading.inference.entailment()).fold(0.0, f32::max);
    if strongest > UNDECIDED {
        return Ok(1.0 - calibrated(strongest));
    }
    // Finding nothing is weak evidence: whatever comes close must itself speak against the thing.
    let doubtful = |reading: &Reading| {
        let close =
            reading.likeness > SUSPICIOUS || reading.piece.kind == Kind::Notice && reading.likeness > SUSPICIOUS / 2.0;
        reading.inference.entailment() > 0.1 || close && reading.inference.contradiction() < DISAGREEMENT
    };
    Ok(if readings.iter().any(doubtful) { UNDECIDED } else { 0.95 })
}

/// What one piece says of a claim.
struct Reading<'a> {
    piece: &'a Piece,
    /// The share of the claim's words that it has, rare ones counting more.
    coverage: f32,
    likeness: f32,
    inference: Inference,
}

fn support(readings: &[Reading], claim: &str) -> f32 {
    let best = readings.iter().max_by(|a, b| a.inference.entailment().total_cmp(&b.inference.entailment()));
    let unseen = |word: &Word| {
        takes_overview(word)
            && best.is_none_or(|best| {
                best.piece.kind != Kind::Text && best.piece.kind != Kind::Notice || !word.is_in(&best.piece.words)
            })
    };
    if words(claim).iter().any(unseen) {
        return UNDECIDED;
    }
    let Some(best) = best else { return NEVER };
    let disagrees = |other: &Reading| {
        let is_sibling = matches!(best.piece.kind, Kind::Record(_)) && other.piece.kind == best.piece.kind;
        !is_sibling
            && other.piece.kind != Kind::Offer
            && other.coverage > 0.0
            && other.likeness >= best.likeness * 0.5
            && other.inference.contradiction() > DISAGREEMENT
    };
    let yes = calibrated(best.inference.entailment());
    if readings.iter().any(disagrees) { yes.min(UNDECIDED) } else { yes }
}

/// The model is shy of paraphrases, and its neutral means "not shown": both ends are pushed outwards.
fn calibrated(entailment: f32) -> f32 {
    let odds = (entailment / (1.0 - entailment).max(1e-6)).powi(3) * 1.4;
    (odds / (1.0 + odds)).clamp(NEVER, 1.0 - NEVER)
}

fn read<'a>(models: &mut Models, pieces: &'a [Piece], claim: &str) -> Result<Vec<Reading<'a>>> {
    let all = words(claim);
    let guard = Guard::new(&all, pieces);
    let admitted = pieces.iter().filter(|piece| guard.admits(piece)).map(|piece| (piece, guard.coverage(piece)));
    let promise = |&(piece, coverage): &(&Piece, f32)| match piece.kind {
        Kind::Notice => coverage + 1.0,
        Kind::Offer => coverage - 0.01,
        _ => coverage,
    };
    let ranked = admitted.sorted_by(|a, b| promise(b).total_cmp(&promise(a))).take(RANKED).collect_vec();
    let likeness =
        models.embedder.likeness(&ranked.iter().map(|(piece, _)| (claim, &*piece.sentence)).collect_vec())?;
    let relevance = |&((piece, coverage), likeness): &((&Piece, f32), f32)| {
        likeness + coverage / 2.0 + if piece.kind == Kind::Notice { 0.2 } else { 0.0 }
    };
    let shortlist = ranked.into_iter().zip(likeness).sorted_by(|a, b| relevance(b).total_cmp(&relevance(a)));
    let shortlist = shortlist.take(READ).collect_vec();
    let hypothesis = sentence(claim);
    let pairs = shortlist.iter().map(|((piece, _), _)| (piece.sentence.clone(), hypothesis.clone())).collect_vec();
    let readings =
        shortlist.into_iter().zip(models.nli.infer(&pairs)?).map(|(((piece, coverage), likeness), inference)| {
            let (entailment, contradiction) = (inference.entailment(), inference.contradiction());
            tracing::trace!(claim, premise = piece.sentence, coverage, likeness, entailment, contradiction);
            Reading { piece, coverage, likeness, inference }
        });
    Ok(readings.collect())
}

pub(crate) fn sentence(text: &str) -> String {
    let mut chars = text.trim().trim_end_matches('.').chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).chain(['.']).collect()
}

/// What a piece must hold, word for word, before the model may read it as support.
struct Guard<'a> {
    /// Each word with a topic, and its weight.
    topics: Vec<(&'a Word, f32)>,
    /// Names, numbers and quotations.
    literals: Vec<&'a Word>,
    /// Runs of literals that the page has side by side: `Fell 2 Tent` is then not `Fell 2 Ultralight Tent`.
    names: Vec<&'a [Word]>,
    /// Words that tell the records of a list apart. A record that lacks one is another record.
    marks: Vec<(Kind, &'a Word)>,
}

impl<'a> Guard<'a> {
    fn new(claim: &'a [Word], pieces: &[Piece]) -> Self {
        let is_literal = |word: &Word| {
            let opens = word.span.start == 0;
            let starts_name = || claim.get(1).is_some_and(|next| next.capital || next.numeric);
            let is_name = || {
                pieces
                    .iter()
                    .filter(|piece| matches!(piece.kind, Kind::Record(_)))
                    .any(|piece| word.is_in(&piece.words))
            };
            !word.filler && (word.numeric || word.quoted || word.capital && (!opens || starts_name() || is_name()))
        };
        let (mut topics, mut marks) = (Vec::new(), Vec::new());
        for word in claim.iter().filter(|word| !word.filler) {
            let holders = pieces.iter().filter(|piece| word.is_in(&piece.words)).collect_vec();
            topics.push((word, (1.0 + pieces.len() as f32 / (1 + holders.len()) as f32).ln()));
            let lists = holders.iter().map(|piece| piece.kind).filter(|kind| matches!(kind, Kind::Record(_)));
            marks.extend(lists.dedup().map(|list| (list, word)));
        }
        let runs = claim.split(|word| !is_literal(word)).filter(|run| run.len() > 1);
        let names = runs.filter(|run| pieces.iter().any(|piece| has_run(&piece.words, run))).collect();
        Self { topics, literals: claim.iter().filter(|word| is_literal(word)).collect(), names, marks }
    }

    fn admits(&self, piece: &Piece) -> bool {
        self.literals.iter().all(|word| word.is_in(&piece.words))
            && self.names.iter().all(|name| has_run(&piece.words, name))
            && self.marks.iter().all(|(list, word)| *list != piece.kind || word.is_in(&piece.words))
    }

    fn coverage(&self, piece: &Piece) -> f32 {
        let held: f32 = self.topics.iter().filter(|(word, _)| word.is_in(&piece.words)).map(|(_, weight)| weight).sum();
        held / self.topics.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE)
    }
}
