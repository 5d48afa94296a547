//! The steps that ask: `expect`, `wait`, `ask`, `choose` and `rate`.

use indexmap::IndexMap;
use itertools::Itertools;
use jevhost_core::text::{fold, quoted};
use jevhost_core::{Reason, Typed};
use jevhost_flow::{Actual, Options, Template, Value};
use jevhost_policy::wit;
use serde_json::json;

use crate::Session;
use crate::counsel::{Decided, Inquiry, Offer, Seen};
use crate::failure::{Failure, Result};
use crate::scope::{Output, texts};

impl Session {
    pub(super) async fn expect(&mut self, claims: &[Template]) -> Result<()> {
        self.judge_claims(claims).await?
    }

    /// An answer is remembered, so the judge is asked again only when the page has changed.
    pub(super) async fn wait_for_claim(&mut self, claim: &Template) -> Result<()> {
        let mut patience = self.patience();
        loop {
            let verdict = self.judge_claims(std::slice::from_ref(claim)).await?;
            if verdict.is_ok() || !self.pause(&mut patience).await? {
                return verdict;
            }
        }
    }

    /// The inner result is the gravest verdict.
    async fn judge_claims(&mut self, claims: &[Template]) -> Result<Result<()>> {
        let claims: Vec<String> = claims.iter().map(|claim| self.sentence(claim)).try_collect()?;
        let (seen, scope) = self.observe_region(true).await?;
        let inquiries =
            claims.iter().map(|claim| self.target_inquiry("claim", claim, Offer::YesNo, scope)).collect_vec();
        let decided = self.counsel.decide(&seen, &inquiries).await?;
        let faults = claims.iter().zip(&decided).filter_map(|(claim, decided)| match decided.key() {
            Some("yes") => None,
            Some(_) => {
                Some(Failure::new(Reason::FalseClaim, format!("{} is false{}", quoted(claim), grounds(decided))))
            }
            None => Some(Failure::new(
                Reason::Unsure,
                format!("it is not certain that {}{}", quoted(claim), grounds(decided)),
            )),
        });
        let faults = faults.sorted_by_key(|failure| std::cmp::Reverse(failure.status())).collect_vec();
        Ok(faults.first().map_or(Ok(()), |gravest| Err(Failure::new(gravest.reason, faults.iter().join("; ")))))
    }

    pub(super) async fn ask(&mut self, question: &Template) -> Result<(bool, Output)> {
        let decided = self.put("branch", question, Offer::YesNo, None).await?;
        let answer = decided.key() == Some("yes");
        let probability = decided.probability.unwrap_or(f64::from(u8::from(answer)));
        Ok((answer, json!({ "answer": answer, "probability": probability }).into()))
    }

    pub(super) async fn choose(
        &mut self,
        question: &Template,
        options: &Options,
        is: Option<&Template>,
    ) -> Result<Output> {
        let offered: Vec<(Typed, Typed)> = match self.own_options(options)? {
            Some(Value::Map(entries)) => entries
                .into_iter()
                .map(|(key, text)| Ok((Typed::public(key), texts(text)?.into_iter().collect())))
                .collect::<Result<_>>()?,
            Some(list) => texts(list)?.into_iter().map(|label| (label.clone(), label)).collect(),
            None => Vec::new(),
        };
        let alternatives =
            offered.iter().map(|(key, text)| wit::Alternative::new(self.say(key), self.say(text))).collect();
        let decided = self.put("choose", question, Offer::Options(alternatives), vocabulary(options)).await?;
        let answer = decided.key().unwrap_or_default();
        let keys = match &decided.shape {
            wit::Shape::Choice(pick) => pick.options.iter().map(|option| option.key.as_str()).collect(),
            _ => Vec::new(),
        };
        if let Some(wanted) = is.map(|is| self.sentence(is)).transpose()?.filter(|wanted| fold(wanted) != fold(answer))
        {
            return Err(Failure::new(
                Reason::WrongAnswer,
                format!("the answer is {}, not {}{}", quoted(answer), quoted(&wanted), grounds(&decided)),
            ));
        }
        let probabilities: IndexMap<&str, f64> = keys.into_iter().map(|key| (key, share(&decided, key))).collect();
        let mut output = Output::from(json!({ "answer": answer, "probabilities": probabilities }));
        // Later steps get the caller's own text, though it is private.
        if let (Value::Map(entries), Some((key, _))) =
            (&mut output.value, offered.iter().find(|(key, _)| self.say(key) == answer))
        {
            entries.insert("answer".to_owned(), Value::Text(key.clone()));
        }
        Ok(output)
    }

    pub(super) async fn rate(
        &mut self,
        question: &Template,
        scale: &Options,
        at_least: Option<&Template>,
    ) -> Result<Output> {
        let labels = self.own_options(scale)?.map(texts).transpose()?.unwrap_or_default();
        let offer = Offer::Levels(labels.iter().map(|label| self.say(label)).collect());
        let decided = self.put("rate", question, offer, vocabulary(scale)).await?;
        let levels = if let wit::Shape::Score(levels) = &decided.shape { levels.as_slice() } else { &[] };
        let level: usize = decided.key().and_then(|key| key.parse().ok()).unwrap_or_default();
        let answer = levels.get(level).map_or("", String::as_str);
        if let Some(least) = at_least.map(|least| self.sentence(least)).transpose()? {
            let unknown = || {
                Failure::new(
                    Reason::BadValue,
                    format!("{} is not on the scale [{}]", quoted(&least), levels.join(", ")),
                )
            };
            if level < levels.iter().position(|label| fold(label) == fold(&least)).ok_or_else(unknown)? {
                return Err(Failure::new(
                    Reason::WrongAnswer,
                    format!("the answer is {}, below {}", quoted(answer), quoted(&least)),
                ));
            }
        }
        let probabilities: IndexMap<&String, f64> =
            levels.iter().zip(0..).map(|(label, at): (_, u32)| (label, share(&decided, &at.to_string()))).collect();
        let weighted: f64 = probabilities.values().zip(0..).map(|(share, at): (_, u32)| share * f64::from(at)).sum();
        let score = (weighted / probabilities.values().sum::<f64>() * 100.0).round() / 100.0;
        Ok(json!({ "answer": answer, "score": score, "probabilities": probabilities }).into())
    }

    fn say(&self, text: &Typed) -> String {
        self.counsel.redactor().sentence(text)
    }

    fn own_options(&self, options: &Options) -> Result<Option<Value<Typed>>> {
        let Options::Own(value) = options else { return Ok(None) };
        match self.scope.value(value)? {
            Value::List(items) if items.len() > 1 => Ok(Some(Value::List(items))),
            Value::Map(entries) if entries.len() > 1 => Ok(Some(Value::Map(entries))),
            _ => Err(Failure::new(Reason::BadValue, "a question needs two options or more")),
        }
    }

    /// Decides a question about the page, or about the step's `state`. What it gives has a key.
    async fn put(
        &mut self,
        point: &'static str,
        question: &Template,
        offer: Offer,
        vocabulary: Option<String>,
    ) -> Result<Decided> {
        let subject = self.sentence(question)?;
        let (seen, scope) = match self.modifiers.state.clone() {
            Some(state) => {
                let text = self.counsel.redactor().text(self.scope.text(&state)?.shown());
                self.counsel.current().state = Some(text);
                (self.blank_page(), None)
            }
            None => self.observe_region(true).await?,
        };
        let mut inquiry = Inquiry { vocabulary, ..self.target_inquiry(point, &subject, offer, scope) };
        inquiry.extras.extend(self.modifiers.state.is_some().then(|| ("state", "text".to_owned())));
        let decided = match &self.modifiers.actual {
            Some(Actual::Value(actual)) => {
                let actual = self.counsel.redactor().message(self.scope.text(actual)?.expose());
                self.counsel.decide_beside(&seen, inquiry, &actual).await?
            }
            _ => self.counsel.decide_one(&seen, inquiry).await?,
        };
        match decided.key() {
            Some(_) => Ok(decided),
            None => Err(Failure::new(
                Reason::Unsure,
                format!("{} has no certain answer{}", quoted(&subject), grounds(&decided)),
            )),
        }
    }

    /// No nodes, at the place where the flow is, so that the policies of that site apply.
    fn blank_page(&self) -> Seen {
        let url =
            self.open_context().map(|context| context.url()).or_else(|| self.base.as_ref().map(ToString::to_string));
        let capture = jevhost_core::Capture { url: url.unwrap_or_default(), whole: true, ..Default::default() };
        Seen { page: self.counsel.redactor().page(&capture).into(), capture: capture.into() }
    }
}

fn vocabulary(options: &Options) -> Option<String> {
    match options {
        Options::Vocabulary(name) => Some(name.clone()),
        Options::Own(_) => None,
    }
}

/// What code decided has all of the probability.
fn share(decided: &Decided, key: &str) -> f64 {
    decided
        .answer
        .as_ref()
        .map_or_else(|| f64::from(u8::from(decided.key() == Some(key))), |answer| answer.probability(key))
}

fn grounds(decided: &Decided) -> String {
    let probability =
        decided.probability.filter(|_| decided.judged).map(|probability| format!(" (probability {probability:.2})"));
    let why = Some(&decided.why).filter(|why| !why.is_empty()).map(|why| format!(": {why}"));
    why.into_iter().chain(probability).collect()
}
