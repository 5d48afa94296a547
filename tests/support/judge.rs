use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use regex::Regex;
use serde_json::{Map, Value, json};

use super::http::Server;
use super::{Reply, Request};

/// A `/v1/systemone` server that answers by a script. It proves the plumbing, never accuracy.
///
/// Until told otherwise it picks the option that abstains, and gives yes and no the same probability.
pub struct Judge {
    server: Server,
    script: Arc<Mutex<Script>>,
}

#[derive(Default)]
struct Script {
    picks: Vec<Pick>,
    claims: Vec<(Regex, f64)>,
    fixed: VecDeque<Reply>,
    received: Vec<Request>,
}

struct Pick {
    question: Regex,
    option: Regex,
    probability: f64,
}

impl Default for Judge {
    fn default() -> Self {
        let script = Arc::new(Mutex::new(Script::default()));
        let shared = script.clone();
        Self { server: Server::start(move |request| shared.lock().reply(request)), script }
    }
}

/// Patterns are regular expressions that ignore case, and the latest rule that fits wins.
impl Judge {
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.server.port)
    }

    /// In every choice, takes the first option whose `KEY: DESCRIPTION` matches.
    pub fn pick(&self, option: &str) -> &Self {
        self.pick_for("", option, 0.98)
    }

    /// The same, only where the instructions match `question`, and with this probability.
    pub fn pick_for(&self, question: &str, option: &str, probability: f64) -> &Self {
        self.script.lock().picks.push(Pick { question: pattern(question), option: pattern(option), probability });
        self
    }

    /// The probability of yes, in every yes/no question and every choice between `yes` and `no`.
    pub fn yes(&self, probability: f64) -> &Self {
        self.yes_for("", probability)
    }

    pub fn yes_for(&self, question: &str, probability: f64) -> &Self {
        self.script.lock().claims.push((pattern(question), probability));
        self
    }

    /// Queues a fixed reply. The script is used again once the queue is empty.
    pub fn reply_once(&self, reply: Reply) -> &Self {
        self.script.lock().fixed.push_back(reply);
        self
    }

    pub fn received(&self) -> Vec<Request> {
        self.script.lock().received.clone()
    }

    pub fn requests(&self) -> usize {
        self.script.lock().received.len()
    }

    /// The bodies of all requests, as one text to search.
    pub fn heard(&self) -> String {
        self.script.lock().received.iter().map(|request| request.body.as_str()).collect()
    }
}

impl Script {
    fn reply(&mut self, request: Request) -> Reply {
        self.received.push(request.clone());
        if (request.method.as_str(), request.path.as_str()) != ("POST", "/v1/systemone") {
            return Reply::json(&json!({"detail": "Not Found"})).status(404);
        }
        self.fixed.pop_front().unwrap_or_else(|| {
            let asked = request.record();
            let questions = asked["questions"].as_object().unwrap();
            let answers: Map<_, _> =
                questions.iter().map(|(id, question)| (id.clone(), self.answer(question))).collect();
            Reply::json(&json!({"model": "scripted", "answers": answers, "usage": {"input_tokens": 100}}))
        })
    }

    fn answer(&self, question: &Value) -> Value {
        let instructions = words(&question["instructions"]);
        let yes = self.claims.iter().rfind(|(claim, _)| claim.is_match(&instructions)).map_or(0.5, |(_, yes)| *yes);
        let options: Vec<(String, String)> = match &question["criteria"] {
            _ if question["type"] == "noul" => return json!({"type": "noul", "noul": yes}),
            Value::Array(levels) => levels.iter().enumerate().map(|(n, level)| (n.to_string(), words(level))).collect(),
            criteria => criteria.as_object().unwrap().iter().map(|(key, text)| (key.clone(), words(text))).collect(),
        };
        let keyed = |start: &str| options.iter().position(|(key, _)| key.starts_with(start));
        let picked = self.picks.iter().rev().filter(|pick| pick.question.is_match(&instructions)).find_map(|pick| {
            let place = options.iter().position(|(key, text)| pick.option.is_match(&format!("{key}: {text}")))?;
            Some((place, pick.probability))
        });
        let (best, probability) = picked.unwrap_or(match (keyed("yes"), keyed("no")) {
            (Some(place), Some(_)) if yes > 0.5 => (place, yes),
            (Some(_), Some(place)) => (place, 1.0 - yes),
            _ => (keyed("__none").unwrap_or(0), 0.98),
        });
        let rest = (1.0 - probability) / (options.len() - 1) as f64;
        let share = |place: usize| if place == best { probability } else { rest };
        let shares: Value = options.iter().enumerate().map(|(place, (key, _))| (key, share(place))).collect();
        let mut answer = json!({"type": question["type"], "probabilities": shares, "confidence": probability - rest});
        if question["type"] == "score" {
            answer["score"] = (0..options.len()).map(|level| level as f64 * share(level)).sum::<f64>().into();
        } else {
            answer["choice"] = options[best].0.as_str().into();
        }
        answer
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?is){text}")).unwrap()
}

fn words(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
