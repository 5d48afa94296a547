// On a large page, a row or list item in which nothing has changed is not read again.
import { changes } from "./changes.js";
import { labelOf } from "./names.js";
import { isNativeField } from "./roles.js";

const AS_SEEN = { visibilityProperty: true, opacityProperty: true };
/** Style sheets can be edited unseen, so no item is trusted for longer than this. */
const TRUSTED_MS = 1000;

let lastDoubt = -Infinity;

/** Whether this reading must check that every element of each kept item is still shown or hidden. */
export function isInDoubt() {
  const inDoubt = changes.restyled || performance.now() - lastDoubt > TRUSTED_MS;
  if (inDoubt) lastDoubt = performance.now();
  changes.restyled = false;
  return inDoubt;
}

/**
 * Style rules and scripts change a page with no mutation, so what they can change is checked.
 * @typedef {{element: Element, seen: boolean, live: string | undefined}} Probe
 * @typedef {{entries: Entry[], setting: string, probes: Probe[], fields: Probe[]}} Kept
 */

/** @type {WeakMap<Element, Kept>} */
const kept = new WeakMap();

/** @param {Element} element */
function liveState(element) {
  const own = isNativeField(element)
    ? [element.value, element.matches(":checked"), element.matches(":indeterminate")]
    : [];
  const chosen = element instanceof HTMLSelectElement ? [...element.selectedOptions].map((option) => option.index) : [];
  return [...own, ...chosen, labelOf(element)].join();
}

/**
 * @param {Element} element
 * @returns {Probe}
 */
export function probe(element) {
  const isLive = isNativeField(element) || element.hasAttribute("aria-labelledby");
  return { element, seen: element.checkVisibility(AS_SEEN), live: isLive ? liveState(element) : undefined };
}

/**
 * @param {Element} element
 * @param {Omit<Kept, "fields">} reading
 */
export function keep(element, reading) {
  kept.set(element, { ...reading, fields: reading.probes.filter(({ live }) => live !== undefined) });
  changes.items.add(element);
  changes.touched.delete(element);
}

/** @param {Element} element */
export function forget(element) {
  kept.delete(element);
  changes.items.delete(element);
}

/**
 * What was last read from an element, if that still holds.
 * @param {Element} element
 * @param {string} setting What it inherits from around it.
 * @param {boolean} inDoubt
 */
export function recall(element, setting, inDoubt) {
  const reading = kept.get(element);
  if (reading?.setting !== setting || changes.touched.has(element)) return undefined;
  for (const { element: part, seen, live } of inDoubt ? reading.probes : reading.fields) {
    if (part.checkVisibility(AS_SEEN) !== seen || (live !== undefined && live !== liveState(part))) return undefined;
  }
  return reading.entries;
}
