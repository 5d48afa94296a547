// Which controls show only because the pointer has rested on something.
import { parts } from "./link.js";

const RECORDS = "tr, li, article, [role=row], [role=listitem]";
const WATCHED = `a, button, input, select, textarea, [role], [onclick], [tabindex], ${RECORDS}`;
const MOST_WATCHED = 20_000;
/** How far a menu may lie from what opens it, in pixels. */
const NEAR = 32;
const MOST_LEVELS = 4;
/** What shows within this many milliseconds of a click or a key is taken for its effect. */
const EFFECT_TIME = 300;

/** @type {WeakMap<Element, boolean>} Whether each showed at the last look. */
const showed = new WeakMap();
/** @type {WeakMap<Element, Element>} */
let revealers = new WeakMap();
/** @type {Element | undefined} */
let hovered;
/** @type {Element | undefined} */
let pressed;

/**
 * @param {Element} one
 * @param {Element} other
 */
function areNear(one, other) {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) <= NEAR;
}

/** @param {Element} element */
function floatingLayerOf(element) {
  return parts().closest(element, (outer) => /absolute|fixed/.test(getComputedStyle(outer).position));
}

/** Gives the elements that have come to show since the last look, each with whether it was there and hidden. */
function look() {
  /** @type {Map<Element, boolean>} */
  const appeared = new Map();
  const all = document.querySelectorAll(WATCHED);
  for (const element of all.length > MOST_WATCHED ? [] : all) {
    const shows = element.checkVisibility({ visibilityProperty: true });
    if (shows && !showed.get(element)) appeared.set(element, showed.has(element));
    if (!shows) revealers.delete(element);
    showed.set(element, shows);
  }
  return appeared;
}

/**
 * @param {Element} element
 * @param {Map<Element, boolean>} appeared
 * @param {Element[]} suspects
 */
function revealerOf(element, appeared, suspects) {
  const { closest, isWithin } = parts();
  const layer = floatingLayerOf(element);
  if (!appeared.get(element) && !layer) return undefined;
  const isNew = (/** @type {Element} */ other) => closest(other, (outer) => appeared.has(outer)) !== undefined;
  const record = closest(element, (outer) => outer.matches(RECORDS) && !isNew(outer));
  if (layer && pressed?.isConnected && areNear(pressed, layer) && !record) return undefined;
  const isTrigger = (/** @type {Element} */ suspect) =>
    !isNew(suspect) &&
    !isWithin(element, suspect) &&
    (record ? isWithin(suspect, record) : layer && !isWithin(suspect, layer) && areNear(suspect, layer));
  return (
    suspects.find(isTrigger) ??
    (appeared.get(element) && isWithin(hovered ?? null, record ?? element) ? record : undefined)
  );
}

/**
 * To be called as the pointer comes to an element, and as it is pressed. A style rule shows a menu before the event
 * and a script does so after it, so the cause is this element or the one before.
 * @param {Element} element
 */
export function notePointer(element) {
  const suspects = [element, hovered ?? []].flat();
  hovered = element;
  const appeared = look();
  for (const shown of appeared.keys()) {
    const revealer = revealerOf(shown, appeared, suspects);
    if (revealer) revealers.set(shown, revealer);
  }
}

/**
 * After a gesture, or once the page has loaded: what shows now needs no hovering.
 * @param {Element} [element] What was pressed.
 */
export function resetHovers(element) {
  pressed = element;
  revealers = new WeakMap();
  const resting = hovered;
  setTimeout(look);
  setTimeout(() => hovered === resting && look(), EFFECT_TIME);
}

/**
 * What the pointer must rest on for a node to show, from the outside in.
 * @param {Node} node
 */
export function hoversFor(node) {
  /** @type {Element[]} */
  const hovers = [];
  for (let inner = node; hovers.length < MOST_LEVELS; inner = hovers[0]) {
    const revealed = parts().closest(inner, (outer) => revealers.has(outer));
    const revealer = revealed && revealers.get(revealed);
    if (!revealer?.isConnected || hovers.includes(revealer)) break;
    hovers.unshift(revealer);
  }
  return hovers;
}
