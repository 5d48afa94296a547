//! A person does the work, and each of their decisions is set beside what the policies would have proposed.

use std::sync::Arc;
use std::time::Duration;

use jevhost_browser::{Context, ContextOptions, DialogAnswer, Event};
use jevhost_core::{Action, Capture, Handle, Permit, Reason, SitePattern, State, Status};
use jevhost_flow::{Actual, Error, Flow, Step, Target, Template};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};
use url::Url;

use super::{Aim, Operation, Session, Sought};
use crate::counsel::Seen;
use crate::failure::{Failure, Result};
use crate::{Host, RunOptions};

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// Shorter than the browser's own patience, after which it would stop the person's page.
const LOOK: Duration = Duration::from_secs(10);
/// How long a person's save may wait for a last look at the page.
const GLANCE: Duration = Duration::from_millis(300);

/// A flow of questions, each with the control in which a person gives their own answer.
pub struct Watch {
    pages: SitePattern,
    targets: Vec<Target>,
    /// It holds the window, and has none of the flow's policies: they rule the host, not the person.
    onlooker: Session,
    /// It puts the questions, and has no browser.
    clerk: Session,
}

/// One opening of a page that has some of the controls.
struct Visit {
    url: String,
    /// The page as it opened, with the controls blanked.
    capture: Arc<Capture>,
    controls: Vec<Control>,
}

struct Control {
    step: usize,
    handle: Handle,
    at_opening: String,
    latest: String,
}

/// What the look-out and the server of events share.
#[derive(Default)]
struct Desk {
    visit: Option<Visit>,
    /// Dropping a reply would dismiss its dialog, so it is kept until the person has answered.
    dialogs: Vec<oneshot::Sender<DialogAnswer>>,
}

struct Decision {
    step: usize,
    capture: Arc<Capture>,
    value: String,
}

impl Watch {
    /// Checks the flow, and starts no browser. `start` is the page to open first.
    pub async fn new(host: &Host, flow: Flow, start: Option<&str>) -> Result<Self, Error> {
        host.check(&flow).await?;
        let target = |step: &Step| {
            match (&step.modifiers.actual, &step.modifiers.within, &step.modifiers.state) {
            (Some(Actual::Target(target)), None, None) => Ok(target.clone()),
            _ => Err(Error::new("`watch` never acts, and asks about the whole page")
                .at(&step.place)
                .hint("keep only `ask`, `choose` and `rate`, each with `actual: {target: CONTROL}` and no `within` or `state`")),
        }
        };
        let targets =
            flow.setup.iter().chain(&flow.steps).chain(&flow.teardown).map(target).collect::<Result<_, _>>()?;
        let bad = |what: &dyn std::fmt::Display| Error::new(what).in_file(&flow.file);
        let session = async |flow| {
            Session::new(host, Arc::new(flow), RunOptions::default()).await.map_err(|failure| bad(&failure))
        };
        let steps = [&flow.setup, &flow.steps, &flow.teardown].into_iter().flatten().cloned().collect();
        let clerk = session(Flow { steps, ..flow.clone() }).await?;
        let base = clerk.base.clone().filter(|_| flow.url.is_some());
        let base = base.ok_or_else(|| {
            bad(&"`watch` needs the flow's `url`").hint("write one such as https://desk.example.com/tickets/*")
        })?;
        let origin = &base[..url::Position::BeforePath];
        let rest = if base.path().contains('*') { "" } else { "*" };
        let pages = format!("{origin}{}{rest}", base.path()).parse().map_err(|error| bad(&error))?;
        let first = base
            .join(start.unwrap_or_else(|| base.as_str().split('*').next().unwrap_or_default()))
            .map_err(|error| bad(&error))?;
        let url = Some(Template::literal(first.as_str()));
        let onlooker = session(Flow { url, policies: Vec::new(), ..flow.clone() }).await?;
        Ok(Self { pages, targets, onlooker, clerk })
    }

    /// Until the window is closed or `stop` ends. `opened` hears of each page that counts, and `noted` of each decision.
    pub async fn run(
        self,
        stop: impl Future<Output = ()>,
        opened: &dyn Fn(&str),
        mut noted: impl FnMut(Result<()>),
    ) -> Result<()> {
        let Self { pages, targets, mut onlooker, mut clerk } = self;
        let (sender, events) = mpsc::unbounded_channel();
        let options = ContextOptions { hold_writes: true, ..onlooker.context_options(sender)? };
        let context = onlooker.counsel.host.browser(options.allow.is_some()).await?.context(options).await?;
        onlooker.context = context.clone().into();

        let desk = Mutex::default();
        let (decided, mut decisions) = mpsc::unbounded_channel();
        let watching = async {
            let ended = tokio::select! {
                () = stop => Ok(()),
                () = context.closed() => Ok(()),
                () = serve(&context, &desk, events, decided) => Ok(()),
                Err(failure) = onlooker.look_out(&pages, &targets, &desk, opened) => Err(failure),
            };
            context.close().await;
            ended
        };
        let recording = async {
            while let Some(decision) = decisions.recv().await {
                noted(clerk.record(decision).await);
            }
        };
        tokio::join!(watching, recording).0
    }
}

/// Lets everything through, and reads the controls as a save leaves.
async fn serve(
    context: &Context,
    desk: &Mutex<Desk>,
    mut events: mpsc::UnboundedReceiver<Event>,
    decided: mpsc::UnboundedSender<Decision>,
) {
    let mut last: Vec<(String, usize, String)> = Vec::new();
    // A send fails only for a page that has gone, or when all is over.
    while let Some(event) = events.recv().await {
        match event {
            Event::Dialog { reply, .. } => desk.lock().dialogs.push(reply),
            Event::Navigation { reply, .. } => drop(reply.send(true)),
            Event::Refused { .. } => {}
            Event::Followed { handle, value } => {
                let mut desk = desk.lock();
                let controls = desk.visit.iter_mut().flat_map(|visit| &mut visit.controls);
                controls
                    .filter(|control| control.handle == handle)
                    .for_each(|control| control.latest.clone_from(&value));
            }
            Event::Write { request, reply } => {
                let visit = desk.lock().visit.take_if(|_| !request.background);
                for (visit, control) in
                    visit.iter().flat_map(|visit| visit.controls.iter().map(move |control| (visit, control)))
                {
                    let value = control.read(context).await;
                    let saved = (visit.url.clone(), control.step, value.clone());
                    // A later save on a page that still shows the answer is about something else.
                    let is_recorded = value == control.at_opening && last.contains(&saved);
                    if !value.is_empty() && !is_recorded {
                        last.retain(|(_, step, _)| *step != control.step);
                        last.push(saved);
                        let _ =
                            decided.send(Decision { step: control.step, capture: Arc::clone(&visit.capture), value });
                    }
                }
                let _ = reply.send(true);
            }
        }
    }
}

impl Control {
    /// What was last heard comes first, as a page may clear its form while it saves. A widget that saves as it is set is asked.
    async fn read(&self, context: &Context) -> String {
        if self.latest == self.at_opening
            && let Ok(Ok(Some(now))) = timeout(GLANCE, context.follow(self.handle)).await
        {
            return now;
        }
        self.latest.clone()
    }
}

impl Session {
    async fn look_out(
        &mut self,
        pages: &SitePattern,
        targets: &[Target],
        desk: &Mutex<Desk>,
        opened: &dyn Fn(&str),
    ) -> Result<()> {
        let context = self.context().await?.clone();
        // Whatever its status: the folder above a `*` may be no page, and the person can go on from there.
        if let Some(Ok(permit)) = self.base.clone().map(|first| Permit::issue(Action::Navigate(first), &[], false)) {
            context.act(permit, self.timeout()).await?;
        }
        let mut searched = None;
        loop {
            sleep(BETWEEN_LOOKS).await;
            let answered = desk.lock().dialogs.len();
            let Ok(Ok((url, _))) = timeout(LOOK, context.location()).await else { continue };
            if answered == desk.lock().dialogs.len() {
                desk.lock().dialogs.clear();
            }
            if is_current(&context, desk, &url).await || !Url::parse(&url).is_ok_and(|url| pages.matches(&url)) {
                continue;
            }
            let settled = async { context.settle(LOOK / 2).await.and(context.capture(LOOK * 2).await) };
            let Ok(Ok(capture)) = timeout(LOOK, settled).await else { continue };
            // The judge is asked where a control is once for each page; after that, only its exact name finds it.
            let patient = searched.replace(url.clone()).is_some_and(|searched| searched == url);
            if let Some(visit) = self.visit(&context, &url, self.counsel.see(capture), targets, patient).await {
                desk.lock().visit = Some(visit);
                searched = None;
                opened(&self.counsel.redactor().url(&url));
            }
        }
    }

    async fn visit(
        &mut self,
        context: &Context,
        url: &str,
        seen: Seen,
        targets: &[Target],
        patient: bool,
    ) -> Option<Visit> {
        let (mut controls, mut numbers) = (Vec::new(), Vec::new());
        for (step, target) in targets.iter().enumerate() {
            let found =
                match self.seek(&seen, &Aim { sealed: true, ..Aim::new(target, Operation::Bind) }, patient).await {
                    Ok(Sought::One(found)) => found,
                    Ok(Sought::Not(..)) => continue,
                    Err(failure) => {
                        self.counsel.host.warn(format!("{target} could not be looked for on some pages: {failure}"));
                        continue;
                    }
                };
            if let Ok(Ok(Some(value))) = timeout(LOOK, context.follow(found.handle())).await {
                controls.push(Control { step, handle: found.handle(), at_opening: value.clone(), latest: value });
                numbers.extend(found.n);
            }
        }
        (!controls.is_empty()).then(|| Visit {
            url: url.to_owned(),
            capture: Arc::new(blanked(&seen.capture, &numbers)),
            controls,
        })
    }

    /// Runs one question on the page as it opened. An answer that is unsure or not the expected one is a pair too.
    async fn record(&mut self, Decision { step, capture, value }: Decision) -> Result<()> {
        let mut step = self
            .flow
            .steps
            .get(step)
            .cloned()
            .ok_or_else(|| Failure::new(Reason::BadValue, "there is no such step"))?;
        step.modifiers.actual = Some(Actual::Value(Template::literal(&value)));
        self.frozen = Some(self.counsel.see(capture));
        let outcome = self.run_steps(&[step]).await;
        self.steps.clear();
        outcome.or_else(|failure| if failure.status() >= Status::Stopped { Err(failure) } else { Ok(()) })
    }
}

/// Whether the page is still the one of the open visit. If not, that visit is over.
async fn is_current(context: &Context, desk: &Mutex<Desk>, url: &str) -> bool {
    let control = desk.lock().visit.as_ref().filter(|visit| visit.url == url).map(|visit| visit.controls[0].handle);
    let is_current = match control {
        Some(handle) => !matches!(timeout(LOOK, context.follow(handle)).await, Ok(Ok(None))),
        None => false,
    };
    desk.lock().visit.take_if(|_| !is_current);
    is_current
}

/// A subject never holds the decision, though the page may open with one made, or the person may be quicker than the capture.
fn blanked(capture: &Capture, controls: &[u32]) -> Capture {
    use State::{Checked, Empty, Mixed, Pressed, Selected, Unchecked, Unpressed};
    let mut nodes = capture.tree.nodes().to_vec();
    for node in nodes.iter_mut().filter(|node| controls.iter().any(|control| capture.tree.contains(*control, node.n))) {
        node.value = None;
        node.state
            .retain(|state| !matches!(state, Checked | Unchecked | Mixed | Selected | Pressed | Unpressed | Empty));
        if !node.is_field() && !node.has_role(&["option", "group"]) {
            node.text.clear();
        }
    }
    let Capture { url, title, frames, handles, whole, .. } = capture;
    Capture {
        url: url.clone(),
        title: title.clone(),
        frames: frames.clone(),
        handles: handles.clone(),
        whole: *whole,
        tree: Arc::new(nodes.into()),
    }
}
