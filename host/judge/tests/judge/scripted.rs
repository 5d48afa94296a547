use jevhost_core::{Answer, Shape};
use jevhost_judge::{JudgeError, Scripted};

use crate::{ask, ask_once, choice, question};

fn script(rules: &str) -> Scripted {
    Scripted::parse("answers.yaml", &format!("answers:\n{rules}")).unwrap()
}

async fn answer(judge: &Scripted, subject: &str, shape: Shape) -> Result<Answer, JudgeError> {
    Ok(ask(judge, &[question("a", subject, shape)]).await.answers?.remove(0))
}

fn buttons() -> Shape {
    choice([("n1", "button \"Hold\""), ("n2", "button \"Dispatch\""), ("__none__", "None of these")])
}

#[tokio::test]
async fn the_first_rule_that_fits_answers() {
    let judge = script(
        "- {question: ON ITS WAY, answer: dispatch, probability: 0.8}\n- {question: how full, answer: half}\n\
         - {question: paid, answer: no, probability: 0.9}\n- {answer: true}\n- {answer: none}",
    );
    let picked = answer(&judge, "whatever sends it on its way", buttons()).await.unwrap();
    assert_eq!((picked.best.as_str(), picked.probability("n2")), ("n2", 0.8));
    let levels = Shape::Score(["empty", "half", "half and more"].map(String::from).into());
    assert_eq!(answer(&judge, "How full?", levels).await.unwrap().best, "1");
    assert_eq!(answer(&judge, "it is paid", Shape::YesNo).await.unwrap().probability("yes"), 0.1);
    assert_eq!(answer(&judge, "it is on its way", Shape::YesNo).await.unwrap().best, "yes");
    assert_eq!(answer(&judge, "the printer", buttons()).await.unwrap().best, "__none__");
}

#[tokio::test]
async fn a_rule_can_fail_and_can_run_out() {
    let judge = script("- {error: out-of-credit, times: 1}\n- {answer: no, times: 1}\n- {answer: yes}");
    let error = ask_once(&judge).await.answers.unwrap_err();
    assert!(error.is_out_of_credit() && error.to_string().contains("answers.yaml:2"), "{error}");
    for expected in ["no", "yes", "yes"] {
        assert_eq!(ask_once(&judge).await.answers.unwrap()[0].best, expected);
    }
}

#[tokio::test]
async fn it_never_guesses() {
    let judge = script("- {question: which, answer: button}");
    assert!(answer(&judge, "which?", buttons()).await.unwrap_err().to_string().contains("fits 2 options"));
    assert!(
        ask_once(&judge).await.answers.unwrap_err().to_string().contains("no rule in answers.yaml answers \"Saved?\"")
    );
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (yaml, line, said) in [
        ("answers:\n- answer: yes\n- anser: no", 3, "anser"),
        ("answers:\n- answer: yes\n- question: what", 3, "`answer` or `error`"),
        ("answers:\n- {answer: yes, error: refused}", 2, "not both"),
        ("answers:\n- {answer: yes, probability: 98}", 2, "from 0 to 1"),
        ("answers:\n- error: tired", 2, "unavailable"),
        ("answers: []\nversion: 2", 2, "version 1"),
    ] {
        let message = Scripted::parse("answers.yaml", yaml).unwrap_err().to_string();
        assert!(message.starts_with(&format!("answers.yaml:{line}: ")) && message.contains(said), "{message}");
    }
    assert!(Scripted::load("no/such.yaml").unwrap_err().to_string().starts_with("no/such.yaml: cannot be read"));
    Scripted::parse("answers.yaml", "\u{feff}version: 1\r\nanswers:\r\n- answer: 007\r\n").unwrap();
}
