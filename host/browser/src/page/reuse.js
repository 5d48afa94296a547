// On a large page, a row or list item in which nothing has changed is not read again.
import { changes } from "./changes.js";
import { given } from "./given.js";
import { labelOf } from "./names.js";
import { isNativeField } from "./roles.js";

const AS_SEEN = { visibilityProperty: true, opacityProperty: true };
/** Style sheets can be edited with no mutation, so each item's visibility is checked again after this long. */
const RECHECK_MS = 1000;
const CACHEABLE_TAGS = new Set(["tr", "li", "article", "p"]);

let lastRecheck = -Infinity;

/** @param {Element} element */
export function isCacheable(element) {
  return CACHEABLE_TAGS.has(element.localName) || element.hasAttribute("class") || element.hasAttribute("role");
}

/**
 * All that an item's entries take from the elements around it.
 * @param {Inherited} place
 */
export function inheritedKeyOf({ rendering, ...place }) {
  const { cursor, muted, decorative, disabled, inert, inGroup, inMenu, inRecord, announced, ground, date } = place;
  const looks = [rendering?.visible, rendering?.faded, rendering?.style.color, ground, given.controls];
  return [cursor, muted, decorative, disabled, inert, inGroup, inMenu, inRecord, announced, date, ...looks].join();
}

/** Whether this reading must check that every element of each cached item is still shown or hidden. */
export function needsRecheck() {
  const recheck = changes.restyled || performance.now() - lastRecheck > RECHECK_MS;
  if (recheck) lastRecheck = performance.now();
  changes.restyled = false;
  return recheck;
}

/**
 * Style rules and scripts change a page with no mutation, so what they can change is checked.
 * @typedef {{element: Element, seen: boolean, live: string | undefined}} Probe
 * @typedef {{entries: Entry[], inheritedKey: string, probes: Probe[], fields: Probe[]}} CachedItem
 */

/** @type {WeakMap<Element, CachedItem>} */
const cache = new WeakMap();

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
 * @param {Rendering | undefined} rendering
 * @returns {Probe}
 */
export function probe(element, rendering) {
  const isLive = isNativeField(element) || element.hasAttribute("aria-labelledby");
  const seen = rendering?.seen ?? element.checkVisibility(AS_SEEN);
  return { element, seen, live: isLive ? liveState(element) : undefined };
}

/**
 * @param {Element} element
 * @param {Omit<CachedItem, "fields">} reading
 */
export function cacheItem(element, reading) {
  cache.set(element, { ...reading, fields: reading.probes.filter(({ live }) => live !== undefined) });
  changes.items.add(element);
  changes.touched.delete(element);
}

/** @param {Element} element */
export function uncacheItem(element) {
  cache.delete(element);
  changes.items.delete(element);
}

/**
 * What was last read from an element, if that still holds.
 * @param {Element} element
 * @param {string} inheritedKey What it inherits from around it.
 * @param {boolean} recheck
 */
export function cachedEntries(element, inheritedKey, recheck) {
  const reading = cache.get(element);
  if (reading?.inheritedKey !== inheritedKey || changes.touched.has(element)) return undefined;
  for (const { element: part, seen, live } of recheck ? reading.probes : reading.fields) {
    if (part.checkVisibility(AS_SEEN) !== seen || (live !== undefined && live !== liveState(part))) return undefined;
  }
  return reading.entries;
}
