// A gesture on something that is no known control counts only if the page reacts. The host holds it until then.
import { report } from "./link.js";
import { outline, readPage } from "./subject.js";

const REACTION_TIME = 400;

/** @type {{before: string, timer: number} | undefined} */
let awaited;

/** @param {string} before The page's outline before the gesture. */
export function awaitReaction(before) {
  clearTimeout(awaited?.timer);
  awaited = { before, timer: setTimeout(settleReaction, REACTION_TIME) };
}

/** When the time is up, and before any other gesture. */
export function settleReaction() {
  if (!awaited) return;
  const { before, timer } = awaited;
  clearTimeout(timer);
  awaited = undefined;
  readPage();
  if (outline() !== before) report("reacted");
}
