//! From gestures to steps. A gesture may also change the step before it, as the second click of a double click does.

use jevhost_browser::{DialogAnswer, Gesture, Held, Pointed};
use jevhost_core::{Handle, Node, State, TabChoice};
use jevhost_flow::{self as flow, Error, Modifiers, Step, StepKind, Tab, Target, Template};
use serde_json::json;
use url::{Position, Url};

use super::checks::check_for;
use super::fields::{Field, may_join, step_for};
use super::passwords::TypedPasswords;
use super::targets::{node_of, target_of};
use crate::draft::{Draft, WrittenFlow, without_credentials};
use crate::failure::Result;
use crate::session::Session;
use crate::target::Operation;

/// That of a run, unless its flow says another.
const USUAL_WIDTH: u32 = 1280;

pub(super) struct Transcript<'a> {
    session: &'a Session,
    entries: Vec<Entry>,
    /// A click on a field. It is a step only if what follows needs it.
    focus: Option<Pointed>,
    passwords: TypedPasswords,
    /// The window's, before the first step.
    viewport: Option<(u32, u32)>,
    warnings: Vec<String>,
}

struct Entry {
    deed: Deed,
    modifiers: Modifiers,
}

enum Deed {
    Click(Pointed, Target),
    Fields(Vec<Field>),
    Other(Box<StepKind>),
}

impl<'a> Transcript<'a> {
    pub fn new(session: &'a Session) -> Self {
        let (entries, passwords, warnings) = Default::default();
        Self { session, entries, focus: None, passwords, viewport: None, warnings }
    }

    pub async fn take(&mut self, gesture: Gesture) -> Result<()> {
        if !matches!(gesture, Gesture::Value(..) | Gesture::Loaded(_)) {
            self.passwords.hide(&mut self.session.page.observer.redactor());
        }
        let policies = &self.session.policies;
        match gesture {
            Gesture::Click(at) => {
                self.type_last_field(|field| has_come_of_typing(&at, &field.at));
                self.lead_to(&at).await?;
                self.click(at).await?;
            }
            Gesture::DoubleClick(at) => {
                let is_part =
                    |entry: &mut Entry| matches!(&entry.deed, Deed::Click(own, _) if own.spot.handle == at.spot.handle);
                let clicks = std::iter::from_fn(|| self.entries.pop_if(is_part)).take(2).count();
                if clicks == 0 {
                    self.lead_to(&at).await?;
                }
                self.push(StepKind::DblClick(target_of(policies, &at, &at.spot, Operation::DblClick).await?));
            }
            Gesture::RightClick(at) => {
                self.lead_to(&at).await?;
                self.push(StepKind::RightClick(target_of(policies, &at, &at.spot, Operation::RightClick).await?));
            }
            Gesture::Drag(at, onto) => {
                self.lead_to(&at).await?;
                let source = target_of(policies, &at, &at.spot, Operation::Drag).await?;
                self.push(StepKind::Drag { source, target: target_of(policies, &at, &onto, Operation::Drop).await? });
            }
            Gesture::Focus(at) if self.last_field().is_some_and(|field| field.handle() == at.spot.handle) => {}
            Gesture::Focus(at) => {
                self.click_focus_for(Some(&at)).await?;
                self.focus = Some(at);
            }
            Gesture::Edit(at, held) => self.edit(at, held).await?,
            Gesture::Value(handle, held) => self.amend(handle, held).await?,
            Gesture::Key(key) => {
                self.click_focus_for(None).await?;
                self.type_last_field(|_| key.starts_with("Arrow"));
                self.push(StepKind::Press(Template::literal(key)));
            }
            Gesture::Check { at, held, text } => {
                self.lead_to(&at).await?;
                self.push(StepKind::Assert(vec![check_for(policies, &at, held, text).await?]));
            }
            Gesture::Goto(url) => self.goto(&url),
            Gesture::Back => self.push(StepKind::Back { status: None }),
            Gesture::Reload => self.push(StepKind::Reload { status: None }),
            Gesture::Tab(choice) => self.push(StepKind::Tab(match choice {
                TabChoice::First => Tab::First,
                TabChoice::Last => Tab::Last,
                TabChoice::Close => Tab::Close,
                TabChoice::Matching(text) => Tab::Matching(Template::literal(text)),
            })),
            Gesture::Dialog(answer) => self.modify_last(|modifiers| {
                modifiers.dialog = Some(match answer {
                    DialogAnswer::Accept(Some(text)) => flow::DialogAnswer::Text(Template::literal(text.expose())),
                    DialogAnswer::Accept(None) => flow::DialogAnswer::Accept,
                    DialogAnswer::Dismiss | DialogAnswer::Leave => flow::DialogAnswer::Dismiss,
                });
            }),
            Gesture::Invalid => self.modify_last(|modifiers| modifiers.rejected = true),
            Gesture::Undo => {
                let is_hover = |entry: &mut Entry| matches!(&entry.deed, Deed::Other(kind) if matches!(**kind, StepKind::Hover(_)));
                self.entries.pop();
                while self.entries.pop_if(is_hover).is_some() {}
                self.focus = None;
            }
            Gesture::Loaded(size) if self.entries.is_empty() => self.viewport = size.or(self.viewport),
            Gesture::Loaded(_) | Gesture::Finish => {}
        }
        Ok(())
    }

    pub fn write(&self) -> Result<WrittenFlow, Error> {
        let Session { flow, base, scope, .. } = self.session;
        let step = |entry: &Entry| {
            let kind = match &entry.deed {
                Deed::Click(_, target) => StepKind::Click(target.clone()),
                Deed::Fields(fields) => step_for(fields),
                Deed::Other(kind) => StepKind::clone(kind),
            };
            Step { modifiers: entry.modifiers.clone(), ..kind.into() }
        };
        let steps: Vec<Step> = self.entries.iter().map(step).collect();
        let mut keys = Draft::head(&flow.name, base.as_ref());
        // A page of another width may show other controls.
        let is_set = flow.browser.viewport.is_some() || flow.browser.device.is_some();
        let is_unusual = |&(width, height): &(u32, u32)| !is_set && width != USUAL_WIDTH && width.min(height) >= 100;
        if let Some((width, height)) = self.viewport.filter(is_unusual) {
            keys.insert("browser".to_owned(), json!({"viewport": format!("{width}x{height}")}));
        }
        let passwords = self.passwords.all();
        let names = scope.known_names().cloned().collect();
        Draft { keys, base: base.as_ref(), secrets: &flow.secrets, names, passwords: &passwords }.write(&steps)
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    fn push(&mut self, kind: StepKind) {
        self.add(Deed::Other(Box::new(kind)));
    }

    fn add(&mut self, deed: Deed) {
        self.focus = None;
        self.entries.push(Entry { deed, modifiers: Modifiers::default() });
    }

    fn modify_last(&mut self, modify: impl FnOnce(&mut Modifiers)) {
        if let Some(entry) = self.entries.last_mut() {
            modify(&mut entry.modifiers);
        }
    }

    fn last_fields(&mut self) -> Option<&mut Vec<Field>> {
        match &mut self.entries.last_mut()?.deed {
            Deed::Fields(fields) => Some(fields),
            _ => None,
        }
    }

    fn last_field(&self) -> Option<&Field> {
        match &self.entries.last()?.deed {
            Deed::Fields(fields) => fields.last(),
            _ => None,
        }
    }

    async fn click(&mut self, at: Pointed) -> Result<()> {
        let target = target_of(&self.session.policies, &at, &at.spot, Operation::Click).await?;
        self.add(Deed::Click(at, target));
        Ok(())
    }

    /// Adds the steps without which a replay would not see what a gesture is aimed at.
    async fn lead_to(&mut self, at: &Pointed) -> Result<()> {
        self.click_focus_for(Some(at)).await?;
        self.hover_for(at).await
    }

    async fn hover_for(&mut self, at: &Pointed) -> Result<()> {
        for spot in &at.hovers {
            self.push(StepKind::Hover(target_of(&self.session.policies, at, spot, Operation::Hover).await?));
        }
        Ok(())
    }

    /// A key needs the focus, and a calendar or a list that the click on a field has opened needs that click.
    async fn click_focus_for(&mut self, next: Option<&Pointed>) -> Result<()> {
        let Some(focus) = self.focus.take() else { return Ok(()) };
        let is_new = |at: &Pointed| {
            let is_same_document = at.capture.number(focus.spot.handle).is_some();
            is_same_document && node_of(at).is_some() && focus.capture.number(at.spot.handle).is_none()
        };
        if next.is_none_or(is_new) {
            self.hover_for(&focus).await?;
            self.click(focus).await?;
        }
        Ok(())
    }

    /// Takes the last field out of its form, to be written key by key.
    fn type_last_field(&mut self, is_answered: impl FnOnce(&Field) -> bool) {
        let Some(fields) = self.last_fields() else { return };
        let Some(mut field) = fields.pop_if(|field| field.holds_text() && is_answered(field)) else { return };
        field.is_typed = true;
        if fields.is_empty() { fields.push(field) } else { self.add(Deed::Fields(vec![field])) }
    }

    async fn edit(&mut self, at: Pointed, held: Held) -> Result<()> {
        let handle = at.spot.handle;
        if let Held::Files(names) = &held {
            // `upload` clicks the button that opens the chooser.
            self.entries.pop_if(|entry| matches!(&entry.deed, Deed::Click(own, _) if own.spot.handle == handle));
            let files = names.join(", ");
            self.warnings.push(format!("a page is not told where a file lies: put {files} beside the flow"));
        }
        self.lead_to(&at).await?;
        self.passwords.note(&at, &held, false);
        let is_correction = |field: &&mut Field| field.handle() == handle && !matches!(held, Held::On(_));
        if let Some(field) = self.last_fields().and_then(|fields| fields.iter_mut().find(is_correction)) {
            field.held = held;
            return Ok(());
        }
        let policies = &self.session.policies;
        let field = Field::new(policies, at, held).await?;
        if let Some(Entry { deed: Deed::Fields(fields), modifiers }) = self.entries.last_mut()
            && *modifiers == Modifiers::default()
            && may_join(policies, fields, &field).await?
        {
            fields.push(field);
        } else {
            self.add(Deed::Fields(vec![field]));
        }
        Ok(())
    }

    /// A field has another value, or a click has turned out to set a checkbox.
    async fn amend(&mut self, handle: Handle, held: Held) -> Result<()> {
        let is_its_click = |entry: &mut Entry| matches!(&entry.deed, Deed::Click(at, _) if at.spot.handle == handle);
        if let Some(Entry { deed: Deed::Click(at, _), modifiers }) = self.entries.pop_if(is_its_click) {
            let at = Pointed { hovers: Vec::new(), ..at };
            if modifiers == Modifiers::default() {
                return self.edit(at, held).await;
            }
            let field = Field::new(&self.session.policies, at, held).await?;
            self.entries.push(Entry { deed: Deed::Fields(vec![field]), modifiers });
        } else if let Some(field) = self.last_fields().and_then(|all| all.iter_mut().rfind(|it| it.handle() == handle))
        {
            field.held = held.clone();
            let at = field.at.clone();
            self.passwords.note(&at, &held, true);
        }
        Ok(())
    }

    fn goto(&mut self, url: &str) {
        let (base, Ok(url)) = (self.session.base.as_ref(), Url::parse(url)) else { return };
        let url = without_credentials(&url);
        if self.entries.is_empty() && base.map(without_credentials).as_ref() == Some(&url) {
            return;
        }
        let path = &url[Position::BeforePath..];
        if self.session.page.observer.redactor().text(path) != path {
            return self.warnings.push("an address that you opened holds a secret, so it is no step".to_owned());
        }
        // A path follows `--base-url`.
        let is_own = base.is_some_and(|base| base.origin() == url.origin()) && !path.starts_with("//");
        self.push(StepKind::Goto { url: Template::literal(if is_own { path } else { url.as_str() }), status: None });
    }
}

/// A suggestion that has appeared, or a button that has been enabled. The page may have done that for the keys alone.
fn has_come_of_typing(clicked: &Pointed, before: &Pointed) -> bool {
    let Some(node) = node_of(clicked) else { return false };
    let is_popup = |node: &Node| node.role == "option" || (node.is(State::Popup) && node.role != "dialog");
    match before.capture.number(clicked.spot.handle).and_then(|n| before.capture.tree.get(n)) {
        Some(was) => was.is(State::Disabled),
        None => is_popup(node) || clicked.capture.tree.ancestors(node.n).any(is_popup),
    }
}
