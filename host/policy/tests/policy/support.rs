use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use jevhost_core::{Answer, Capture, Frame, Handle, Node, Page, Redactor, Review, Shape};
use jevhost_policy::*;
use parking_lot::Mutex;
use serde_json::Value;

pub const SHOP: &str = "https://shop.test";
pub const PAY: &str = "https://pay.test";

pub static SANDBOX: LazyLock<Sandbox> = LazyLock::new(|| sandbox(Limits::default()));

pub fn sandbox(limits: Limits) -> Sandbox {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compiled");
    Sandbox::with_cache(limits, Compiler::InProcess, Some(cache)).unwrap()
}

pub fn puppet_file() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/puppet/puppet-0.1.0.wasm")
}

pub fn puppet(grants: &str, settings: Value) -> Spec {
    Spec { grants: Some(grants.parse().unwrap()), settings, ..Spec::new(Source::File(puppet_file())) }
}

pub fn builtin(name: &str, settings: Value) -> Spec {
    Spec { settings, ..Spec::new(name.into()) }
}

pub fn on(site: &str, spec: Spec) -> Spec {
    Spec { sites: Some(vec![site.parse().unwrap()]), ..spec }
}

pub async fn stack_with(specs: impl IntoIterator<Item = Spec>, pairs: Option<Arc<Pairs>>) -> Stack {
    let mut policies = Vec::new();
    for spec in specs {
        policies.push(SANDBOX.load(spec, None).await.unwrap());
    }
    SANDBOX.stack(policies, pairs).await.unwrap()
}

pub async fn stack(specs: impl IntoIterator<Item = Spec>) -> Stack {
    stack_with(specs, None).await
}

pub fn node(role: &str, text: &str) -> Node {
    Node { role: role.into(), text: text.into(), actionable: role == "button", ..Node::default() }
}

pub fn page_of(url: &str, nodes: Vec<Node>) -> Arc<Page> {
    let capture = Capture {
        url: url.into(),
        title: "Basket".into(),
        frames: [url, &format!("{PAY}/card")].map(Frame::at).into(),
        handles: (0..nodes.len() as u64).map(Handle).collect(),
        tree: Arc::new(nodes.into()),
        whole: true,
    };
    Arc::new(Redactor::default().page(&capture))
}

/// 1 heading, 2 Save, 3 Delete, 4 a frame of another site, and in it 5 Pay.
pub fn view_at(url: &str) -> View {
    let pay = Node { parent: Some(4), frame: 1, ..node("button", "Pay") };
    let nodes = vec![
        node("heading", "Save your basket"),
        node("button", "Save"),
        node("button", "Delete"),
        node("iframe", "Card"),
        pay,
    ];
    View::new(page_of(url, nodes), true)
}

pub fn view() -> View {
    view_at(&format!("{SHOP}/basket"))
}

pub fn task() -> wit::Task {
    wit::Task::new("click", "Save")
}

pub fn target(view: &View, subject: &str) -> Pending {
    let mut draft =
        wit::Draft::new("d", "target", subject, wit::Shape::pick(Some(view.pool(Members::Actionable)), vec![]));
    draft.extras.push(("operation".into(), "click".into()));
    Pending::new(draft)
}

pub fn click(view: &View, n: u32) -> wit::Intent {
    wit::Intent { target: view.node(n), ..wit::Intent::new("click") }
}

pub fn dialog(kind: &str, controls: Vec<wit::Node>) -> wit::Dialog {
    wit::Dialog { kind: kind.into(), message: "Replace the old copy?".into(), controls, extras: vec![] }
}

pub async fn decide(stack: &Stack, view: &View, pending: Pending, judge: &Judge) -> Result<Decided, PolicyError> {
    let drafts = stack.revise(view, &task(), vec![pending]).await?;
    Ok(stack.decide(view, &task(), &drafts, judge).await.map_err(of_policy)?.remove(0))
}

pub async fn review(stack: &Stack, view: &View, intent: &wit::Intent) -> Result<Vec<Review>, PolicyError> {
    stack.review(view, &task(), intent, &Judge::default()).await.map(|reviews| reviews.each).map_err(of_policy)
}

pub fn of_policy(error: CallError<Infallible>) -> PolicyError {
    let CallError::Policy(error) = error;
    error
}

pub fn cause(error: PolicyError) -> Cause {
    let PolicyError::Failed { cause, .. } = error else { panic!("{error}") };
    cause
}

/// Says yes, and picks the first option.
#[derive(Default)]
pub struct Judge {
    pub heard: Mutex<Vec<Asking>>,
    pub cut: bool,
}

impl Judge {
    pub fn offered(&self) -> Vec<(String, String)> {
        let Shape::Choice(options) = self.heard.lock()[0].questions[0].shape.clone() else { panic!("no choice") };
        options.into_iter().filter(|option| !option.abstains()).map(|option| (option.key, option.description)).collect()
    }

    pub fn keys(&self) -> Vec<String> {
        self.offered().into_iter().map(|(key, _)| key).collect()
    }
}

#[async_trait]
impl Asker for Judge {
    type Error = Infallible;

    async fn ask(&self, asking: Asking) -> Result<Answered, Infallible> {
        let answers = asking.questions.iter().map(|question| {
            let best = match &question.shape {
                Shape::YesNo => return Answer::yes_no(&question.id, 1.0),
                Shape::Choice(options) => options[0].key.clone(),
                Shape::Score(_) => "0".into(),
            };
            Answer { id: question.id.clone(), probabilities: [(best.clone(), 1.0)].into(), best }
        });
        let answered = Answered { answers: answers.collect(), cut: self.cut };
        self.heard.lock().push(asking);
        Ok(answered)
    }
}
