//! What must hold of every question and every answer, whoever the judge is.

use indexmap::IndexMap;
use itertools::Itertools;
use jevhost_core::{Answer, Question, Shape};

use crate::error::{excerpt, subject};
use crate::{JudgeError, Limits};

/// How far a probability that was rounded to two decimals may be off.
const ROUNDING: f64 = 0.005;

/// The keys that may be answered, in the order in which they are offered.
pub(crate) fn keys(question: &Question) -> Vec<String> {
    match &question.shape {
        Shape::YesNo => vec!["yes".to_owned(), "no".to_owned()],
        Shape::Choice(options) => options.iter().map(|option| option.key.clone()).collect(),
        Shape::Score(levels) => (0..levels.len()).map(|level| level.to_string()).collect(),
    }
}

pub(crate) fn questions(questions: &[Question], limits: &Limits) -> Result<(), JudgeError> {
    if let Some(id) = questions.iter().map(|question| &question.id).duplicates().next() {
        return Err(JudgeError::BadQuestion(format!("two have the id {}", excerpt(id))));
    }
    for question in questions {
        let keys = keys(question);
        let fault = if keys.len() < 2 {
            "needs at least two options".to_owned()
        } else if let Some(key) = keys.iter().duplicates().next() {
            format!("offers {} twice", excerpt(key))
        } else if matches!(question.shape, Shape::Score(_)) && keys.len() > limits.levels {
            format!("has {} levels, and this judge takes {}", keys.len(), limits.levels)
        } else {
            continue;
        };
        return Err(JudgeError::BadQuestion(format!("{} {fault}", subject(question))));
    }
    Ok(())
}

/// One answer for each question, in their order, with a probability for each offered key, in its order.
pub(crate) fn answers(questions: &[Question], answers: Vec<Answer>) -> Result<Vec<Answer>, JudgeError> {
    let by_id = answers.into_iter().into_group_map_by(|answer| answer.id.clone());
    let checked = |question: &Question| match by_id.get(&question.id).map(Vec::as_slice) {
        Some([only]) => answer(question, only),
        Some(_) => Err("is given twice".to_owned()),
        None => Err("is missing".to_owned()),
    };
    let bad = |question, fault| JudgeError::BadReply(format!("the answer to {} {fault}", subject(question)));
    questions.iter().map(|question| checked(question).map_err(|fault| bad(question, fault))).collect()
}

fn answer(question: &Question, given: &Answer) -> Result<Answer, String> {
    let mut probabilities: IndexMap<String, f64> = keys(question).into_iter().map(|key| (key, 0.0)).collect();
    let unoffered = |key| format!("names {}, which was not offered", excerpt(key));
    if !probabilities.contains_key(&given.best) {
        return Err(unoffered(&given.best));
    }
    for (key, &probability) in &given.probabilities {
        if !(0.0..=1.0).contains(&probability) {
            return Err(format!("has {probability} for a probability"));
        }
        *probabilities.get_mut(key).ok_or_else(|| unoffered(key))? = probability;
    }
    // A missing `yes` would read as a certain no.
    let needed = [Some(given.best.as_str()), (question.shape == Shape::YesNo).then_some("yes")];
    if let Some(key) = needed.into_iter().flatten().find(|key| !given.probabilities.contains_key(*key)) {
        return Err(format!("has no probability for {}", excerpt(key)));
    }
    if probabilities.values().map(|share| (share - 2.0 * ROUNDING).max(0.0)).sum::<f64>() > 1.0 {
        return Err("has probabilities that add up to more than 1".to_owned());
    }
    Ok(Answer { id: given.id.clone(), best: given.best.clone(), probabilities })
}
