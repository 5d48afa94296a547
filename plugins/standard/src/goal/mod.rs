//! A goal's turn: its `bind` drafts and its `action` draft are decided together.
//!
//! Code goes first, so that a judge which reads only a subject is left with plain picks.

pub mod brief;
pub mod completion;
pub mod effect;
mod form;
mod leads;
mod placing;
mod settings;
pub mod verbs;

use jevhost_sdk::{Alternative, Decision, Node, Question, Shape, Status, Verdict, find, follows_instructions};

use self::brief::Brief;
use self::form::Form;
use self::leads::Lead;
use crate::english::{covers, terms};
use crate::{Case, bind, claim, pick};

const DONE: &str = "__done__";
const MOST_CONTROLS: u32 = 1500;
/// A form whose heading names another kind of thing is used only from this probability that it is the right one.
const RIGHT_FORM: f64 = 0.5;

struct Turn<'a> {
    action: Case<'a>,
    /// The inputs that are still to be written.
    inputs: &'a [Case<'a>],
    brief: Brief,
    controls: Vec<Node>,
    fields: Vec<Node>,
    /// The controls that hold inputs which are not saved yet.
    written: Vec<Node>,
}

/// A decision for each input, and one for the action: `later` there means that inputs come first.
pub fn decide(action: &Case, inputs: &[Case]) -> (Vec<Decision>, Decision) {
    let unsaved = action.task.inputs.iter().filter(|input| input.applied && !input.saved);
    let written: Vec<u32> = unsaved.flat_map(|input| input.shown_in.iter().copied()).collect();
    let turn = Turn {
        action: *action,
        inputs,
        brief: Brief::of(&action.draft.subject),
        controls: pick::offered(action, &action.draft.candidates().limit(MOST_CONTROLS)),
        fields: inputs.first().map(|input| input.draft.candidates().all()).unwrap_or_default(),
        written: find().among(&written).all(),
    };
    if turn.is_reading_back() {
        let confirmed = turn.confirmation().map(|button| Verdict::node(&button, "it confirms the save"));
        return (
            Vec::new(),
            confirmed.unwrap_or_else(|| Verdict::new(Status::None, "nothing is left to confirm")).into(),
        );
    }
    match turn.written.iter().min_by_key(|field| field.n) {
        Some(first) => turn.work_on(&Form::new(first.form, first.n, &turn.fields, &turn.controls)),
        None => turn.look_around(),
    }
}

impl Turn<'_> {
    /// Nothing is written on this page yet: either its form is the task's, or the way leads on.
    fn look_around(&self) -> (Vec<Decision>, Decision) {
        let lead = leads::best(&self.brief, &self.objects(), &self.controls);
        if !self.has_values() {
            return (self.all(Status::None, "it names something on the page"), self.act_without_values(lead));
        }
        let move_on = |lead| (self.all(Status::Later, "its form is not open yet"), self.follow(lead));
        let Some((form, matches)) = self.likeliest_form() else { return move_on(lead) };
        if !self.is_under_way() {
            let has_button = form.save_button(&self.brief).or(form.next_button()).is_some();
            if lead.as_ref().is_some_and(|lead| self.leads_away(lead, &form, has_button && matches > 0)) {
                return move_on(lead);
            }
            match self.is_right_form(&form) {
                Ok(true) => {}
                Ok(false) => return move_on(lead),
                Err(question) => return (self.all(Status::Later, ""), question.into()),
            }
        }
        let (bindings, action) = self.work_on(&form);
        let is_unplaced = |binding: &Decision| matches!(binding, Decision::Done(v) if v.status == Status::None);
        if !self.is_under_way() && bindings.iter().all(is_unplaced) { move_on(lead) } else { (bindings, action) }
    }

    fn work_on(&self, form: &Form) -> (Vec<Decision>, Decision) {
        let settled = placing::settle(&self.brief, self.inputs, form);
        // What code has placed is written first: that may bring out the fields of the others.
        if placing::count(&settled) > 0 {
            let later = || Verdict::new(Status::Later, "the other inputs come first");
            return (settled.into_iter().map(|verdict| verdict.unwrap_or_else(later).into()).collect(), inputs_first());
        }
        let mut bindings = placing::complete(&self.brief, self.inputs, form, settled);
        if bindings.iter().any(|binding| !matches!(binding, Decision::Done(v) if v.status != Status::Decided)) {
            return (bindings, inputs_first());
        }
        if !self.is_under_way() {
            return (bindings, Verdict::new(Status::None, "no field fits an input").into());
        }
        if let Some(setting) = self.setting(form) {
            return (bindings, setting);
        }
        let has_leftovers = self.has_values();
        let onward = form.folded().or(form.next_button()).filter(|_| has_leftovers);
        for (binding, input) in bindings.iter_mut().zip(self.inputs) {
            if onward.is_some() || self.belongs_to_later_save(input) {
                *binding = Verdict::new(Status::Later, "it belongs to a later page").into();
            }
        }
        let button = onward.or(form.save_button(&self.brief)).or(form.next_button());
        let action = match button {
            Some(button) if self.action.may_settle && (onward.is_some() || !self.may_name_more(form)) => {
                Verdict::node(button, "it takes the form further").into()
            }
            _ => self.press_enter(form).unwrap_or_else(|| self.ask()),
        };
        (bindings, action)
    }

    fn act_without_values(&self, lead: Option<Lead>) -> Decision {
        let page = Form { n: None, fields: Vec::new(), controls: self.controls.clone() };
        let here = leads::topic();
        let is_elsewhere = lead.as_ref().is_some_and(|lead| lead.node.role == "link" && !covers(&here, &lead.matched));
        if let Some(button) = self.confirmation().filter(|_| self.action.may_settle) {
            if let Some(setting) = self.setting(&page) {
                return setting;
            }
            return Verdict::node(&button, "it confirms what was just asked for").into();
        }
        // The inputs have gone with an earlier page, and a link to a new form would only start over.
        if self.is_under_way() {
            let nothing = || Verdict::new(Status::None, "no button finishes the form").into();
            return self.setting(&page).unwrap_or_else(|| if follows_instructions() { self.ask() } else { nothing() });
        }
        let switched = self.action.task.history.last().filter(|event| event.operation != "click");
        let switched = switched.and_then(|event| event.target.as_ref());
        if is_elsewhere && switched.is_none() {
            return self.follow(lead);
        }
        if let Some(setting) = self.setting(&page) {
            return setting;
        }
        let form = switched.map(|control| Form::new(control.form, control.n, &[], &self.controls));
        match form.as_ref().and_then(|form| form.save_button(&self.brief)) {
            Some(button) if self.action.may_settle => Verdict::node(button, "it saves the settings").into(),
            _ => self.follow(lead),
        }
    }

    /// The button of a page that asks "are you sure?", or that shows a wizard's entries for review.
    fn confirmation(&self) -> Option<Node> {
        let last = self.action.task.history.last()?.target.as_ref()?;
        let went_on = verbs::says(last, verbs::FORWARD);
        let appeared = self.action.task.last.as_ref()?.appeared.find().roles(&["button"]).all();
        let is_new =
            |control: &&Node| appeared.iter().any(|node| node.n == control.n) || (went_on && control.text == last.text);
        let new: Vec<Node> = self.controls.iter().filter(is_new).cloned().collect();
        if went_on {
            let form = Form { n: None, fields: Vec::new(), controls: new };
            let is_named = |button: &&Node| {
                verbs::name(button).iter().any(|term| self.brief.asks_to(term)) || verbs::says(button, verbs::SAVING)
            };
            return form.save_button(&self.brief).filter(is_named).or(form.next_button()).cloned();
        }
        let deed = verbs::name(last).into_iter().find(|term| self.brief.asks_to(term) && !verbs::is_plain(term));
        let agrees = |button: &Node| match &deed {
            Some(deed) => {
                verbs::says(button, verbs::AGREEING) || (verbs::name(button).contains(deed) && !self.is_reading_back())
            }
            None => self.is_reading_back() && verbs::says(button, &["confirm", "yes"]),
        };
        let mut agreeing = new.into_iter().filter(agrees).filter(|button| !verbs::says(button, verbs::DECLINING));
        agreeing.next().filter(|_| agreeing.next().is_none())
    }

    fn is_reading_back(&self) -> bool {
        self.action.task.phase.as_deref() == Some("readback")
    }

    fn setting(&self, form: &Form) -> Option<Decision> {
        let roles = ["checkbox", "switch", "radio", "option", "menuitemcheckbox"];
        let is_chosen_for_us = |node: &Node| self.written.iter().any(|field| Some(field.n) == node.parent);
        let mut all = find().roles(&roles).limit(MOST_CONTROLS).all();
        all.retain(|node| !node.is("covered") && !is_chosen_for_us(node));
        all.retain(|node| form.n.is_none() || node.form == form.n || node.role == "option");
        settings::next(&self.action, &self.brief, &self.controls, &all)
    }

    fn likeliest_form(&self) -> Option<(Form, usize)> {
        let mut forms = Form::all(&self.fields, &self.controls);
        forms.retain(|form| self.brief.searches() || !form.is_search());
        let rank = |form: Form| {
            let matches = placing::count(&placing::settle(&self.brief, self.inputs, &form));
            let has_button = form.save_button(&self.brief).or(form.next_button()).is_some();
            let topic = form.topic();
            let on_topic = self.brief.objects.iter().filter(|object| topic.contains(object)).count();
            ((matches, has_button, on_topic, form.fields.len()), form)
        };
        forms.into_iter().rev().map(rank).max_by_key(|(rank, _)| *rank).map(|(rank, form)| (form, rank.0))
    }

    /// A control that names what the task is about comes before a form that does not.
    fn leads_away(&self, lead: &Lead, form: &Form, is_usable: bool) -> bool {
        if form.save_button(&self.brief).is_some_and(|button| button.n == lead.node.n) {
            return false;
        }
        let topic = form.topic();
        let is_on_topic = covers(&topic, &lead.matched);
        let is_about_object = self.brief.objects.first().is_none_or(|object| topic.contains(object));
        match self.brief.alters() {
            true => !is_on_topic,
            false if is_on_topic => !is_usable && lead.has_verb && lead.node.form.is_none_or(|n| Some(n) != form.n),
            false => !is_usable || (lead.has_verb && !is_about_object),
        }
    }

    fn is_right_form(&self, form: &Form) -> Result<bool, Question> {
        let Some(heading) = form.foreign_heading(&self.brief) else { return Ok(true) };
        let id = format!("{}.form", self.action.draft.id);
        match self.action.answers.get(&id) {
            Some(answer) if follows_instructions() => Ok(answer.yes() >= RIGHT_FORM),
            Some(answer) => Ok(answer.yes() >= claim::HOLDS),
            None => {
                let task = &self.brief.sentence;
                let instructions =
                    format!("The task is: {task}\nIs the form headed {heading:?} the one for this task?");
                let statement = format!("New {}", self.brief.clauses[0].text.rsplit(' ').next().unwrap_or_default());
                Err(Question::yes_no(id, statement).instructions(instructions))
            }
        }
    }

    fn follow(&self, lead: Option<Lead>) -> Decision {
        match lead {
            Some(lead) if self.action.may_settle && (lead.is_exact || !follows_instructions()) => {
                Verdict::node(&lead.node, "its words are the task's").into()
            }
            _ => self.ask(),
        }
    }

    /// A lone field with no button is sent with Enter.
    fn press_enter(&self, form: &Form) -> Option<Decision> {
        let enter =
            self.action.draft.options().iter().find(|option| option.operation.as_deref() == Some("press-enter"))?;
        let has_button =
            form.controls.iter().any(|control| control.is("submit") || verbs::says(control, verbs::SAVING));
        let is_plain = self.action.may_settle && !has_button && self.written.len() == 1 && !self.has_values();
        is_plain.then(|| Verdict::decided(&enter.key, "the field has no button").into())
    }

    fn ask(&self) -> Decision {
        let (case, task) = (&self.action, &self.brief.sentence);
        match case.answers.get(&case.draft.id) {
            Some(answer) if answer.best == DONE => {
                return Verdict::new(Status::None, "the judge finds nothing left to do")
                    .probability(answer.probability(DONE))
                    .into();
            }
            Some(answer) => return pick::verdict(case, answer).into(),
            None if self.controls.is_empty() => {
                return Verdict::new(Status::None, "the page has no control left").into();
            }
            None => {}
        }
        let mut options = Vec::new();
        if follows_instructions() {
            options.extend(case.draft.options().iter().cloned());
            options.push(Alternative::new(DONE, "The task is already done."));
        }
        options.push(Alternative::new(pick::NONE, "No control brings the task closer."));
        let instructions = format!(
            "The task is: {task}\n{}\nWhich control should be used next? A button or link is clicked, a checkbox is \
             switched, and an option is chosen.",
            self.progress()
        );
        Question::new(&case.draft.id, task, Shape::Choice { pool: case.draft.pool(), options })
            .instructions(case.instructions(instructions))
            .into()
    }

    /// What code knows of the task so far, in sentences.
    fn progress(&self) -> String {
        let task = self.action.task;
        let names = |applied: bool| {
            let inputs = task.inputs.iter().filter(|input| input.applied == applied && !input.quoted);
            inputs.map(|input| input.name.as_str()).collect::<Vec<_>>().join(", ")
        };
        let clicks = task.history.iter().filter(|event| event.operation == "click");
        let clicked: Vec<String> = clicks.filter_map(|event| Some(event.target.as_ref()?.label())).collect();
        let facts = [
            ("Already entered: ", names(true)),
            ("Still to be entered, in a form that is not open yet: ", names(false)),
            ("Already clicked: ", clicked.join(", ")),
            (
                "The user's own check ",
                if task.until == Some(false) { "does not hold yet".into() } else { String::new() },
            ),
        ];
        facts.iter().filter(|(_, fact)| !fact.is_empty()).map(|(lead, fact)| format!("{lead}{fact}. ")).collect()
    }

    /// In "change the email of the user", the email is an input and the user is what to look for.
    fn objects(&self) -> Vec<String> {
        let values = self.action.task.inputs.iter().filter(|input| !input.quoted && self.brief.alters());
        let names: Vec<String> = values.flat_map(|input| terms(&bind::spaced(&input.name))).collect();
        self.brief.objects.iter().filter(|object| !names.contains(object)).cloned().collect()
    }

    /// Something is still to be typed.
    fn has_values(&self) -> bool {
        let only_names = |case: &Case| {
            let quote = self.brief.quotes.iter().find(|quote| case.draft.subject == format!("\"{}\"", quote.text));
            quote.is_some_and(|quote| !quote.is_value(&self.brief))
        };
        !self.inputs.iter().all(only_names)
    }

    fn is_under_way(&self) -> bool {
        self.action.task.inputs.iter().any(|input| input.applied && !input.saved)
    }

    /// "..., then save its contact person": the input is named by a clause that has a save of its own.
    fn belongs_to_later_save(&self, input: &Case) -> bool {
        let name = terms(&bind::spaced(&input.draft.subject));
        let saves = |clause: &&brief::Clause| {
            !clause.negated
                && (verbs::has(&clause.terms[..1], verbs::CREATING) || verbs::has(&clause.terms[..1], verbs::SAVING))
        };
        let names_it =
            |clause: &brief::Clause| name.iter().any(|term| clause.terms.contains(term) && !verbs::is_plain(term));
        let quotes_it = |clause: &brief::Clause| {
            let quote = self.brief.quotes.iter().find(|quote| input.draft.subject.contains(&quote.text));
            quote.is_some_and(|quote| clause.text.starts_with(&quote.before.join(" ")))
        };
        self.brief.clauses.iter().skip(1).filter(saves).any(|clause| names_it(clause) || quotes_it(clause))
    }

    /// The task has words that code could not place, and the form has switches that they may mean.
    fn may_name_more(&self, form: &Form) -> bool {
        let topic = form.topic();
        let unplaced = self.objects().iter().filter(|object| !topic.contains(object)).count();
        follows_instructions() && unplaced > 1 && form.controls.iter().any(|control| control.is_toggle())
    }

    fn all(&self, status: Status, why: &str) -> Vec<Decision> {
        vec![Verdict::new(status, why).into(); self.inputs.len()]
    }
}

fn inputs_first() -> Decision {
    Verdict::new(Status::Later, "the inputs come first").into()
}
