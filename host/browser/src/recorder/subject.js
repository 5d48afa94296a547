// What a gesture is aimed at, and the document as it is before the page has heard of that gesture.
import { hoversFor } from "./hover.js";
import { agent, parts } from "./link.js";
import { selectorOf } from "./selector.js";

const WRITABLE_ROLES = new Set(["textbox", "searchbox", "spinbutton", "slider"]);
/** How many times wider than its icon the element may be that is taken for its button. */
const HOLDER_WIDTHS = 5;
const TAKE_NO_TEXT = new Set(["select", "file", "checkbox", "radio"]);

/** Reads the whole document now. The host could not do so in time: a click may be the end of its page. */
export function readPage() {
  // A field stays a password once it has been seen as one, though it may be empty now.
  for (const field of document.querySelectorAll("input[type=password]")) parts().isPassword(field);
  return agent().capture(-1);
}

/** What the last reading says, less where things lie. */
export function outline() {
  const lines = parts()
    .capturedEntries()
    .map(({ role, text, value, state }) => [role, text, value, state].join("\t"));
  return [location.href, ...lines].join("\n");
}

/** @param {Entry | undefined} entry */
export function isWritable(entry) {
  return !!entry && (WRITABLE_ROLES.has(entry.role) || (!!entry.input && !TAKE_NO_TEXT.has(entry.input)));
}

/**
 * @param {Element} hit
 * @param {Point} [point]
 */
function textIn(hit, point) {
  const { boxOf, capturedEntries, containsPoint, elementOf, isWithin } = parts();
  const isAtHit = (/** @type {Entry} */ { role, run }) =>
    role === "text" && run?.some((piece) => hit.contains(piece) || isWithin(hit, elementOf(piece)));
  const texts = capturedEntries().filter(isAtHit);
  if (!point) return texts[0];
  return texts.find(({ run }) => run && containsPoint(boxOf(run), point));
}

/**
 * An icon has less to be known by than the element that holds it.
 * @param {Element} hit
 */
function holderOf(hit) {
  const icon = hit.closest("svg, i");
  const holder = icon?.parentElement?.closest("[role], [aria-label], [title], [tabindex], [data-testid]");
  const width = (/** @type {Element} */ element) => element.getBoundingClientRect().width;
  return icon && holder && width(holder) <= HOLDER_WIDTHS * width(icon) ? holder : hit;
}

/**
 * Goes by the last reading.
 * @param {Element} hit
 * @param {Point} [point]
 * @returns {Subject}
 */
export function subjectOf(hit, point) {
  const { closest, entriesAround, entryOf, isWithin } = parts();
  const around = entriesAround(hit);
  let control = around.find((entry) => entry.input === "segments") ?? around.find((entry) => entry.actionable);
  // A menu that is closed is its own button.
  control ??= around.find((entry) => entry.text && entry.state?.includes("collapsed"));
  const label = closest(hit, (outer) => outer instanceof HTMLLabelElement);
  if (label instanceof HTMLLabelElement && label.control && !(control && isWithin(control.node, label)))
    control = entryOf(label.control) ?? control;
  // A row or a wrapper that takes clicks may tell them apart by where they land.
  const isWrapper = control && !control.text && !control.input && control.children?.length;
  const leaf = around[0]?.text && !around[0].children?.length ? around[0] : undefined;
  const entry = control && !isWrapper ? control : (textIn(hit, point) ?? leaf ?? control ?? entryOf(hit));
  return { node: entry?.node ?? holderOf(hit), entry, isControl: control !== undefined };
}

/**
 * @param {Element | Text} node
 * @returns {Spot}
 */
export function spotOf(node) {
  return { id: parts().idOf(node), selector: selectorOf(parts().elementOf(node)) };
}

/**
 * @param {unknown} page
 * @param {Element | Text} node
 * @returns {Pointed}
 */
export function pointedAt(page, node) {
  return { page, spot: spotOf(node), hovers: hoversFor(node).map((element) => spotOf(subjectOf(element).node)) };
}
