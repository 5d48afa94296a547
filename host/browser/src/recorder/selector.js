// A CSS selector for an element that no sentence may name.
import { agent } from "./link.js";

const NAMING_ATTRIBUTES = ["data-testid", "data-test", "name", "aria-label", "title", "href"];
const LONGEST_VALUE = 80;
/** Such an id or class may be another at the next visit. */
const GENERATED = /\d{2}|[:«»]|^(css|sc|_r)[-_]|[a-z]\d[a-z]/i;
const PASSING_STATE = /hover|focus|active|open|selected/i;

/**
 * The ways to tell an element from others by itself, the steadiest first.
 * @param {Element} element
 */
function marksOf(element) {
  const tag = CSS.escape(element.localName);
  const id = element.getAttribute("id");
  const attributes = NAMING_ATTRIBUTES.flatMap((name) => {
    const value = element.getAttribute(name);
    return value && value.length <= LONGEST_VALUE && !/[\n\r\f]/.test(value)
      ? `${tag}[${name}="${value.replace(/["\\]/g, "\\$&")}"]`
      : [];
  });
  const classes = [...element.classList].filter((name) => !GENERATED.test(name) && !PASSING_STATE.test(name));
  return [
    ...(id && !GENERATED.test(id) ? [`#${CSS.escape(id)}`] : []),
    ...attributes,
    ...classes.map((name) => `${tag}.${CSS.escape(name)}`),
    tag,
  ];
}

/** @param {Element} element */
function placeOf(element) {
  const alike = [...(element.parentNode?.children ?? [])].filter((other) => other.localName === element.localName);
  return CSS.escape(element.localName) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : "");
}

/** @param {Element} element */
export function selectorOf(element) {
  const isSole = (/** @type {string} */ selector) =>
    element.getRootNode() === document
      ? document.querySelectorAll(selector).length === 1
      : agent().select(selector)?.content?.found.length === 1;
  let path = "";
  for (let outer = /** @type {Element | null} */ (element); outer; outer = outer.parentElement) {
    const sole = marksOf(outer).find((mark) => isSole(mark + path));
    if (sole) return sole + path;
    path = ` > ${placeOf(outer)}${path}`;
  }
  return path.slice(" > ".length);
}
