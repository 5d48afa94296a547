// Keys that do more than to write text.
import { beginEdit, dropEdit, endEdit, heldBy, isEditing, isToggle, lookSoon } from "./edits.js";
import { resetHovers } from "./hover.js";
import { parts, report } from "./link.js";
import { activate } from "./pointer.js";
import { settleReaction } from "./reaction.js";
import { isWritable, pointedAt, readPage, subjectOf } from "./subject.js";

const NO_KEYS = new Set(["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "Dead", "Process", "Unidentified"]);
/** In a field of one line, a page may take these for its list of suggestions. */
const LIST_KEYS = new Set(["ArrowDown", "ArrowUp", "Tab"]);
const FIELDS = "textarea, input, [role=textbox], [role=spinbutton], [role=slider]";
const NO_TEXT = "[type=checkbox], [type=radio], [type=file], [type=submit], [type=button], [type=reset], [type=image]";
const STEPPED = "[type=number], [type=range], [role=spinbutton], [role=slider]";
/** Enter and Space act on one of their items, and not on them. */
const COMPOSITES = new Set(["combobox", "listbox", "menu", "grid", "tree"]);

/** @type {string[]} The presses of Tab since the last gesture. They matter only to a key that follows. */
let tabs = [];
/** @type {Element | undefined} The field that has the focus in a replay too. */
let keyedField;

export function forgetFocus() {
  [tabs, keyedField] = [[], undefined];
}

/** @param {KeyboardEvent} event */
function chordOf({ key, ctrlKey, altKey, metaKey, shiftKey }) {
  const isShifted = shiftKey && (key.length > 1 || ctrlKey || altKey || metaKey);
  const held = [ctrlKey && "Control", altKey && "Alt", metaKey && "Meta", isShifted && "Shift"];
  return [...held.filter(Boolean), key === " " ? "Space" : key].join("+");
}

/** @param {KeyboardEvent} event */
function press(event) {
  endEdit();
  settleReaction();
  for (const key of [...tabs.splice(0), chordOf(event)]) report("key", { key });
  resetHovers();
}

/**
 * @param {KeyboardEvent} event
 * @param {() => void} action
 */
function ifPageTakes(event, action) {
  setTimeout(() => event.defaultPrevented && action());
}

/**
 * @param {KeyboardEvent} event
 * @param {Element} field
 */
function pressIn(event, field) {
  if (!isEditing(field) && keyedField !== field && field.isConnected) {
    const page = readPage();
    report("focus", { at: pointedAt(page, subjectOf(field).node) });
  }
  [tabs, keyedField] = [[], field];
  press(event);
}

/**
 * Enter in an editor is a line break, unless the page takes the text, as a chat does.
 * @param {KeyboardEvent} event
 * @param {Element} field
 */
function enterInEditor(event, field) {
  const text = () => String(Object.values(heldBy({ node: field, isControl: true }))[0]).trim();
  const [before, wasEditing] = [text(), isEditing(field)];
  ifPageTakes(event, () => {
    const isUntouched =
      field instanceof HTMLTextAreaElement && field.value.trim() === before && !field.value.endsWith("\n");
    if (!before || !(text() === "" || !field.isConnected || (isUntouched && !parts().editorBoxOf(field)))) return;
    if (wasEditing) keyedField = field;
    dropEdit();
    pressIn(event, field);
  });
}

/**
 * @param {KeyboardEvent} event
 * @param {Element} field
 */
function keyInField(event, field) {
  const { key } = event;
  const isLine = field instanceof HTMLInputElement;
  const isCommand = event.ctrlKey || event.metaKey;
  if (key === "Escape" || (key === "Enter" && (isLine || isCommand))) return pressIn(event, field);
  if ((isCommand && key === "s") || (isLine && LIST_KEYS.has(key) && !field.matches(STEPPED)))
    ifPageTakes(event, () => pressIn(event, field));
  if (key === "Tab" && isLine) return void tabs.push(chordOf(event));
  if (keyedField !== field) forgetFocus();
  beginEdit(field);
  if (key === "Enter" && !event.shiftKey) enterInEditor(event, field);
  lookSoon();
}

/**
 * @param {KeyboardEvent} event
 * @param {Element} focused
 */
function keyOnControl(event, focused) {
  const page = readPage();
  const subject = subjectOf(focused);
  const { entry } = subject;
  const isEnter = event.key === "Enter";
  if (isEnter && isToggle(entry)) return press(event);
  const takesKey =
    entry?.actionable && !isWritable(entry) && !COMPOSITES.has(entry.role) && (isEnter || entry.role !== "link");
  if (!takesKey || entry.node !== focused) return ifPageTakes(event, () => press(event));
  endEdit();
  settleReaction();
  forgetFocus();
  activate(subject, pointedAt(page, subject.node));
  lookSoon();
  resetHovers(focused);
}

/** @param {KeyboardEvent} event */
export function onKeyDown(event) {
  const focused = parts().focusedElement();
  const { key } = event;
  if (!focused || !key || event.isComposing || NO_KEYS.has(key)) return;
  const isEditor = focused instanceof HTMLElement && focused.isContentEditable;
  if (isEditor || (focused.matches(FIELDS) && !focused.matches(NO_TEXT))) return keyInField(event, focused);
  if (key === "Tab") return void tabs.push(chordOf(event));
  if (focused instanceof HTMLSelectElement) return;
  if (key === "Escape") return press(event);
  if (key === "Enter" || key === " ") return keyOnControl(event, focused);
  // A custom element may hide a field, and a letter may then be a part of a password.
  if (key.length > 1 || !focused.localName.includes("-")) ifPageTakes(event, () => press(event));
}
