//! The agent's page, and what each tool does with it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jevhost_core::{Reason, Snapshot};
use jevhost_engine::{Driver, Host, Sight};
use jevhost_flow::{Config, Flow, Loader, Step, StepKind, Template};
use rmcp::model::CallToolResult;
use serde_json::Value;
use url::Url;

use super::listing::{self, Listing};
use super::reply::{Reply, nonce};
use super::tools::Call;
use crate::terminal;

/// What a reply may show of the page: after `open`, after steps, and in one part of a snapshot.
const OPEN_BYTES: usize = 4_000;
const CHANGES_BYTES: usize = 1_200;
const SNAPSHOT_BYTES: usize = 32_000;

/// An `Err` is a reply too.
type Replied = Result<Reply, Reply>;

pub struct Desk {
    host: Host,
    config: Config,
    /// What the configuration makes of a flow.
    flow: Flow,
    visit: Option<Visit>,
    /// The reply to a call that was cancelled after it had committed.
    unheard: Option<Reply>,
    /// The flows that this server has written, and may write again.
    saved: HashSet<PathBuf>,
    warned: usize,
}

/// From `open` to `close`.
struct Visit {
    driver: Driver,
    has_passed_a_step: bool,
    /// The page as the agent was last told of it.
    known: Option<Sight>,
    /// The rest of the last snapshot, and the cursor that names it.
    rest: Option<(String, Listing)>,
}

impl Desk {
    pub fn new(host: Host, config: Config, flow: Flow) -> Self {
        Self { host, config, flow, visit: None, unheard: None, saved: HashSet::new(), warned: 0 }
    }

    pub async fn take(&mut self, call: Call, cancelled: impl Future<Output = ()>) -> Reply {
        let replied = match call {
            // A client that has timed out is apt to send the same again.
            Call::Open { .. } | Call::Steps { .. } if self.unheard.is_some() => {
                Err(Reply::refusal("Nothing was run now. Send only what is still to be done."))
            }
            Call::Open { url } => self.open(&url, cancelled).await,
            Call::Steps { steps } => self.steps(&steps, cancelled).await,
            Call::Snapshot { within, find, cursor } => self.snapshot(within, find, cursor, cancelled).await,
            Call::Screenshot => self.screenshot().await,
            Call::SaveFlow { path } => self.save_flow(&path),
            Call::Close => {
                self.end_visit().await;
                self.host.close().await;
                Ok(Reply::saying("closed"))
            }
        };
        let warnings = self.host.warnings();
        warnings.iter().skip(std::mem::replace(&mut self.warned, warnings.len())).for_each(terminal::warn);
        replied.unwrap_or_else(|refusal| refusal)
    }

    /// What a cancelled call has sent is told before the next reply that is heard.
    pub fn hand_over(&mut self, reply: Reply, is_cancelled: bool) -> CallToolResult {
        if is_cancelled {
            if reply.committed {
                self.unheard = Some(reply.clone());
            }
            return reply.finish();
        }
        let preface =
            "An earlier call was cancelled after it had sent something that must not be sent again. It ended as:";
        let account = self.unheard.take().map(|unheard| unheard.recalled(preface).blocks());
        let mut result = reply.finish();
        result.content.splice(..0, account.into_iter().flatten());
        result
    }

    async fn open(&mut self, url: &str, cancelled: impl Future<Output = ()>) -> Replied {
        let url = Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url =
            url.ok_or_else(|| Reply::refusal("`url` must be a whole http or https URL, such as https://example.com/"))?;
        if self.visit.as_ref().is_some_and(|visit| !visit.has_passed_a_step || visit.driver.is_gone()) {
            self.end_visit().await;
        }
        let step = StepKind::Goto { url: Template::literal(url.as_str()), status: None };
        if self.visit.is_none() {
            let driver =
                Driver::for_agent(&self.host, self.flow.clone(), url, self.config.mcp_folder.is_some()).await?;
            self.visit = Some(Visit { driver, has_passed_a_step: false, known: None, rest: None });
        }
        let visit = open_visit(&mut self.visit)?;
        visit.known = None;
        Ok(visit.run(vec![step.into()], OPEN_BYTES, cancelled).await)
    }

    async fn steps(&mut self, steps: &[Value], cancelled: impl Future<Output = ()>) -> Replied {
        let visit = open_visit(&mut self.visit)?;
        let steps = visit.driver.read_agent_steps(&Loader::new(&self.config), steps)?;
        Ok(visit.run(steps, CHANGES_BYTES, cancelled).await)
    }

    async fn snapshot(
        &mut self,
        within: Option<String>,
        find: Option<String>,
        cursor: Option<String>,
        cancelled: impl Future<Output = ()>,
    ) -> Replied {
        let visit = open_visit(&mut self.visit)?;
        let mut listing = if let Some(cursor) = cursor {
            let rest = visit.rest.take_if(|(name, _)| *name == cursor);
            rest.ok_or_else(|| Reply::refusal("that cursor is not the latest; take a new snapshot"))?.1
        } else if let Some(region) = within {
            let region = visit.driver.read_agent_target(&Loader::new(&self.config), &region)?;
            let (sight, region) = visit.driver.look_within(region, cancelled).await?;
            Listing::new(sight, region, find.as_deref())
        } else {
            Listing::new(visit.driver.look().await?, None, find.as_deref())
        };
        let part = listing.next_part(SNAPSHOT_BYTES);
        let mut reply = Reply::saying(match part.shown.len() {
            0 if find.is_some() => "no node holds that text".to_owned(),
            count => format!("{count} nodes"),
        });
        visit.show(&mut reply, &listing.sight, &part);
        if listing.left() > 0 {
            let cursor = nonce();
            reply.say(format_args!("cut: {} more nodes follow with cursor \"{cursor}\"", listing.left()));
            visit.rest = Some((cursor, listing));
        }
        Ok(reply)
    }

    async fn screenshot(&mut self) -> Replied {
        Ok(Reply::picture(open_visit(&mut self.visit)?.driver.screenshot().await?))
    }

    fn save_flow(&mut self, path: &str) -> Replied {
        let file = self.config.agent_file(path)?;
        if Path::new(path).extension().is_none_or(|end| end != "yaml") || path.ends_with(".lock.yaml") {
            return Err(Reply::refusal("`path` must be NAME.yaml, and not NAME.lock.yaml"));
        }
        let driver = &open_visit(&mut self.visit)?.driver;
        let count = driver.save(&Loader::new(&self.config), &file, self.saved.contains(&file))?;
        let config = self.config.file.as_ref().and_then(|file| std::path::absolute(file).ok()).unwrap_or_default();
        let mut reply = Reply::saying(format_args!("saved {count} steps, with their lock. To replay them:"));
        reply.say(format_args!("jevhost run {file:?} --config {config:?} --lock replay --judge none"));
        if driver.gaps() > 0 {
            reply.say(format_args!(
                "Left out: {} that acted on the page and did not pass. A replay may miss that.",
                driver.gaps()
            ));
        }
        self.saved.insert(file);
        Ok(reply)
    }

    async fn end_visit(&mut self) {
        if let Some(visit) = self.visit.take() {
            visit.driver.close().await;
        }
    }
}

fn open_visit(visit: &mut Option<Visit>) -> Result<&mut Visit, Reply> {
    visit.as_mut().ok_or_else(|| Reply::refusal("no page is open: call `open` first"))
}

impl Visit {
    /// `bytes` is the room for what has become of the page.
    async fn run(&mut self, steps: Vec<Step>, bytes: usize, cancelled: impl Future<Output = ()>) -> Reply {
        let asked = steps.len();
        let turn = self.driver.run(steps, cancelled).await;
        self.has_passed_a_step |= turn.passed > 0;
        let mut reply = Reply::of_turn(&turn, asked);
        match turn.result.reason {
            // Nobody hears this reply, so the agent's numbers must keep their meaning.
            Some(Reason::Interrupted) => return reply,
            Some(Reason::BrowserError) => {
                reply.say("If the page stays broken, call `close`, then `open`.");
                return reply;
            }
            _ => {}
        }
        let sight = match self.driver.look().await {
            Ok(sight) => sight,
            // The steps stand as they ended: to call them an error would invite sending them again.
            Err(failure) => {
                reply.say(format_args!(
                    "After that, the page could not be read: {} ({})",
                    failure.status(),
                    failure.reason
                ));
                reply.quote(&failure.message);
                return reply;
            }
        };
        match self.known.as_ref().and_then(|known| listing::changes(known, &sight, bytes)) {
            Some(lines) => reply.quote(&lines.join("\n")),
            None => {
                let outline = listing::outline(sight.page(), bytes);
                if outline.cut {
                    reply.say("The outline is cut: `snapshot` shows the rest, and with `find` only what you seek.");
                }
                self.show(&mut reply, &sight, &outline);
            }
        }
        self.known = Some(sight);
        reply
    }

    fn show(&mut self, reply: &mut Reply, sight: &Sight, nodes: &Snapshot) {
        reply.quote(&nodes.text);
        self.driver.note_shown(sight, &nodes.shown);
        (self.known, self.rest) = (Some(sight.clone()), None);
    }
}
