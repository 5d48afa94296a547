//! What a draft offers, which policies may change it, and how their edits combine.

use std::collections::HashSet;

use itertools::Itertools;
use jevhost_core::text::quoted;

use crate::error::reason;
use crate::{Cause, Grant, Policy, View, node_of_key, wit};

const STATUSES: [&str; 5] = ["decided", "none", "ambiguous", "unsure", "later"];

/// What depends on a draft, which decides the grant that a policy needs to edit or decide it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stake {
    /// What the host will do: `vocabulary`.
    Acting,
    /// What the host will report: `claims`.
    Asserting,
    /// The target of a check or of a secret: `standard` alone.
    Reserved,
}

impl Stake {
    /// That of a draft at this point, unless its maker says otherwise.
    pub fn of(point: &str) -> Self {
        let acts = ["target", "operation", "bind", "option", "action", "effect"].contains(&point);
        if acts { Self::Acting } else { Self::Asserting }
    }
}

/// A draft on its way through the stack.
#[derive(Debug, Clone)]
pub struct Pending {
    /// After [`crate::Stack::revise`], it holds the merged edit, and its shape offers only what that edit leaves:
    /// no node of `without`, and the options or levels of a named vocabulary.
    pub draft: wit::Draft,
    pub stake: Stake,
    /// Each policy's edit, in words.
    pub edits: Vec<String>,
    /// The policy whose instructions it has, if any.
    pub instructed_by: Option<String>,
    /// As the host made it. Its edit, if any, is the caller's own.
    original: wit::Draft,
    /// The positions in the stack of the policies that edited it, and of the one that settled it.
    pub(crate) editors: Vec<usize>,
    pub(crate) settler: Option<usize>,
}

impl Pending {
    /// The stake follows from the point. A `region` counts as asserting unless [`Self::staking`] says otherwise.
    pub fn new(draft: wit::Draft) -> Self {
        let stake = Stake::of(&draft.point);
        Self {
            original: draft.clone(),
            draft,
            stake,
            edits: Vec::new(),
            instructed_by: None,
            editors: Vec::new(),
            settler: None,
        }
    }

    #[must_use]
    pub fn staking(self, stake: Stake) -> Self {
        Self { stake, ..self }
    }

    /// Whether a policy may edit and decide it.
    pub(crate) fn is_open_to(&self, policy: &Policy) -> bool {
        match self.stake {
            Stake::Acting => policy.may(Grant::Vocabulary),
            Stake::Asserting => policy.may(Grant::Claims),
            Stake::Reserved => policy.is_standard(),
        }
    }

    /// Whether a policy may at least supply its options.
    pub(crate) fn takes_options_from(&self, policy: &Policy) -> bool {
        self.draft.name.is_some() && self.stake != Stake::Reserved && policy.may(Grant::Vocabulary)
    }

    /// Whether this is an `effect` draft, which this policy can only make more restrictive.
    pub(crate) fn is_effect_for(&self, policy: &Policy) -> bool {
        self.draft.point == "effect" && !policy.is_standard()
    }

    /// The draft as it was before any policy edited it, except for the options of a named vocabulary.
    pub(crate) fn unedited(&self) -> wit::Draft {
        let shape = if self.draft.name.is_some() { &self.draft.shape } else { &self.original.shape };
        wit::Draft { shape: shape.clone(), ..self.original.clone() }
    }

    /// Checks a policy's edit against the view that it `sees`, drops what it may not change, and merges the rest.
    pub(crate) fn merge(
        &mut self,
        place: usize,
        policy: &Policy,
        sees: &View,
        view: &View,
        edit: wit::Edit,
    ) -> Result<(), Cause> {
        let blank = wit::Edit { why: edit.why.clone(), ..wit::Edit::new(&self.draft.id) };
        let mut edit = if !self.is_open_to(policy) {
            wit::Edit { options: edit.options, ..blank }
        } else if self.is_effect_for(policy) {
            wit::Edit { settled: edit.settled.filter(|keys| severity(keys) > 0), ..blank }
        } else {
            edit
        };
        if edit.threshold.is_some_and(|threshold| !(0.0..=1.0).contains(&threshold)) {
            return Err(Cause::invalid_reply("a threshold that is not between 0 and 1"));
        }
        edit.without.retain(|n| sees.now.get(*n).is_some());
        self.take_options(sees, &edit.options)?;
        self.leave_out(view, &edit.without);
        if let Some(keys) = &edit.settled {
            self.check_decided(sees, keys)?;
        }
        let Some(words) = in_words(view, &edit) else { return Ok(()) };
        self.edits.push(format!("{}: {words}", policy.name()));
        self.editors.push(place);
        if edit.instructions.is_some() {
            self.instructed_by = Some(policy.name().to_owned());
        }

        let merged = self.draft.edit.get_or_insert_with(|| wit::Edit::new(&edit.draft));
        if edit.settled.is_some() || edit.subject.is_some() || !edit.without.is_empty() || edit.must_ask {
            self.settler = edit.settled.is_some().then_some(place);
            merged.settled = edit.settled;
        }
        if self.settler.is_none_or(|settler| settler == place) {
            merged.why = edit.why;
        }
        merged.must_ask = merged.settled.is_none() && (merged.must_ask || edit.must_ask);
        merged.subject = edit.subject.or(merged.subject.take());
        merged.instructions = edit.instructions.or(merged.instructions.take());
        let callers = self.original.edit.as_ref().and_then(|own| own.threshold);
        merged.threshold = callers.or(edit.threshold).or(merged.threshold);
        merged.hints.extend(edit.hints);
        merged.without.extend(edit.without);
        if self.draft.name.is_some() && !edit.options.is_empty() {
            merged.options.clear();
        }
        merged.options =
            edit.options.into_iter().chain(merged.options.drain(..)).unique_by(|option| option.key.clone()).collect();
        merged.extras =
            edit.extras.into_iter().chain(merged.extras.drain(..)).unique_by(|(key, _)| key.clone()).collect();
        Ok(())
    }

    fn take_options(&mut self, sees: &View, options: &[wit::Alternative]) -> Result<(), Cause> {
        if options.is_empty() {
            return Ok(());
        }
        if self.draft.name.is_some() {
            return self.take_vocabulary(options);
        }
        self.check_offered(sees, options.iter().map(|option| &option.key))?;
        if let wit::Shape::Choice(pick) = &mut self.draft.shape {
            for offered in &mut pick.options {
                if let Some(new) = options.iter().find(|option| option.key == offered.key) {
                    offered.description.clone_from(&new.description);
                }
            }
        }
        Ok(())
    }

    fn take_vocabulary(&mut self, options: &[wit::Alternative]) -> Result<(), Cause> {
        let keys = || options.iter().map(|option| &option.key);
        if !keys().all_unique() || keys().any(|key| key.is_empty() || *key != reason(key)) {
            return Err(Cause::invalid_reply(
                "a vocabulary with a key that is empty, unprintable, too long or used twice",
            ));
        }
        self.draft.shape = match self.draft.shape {
            wit::Shape::Score(_) => wit::Shape::Score(keys().cloned().collect()),
            _ => wit::Shape::pick(
                None,
                options.iter().map(|new| wit::Alternative::new(&new.key, &new.description)).collect(),
            ),
        };
        // The key that a lower policy settled on may not be in the new vocabulary.
        self.settler = None;
        self.draft.edit.iter_mut().for_each(|edit| edit.settled = None);
        Ok(())
    }

    fn leave_out(&mut self, view: &View, without: &[u32]) {
        let (wit::Shape::Choice(pick), false) = (&mut self.draft.shape, without.is_empty()) else { return };
        let without: HashSet<u32> = without.iter().copied().collect();
        pick.options.retain(|option| option.node.is_none_or(|n| !without.contains(&n)));
        pick.pool = pick
            .pool
            .map(|pool| view.pool(view.members(pool).into_iter().filter(|n| !without.contains(n)).collect_vec()));
    }

    /// Checks a decider's verdict. Keys beside any status but `decided` are candidates, and those not offered are dropped.
    pub(crate) fn check(&self, sees: &View, verdict: &mut wit::Verdict) -> Result<(), Cause> {
        if !STATUSES.contains(&verdict.status.as_str()) {
            return Err(Cause::invalid_reply(format!("the status {:?}", verdict.status)));
        }
        if verdict.probability.is_some_and(|probability| !(0.0..=1.0).contains(&probability)) {
            return Err(Cause::invalid_reply("a probability that is not between 0 and 1"));
        }
        if verdict.status == "decided" {
            return self.check_decided(sees, &verdict.keys);
        }
        verdict.keys.retain(|key| offers(sees, &self.draft.shape, key));
        Ok(())
    }

    fn check_decided(&self, sees: &View, keys: &[String]) -> Result<(), Cause> {
        let takes_one = !matches!(self.draft.shape, wit::Shape::Choice(_));
        if keys.is_empty() || !keys.iter().all_unique() || (takes_one && keys.len() > 1) {
            return Err(Cause::invalid_reply(format!("{:?} is decided with the keys {keys:?}", self.draft.id)));
        }
        self.check_offered(sees, keys.iter())
    }

    fn check_offered<'a>(&self, sees: &View, mut keys: impl Iterator<Item = &'a String>) -> Result<(), Cause> {
        match keys.find(|key| !offers(sees, &self.draft.shape, key)) {
            Some(key) => Err(Cause::invalid_reply(format!("{key:?} was not offered for {:?}", self.draft.id))),
            None => Ok(()),
        }
    }

    /// Whether it offers a node that a policy cannot see.
    pub(crate) fn offers_hidden(&self, sees: &View, view: &View) -> bool {
        let (wit::Shape::Choice(pick), false) = (&self.draft.shape, sees.now.hidden_frames.is_empty()) else {
            return false;
        };
        let pooled = pick.pool.into_iter().flat_map(|pool| view.members(pool));
        pooled.chain(pick.options.iter().filter_map(|option| option.node)).any(|n| sees.hides(n))
    }
}

/// How restrictive an effect is: `forbidden` above `commit` above the rest.
pub(crate) fn severity(keys: &[String]) -> u8 {
    match keys {
        [key] if key == "forbidden" => 2,
        [key] if key == "commit" => 1,
        _ => 0,
    }
}

fn offers(sees: &View, shape: &wit::Shape, key: &str) -> bool {
    match shape {
        wit::Shape::YesNo => matches!(key, "yes" | "no"),
        wit::Shape::Score(levels) => (0..levels.len()).any(|level| level.to_string() == key),
        wit::Shape::Choice(pick) => {
            let pooled = || {
                let (sight, members) = sees.open(pick.pool?)?;
                sight.get(node_of_key(key)?).map(|node| members.holds(node))
            };
            pooled().unwrap_or(false)
                || pick.options.iter().any(|option| option.key == key && option.node.is_none_or(|n| !sees.hides(n)))
        }
    }
}

/// `None` for an edit that changes nothing.
fn in_words(view: &View, edit: &wit::Edit) -> Option<String> {
    let label = |key: &String| {
        node_of_key(key).map(|n| view.page().label(n)).filter(|label| !label.is_empty()).unwrap_or_else(|| key.clone())
    };
    let parts = [
        edit.subject.as_ref().map(|subject| format!("subject {}", quoted(subject))),
        edit.instructions.as_ref().map(|instructions| format!("instructions {}", quoted(instructions))),
        (!edit.hints.is_empty()).then(|| format!("hints {}", edit.hints.iter().map(|hint| quoted(hint)).join(", "))),
        (!edit.without.is_empty())
            .then(|| format!("without {}", edit.without.iter().take(5).map(|n| view.page().label(*n)).join(", "))),
        (!edit.options.is_empty())
            .then(|| format!("options {}", edit.options.iter().map(|option| &option.key).join(", "))),
        edit.threshold.map(|threshold| format!("threshold {threshold}")),
        edit.settled.as_ref().map(|keys| format!("settled on {}", keys.iter().take(5).map(label).join(", "))),
        edit.must_ask.then(|| "must be asked".to_owned()),
    ];
    let words = parts.iter().flatten().map(|part| reason(part)).join("; ");
    match (words.is_empty(), edit.why.is_empty()) {
        (true, _) => None,
        (false, true) => Some(words),
        (false, false) => Some(format!("{words} ({})", edit.why)),
    }
}
