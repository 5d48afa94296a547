//! A judge of your own. This one only counts shared words; yours would call a model.
//!
//! ```sh
//! python3 fixtures/demo/app.py &
//! cargo run --example judge -- http://127.0.0.1:8600/
//! ```

use std::collections::HashSet;

use jevhost::{Alternative, Host, Judge, JudgeError, Question, QuestionKind};

struct SharedWords;

#[jevhost::async_trait]
impl Judge for SharedWords {
    async fn answer(&self, _state: &str, questions: &[Question]) -> Result<Vec<Vec<f64>>, JudgeError> {
        questions.iter().map(weigh).collect()
    }

    fn follows_instructions(&self) -> bool {
        false
    }
}

/// The options that share most words with the subject share all of the probability.
fn weigh(question: &Question) -> Result<Vec<f64>, JudgeError> {
    if question.kind != QuestionKind::Choice {
        return Err("this judge can only choose".into());
    }
    let subject = words(&question.subject);
    // One shared word beats "none of these".
    let score = |option: &Alternative| {
        if option.abstains { 1 } else { 2 * words(&option.description).intersection(&subject).count() }
    };
    let best = question.options.iter().map(score).max();
    let winners = question.options.iter().filter(|option| Some(score(option)) == best).count() as f64;
    Ok(question.options.iter().map(|option| if Some(score(option)) == best { 1.0 / winners } else { 0.0 }).collect())
}

fn words(text: &str) -> HashSet<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 3).map(str::to_lowercase).collect()
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).ok_or("usage: judge URL")?;
    let host = Host::builder().judge(SharedWords).launch().await?;

    let mut page = host.open(&url).await?;
    page.fill("wherever my username goes", "ada").await?;
    println!("{}", page.snapshot().await?);

    host.close().await;
    Ok(())
}
