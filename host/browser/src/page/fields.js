// Focusing fields, and setting those that take no typed text.
import { resolve } from "./aim.js";
import { isDisabled, isReadonly, valueOf } from "./describe.js";
import { boxOf, closest, elementOf, focusedElement, inwards, isShown, isWithin, nodeOf } from "./dom.js";
import { isEditor, roleOf } from "./roles.js";

const SET_BY_VALUE = new Set(["date", "time", "datetime-local", "month", "week", "range", "color"]);
const TAKE_NO_TEXT = new Set(["checkbox", "radio", "file", "submit", "button", "reset", "image", "hidden"]);

/** @param {Element} element */
function takesText(element) {
  return element instanceof HTMLInputElement ? !TAKE_NO_TEXT.has(element.type) : element instanceof HTMLTextAreaElement || isEditor(element);
}

/**
 * The field that a target stands for: itself, its label's, the editor around it, or the only one inside it.
 * @param {Element | Text} node
 * @param {(element: Element) => boolean} fits
 */
export function fieldOf(node, fits = takesText) {
  const element = elementOf(node);
  const own = closest(element, fits) ?? element.closest("label")?.control;
  if (own) return fits(own) ? own : undefined;
  const inside = [...inwards(element)].filter((inner) => fits(inner) && (fits !== takesText || isShown(inner)));
  return inside.length === 1 ? inside[0] : undefined;
}

/** @param {Element} element */
export function takeFocus(element) {
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
  return isWithin(focusedElement(), element);
}

/** @param {Element} field */
function announce(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Focuses a field and selects what it holds, or sets it outright if it takes no typed text.
 * @param {Target} target
 * @param {string} text
 * @returns {Obstacle | {set: boolean, editor?: boolean, length?: number}}
 */
export function beginWriting(target, text) {
  const node = nodeOf(target.id);
  if (!node) return { obstacle: "gone" };
  const field = fieldOf(node);
  if (!field) return { obstacle: "wrong-control" };
  if (isDisabled(field)) return { obstacle: "disabled" };
  if (field instanceof HTMLInputElement && SET_BY_VALUE.has(field.type)) {
    if (isReadonly(field)) return { obstacle: "readonly" };
    const trial = Object.assign(document.createElement("input"), { type: field.type, value: text });
    const isValid = field.type === "range" ? text !== "" && Number.isFinite(Number(text)) : trial.value !== "" || text === "";
    if (!isValid) return { obstacle: "bad-value" };
    takeFocus(field);
    field.value = text;
    announce(field);
    return { set: true };
  }
  // Some fields are read-only until they have the focus, to keep autofill out.
  const hasFocus = takeFocus(field);
  if (isReadonly(field)) return { obstacle: "readonly" };
  if (!hasFocus) return { obstacle: "unfocusable" };
  const native = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (native) field.select();
  else getSelection()?.selectAllChildren(field);
  // A code editor takes its keys in a text area that holds none of its text.
  const isProxy = field instanceof HTMLTextAreaElement && (boxOf(field).width < 20 || getComputedStyle(field).opacity === "0");
  return { set: false, editor: !native || isProxy, length: valueOf(field, roleOf(field))?.length ?? 0 };
}

export function focusedLength() {
  const field = focusedElement();
  return (field && valueOf(field, roleOf(field))?.length) ?? 0;
}

export function leaveField() {
  const field = focusedElement();
  if (field instanceof HTMLElement) field.blur();
}

/**
 * @param {Target} target
 * @param {number[]} ids
 * @returns {Obstacle | {}}
 */
export function chooseOptions(target, ids) {
  const options = ids.map(nodeOf).filter((option) => option instanceof HTMLOptionElement);
  if (options.length < ids.length) return { obstacle: "gone" };
  const node = resolve(target, options);
  if (!(node instanceof Node)) return node;
  const select = fieldOf(node, (element) => element instanceof HTMLSelectElement);
  if (!(select instanceof HTMLSelectElement) || (options.length !== 1 && !select.multiple)) return { obstacle: "wrong-control" };
  if (!options.every((option) => select.contains(option))) return { obstacle: "changed" };
  if (isDisabled(select)) return { obstacle: "disabled" };
  if (options.some((option) => option.matches(":disabled"))) return { obstacle: "option-disabled" };
  takeFocus(select);
  if (select.multiple) for (const option of select.options) option.selected = options.includes(option);
  else select.selectedIndex = options[0].index;
  announce(select);
  return {};
}
