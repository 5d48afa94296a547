// Text that is drawn as an error or a warning.
import { colourOf } from "./colours.js";
import { boxOf, closest, elementOf } from "./dom.js";
import { referredBy } from "./names.js";
import { withState } from "./states.js";

/** A coloured box that is taller than this is a part of the page's design, not a message. */
const TALLEST_MESSAGE = 260;
const BOXES = new Set(["block", "flex", "grid"]);
/** Their colours tell syntax, an edit or a highlight. */
const COLOURED_ANYWAY = "code, kbd, mark, del, s, th, label, legend";
/** Their colours are the brand's, unless they hold an announcement. */
const BRANDED = "header, nav, footer, h1, h2, h3, [role=banner], [role=navigation], [role=contentinfo]";

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function hasAlarmingEdge(element, style) {
  if (style.borderLeftStyle === "none") return false;
  const { asText, isRed } = colourOf(style.borderLeftColor);
  if (!asText || Number.parseFloat(style.borderLeftWidth) < (isRed ? 1 : 3)) return false;
  return !element.matches("blockquote") && !element.querySelector("input, select, textarea");
}

/**
 * What an element's text lies on: the box of a message, a `theme` in the same colours, or neither.
 * @param {Element} element
 * @param {Rendering} rendering
 * @param {Inherited["ground"]} outer
 * @returns {Inherited["ground"]}
 */
export function groundOf(element, { style, display }, outer) {
  const fill = colourOf(style.backgroundColor);
  if (!fill.asFill && (!BOXES.has(display) || !hasAlarmingEdge(element, style)))
    return fill.alpha > 0.9 ? undefined : outer;
  if (outer === "message" || (outer === "theme" && !fill.isRed)) return outer;
  const isRoot = element === document.body || element === document.documentElement;
  const isDesign =
    isRoot ||
    element.matches(`${BRANDED}, ${COLOURED_ANYWAY}`) ||
    boxOf(element).height > TALLEST_MESSAGE ||
    element.querySelector("nav, h1") !== null;
  return isDesign ? "theme" : "message";
}

/**
 * @param {Text} node
 * @param {Inherited} place
 */
export function isAlarming(node, { rendering, ground, announced }) {
  if (ground !== "message" && !(rendering && colourOf((rendering.colour ??= rendering.style.color)).asText))
    return false;
  // A star, a count or a negative amount is red for other reasons.
  if (!/\p{L}.*\p{L}/su.test(node.data)) return false;
  const element = elementOf(node);
  if (element.closest(COLOURED_ANYWAY) && !element.closest("label[class*=error i], label[class*=invalid i]"))
    return false;
  if (ground === "message") return true;
  const usual = getComputedStyle(document.body ?? document.documentElement).color;
  return rendering?.colour !== usual && (announced === true || !element.closest(BRANDED));
}

/**
 * Marks what describes an invalid field, whatever its colour. If a part of that is drawn as an error, the rest is help.
 * @param {Entry[]} entries
 */
export function markComplaints(entries) {
    const invalid = entries.filter(({ state }) => state?.includes("invalid"));
  const descriptions = invalid.flatMap(({ node }) => {
    if (!(node instanceof Element) || node.ariaInvalid !== "true") return [];
    const messages = referredBy(node, "aria-errormessage");
    return [messages.length > 0 ? messages : referredBy(node, "aria-describedby")];
  });
  /** @type {Map<Element, number[]>} */
  const texts = new Map(descriptions.flat().map((part) => [part, []]));
  if (texts.size === 0) return;
  for (const [index, { run, actionable }] of entries.entries()) {
    const part = run && !actionable && closest(run[0], (outer) => texts.has(outer));
    if (part) texts.get(part)?.push(index);
  }
  for (const parts of descriptions) {
    const found = parts.flatMap((part) => texts.get(part) ?? []);
    if (found.some((index) => entries[index].state?.includes("alarming"))) continue;
    for (const index of found) entries[index] = withState(entries[index], "alarming");
  }
}
