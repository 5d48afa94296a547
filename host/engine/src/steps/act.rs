//! `act`: one instruction. Its operation and its control are chosen, it is done once, and its outcome is verified.

use std::sync::Arc;

use itertools::Itertools;
use jevhost_browser::Effects;
use jevhost_core::text::quoted;
use jevhost_core::{Action, Gesture, Node, Reason, Scroll, Typed};
use jevhost_flow::Template;
use jevhost_policy::wit;

use crate::Session;
use crate::counsel::{Aftermath, Inquiry, Offer, Seen};
use crate::failure::{Failure, Result};
use crate::session::{Deed, Found, Operation, no_pick};

/// The operations that take a value, and those that need none.
const WITH_VALUE: &[Operation] = &[Operation::Fill, Operation::Select];
const WITHOUT_VALUE: &[Operation] = &[
    Operation::Click,
    Operation::DblClick,
    Operation::RightClick,
    Operation::Hover,
    Operation::Scroll,
    Operation::Check,
    Operation::Uncheck,
    Operation::Select,
];

struct Instruction {
    sentence: String,
    value: Option<Typed>,
    /// The sentence's last quotation, which is typed if there is no value.
    quotation: Option<Typed>,
}

impl Instruction {
    fn text(&self) -> Option<&Typed> {
        self.value.as_ref().or(self.quotation.as_ref())
    }

    fn has_secret(&self) -> bool {
        self.text().is_some_and(|text| !text.secrets().is_empty())
    }
}

impl Session {
    pub(super) async fn act(&mut self, sentence: &Template, value: Option<&Template>) -> Result<()> {
        let value = value.map(|value| self.scope.text(value)).transpose()?.map(|text| self.input("value", text));
        let mut quotations = self.quotations(sentence)?;
        let mut instruction =
            Instruction { sentence: self.sentence(sentence)?, value, quotation: quotations.last().cloned() };
        let mut patience = self.patience();
        let mut last: Option<(Seen, Failure)> = None;
        let (operation, mut found) = loop {
            let (seen, scope) = self.observe_region(instruction.has_secret()).await?;
            let failure = match last.take().filter(|(before, _)| before.is(&seen)) {
                Some((_, failure)) => failure,
                None => match self.interpret(&seen, scope, &instruction).await? {
                    Ok(chosen) => break chosen,
                    Err(failure) => failure,
                },
            };
            if !self.pause(&mut patience).await? {
                return Err(failure);
            }
            last = Some((seen, failure));
        };
        // Of `type "Oslo" into "City"`, one quotation is the field's name.
        quotations.retain(|text| found.node().is_none_or(|node| !node.text.eq_ignore_ascii_case(text.shown())));
        instruction.quotation = quotations.into_iter().exactly_one().ok();
        self.note_event(&found.seen, &operation.to_string(), found.n, false);

        let written = match (operation, &instruction.value) {
            (Operation::Fill, _) => {
                let missing = || {
                    Failure::new(
                        Reason::MissingInput,
                        format!("it is not plain what to type into {}: give `value:`", found.label()),
                    )
                };
                let text = instruction.text().cloned().ok_or_else(missing)?;
                self.set(&mut found, vec![text]).await?
            }
            (Operation::Select, Some(value)) => self.choose_options(&mut found, vec![value.clone()]).await?,
            (Operation::Select, None) if is_read_back(&found) => {
                self.choose_option(found).await?;
                Vec::new()
            }
            (Operation::Check | Operation::Uncheck, _) => {
                vec![self.set_toggle(&mut found, operation == Operation::Check).await?]
            }
            (Operation::Scroll, _) => {
                let deed = Deed::new(operation, |target| Action::Scroll(Scroll::To(target)));
                return self.perform(&mut found, deed).await.map(drop);
            }
            _ => return self.point_and_verify(operation, found, &instruction.sentence).await,
        };
        self.context().await?.settle(self.timeout()).await?;
        self.confirm(written).await?;
        self.check_taken(&Effects::default()).await
    }

    /// The operation and its control, or else why there are none on this page.
    async fn interpret(
        &self,
        seen: &Seen,
        scope: Option<u32>,
        instruction: &Instruction,
    ) -> Result<Result<(Operation, Found)>> {
        let sentence = &instruction.sentence;
        let offered = match (&instruction.value, &instruction.quotation) {
            (Some(_), _) => WITH_VALUE.to_vec(),
            (None, quotation) => {
                WITHOUT_VALUE.iter().copied().chain(quotation.is_some().then_some(Operation::Fill)).collect()
            }
        };
        let options =
            offered.iter().map(|operation| wit::Alternative::new(operation.to_string(), operation.to_string()));
        let decided = self
            .counsel
            .decide_one(seen, self.target_inquiry("operation", sentence, Offer::Options(options.collect()), scope))
            .await?;
        let Some(operation) = decided.key().and_then(|key| key.parse::<Operation>().ok()) else {
            let message = format!("it is not certain what {} asks for: {}", quoted(sentence), decided.why);
            return Ok(Err(Failure::new(Reason::Unsure, message)));
        };
        let fits = |node: &&Node| match operation {
            Operation::Select if instruction.value.is_none() => node.has_role(&["option", "radio", "menuitemradio"]),
            Operation::Click | Operation::DblClick | Operation::RightClick => {
                node.actionable && operation.fits(&seen.page, node)
            }
            _ => operation.fits(&seen.page, node),
        };
        let pool: Arc<[u32]> = seen.page.scope(scope).iter().filter(fits).map(|node| node.n).collect();
        let mut inquiry = Inquiry {
            sealed: instruction.has_secret(),
            ..self.target_inquiry("action", sentence, Offer::Nodes(pool), scope)
        };
        inquiry.extras.push(("operation", operation.to_string()));
        let decided = self.counsel.decide_one(seen, inquiry).await?;
        Ok(match decided.node() {
            Some(n) => Ok((operation, Found::at(seen, n)?)),
            None => Err(no_pick(seen, sentence, &decided)),
        })
    }

    /// A pointer leaves no value to read back, so the policies judge what it changed.
    async fn point_and_verify(&mut self, operation: Operation, mut found: Found, sentence: &str) -> Result<()> {
        let gesture = match operation {
            Operation::DblClick => Gesture::DoubleClick,
            Operation::RightClick => Gesture::RightClick,
            Operation::Hover => Gesture::Hover,
            _ => Gesture::Click,
        };
        if gesture != Gesture::Hover {
            self.check_still_written().await?;
        }
        let effects =
            self.perform(&mut found, Deed::new(operation, |target| Action::Point { target, gesture })).await?;
        self.check_taken(&effects).await?;
        if self.modifiers.rejected {
            return Ok(());
        }
        let mut patience = self.patience();
        let mut last: Option<(Seen, String)> = None;
        loop {
            let seen = self.observe().await?;
            let why = match last.take().filter(|(before, _)| before.is(&seen)) {
                Some((_, why)) => why,
                None => {
                    let requests =
                        self.writes().iter().map(|write| self.counsel.write_for_policies(&found.seen, write)).collect();
                    let alert = self
                        .counsel
                        .current()
                        .result
                        .dialogs
                        .iter()
                        .rfind(|dialog| dialog.kind == "alert")
                        .map(|dialog| dialog.message.clone());
                    let extras = alert.into_iter().map(|message| ("alert".to_owned(), message)).collect();
                    self.counsel.current().aftermath = Some(Aftermath { before: found.seen.clone(), requests, extras });
                    let outcome = self
                        .counsel
                        .decide_one(&seen, self.target_inquiry("outcome", sentence, Offer::YesNo, None))
                        .await?;
                    if outcome.key() == Some("yes") {
                        let evidence = self.safe(&outcome.why);
                        self.counsel.current().result.evidence.push(evidence);
                        return Ok(());
                    }
                    outcome.why
                }
            };
            if !self.pause(&mut patience).await? {
                let message =
                    format!("{operation} {} was done once, and its outcome is not verified: {why}", found.label());
                return Err(Failure::new(Reason::Unverified, message));
            }
            last = Some((seen, why));
        }
    }
}

/// A radio button or an option of a native list, which shows that it was chosen.
fn is_read_back(option: &Found) -> bool {
    let page = &option.seen.page;
    option.node().is_some_and(|node| {
        node.is_toggle() || page.ancestors(node.n).any(|outer| outer.input.as_deref() == Some("select"))
    })
}
