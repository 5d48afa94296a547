// Where a pointer can reach an element, or what is in the way.
import { changes } from "./changes.js";
import { isDisabled } from "./describe.js";
import {
  boxOf,
  closest,
  elementAt,
  elementOf,
  idOf,
  inwards,
  isShown,
  isWithin,
  nextFrame,
  nodeOf,
  outwards,
  rangeOf,
} from "./dom.js";
import { labelsOf } from "./names.js";
import { capturedEntries, entriesAround, entryOf, hasChanged } from "./outline.js";
import { DIALOGS, isControlRole, isEditor, isNativeField, roleOf } from "./roles.js";
import { takesPresses } from "./shapes.js";
import { textOf } from "./text.js";

/** Shares of a box's width and height, in the order in which they are tried. */
const SPOTS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.06, 0.5],
  [0.94, 0.5],
  [0.06, 0.1],
  [0.94, 0.9],
];
const TINY = 5;

/**
 * The node of a target, if it is still what was reviewed.
 * @param {Target} target
 * @param {Node[]} [others] More nodes that must not have changed.
 * @returns {Element | Text | Obstacle}
 */
export function resolve({ id, reviewed }, others = []) {
  const node = nodeOf(id);
  const seen = reviewed === null ? null : nodeOf(reviewed);
  if (!node || seen === undefined) return { obstacle: "gone" };
  if (!surfacesOf(node).some(isShown)) return { obstacle: "hidden" };
  return seen && hasChanged([seen, ...others]) ? { obstacle: "changed" } : node;
}

/** @param {Element} element */
function isTiny(element) {
  const { width, height } = boxOf(element);
  return width < TINY || height < TINY;
}

/**
 * The box that a person takes for a field: the wrapper that draws its border, placeholder and decoration.
 * @param {Element} field
 */
export function frameOf(field) {
  const tiny = isTiny(field);
  const tallest = boxOf(field).height + 40;
  let frame = field;
  for (const outer of [...outwards(field)].slice(1, 6)) {
    const isSingle =
      outer.querySelectorAll("input:not([type=hidden], [aria-hidden=true]), select, textarea").length <= 1;
    if (outer === document.body || outer instanceof HTMLFormElement || !isSingle) break;
    if (boxOf(outer).height > tallest && !(tiny && isTiny(frame))) break;
    frame = outer;
  }
  return frame;
}

/**
 * The elements on which a press reaches a node, the best first.
 * @param {Element | Text} node
 * @returns {Element[]}
 */
function surfacesOf(node) {
  const element = elementOf(node);
  if (element instanceof HTMLOptionElement) return [element.closest("select") ?? element];
  if (!isNativeField(element) && !isEditor(element)) return [element];
  const labels = labelsOf(element);
  if (!isShown(element)) return element.matches("[type=checkbox], [type=radio], [type=file]") ? labels : [];
  const standIn = isTiny(element)
    ? closest(element, (outer) => !isTiny(outer) && isWithin(outer, frameOf(element)))
    : undefined;
  const isToggle = element.matches("[type=checkbox], [type=radio]");
  // A wrapper that takes the click itself may cancel the one that a label passes on.
  if (standIn && takesPresses(standIn) && !labels.some((label) => standIn.contains(label))) return [standIn, ...labels];
  return [...(isTiny(element) ? [] : [element]), ...(isToggle ? labels : []), standIn ?? element];
}

/**
 * The one control that a wrapper with nothing else in it stands for.
 * @param {Element} element
 */
export function soleControlIn(element) {
  if (isControlRole(roleOf(element))) return undefined;
  const inside = [];
  for (const inner of inwards(element)) {
    const entry = entryOf(inner);
    if (entry?.actionable && inside.push(entry) > 1) return undefined;
  }
  const control = inside[0] && elementOf(inside[0].node);
  return control && [textOf(control), inside[0].text].includes(textOf(element)) ? control : undefined;
}

/**
 * Whether a press on `hit` goes to the node, and to no other control on its way.
 * @param {Element | Text} node
 * @param {Element | null} hit
 * @param {boolean} [anywhere] Controls inside the node count as the node.
 */
export function reaches(node, hit, anywhere) {
  const element = elementOf(node);
  const isField = isNativeField(element) || isEditor(element);
  const zones = isField
    ? [element, ...labelsOf(element), ...(element.matches("[type=submit], [type=button]") ? [] : [frameOf(element)])]
    : [element];
  for (const outer of outwards(hit)) {
    if (zones.includes(outer)) return true;
    if (!anywhere && isControlRole(roleOf(outer)) && !isEditor(element) && outer !== soleControlIn(element)) {
      // The checkbox that is drawn in an option is a part of it.
      if (!(
        outer.matches("[type=checkbox], [type=radio]") &&
        isControlRole(roleOf(element)) &&
        isWithin(outer, element)
      ))
        return false;
    }
    if (isField && !isWithin(outer, element) && getComputedStyle(outer).position === "fixed") return false;
  }
  return false;
}

/**
 * @param {Element | Text} node
 * @returns {DOMRect[]}
 */
function boxesOf(node) {
  const run = entryOf(node)?.run ?? (node instanceof Text ? [node, node] : undefined);
  const ofText = run?.[0].isConnected ? [...rangeOf(run).getClientRects()].slice(0, 3) : [];
  const own =
    node instanceof Text
      ? []
      : surfacesOf(node)
          .filter(isShown)
          .flatMap((surface) => [...surface.getClientRects()].slice(0, 3));
  const boxes = [...ofText, ...own].filter((box) => box.width > 0 && box.height > 0);
  if (boxes.length > 0 || node instanceof Text) return boxes;
  // An element whose content floats, or that has `display: contents`, has no box of its own.
  const range = new Range();
  range.selectNodeContents(node);
  return [...range.getClientRects()].filter((box) => box.width > 0 && box.height > 0).slice(0, 3);
}

/** @param {DOMRect} box */
function spotsIn(box) {
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
  return width > 0 && height > 0 ? SPOTS.map(([x, y]) => ({ x: left + width * x, y: top + height * y })) : [];
}

/**
 * @param {Element | Text} node
 * @param {Element | null} hit
 * @returns {Obstacle}
 */
export function coveredBy(node, hit) {
  const isApart = (/** @type {Node} */ other) => !isWithin(node, other);
  const dialogs = capturedEntries().filter(
    (entry) => DIALOGS.has(entry.role) && isApart(entry.node) && isShown(elementOf(entry.node)),
  );
  if (!hit || !isApart(hit)) {
    const isInert =
      closest(node, (outer) => outer.hasAttribute("inert")) ||
      getComputedStyle(elementOf(node)).pointerEvents === "none";
    const dialog = dialogs.at(-1);
    if (isInert && dialog) return { obstacle: "covered", by: idOf(dialog.node), description: dialog.text };
    return { obstacle: isInert ? "disabled" : "hidden" };
  }
  const around = entriesAround(hit).filter((entry) => isApart(entry.node));
  const layer =
    [...outwards(hit)]
      .filter(isApart)
      .findLast((outer) => /fixed|absolute|sticky/.test(getComputedStyle(outer).position)) ?? hit;
  const inLayer = () => capturedEntries().find((entry) => isWithin(entry.node, layer));
  // A backdrop is often an empty element beside its dialog.
  const besideLayer = () =>
    capturedEntries().findLast(
      ({ node: other, role }) =>
        role === "group" && isApart(other) && other instanceof Element && getComputedStyle(other).position === "fixed",
    );
  const cover =
    around.find((entry) => DIALOGS.has(entry.role)) ??
    dialogs.findLast((entry) => isWithin(entry.node, layer)) ??
    around.at(-1) ??
    inLayer() ??
    dialogs.at(-1) ??
    besideLayer();
  const description = cover?.text || textOf(cover ? elementOf(cover.node) : layer);
  return { obstacle: "covered", by: cover && idOf(cover.node), description: description.toWellFormed() };
}

/** @param {Element} element */
async function isMoving(element) {
  const isAnimated = () =>
    [...outwards(element)].some((outer) =>
      outer.getAnimations().some((animation) => animation.playState === "running"),
    );
  if (performance.now() - changes.lastAt > 30 && !isAnimated()) return false;
  await nextFrame();
  const before = boxOf(element);
  await nextFrame();
  const after = boxOf(element);
  return (
    Math.hypot(
      after.left + after.right - before.left - before.right,
      after.top + after.bottom - before.top - before.bottom,
    ) > 2
  );
}

/**
 * @param {Element | Text} node
 * @param {ScrollLogicalPosition} block
 */
export function scrollTo(node, block) {
  const surface = surfacesOf(node).find(isShown);
  const drawn = closest(surface ?? node, (outer) => outer.getClientRects().length > 0);
  drawn?.scrollIntoView({ block, inline: block === "center" ? "nearest" : "center", behavior: "instant" });
}

/**
 * @typedef {object} Needs
 * @property {boolean} enabled
 * @property {boolean} steady
 * @property {boolean} anywhere
 * @property {number} count How many points are wanted.
 * @property {ScrollLogicalPosition | null} scroll
 */

/**
 * Points in the window at which a press reaches the target.
 * @param {Target} target
 * @param {Needs} needs
 * @returns {Promise<{points: Point[]} | Obstacle>}
 */
export async function aim(target, { enabled, steady, anywhere, count, scroll }) {
  let node = resolve(target);
  if (!(node instanceof Node)) return node;
  if (enabled && isDisabled(elementOf(node))) return { obstacle: "disabled" };
  if (scroll) scrollTo(node, scroll);
  if (steady) {
    const count = changes.count;
    if (scroll) await nextFrame();
    if (await isMoving(elementOf(node))) return { obstacle: "moving" };
    if (changes.count !== count) node = resolve(target);
    if (!(node instanceof Node)) return node;
  }
  const points = [];
  let cover = null;
  for (const point of boxesOf(node).flatMap(spotsIn)) {
    const hit = elementAt(point);
    if (!reaches(node, hit, anywhere)) cover ??= hit;
    else if (points.push(point) >= count) break;
  }
  return points.length > 0 ? { points } : coveredBy(node, cover);
}

/**
 * Takes points of a frame into this document, and keeps those at which the frame can be reached.
 * @param {Element} frame
 * @param {Point[]} inner
 * @param {boolean} anywhere
 * @returns {{points: Point[]} | Obstacle}
 */
export function throughFrame(frame, inner, anywhere) {
  if (!(frame instanceof HTMLElement) || !isShown(frame)) return { obstacle: "hidden" };
  let turn = new DOMMatrix();
  for (const outer of outwards(frame)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(outer);
    const parts = [
      rotate === "none" ? "" : `rotate(${rotate.split(" ").at(-1)})`,
      scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2)})`,
    ];
    turn = new DOMMatrix(`scale(${zoom}) ${parts.join(" ")} ${transform === "none" ? "" : transform}`).multiply(turn);
  }
  // However it is turned or scaled, the middle of its bounding box is its own middle.
  const box = boxOf(frame);
  const style = getComputedStyle(frame);
  const left = frame.clientLeft + parseFloat(style.paddingLeft) - frame.offsetWidth / 2;
  const top = frame.clientTop + parseFloat(style.paddingTop) - frame.offsetHeight / 2;
  const mapped = inner.map(({ x, y }) => ({
    x: box.left + box.width / 2 + turn.a * (x + left) + turn.c * (y + top),
    y: box.top + box.height / 2 + turn.b * (x + left) + turn.d * (y + top),
  }));
  const points = mapped.filter((point) => anywhere || elementAt(point) === frame);
  return points.length > 0 ? { points } : coveredBy(frame, mapped.map(elementAt).find(Boolean) ?? null);
}

/**
 * The middle of what shows of a node, whatever lies over it.
 * @param {Element | Text} node
 */
export function middleOf(node) {
  const [point] = spotsIn(boxOf(node instanceof Text ? [node, node] : node));
  return point;
}
