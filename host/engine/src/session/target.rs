//! From a caller's words to one real element.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use jevhost_core::result::Decision;
use jevhost_core::text::quoted;
use jevhost_core::{Handle, Node, Reason, State, Target, Tree};
use jevhost_flow as flow;

use super::Session;
use crate::counsel::{Decided, Inquiry, Offer, Ruling, Seen};
use crate::failure::{Failure, Result};

/// How long an exact name may take to turn up before the judge is asked what else it could mean.
const WAIT_FOR_NAME: Duration = Duration::from_millis(600);
/// How long two equal controls may take to become one, as when a list is being replaced.
const WAIT_FOR_ONE: Duration = Duration::from_secs(1);
const NAMED_IN_MESSAGE: usize = 4;

/// What is to be done with a target, which decides what can be one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Operation {
    Click,
    DblClick,
    RightClick,
    Hover,
    Fill,
    Type,
    Select,
    Check,
    Uncheck,
    Press,
    Navigate,
    Tab,
    Upload,
    Download,
    Drag,
    Drop,
    Scroll,
    Within,
    Inspect,
    /// Give it a value, whatever its kind.
    Bind,
}

impl Operation {
    pub fn fits(self, tree: &Tree, node: &Node) -> bool {
        let holds_choices = || {
            let mut fields = tree.descendants(node.n).iter().filter(|inner| inner.is_field()).peekable();
            node.role == "group"
                && !node.text.is_empty()
                && fields.peek().is_some()
                && fields.all(|field| field.has_role(&["radio", "checkbox"]))
        };
        let may_open = || node.has_role(&["clickable", "button"]) && !node.is(State::Submit);
        match self {
            Self::Fill | Self::Type => node.is_writable() || node.is_chooser(),
            Self::Select => node.is_chooser() || node.is_writable() || holds_choices() || may_open(),
            Self::Check | Self::Uncheck => node.is_toggle(),
            Self::Within => !tree.descendants(node.n).is_empty(),
            Self::Bind if node.role == "radio" => {
                !tree.ancestors(node.n).any(|outer| !outer.text.is_empty() && self.fits(tree, outer))
            }
            Self::Bind => {
                node.is_field()
                    || holds_choices()
                    || (may_open() && (node.value.is_some() || node.is(State::Collapsed)))
            }
            _ => node.role != "option" || !tree.ancestors(node.n).any(|outer| outer.input.as_deref() == Some("select")),
        }
    }

    /// The nodes in scope that fit.
    pub fn pool(self, tree: &Tree, scope: Option<u32>) -> Arc<[u32]> {
        tree.scope(scope).iter().filter(|node| self.fits(tree, node)).map(|node| node.n).collect()
    }
}

/// A target in the caller's words, and what it is wanted for.
#[derive(Clone)]
pub(crate) struct Aim {
    pub target: flow::Target,
    pub operation: Operation,
    /// Only `standard` may decide it, as for a check or the field of a secret.
    pub sealed: bool,
}

impl Aim {
    pub fn new(target: &flow::Target, operation: Operation) -> Self {
        Self { target: target.clone(), operation, sealed: operation == Operation::Inspect }
    }
}

/// One element, and the page on which it was picked.
#[derive(Clone)]
pub(crate) struct Found {
    pub target: Target,
    pub seen: Seen,
    /// Its node, or for a selector the nearest one around it.
    pub n: Option<u32>,
    pub aim: Option<Aim>,
    /// A model picked it, so that picking again has a price.
    pub judged: bool,
}

impl Found {
    pub fn at(seen: &Seen, n: u32) -> Result<Self> {
        let handle = seen
            .capture
            .handle(n)
            .ok_or_else(|| Failure::new(Reason::NotFound, format!("the page has no node {n}")))?;
        Ok(Self { target: handle.into(), seen: seen.clone(), n: Some(n), aim: None, judged: false })
    }

    pub fn handle(&self) -> Handle {
        self.target.handle
    }

    /// As policies see it.
    pub fn node(&self) -> Option<&Node> {
        self.seen.page.get(self.n?)
    }

    /// As a message names it.
    pub fn label(&self) -> String {
        match (self.n, &self.aim) {
            (Some(n), _) if self.target.reviewed == Some(self.target.handle) => self.seen.page.label(n),
            (_, Some(aim)) => aim.target.to_string(),
            _ => "the target".to_owned(),
        }
    }

    /// The same control on a later page: the same element if it still says the same, or else the only one that does.
    pub fn on(&self, seen: &Seen) -> Option<Self> {
        let (was, now) = (&self.seen.capture.tree, &seen.capture.tree);
        let old = was.get(self.n?).filter(|_| self.target.reviewed == Some(self.target.handle))?;
        let context = was.context(old.n);
        let alike = |node: &&Node| node.role == old.role && node.text == old.text && now.context(node.n) == context;
        let kept = seen.capture.number(self.handle()).and_then(|n| now.get(n)).filter(alike);
        let node = kept.or_else(|| now.nodes().iter().filter(alike).exactly_one().ok())?;
        Some(Self { aim: self.aim.clone(), judged: self.judged, ..Self::at(seen, node.n).ok()? })
    }
}

/// What one look at the page gave.
pub(crate) enum Sought {
    One(Found),
    /// Why not, and how many fit equally well if that is known.
    Not(Failure, Option<usize>),
}

impl Session {
    /// Waits for a target to be there.
    pub(crate) async fn find(&mut self, aim: &Aim) -> Result<Found> {
        let mut patience = self.patience();
        let mut last: Option<(Seen, bool, Failure)> = None;
        loop {
            let seen = self.observe().await?;
            let waited = self.waited(&patience);
            let patient = waited < WAIT_FOR_NAME.min(self.timeout() / 2);
            let is_selector = matches!(aim.target, flow::Target::Css(_));
            let failure = match last
                .take()
                .filter(|(before, was_patient, _)| before.is(&seen) && *was_patient == patient && !is_selector)
            {
                Some((.., failure)) => failure,
                None => match self.seek(&seen, aim, patient).await? {
                    Sought::One(found) => return Ok(found),
                    Sought::Not(failure, _) => failure,
                },
            };
            let stays_ambiguous = failure.reason == Reason::Ambiguous && waited >= WAIT_FOR_ONE;
            if stays_ambiguous || (!self.pause(&mut patience).await? && !patient) {
                return Err(failure);
            }
            last = Some((seen, patient, failure));
        }
    }

    /// The same target, after the page has moved, redrawn or reused its element.
    pub(crate) async fn find_again(&mut self, found: &Found) -> Result<Option<Found>> {
        let seen = self.observe().await?;
        let same = found.on(&seen);
        match &found.aim {
            Some(aim) if same.is_none() || !found.judged => Ok(Some(self.find(aim).await?)),
            _ => Ok(same),
        }
    }

    /// One look, with no waiting. While `patient`, a policy may put off asking the judge.
    pub(crate) async fn seek(&mut self, seen: &Seen, aim: &Aim, patient: bool) -> Result<Sought> {
        match self.region(seen, aim.sealed, patient).await? {
            Ok(scope) => self.seek_in(seen, aim, scope, patient).await,
            Err(failure) => Ok(Sought::Not(failure, None)),
        }
    }

    /// The step's `within`, if it has one, or else why that is not on the page.
    pub(crate) async fn region(&mut self, seen: &Seen, sealed: bool, patient: bool) -> Result<Result<Option<u32>>> {
        let Some(target) = self.modifiers.within.clone() else { return Ok(Ok(None)) };
        let aim = Aim { target, operation: Operation::Within, sealed };
        Ok(match self.seek_in(seen, &aim, None, patient).await? {
            Sought::One(Found { n: Some(n), target, .. }) if target.reviewed == Some(target.handle) => Ok(Some(n)),
            Sought::One(found) => Err(Failure::new(
                Reason::WrongControl,
                format!("{} is no region: name a form, row, card, dialog or section", found.label()),
            )),
            Sought::Not(failure, _) => Err(failure),
        })
    }

    /// Waits for the step's `within`, and gives the page with it.
    pub(crate) async fn observe_region(&mut self, sealed: bool) -> Result<(Seen, Option<u32>)> {
        let mut patience = self.patience();
        loop {
            let seen = self.observe().await?;
            match self.region(&seen, sealed, false).await? {
                Ok(scope) => return Ok((seen, scope)),
                Err(failure) if !self.pause(&mut patience).await? => return Err(failure),
                Err(_) => {}
            }
        }
    }

    pub(crate) async fn seek_in(
        &mut self,
        seen: &Seen,
        aim: &Aim,
        scope: Option<u32>,
        patient: bool,
    ) -> Result<Sought> {
        let found = |found: Found, judged: bool| Sought::One(Found { aim: Some(aim.clone()), judged, ..found });
        match &aim.target {
            flow::Target::Sentence(sentence) => {
                let subject = self.sentence(sentence)?;
                let mut inquiry =
                    self.target_inquiry("target", &subject, Offer::Nodes(aim.operation.pool(&seen.page, scope)), scope);
                inquiry.sealed = aim.sealed;
                inquiry.extras.push(("operation", aim.operation.to_string()));
                inquiry.extras.extend(patient.then(|| ("patient", true.to_string())));
                let decided = self.counsel.decide_one(seen, inquiry).await?;
                Ok(match decided.node() {
                    Some(n) => found(Found::at(seen, n)?, decided.judged),
                    None => Sought::Not(no_pick(seen, &subject, &decided), decided.count()),
                })
            }
            flow::Target::Css(selector) => {
                let mut targets = self.context().await?.select(self.scope.text(selector)?.expose()).await?;
                let number = |target: &Target| seen.capture.number(target.reviewed?);
                targets.retain(|target| {
                    scope.is_none_or(|outer| number(target).is_some_and(|n| seen.page.contains(outer, n)))
                });
                Ok(match targets.as_slice() {
                    [target] => {
                        let one = Found {
                            target: *target,
                            seen: seen.clone(),
                            n: number(target),
                            aim: Some(aim.clone()),
                            judged: false,
                        };
                        self.note_selector(&one);
                        Sought::One(one)
                    }
                    [] => {
                        Sought::Not(Failure::new(Reason::NotFound, format!("nothing matches {}", aim.target)), Some(0))
                    }
                    many => {
                        let message = format!("{} matches {} elements, and must match one", aim.target, many.len());
                        Sought::Not(Failure::new(Reason::Ambiguous, message), Some(many.len()))
                    }
                })
            }
        }
    }

    pub(crate) fn target_inquiry(
        &self,
        point: &'static str,
        subject: &str,
        offer: Offer,
        scope: Option<u32>,
    ) -> Inquiry {
        Inquiry { scope, threshold: self.modifiers.threshold, ..Inquiry::new(point, subject, offer) }
    }

    fn note_selector(&self, found: &Found) {
        let (point, subject, by, status) = ("target".into(), "[selector]".into(), "selector".into(), "decided".into());
        let chosen = found.n.map(|n| found.seen.page.describe(n));
        self.counsel.note_decision(Decision { point, subject, by, status, chosen, ..Decision::default() });
    }
}

/// Why a choice among nodes gave none.
pub(crate) fn no_pick(seen: &Seen, subject: &str, decided: &Decided) -> Failure {
    let subject = quoted(subject);
    let equals = decided.nodes().take(NAMED_IN_MESSAGE).map(|n| seen.page.describe(n)).join("; ");
    let detail = [decided.why.as_str(), &equals]
        .into_iter()
        .filter(|part| !part.is_empty())
        .map(|part| format!(": {part}"))
        .join("");
    match decided.ruling {
        Ruling::Ambiguous => Failure::new(Reason::Ambiguous, format!("more than one control fits {subject}{detail}")),
        Ruling::Unsure | Ruling::Decided => {
            Failure::new(Reason::Unsure, format!("it is not certain what {subject} means{detail}"))
        }
        Ruling::None | Ruling::Later => {
            Failure::new(Reason::NotFound, format!("nothing on the page fits {subject}{detail}"))
        }
    }
}
