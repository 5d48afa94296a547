use strum::VariantNames;

use super::Shape::*;
use super::{Key, Shape, TEXTS, key, need};
use crate::FieldKind;

/// A kind of step: its own key, and the keys that only it may have beside it.
pub(crate) struct Verb {
    pub key: Key,
    pub beside: &'static [Key],
}

const fn verb(name: &'static str, shape: Shape, about: &'static str) -> Verb {
    Verb { key: need(name, shape, about), beside: &[] }
}

impl Verb {
    const fn beside(self, beside: &'static [Key]) -> Self {
        Self { beside, ..self }
    }
}

/// These may be written with no value.
pub(crate) const BARE: &[&str] = &["back", "reload"];

pub(crate) const VERBS: &[Verb] = &[
    verb("goto", Text, "Open a URL, which may be relative to the flow's").beside(STATUS),
    verb("back", Any, "Go back one page").beside(STATUS),
    verb("reload", Any, "Load the page again").beside(STATUS),
    verb("click", Text, "Click a target"),
    verb("dblclick", Text, "Double-click a target"),
    verb("rightclick", Text, "Right-click a target"),
    verb("hover", Text, "Move the pointer over a target"),
    verb("fill", Object(&[WRITE]), "Replace a field's value, and read it back"),
    verb("type", Object(&[WRITE]), "Replace a field's value key by key, and read it back"),
    verb("select", Object(&[SELECT]), "Pick one option or several"),
    verb("check", Text, "Turn a checkbox or a switch on"),
    verb("uncheck", Text, "Turn a checkbox or a switch off"),
    verb("form", MapOf(&TEXTS), "Set several controls by their labels, without submitting"),
    verb("press", Text, "Press a key, such as Enter or Control+A"),
    verb("upload", Object(&[UPLOAD]), "Give files to a file field"),
    verb("download", Object(&[DOWNLOAD]), "Click, and keep the file that follows"),
    verb("drag", Object(&[DRAG]), "Drag one target onto another"),
    verb("scroll", Text, "Scroll to a target, or to `top` or `bottom`"),
    verb("tab", Text, "`first`, `last`, `close`, or a part of a tab's title or URL"),
    verb("act", Text, "Carry out one instruction, and verify its outcome").beside(ACT),
    verb("expect", TEXTS, "Claims about the page, which a judge must find true"),
    verb("assert", Several(&Check), "Checks that code makes, repeated until the timeout"),
    verb("wait", CONDITION, "Wait until a claim or a check holds"),
    verb("ask", Text, "Ask a yes-or-no question, and keep the answer").beside(JUDGED),
    verb("choose", Object(&[CHOOSE]), "Pick one of several answers").beside(JUDGED),
    verb("rate", Object(&[RATE]), "Place something on a scale").beside(JUDGED),
    verb("extract", MapOf(&Either(&[Text, Object(&[FIELD])])), "Copy text from the page into a record").beside(EACH),
    verb("if", CONDITION, "Branch on a question or a check").beside(BRANCH),
    verb("for", Several(&Any), "Run steps for each element of a list, as ${item}").beside(BODY),
    verb("repeat", Object(&[REPEAT]), "Run steps until a check holds").beside(BODY),
    verb("goal", Either(&[Text, Object(&[GOAL])]), "Find a form, fill it, save it once and prove the save"),
    verb("include", Text, "Run the steps of another file").beside(WITH),
    verb("screenshot", Text, "Save a picture of the page to this file"),
];

pub(crate) const MODIFIERS: &[Key] = &[
    key("as", Text, "Keep the step's output under this name"),
    key("within", Text, "Look only inside this region"),
    key("timeout", Duration, "The longest wait for the page"),
    key("optional", Boolean, "Skip the step if its target is not found or not certain"),
    key("dialog", Either(&[Words(DIALOG_WORDS), Object(&[DIALOG])]), "The answer to a dialog that the step opens"),
    key("commit", Boolean, "Whether the step saves something that must not be saved twice"),
    key("rejected", Boolean, "Pass only if the site or the form refuses what the step sends"),
    key("threshold", Number, "The probability that the step needs"),
];

pub(crate) const CHECK: &[Key] = &[
    key("text", Text, "The page contains this; or the target's text equals it"),
    key("no_text", Text, "The page does not contain this"),
    key("url", Text, "The URL contains this"),
    key("title", Text, "The title contains this"),
    TARGET_OPTIONAL,
    key("value", Text, "The target's value equals this; or a text to test with `equals` or `matches`"),
    key("checked", Boolean, "Whether the target is checked"),
    key("enabled", Boolean, "Whether the target is enabled"),
    key("visible", Boolean, "Whether the target is visible"),
    key("count", Text, "How many elements the target matches"),
    key("equals", Text, "`value` equals this"),
    key("matches", Text, "`value` matches this regular expression"),
];

const CONDITION: Shape = Either(&[Text, Check]);
const TARGET: Key = need("target", Text, "A sentence, or css=SELECTOR");
const TARGET_OPTIONAL: Key = Key { required: false, ..TARGET };
const QUESTION: Key = need("question", Text, "The question");
const VOCABULARY: Key = key("vocabulary", Text, "The name of a list that a policy supplies");
const STATE: Key = key("state", Text, "Judge this text in place of the page");
const DECIDED: Key = key("actual", Either(&[Text, Object(&[ACTUAL])]), "What a person decided, for grading");

const STATUS: &[Key] = &[key("status", Integer, "The HTTP status that is expected")];
const ACT: &[Key] = &[key("value", Text, "The text to type or the option to pick")];
const JUDGED: &[Key] = &[STATE, DECIDED];
const EACH: &[Key] = &[key("each", Text, "Give a record for each row or card of this description")];
const BRANCH: &[Key] = &[key("then", Steps, "Run on yes"), key("else", Steps, "Run on no"), STATE, DECIDED];
const BODY: &[Key] = &[need("do", Steps, "The steps to run each time")];
const WITH: &[Key] = &[key("with", MapOf(&Any), "Values for the included steps")];

pub(crate) const DIALOG_WORDS: &[&str] = &["accept", "dismiss"];
pub(crate) const DIALOG: &[Key] = &[need("text", Text, "Accept a prompt with this text")];
pub(crate) const ACTUAL: &[Key] = &[TARGET];
pub(crate) const WRITE: &[Key] = &[TARGET, need("value", Text, "The new value")];
pub(crate) const SELECT: &[Key] = &[TARGET, need("value", TEXTS, "The option, or a list of options")];
pub(crate) const UPLOAD: &[Key] = &[TARGET, need("files", TEXTS, "Paths, relative to this file")];
pub(crate) const DOWNLOAD: &[Key] = &[TARGET, key("to", Text, "The file to write")];
pub(crate) const DRAG: &[Key] = &[need("source", Text, "What to drag"), TARGET];
pub(crate) const CHOOSE: &[Key] = &[
    QUESTION,
    key("options", Either(&[TEXTS, MapOf(&Text)]), "A list, or a map of key to description"),
    VOCABULARY,
    key("is", Text, "Fail unless this is the answer"),
];
pub(crate) const RATE: &[Key] = &[
    QUESTION,
    key("scale", TEXTS, "Labels, lowest first"),
    VOCABULARY,
    key("at_least", Text, "Fail below this label"),
];
pub(crate) const FIELD: &[Key] =
    &[need("description", Text, "What to copy"), key("type", Words(FieldKind::VARIANTS), "What to convert it to")];
pub(crate) const REPEAT: &[Key] =
    &[need("until", Check, "Stop when this holds"), need("max", Integer, "Fail after this many rounds")];
pub(crate) const GOAL: &[Key] = &[
    need("task", Text, "What to do, in a sentence"),
    key("values", Either(&[Text, MapOf(&Any)]), "What to enter; `row` takes every column of the data"),
    key("until", Check, "What proves that it is done"),
    key("max_steps", Integer, "The most actions that it may take"),
    key("private", Boolean, "`false` shows its values to judges, policies and reports"),
];
