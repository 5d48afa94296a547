// The recorder's ways to the host and to its document's agent.

/** @typedef {typeof import("../page/agent.js").agent} Agent */

const BINDING = "jevhostRecorded";
/** Tells this document's ids from those of the one before it. */
const DOCUMENT = crypto.getRandomValues(new Uint32Array(1))[0];

/** @type {Shared} */
export const shared = { steps: 0, last: "", isPicking: false, isAtTop: false, checkedAt: 0, hasEnded: false };

/** @type {() => Agent} */
let make;
/** @type {Agent | undefined} */
let made;

/** @param {() => Agent} maker Is called when the agent is first needed. */
export function setAgentMaker(maker) {
  make = maker;
}

export function agent() {
  return (made ??= make());
}

export function parts() {
  return agent().parts;
}

/**
 * @param {string} kind
 * @param {object} [details]
 */
export function report(kind, details) {
  const wellFormed = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.toWellFormed() : value;
  Reflect.get(globalThis, BINDING)?.(JSON.stringify({ kind, document: DOCUMENT, ...details }, wellFormed));
}

/** @param {Partial<Shared>} patch */
export function share(patch) {
  Object.assign(shared, patch);
  report("share", { patch });
}
