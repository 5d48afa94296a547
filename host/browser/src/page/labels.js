// How a text reads and lies, as the label of a control to which nothing ties it.
import { isGrey } from "./colours.js";
import { boxOf, closest, elementOf, isWithin } from "./dom.js";

const LONGEST_NAME = 60;
/** A label after or under its control lies closer than this. */
const CLOSE = 24;

/** @param {Entry} entry */
export const boxOfEntry = (entry) => boxOf(entry.run ?? elementOf(entry.node));

/**
 * @param {DOMRect} one
 * @param {DOMRect} other
 */
export const shareLine = (one, other) => one.top < other.bottom && other.top < one.bottom;

/**
 * @param {DOMRect} one
 * @param {DOMRect} other
 */
const shareColumn = (one, other) => one.left < other.right && other.left < one.right;

/** @param {Entry} text */
export function isInLabel({ run, node }) {
  return elementOf(run?.[0] ?? node).closest("label") !== null;
}

/**
 * A sentence or a complaint tells the reader something, and names nothing. A question may be a name.
 * @param {Entry} entry
 */
export function isInstruction(entry) {
  const { text, state } = entry;
  if (isInLabel(entry) || /[?？:：*]$/.test(text)) return false;
  const isSentence = /[。！]$/.test(text) || (/[.!]$/.test(text) && text.split(" ").length >= 4);
  return isSentence || text.length > LONGEST_NAME || (state?.includes("alarming") === true && text.includes(" "));
}

/**
 * A drawn placeholder starts inside its field, and floats to the field's top edge when that is filled. A unit or a
 * currency sign lies there too, but is shorter.
 * @param {Entry} text
 * @param {DOMRect} field
 */
export function floatsOver(text, field) {
  if (!/\p{L}{3}|\p{Lo}{2}/u.test(text.text) || text.text.includes("://")) return false;
  const box = boxOfEntry(text);
  const isRtl = getComputedStyle(elementOf(text.node)).direction === "rtl";
  const inset = isRtl ? field.right - box.right : box.left - field.left;
  return (
    inset > -CLOSE &&
    inset < field.width / 3 &&
    shareColumn(box, field) &&
    box.top < field.bottom - 4 &&
    box.bottom > field.top - CLOSE
  );
}

/**
 * @param {DOMRect} text
 * @param {DOMRect} control
 */
export function liesUnder(text, control) {
  return shareColumn(text, control) && text.top > control.bottom - 4 && text.top - control.bottom < CLOSE;
}

/**
 * @param {DOMRect} text
 * @param {DOMRect} control
 */
export function liesBeside(text, control) {
  return shareLine(text, control) && Math.max(text.left - control.right, control.left - text.right) < CLOSE;
}

/** @param {Entry} entry */
export function toolbarOf({ node }) {
  return elementOf(node).closest("[role=toolbar], [class*=toolbar i]:not(body, :has(textarea, [contenteditable]))");
}

/**
 * A box that shows its text at one side and leaves room at the other, as a dropdown does and a button does not.
 * @param {Entry} entry
 */
export function looksLikeDropdown({ node, run }) {
  if (!run || !(node instanceof Element)) return false;
  const style = getComputedStyle(node);
  if (style.borderBottomStyle === "none" && style.boxShadow === "none" && !node.hasAttribute("aria-expanded"))
    return false;
  const [box, text] = [boxOf(node), boxOf([run[0], run[0]])];
  return box.height < 64 && Math.abs(box.right - text.right - (text.left - box.left)) > 20;
}

/**
 * A dropdown's placeholder or choice, or an editor's line number.
 * @param {Entry} field
 * @param {Entry} text
 */
export function isDrawnIn(field, text) {
  if (field.input === "editor") return elementOf(text.node).closest("[aria-hidden=true]") !== null;
  if (field.role !== "combobox" || field.input === "select") return false;
  const border = closest(
    field.node,
    (outer) => getComputedStyle(outer).borderBottomStyle !== "none" && boxOf(outer).width > 20,
  );
  return (
    border !== undefined &&
    boxOf(border).height < 64 &&
    isWithin(text.node, border) &&
    !elementOf(text.node).closest("label")
  );
}

/**
 * Grey words that lie on an empty field. A dropdown draws its choice in the same place, in a stronger colour.
 * @param {Entry} field
 * @param {Entry | undefined} text
 */
export function isPlaceholderOf(field, text) {
  if (!text?.run || !["text", "clickable"].includes(text.role) || !field.state?.includes("empty")) return false;
  const box = boxOf(elementOf(field.node));
  const isOnIt = shareLine(boxOfEntry(text), box) && floatsOver(text, box);
  return isOnIt && isGrey(getComputedStyle(elementOf(text.run[0])).color);
}

/**
 * The legend of a group whose only field to write in is this one, with nothing but tabs and tools before it.
 * @param {Entry[]} entries
 * @param {number} index
 * @param {number} reach
 */
export function legendOver(entries, index, reach) {
  const isTool = (/** @type {Entry} */ { role, text }) =>
    ["link", "button", "clickable", "tab"].includes(role) || (!text && role !== "textbox");
  const group = entries.slice(Math.max(0, index - reach), index).findLast((entry) => !isTool(entry));
  if (group?.role !== "group" || !(group.node instanceof HTMLFieldSetElement)) return undefined;
  const fields = group.node.querySelectorAll("textarea, select, input:not([type=checkbox], [type=hidden], [type=file])");
  return fields.length <= 1 && isWithin(entries[index].node, group.node) ? group.text : undefined;
}
