// Clicks and drags.
import { endEdit, follow, heldBy, isToggle, lookSoon } from "./edits.js";
import { notePointer, resetHovers } from "./hover.js";
import { parts, report } from "./link.js";
import { awaitReaction, settleReaction } from "./reaction.js";
import { isWritable, outline, pointedAt, readPage, spotOf, subjectOf } from "./subject.js";

/** A press that moves further, in pixels, is a drag. */
const SLIP = 8;

/**
 * @typedef {object} Press
 * @property {Element} hit
 * @property {Subject} subject
 * @property {Pointed} at
 * @property {Point} point
 * @property {string} outline
 * @property {Set<Node>} nodes What the page held then.
 * @property {Element | Text} [over] Where a drag has last been.
 */

/** @type {Press | undefined} The button is down. */
let down;
/** @type {Press[]} The last two that became clicks. */
let clicks = [];
/** @type {Pointed | undefined} What was last activated, by the pointer or a key. */
let activated;
/** @type {Pointed | undefined} The same, if that opened a file chooser. */
let chooser;

/** @param {MouseEvent} event */
export function pointOf(event) {
  return { x: event.clientX, y: event.clientY };
}

/** @param {MouseEvent} event */
function isOnScrollbar({ target, offsetX, offsetY }) {
  if (!(target instanceof Element) || target.clientWidth === 0) return false;
  const { clientHeight, clientWidth, scrollHeight, scrollWidth } = target;
  return (
    (scrollHeight > clientHeight && offsetX > clientWidth) || (scrollWidth > clientWidth && offsetY > clientHeight)
  );
}

/** @param {PointerEvent} event */
export function onPointerDown(event) {
  const point = pointOf(event);
  const hit = parts().elementAt(point);
  down = undefined;
  if (!hit || isOnScrollbar(event)) return;
  endEdit();
  settleReaction();
  notePointer(hit);
  const page = readPage();
  const subject = subjectOf(hit, point);
  if (subject.entry?.state?.includes("disabled")) return;
  const nodes = new Set(
    parts()
      .capturedEntries()
      .map((entry) => entry.node),
  );
  down = { hit, subject, point, nodes, at: pointedAt(page, subject.node), outline: outline() };
  if (isWritable(subject.entry) || subject.entry?.input === "select") follow(subject, down.at);
}

/**
 * A list that is sorted by dragging puts the dragged item under the pointer, so the place is the last other one.
 * @param {MouseEvent} event
 */
export function onMove(event) {
  if (!down) return;
  const { nodes, subject } = down;
  const { elementOf, isWithin } = parts();
  const point = pointOf(event);
  for (const under of document.elementsFromPoint(point.x, point.y)) {
    if (isWithin(under, elementOf(subject.node))) return;
    const { node } = subjectOf(under, point);
    if (!nodes.has(node) && getComputedStyle(under).position !== "static") continue;
    if (!isWithin(subject.node, node)) down.over = node;
    return;
  }
}

/**
 * A click on a control, by the pointer or a key.
 * @param {Subject} subject
 * @param {Pointed} at
 */
export function activate(subject, at) {
  activated = at;
  if (subject.entry?.input === "file" || subject.entry?.input === "select") return;
  report("pointer", { action: "click", at, isCertain: subject.isControl });
  if (isToggle(subject.entry)) follow(subject);
}

/**
 * The field that a press has given the focus to, as one on its frame or label does.
 * @param {Press} press
 */
function fieldReachedBy({ hit, subject }) {
  if (isWritable(subject.entry)) return subject.node;
  const focused = parts().focusedElement();
  const isField = focused && isWritable(parts().entryOf(focused)) && parts().reaches(focused, hit);
  return isField && (!subject.isControl || subject.entry?.role === "clickable") ? focused : undefined;
}

/** @param {Press} press */
function click(press) {
  const field = fieldReachedBy(press);
  if (field) {
    report("focus", { at: { ...press.at, spot: spotOf(field) } });
  } else {
    activate(press.subject, press.at);
    if (!press.subject.isControl) awaitReaction(press.outline);
  }
  clicks = field ? [] : [...clicks.slice(-1), press];
}

/** @param {MouseEvent} event `pointerup`, or the `drop` that ends a drag of HTML's own. */
export function onRelease(event) {
  onMove(event);
  const press = down;
  down = undefined;
  if (!press || event.button !== 0) return;
  const { x, y } = pointOf(event);
  const hasMoved = Math.hypot(x - press.point.x, y - press.point.y) > SLIP;
  const isDrop = event.type === "drop";
  const selects = !isDrop && getSelection()?.isCollapsed === false;
  if (!isDrop && (!hasMoved || (!press.over && press.subject.isControl))) {
    click(press);
  } else if (press.over && !selects && !isWritable(press.subject.entry)) {
    report("pointer", { action: { drag: spotOf(press.over) }, at: press.at, isCertain: isDrop });
    awaitReaction(press.outline);
  }
  lookSoon();
  resetHovers(press.hit);
}

export function onDoubleClick() {
  const [first, second] = clicks;
  if (!second || first.subject.node !== second.subject.node || isToggle(first.subject.entry)) return;
  report("pointer", { action: "double", at: first.at, isCertain: first.subject.isControl });
  if (!first.subject.isControl) awaitReaction(second.outline);
}

/**
 * The browser's own menu is no part of the page.
 * @param {Event} event
 */
export function onContextMenu(event) {
  const press = down;
  down = undefined;
  if (!press) return;
  report("pointer", { action: "right", at: press.at, isCertain: false });
  setTimeout(() => event.defaultPrevented && report("reacted"));
  resetHovers(press.hit);
}

/**
 * A script may pass a click on to a file field that is hidden.
 * @param {Event} event
 */
export function onAnyClick(event) {
  const [target] = event.composedPath();
  if (target instanceof HTMLInputElement && target.type === "file") chooser = activated;
}

/**
 * Reports the files of a field at what opened its chooser, and says whether that is known.
 * @param {HTMLInputElement} field
 */
export function reportFiles(field) {
  const at = chooser;
  chooser = undefined;
  if (at) report("edit", { at, held: heldBy({ node: field, isControl: true }) });
  return at !== undefined;
}
