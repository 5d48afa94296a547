//! The one way into a result: a last pass of the redactor over each text.
//!
//! Every struct is taken apart with no `..`, so a new field does not compile until it is decided how it is redacted.
//! The fields that are left alone hold the host's own words, numbers, or the names of files and policies.

use serde_json::Value;

use super::Redactor;
use crate::Redacted;
use crate::result::{Candidate, Decision, DialogNote, InputNote, RequestNote, StepResult, Trace};

impl Redactor {
    pub fn release_message(&self, message: &str) -> Redacted<String> {
        Redacted(self.message(message))
    }

    pub fn release_step(&self, mut step: StepResult) -> Redacted<StepResult> {
        if !self.is_empty() {
            let mut texts = Vec::new();
            texts_of_step(&mut step, &mut texts);
            texts.into_iter().for_each(|text| *text = self.message(text));
        }
        Redacted(step)
    }

    /// Adds requests that were seen after their step had ended.
    pub fn release_commits(&self, step: &mut Redacted<StepResult>, mut commits: Vec<RequestNote>) {
        let mut texts = Vec::new();
        commits.iter_mut().for_each(|request| texts_of_request(request, &mut texts));
        texts.into_iter().for_each(|text| *text = self.message(text));
        step.0.commits.extend(commits);
    }

    /// The same for requests that a stub has answered.
    pub fn release_stubbed(&self, step: &mut Redacted<StepResult>, stubbed: Vec<RequestNote>) {
        let bare = |request: RequestNote| RequestNote { url: self.url(&request.url), fields: Vec::new(), ..request };
        step.0.stubbed.extend(stubbed.into_iter().map(bare));
    }
}

impl Redacted<StepResult> {
    pub fn redacted_output(&self) -> Option<Redacted<Value>> {
        self.output.clone().map(Redacted)
    }
}

type Texts<'a> = Vec<&'a mut String>;

fn texts_of_step<'a>(step: &'a mut StepResult, texts: &mut Texts<'a>) {
    let StepResult {
        file: _,
        line: _,
        kind,
        text,
        picked,
        status: _,
        reason: _,
        message,
        started_ms: _,
        duration_ms: _,
        output,
        decisions,
        dialogs,
        commits,
        stubbed,
        inputs,
        path,
        evidence,
        trace,
    } = step;
    texts.extend([text].into_iter().chain(picked).chain(message).chain(path).chain(evidence));
    // These two redact the private parts of a path themselves. The rest of it must stay usable, whatever it spells.
    if let Some(output) = output.as_mut().filter(|_| !matches!(kind.as_str(), "download" | "screenshot")) {
        texts_of_json(output, texts);
    }
    for decision in decisions {
        let Decision {
            point: _,
            subject,
            by: _,
            source: _,
            status: _,
            chosen,
            probability: _,
            why,
            query,
            candidates,
            edits,
        } = decision;
        texts.extend([subject, why].into_iter().chain(chosen).chain(query).chain(edits));
        texts.extend(candidates.iter_mut().map(|Candidate { description, probability: _ }| description));
    }
    texts.extend(dialogs.iter_mut().map(|DialogNote { kind: _, message, answer: _, by: _ }| message));
    // An input's name is public: it is what stands for its value.
    for InputNote { name: _, applied: _, readback: _ } in inputs {}
    commits.iter_mut().chain(stubbed).for_each(|request| texts_of_request(request, texts));
    // The snapshot and the exchanges are made of a `Page`, and must stay exactly what the judge was sent.
    if let Some(Trace { screenshot: _, path_pictures: _, snapshot: _, exchanges: _, requests, console }) =
        trace.as_deref_mut()
    {
        requests.iter_mut().for_each(|request| texts_of_request(request, texts));
        texts.extend(console);
    }
}

/// Its URL is left as [`Redactor::url`] made it, which keeps a private word in the host's name readable.
fn texts_of_request<'a>(request: &'a mut RequestNote, texts: &mut Texts<'a>) {
    let RequestNote { method: _, url: _, status: _, fields } = request;
    texts.extend(fields.iter_mut().flat_map(|(name, value)| [name, value]));
}

fn texts_of_json<'a>(json: &'a mut Value, texts: &mut Texts<'a>) {
    match json {
        Value::String(text) => texts.push(text),
        Value::Array(items) => items.iter_mut().for_each(|item| texts_of_json(item, texts)),
        Value::Object(entries) => entries.values_mut().for_each(|entry| texts_of_json(entry, texts)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
