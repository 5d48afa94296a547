//! What is different when the driver is an agent: it is not trusted, and it may name a node by its number.

use std::collections::HashSet;
use std::sync::Arc;

use jevhost_core::Typed;
use jevhost_flow::{Agent, Error, Flow, Loader, Step, Target};
use url::Url;

use super::{Driver, Recording, Sight, call, untraced};
use crate::counsel::Seen;
use crate::failure::Result;
use crate::lock::{Keeper, Lock, LockMode};
use crate::session::Found;
use crate::{Host, RunOptions, Session};

/// The page that `n=` refers to, and the numbers that the agent has been shown of it.
#[derive(Default)]
pub(super) struct Numbering {
    seen: Seen,
    shown: HashSet<u32>,
}

impl Driver {
    /// `first` is the page that it starts on, and the base of relative URLs. The flow's own origin, to which secrets
    /// may go, stays what the configuration says.
    pub async fn for_agent(host: &Host, flow: Flow, first: Url, records: bool) -> Result<Self> {
        let mode = if records { LockMode::Record } else { LockMode::Off };
        let lock = Arc::new(Lock { mode, writes: records, ..Lock::default() });
        let keeper = Keeper::new(lock, None, &flow.ignore, &host.0.run_id);
        let options = RunOptions { for_agent: true, ..untraced() };
        let mut session = Session::keeping(host, Arc::new(flow), options, keeper).await?;
        session.base = Some(first);
        Ok(Self { recording: records.then(Recording::default), ..Self::of(session) })
    }

    /// From now on `n=` means these nodes. Numbers that were shown earlier hold as long as no node has moved.
    pub fn note_shown(&mut self, Sight(seen): &Sight, nodes: &[u32]) {
        if seen.capture.handles != self.numbering.seen.capture.handles {
            self.numbering.shown.clear();
        }
        self.numbering.seen = seen.clone();
        self.numbering.shown.extend(nodes);
    }

    /// Reads and checks the steps of the agent's next call.
    pub fn read_agent_steps(&self, loader: &Loader<'_>, steps: &[serde_json::Value]) -> Result<Vec<Step>, Error> {
        let flow = Flow { steps: self.reading(|agent| loader.agent_steps(steps, agent))?, ..Flow::default() };
        // Guards would be told that a save is none.
        if flow.all_steps().iter().any(|step| step.modifiers.commit == Some(false)) {
            return Err(Error::new("an agent cannot say `commit: false`").hint("leave it out"));
        }
        self.checked(flow.steps)
    }

    pub fn read_agent_target(&self, loader: &Loader<'_>, target: &str) -> Result<Target, Error> {
        self.reading(|agent| loader.agent_target(target, agent))
    }

    fn reading<T>(&self, read: impl FnOnce(Agent<'_>) -> T) -> T {
        self.session.counsel.pins.lock().clear();
        read(Agent { outputs: &self.outputs(), node_words: &|n| self.pin(n) })
    }

    /// Words for a node, which mean that very node until the next call.
    fn pin(&self, n: u32) -> Result<String, Error> {
        let Numbering { seen, shown } = &self.numbering;
        let unknown = || Error::new(format_args!("the last snapshot shows no n{n}")).hint("take a new one");
        let found = Found::at(seen, n).ok().filter(|_| shown.contains(&n)).ok_or_else(unknown)?;
        let (label, context) = (seen.page.label(n), seen.page.context(n));
        let described = if context.is_empty() { label } else { format!("{label} in {context}") };
        let counsel = &self.session.counsel;
        let described = counsel.redactor().sentence(&Typed::public(described));
        let mut pins = counsel.pins.lock();
        let mut words = described.clone();
        while pins.get(&words).is_some_and(|twin| twin.n != Some(n)) {
            words.insert_str(0, "another ");
        }
        pins.insert(words.clone(), found);
        Ok(words)
    }

    /// The page, and the node of a region on it. That is no step, and is not recorded.
    pub async fn look_within(
        &mut self,
        region: Target,
        cancelled: impl Future<Output = ()>,
    ) -> Result<(Sight, Option<u32>)> {
        let session = &mut self.session;
        let counsel = Arc::clone(&session.counsel);
        let recorded = counsel.keeper.recorded();
        counsel.keeper.begin(&jevhost_flow::StepKind::Hover(region.clone()).into(), str::to_owned);
        session.modifiers.within = Some(region);
        let found = call(&counsel, session.observe_region(false), cancelled).await;
        session.modifiers.within = None;
        counsel.keeper.forget_after(recorded);
        found.map(|(seen, scope)| (Sight(seen), scope))
    }
}
