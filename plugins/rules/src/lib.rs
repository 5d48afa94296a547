//! A policy with no compiler: all that it does comes from its settings.

mod budgets;
mod glob;
mod hours;
mod routes;
mod synonyms;

use std::collections::BTreeMap;

use jevhost_sdk::{
    Alternative, Answers, Completion, Dialog, Draft, Edit, Evidence, Intent, Label, Node, OperationKind, Policy,
    Request, Response, Result, Review, Settings, Task,
};
use serde::Deserialize;

use budgets::BudgetRule;
use glob::{Glob, RequestGlob};
use hours::Hours;
use routes::Routes;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Rules {
    synonyms: BTreeMap<String, String>,
    vocabularies: BTreeMap<String, Vec<String>>,
    labels: Vec<Label>,
    routes: Routes,
    deny: Vec<Glob>,
    approve: Vec<Glob>,
    read_only: bool,
    safe_requests: Vec<RequestGlob>,
    deny_requests: Vec<RequestGlob>,
    deny_operations: Vec<Glob>,
    budgets: Vec<BudgetRule>,
    request_fields: Vec<String>,
    hours: Option<Hours>,
    complete: Vec<Glob>,
    rejected: Vec<Glob>,
    dialogs: Vec<DialogRule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DialogRule {
    #[serde(rename = "match")]
    message: Glob,
    answer: Option<DialogAnswer>,
    /// The name of a control, for a dialog in the page.
    click: Option<Glob>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum DialogAnswer {
    Accept,
    Dismiss,
    Stop,
}

impl Policy for Rules {
    const SETTINGS_SCHEMA: Option<&str> = Some(include_str!("settings.json"));

    fn load(settings: &Settings) -> Result<Self> {
        let rules: Self = settings.parse()?;
        if let Some((name, _)) = rules.vocabularies.iter().find(|(_, options)| options.len() < 2) {
            return Err(format!("setting `vocabularies.{name}`: a vocabulary needs at least two entries"));
        }
        if rules.synonyms.keys().any(|word| word.trim().is_empty()) {
            return Err("setting `synonyms`: a word is empty".into());
        }
        if let Some(place) = rules.dialogs.iter().position(|rule| rule.answer.is_some() == rule.click.is_some()) {
            return Err(format!("setting `dialogs[{place}]`: give either `answer` or `click`"));
        }
        for (place, rule) in rules.budgets.iter().enumerate() {
            rule.check().map_err(|why| format!("setting `budgets[{place}]`: {why}"))?;
        }
        rules.routes.check()?;
        Ok(rules)
    }

    fn reviews_requests(&self) -> bool {
        let lists =
            [self.safe_requests.len(), self.deny_requests.len(), self.deny_operations.len(), self.budgets.len()];
        self.read_only || self.hours.is_some() || lists.iter().any(|length| *length > 0)
    }

    fn request_fields(&self) -> Vec<String> {
        self.request_fields.clone()
    }

    fn time_zone(&self) -> Option<String> {
        self.hours.as_ref().map(|hours| hours.zone.clone())
    }

    fn labels(&self) -> Result<Vec<Label>> {
        Ok(self.labels.clone())
    }

    fn vocabularies(&self) -> Vec<String> {
        self.vocabularies.keys().cloned().collect()
    }

    fn revise(&self, task: &Task, draft: &Draft) -> Result<Option<Edit>> {
        let subject = synonyms::replace(&draft.subject, &self.synonyms);
        let entries = draft.vocabulary.as_ref().and_then(|name| self.vocabularies.get(name));
        let hints = self.routes.hints(task, draft, subject.as_ref().unwrap_or(&draft.subject));
        let why = match (&subject, entries) {
            (Some(subject), _) => format!("in this site's words: {subject}"),
            (None, Some(_)) => "it defines this vocabulary".into(),
            (None, None) if !hints.is_empty() => "it knows the way".into(),
            (None, None) => return Ok(None),
        };
        let options = entries.into_iter().flatten().map(|entry| Alternative::new(entry, entry)).collect();
        Ok(Some(Edit { subject, options, hints, why, ..Edit::default() }))
    }

    fn review(&self, task: &Task, intent: &Intent, _: &Answers) -> Result<Review> {
        Ok(match (&intent.request, &intent.url) {
            (Some(request), _) => self.review_request(task, request)?,
            (None, Some(url)) if intent.kind == "navigate" => self.denial("GET", url).unwrap_or(Review::Allow),
            _ => self.review_controls(task, intent),
        })
    }

    fn assess(&self, _: &Task, evidence: &Evidence, _: &Answers) -> Result<Completion> {
        if self.rejected.is_empty() && self.complete.is_empty() {
            return Ok(Completion::Abstain);
        }
        let before = evidence.was.find().all();
        let is_new = |node: &Node| !before.iter().any(|old| old.text == node.text);
        let texts: Vec<String> = evidence
            .news()
            .into_iter()
            .filter(is_new)
            .flat_map(|node| [node.sentence(), node.text])
            .chain(evidence.alert.clone())
            .collect();
        let shown = |globs: &[Glob]| texts.iter().find(|text| globs.iter().any(|glob| glob.matches(text)));
        let all_accepted = evidence.requests.iter().all(|request| request.status.is_some_and(|status| status < 400));
        Ok(match (shown(&self.rejected), shown(&self.complete)) {
            (Some(text), _) => Completion::Rejected(format!("the page says \"{text}\"")),
            (None, Some(text)) if all_accepted => Completion::Complete(format!("the page says \"{text}\"")),
            _ => Completion::Abstain,
        })
    }

    fn respond(&self, _: &Task, dialog: &Dialog, _: &Answers) -> Result<Response> {
        let rules = self.dialogs.iter().filter(|rule| rule.message.matches(&dialog.message));
        Ok(rules.filter_map(|rule| rule.respond(dialog)).next().unwrap_or(Response::Abstain))
    }
}

impl Rules {
    fn review_controls(&self, task: &Task, intent: &Intent) -> Review {
        // An icon has no words to match, so it goes by what the step calls it.
        let is_icon = |control: &&Node| !control.is_field() && !control.text.chars().any(char::is_alphabetic);
        let icon = intent.target.as_ref().filter(is_icon);
        let asked_for = |globs: &[Glob], setting: &str| {
            let (icon, glob) = (icon?, globs.iter().find(|glob| glob.is_in(&task.instruction))?);
            Some(format!("{} has no name, and the step's words for it match `{setting}: {glob}`", icon.label()))
        };
        let named = |globs: &[Glob], setting: &str| {
            intent.controls().find_map(|control| {
                let glob = globs.iter().find(|glob| glob.names(control))?;
                Some(format!("{} matches `{setting}: {glob}`", control.label()))
            })
        };
        let matching = |globs: &[Glob], setting: &str| named(globs, setting).or_else(|| asked_for(globs, setting));
        matching(&self.deny, "deny")
            .map(Review::Deny)
            .or_else(|| matching(&self.approve, "approve").map(Review::NeedsApproval))
            .unwrap_or(Review::Allow)
    }

    fn review_request(&self, task: &Task, request: &Request) -> Result<Review> {
        let Request { method, url, .. } = request;
        if let Some(denial) = self.denial(method, url).or_else(|| self.denied_operation(request)) {
            return Ok(denial);
        }
        let is_safe = self.safe_requests.iter().any(|glob| glob.matches(method, url));
        let objection = match &self.hours {
            _ if is_safe || request.only_reads => None,
            _ if self.read_only => Some("`read_only` is set".to_owned()),
            Some(hours) => hours.objection(task.now.as_ref())?,
            None => None,
        };
        if let Some(why) = objection {
            return Ok(Review::Deny(format!("{method} {url} writes, and {why}")));
        }
        let charged = if request.only_reads { Ok(()) } else { budgets::charge(&self.budgets, request) };
        Ok(charged.map_or_else(Review::Deny, |()| if is_safe { Review::Harmless } else { Review::Allow }))
    }

    fn denied_operation(&self, request: &Request) -> Option<Review> {
        let may_write = |kind| matches!(kind, OperationKind::Mutation | OperationKind::Persisted);
        let operations = request.graphql.iter().filter(|operation| may_write(operation.kind));
        operations.flat_map(|operation| operation.name.iter().chain(&operation.fields)).find_map(|name| {
            let glob = self.deny_operations.iter().find(|glob| glob.matches(name))?;
            Some(Review::Deny(format!("the GraphQL operation {name} matches `deny_operations: {glob}`")))
        })
    }

    fn denial(&self, method: &str, url: &str) -> Option<Review> {
        let glob = self.deny_requests.iter().find(|glob| glob.matches(method, url))?;
        Some(Review::Deny(format!("{method} {url} matches `deny_requests: {glob}`")))
    }
}

impl DialogRule {
    fn respond(&self, dialog: &Dialog) -> Option<Response> {
        let why = format!("it matches `{}`", self.message);
        if let Some(name) = &self.click {
            return Some(Response::Click(dialog.controls.iter().find(|control| name.names(control))?.n, why));
        }
        Some(match self.answer? {
            DialogAnswer::Accept => dialog.accept(why),
            DialogAnswer::Dismiss => dialog.dismiss(why),
            DialogAnswer::Stop => Response::Stop(why),
        })
    }
}

jevhost_sdk::export!(Rules: vocabulary, labels, guard, completion, dialogs);
