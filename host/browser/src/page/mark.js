// Marking an element, so that another program's selector can find it.
import { elementOf, nodeOf } from "./dom.js";

/**
 * Adds a word to an attribute. Null if the node has gone, and false if it is in a closed shadow root.
 * @param {number} id
 * @param {string} attribute
 * @param {string} word
 */
export function mark(id, attribute, word) {
  const node = nodeOf(id);
  if (!node?.isConnected) return null;
  const element = elementOf(node);
  for (let root = element.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode())
    if (root.mode === "closed") return false;
  const words = element.getAttribute(attribute)?.split(" ") ?? [];
  if (!words.includes(word)) element.setAttribute(attribute, [...words, word].join(" "));
  return true;
}
