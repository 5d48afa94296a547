// Roles inferred for elements that state none: things to click, cards, radio groups and overlays.
import { listening } from "./changes.js";
import { stateOf } from "./describe.js";
import { collapseSpace } from "./dom.js";
import { hasGivenRole } from "./given.js";
import { iconOf } from "./icons.js";
import { ariaNameOf, bareLabel, generatedText, wordsBesideIcon } from "./names.js";
import { TOGGLES, VALUE_ROLES } from "./roles.js";
import { holds } from "./states.js";
import { tooltipOf } from "./tooltips.js";

const PRESS_ATTRIBUTES =
  "[onclick], [ondblclick], [oncontextmenu], [onmousedown], [onmouseup], [onpointerdown], [draggable=true]";
const CARD_ENTRIES = 30;
const LONGEST_BUTTON = 24;
/** A listener around more texts than this serves the whole region, not each of them. */
const DELEGATED_TEXTS = 12;

/** @param {Entry} entry */
export function isField(entry) {
  return (
    entry.input !== undefined || VALUE_ROLES.has(entry.role) || TOGGLES.has(entry.role) || entry.role === "radiogroup"
  );
}

/** @param {Element} element */
export function takesPresses(element) {
  return listening.get(element)?.has("press") || (element.hasAttributes() && element.matches(PRESS_ATTRIBUTES));
}

/**
 * What stands for an element that takes clicks and has no role.
 * @param {Element} element
 * @param {Entry[]} inside
 * @param {string} cursor
 * @returns {Entry[]}
 */
export function asClickable(element, inside, cursor) {
  const state = stateOf(element, "");
  if (cursor === "grab" || cursor === "move") state.push("draggable");
  const draggable = state.includes("draggable");
  const label = ariaNameOf(element);
  /** @type {Entry} */
  const entry = { node: element, role: "clickable", text: label, actionable: true, state: [...new Set(state)] };
  const [only] = inside;
  if (!only) {
    const { width, height } = element.getBoundingClientRect();
    const isBackdrop = width * height > (innerWidth * innerHeight) / 2;
    entry.text ||= collapseSpace(element.getAttribute("title") ?? "") || generatedText(element);
    entry.hint =
      [tooltipOf(element, entry.text), entry.text ? "" : iconOf(element)].filter(Boolean).join("; ") || undefined;
    const isTold = entry.text || entry.hint || cursor !== "auto" || hasGivenRole(element);
    return width > 0 && height > 0 && !isBackdrop && isTold ? [entry] : [];
  }
  if (inside.length === 1 && !only.children && (only.role === "text" || only.role === "img")) {
    const text = label || only.text;
    const hints = [only.text, tooltipOf(element, text), wordsBesideIcon(element), only.hint];
    const hint = hints.filter((hint) => hint && hint !== text).join("; ") || undefined;
    // A few red words to click are a button. A red sentence is a message that a click dismisses.
    const isButton = cursor === "pointer" && only.text.length <= LONGEST_BUTTON;
    const marks = only.state?.filter((mark) => mark === "authored" || (mark === "alarming" && !isButton)) ?? [];
    return [{ ...entry, text, hint, state: [...new Set([...state, ...marks])], run: only.run }];
  }
  if (draggable) return [{ ...entry, role: "card", children: inside }];
  const looksClickable = cursor === "pointer";
  if (!looksClickable && (inside.length > DELEGATED_TEXTS || holds(inside, (part) => part.actionable))) return inside;
  // A card and a menu look alike from here, so each text is offered by itself.
  return inside.map((part) => {
    if (part.role === "text") return { ...part, role: "clickable", actionable: true };
    return part.role === "heading" && !part.children ? { ...part, actionable: true } : part;
  });
}

/**
 * @param {Element} element
 * @param {Element | null} other
 */
function isAlike(element, other) {
  if (other?.localName !== element.localName || other.classList[0] !== element.classList[0]) return false;
  return element.classList.length > 0 || other.firstElementChild?.localName === element.firstElementChild?.localName;
}

/**
 * @param {Element} element
 * @param {Entry[]} inside
 */
function isCard(element, inside) {
  if (inside.length > CARD_ENTRIES || element.localName === "p" || element.localName === "label") return false;
  if (!isAlike(element, element.previousElementSibling) && !isAlike(element, element.nextElementSibling)) return false;
  if (inside.some((part) => part.children && !["heading", "list", "combobox", "group"].includes(part.role)))
    return false;
  const says = inside.some((part) => part.text && ["text", "heading", "link", "clickable"].includes(part.role));
  // A field with its label and help is a line of a form.
  return says && (!inside.some(isField) || inside.some((part) => part.role === "button" || part.role === "link"));
}

/**
 * A block of one text among like blocks that have a control too: left out of their list, it would make a count wrong.
 * @param {Element} element
 * @param {Entry[]} inside
 */
export function isBareCard(element, inside) {
  if (inside.length !== 1 || inside[0]?.role !== "text") return false;
  if (element.classList.length === 0 || element.localName === "p") return false;
  const hasControl = (/** @type {Element | null} */ other) =>
    isAlike(element, other) && other?.querySelector(":scope > button, :scope > a");
  return Boolean(hasControl(element.previousElementSibling) || hasControl(element.nextElementSibling));
}

/** @param {Entry[]} inside */
export function areRadios(inside) {
  const names = new Set(inside.map(({ node }) => node instanceof Element && node.getAttribute("name")));
  return inside.length > 1 && names.size === 1 && inside.every((part) => part.role === "radio");
}

/**
 * The container that a block with no role amounts to, if any.
 * @param {Element} element
 * @param {Rendering} rendering
 * @param {Entry[]} inside
 * @param {boolean} inGroup Whether a group around it already names its radio buttons.
 * @returns {Entry | undefined}
 */
export function asContainer(element, rendering, inside, inGroup) {
  const [first] = inside;
  if (!first || element === document.body || element === document.documentElement) return undefined;
  /** @type {Entry} */
  const entry = { node: element, role: "group", text: "", children: inside };
  if (rendering.scrolls) return { ...entry, text: ariaNameOf(element), state: ["scrollable"] };
  if (rendering.position === "fixed" && !(inside.length === 1 && first.children))
    return { ...entry, text: ariaNameOf(element) };
  if (inside.length < 2) return undefined;
  if (!inGroup && inside[1]?.role === "radio") {
    const radios = first.role === "text" ? inside.slice(1) : inside;
    const text = radios === inside ? ariaNameOf(element) : bareLabel(first.text);
    if (areRadios(radios))
      return { ...entry, role: "radiogroup", text, unlabelled: !text, actionable: true, children: radios };
  }
  if (isCard(element, inside)) return { ...entry, role: "card", text: ariaNameOf(element) };
  if (element.hasAttribute("aria-label")) return { ...entry, text: ariaNameOf(element) };
  const hasSiblings = element.previousElementSibling ?? element.nextElementSibling;
  const isSection =
    first.role === "heading" && hasSiblings && inside.findLastIndex((part) => part.role === "heading") === 0;
  return isSection && inside.length > 2 ? entry : undefined;
}
