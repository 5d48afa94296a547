// Watches a press arrive, and cancels one that lands on anything but its target.
import { coveredBy, reaches } from "./aim.js";
import { roots } from "./changes.js";
import { boxOf, closedRoots, elementAt, elementOf, holds } from "./dom.js";

const POINTER_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

/** @type {{stop: AbortController, pressed: boolean, hovered: boolean, missed?: Obstacle} | undefined} */
let armed;

/** @param {MouseEvent} event */
function hitOf(event) {
  const [first] = event.composedPath();
  const point = { x: event.clientX, y: event.clientY };
  const isHost = first instanceof Element && (closedRoots.has(first) || roots.has(/** @type {ShadowRoot} */ (first.shadowRoot)));
  return first instanceof Element && !isHost ? first : elementAt(point);
}

/**
 * @param {Element | Text} node The target, or the frame that holds it.
 * @param {boolean} anywhere
 */
export function arm(node, anywhere) {
  armed?.stop.abort();
  /** @type {NonNullable<typeof armed>} */
  const watch = { stop: new AbortController(), pressed: false, hovered: false };
  armed = watch;
  const element = elementOf(node);
  let wasOnBox = false;
  const check = (/** @type {Event} */ event) => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    const point = { x: event.clientX, y: event.clientY };
    if (!watch.pressed && !watch.missed) {
      const hit = hitOf(event);
      watch.pressed = reaches(node, hit, anywhere);
      wasOnBox = holds(boxOf(element), point);
      if (!watch.pressed) watch.missed = node.isConnected ? coveredBy(node, hit) : { obstacle: "gone" };
    } else if (event.type === "pointerup" && wasOnBox && element.matches("button, a[href], input")) {
      // Leaving a field can show a message that pushes the button from under the pointer, and then no click follows.
      const box = boxOf(element);
      if (box.width > 0 && !holds(box, point) && !reaches(node, hitOf(event))) watch.missed ??= { obstacle: "moving" };
    }
    if (!watch.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const options = { capture: true, signal: watch.stop.signal };
  for (const type of POINTER_EVENTS) window.addEventListener(type, check, options);
  window.addEventListener("pointermove", (event) => (watch.hovered = reaches(node, hitOf(event), true)), options);
}

export function wasHovered() {
  return armed?.hovered ?? false;
}

/** Ends the watch. It gives what was in the way, if the press was cancelled. */
export function disarm() {
  const watch = armed;
  armed = undefined;
  watch?.stop.abort();
  return { pressed: watch?.pressed ?? false, missed: watch?.missed };
}
