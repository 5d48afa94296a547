// The text that a person could read, for checks.
import { OPAQUE, childrenOf, sightFromRoot, sightOf, squeeze } from "./dom.js";
import { isEditor, isNativeField } from "./roles.js";

/**
 * The text of an element in pieces, cut at each frame.
 * @param {Element} root
 */
export function textAndFrames(root) {
  /** @type {(string | Element)[]} */
  const pieces = [];
  let text = "";
  const visit = (/** @type {Element} */ element, /** @type {Sight} */ sight) => {
    const legible = sight.visible && !sight.faded;
    const gap = (sight.display === "inline" || sight.display === "contents") && element.localName !== "br" ? "" : " ";
    text += gap;
    if (element.localName === "iframe" || element.localName === "frame") {
      if (sight.visible && element.clientWidth > 1 && element.clientHeight > 1) {
        if (element instanceof HTMLIFrameElement && element.loading === "lazy") element.loading = "eager";
        pieces.push(text, element);
        text = "";
      }
    } else if (isNativeField(element)) {
      if (legible && ["submit", "button", "reset"].includes(element.type)) text += element.value;
    } else if (!OPAQUE.has(element.localName) && (element === root || !isEditor(element))) {
      for (const child of childrenOf(element)) {
        if (child instanceof Text && legible) text += child.data;
        const inner = child instanceof Element && sightOf(child, sight);
        if (inner) visit(child, inner);
      }
    }
    text += gap;
  };
  const sight = sightFromRoot(root);
  if (sight) visit(root, sight);
  return [...pieces, text].map((piece) => (typeof piece === "string" ? squeeze(piece).toWellFormed() : piece));
}

/** @param {Element} element */
export function textOf(element) {
  return squeeze(
    textAndFrames(element)
      .filter((piece) => typeof piece === "string")
      .join(" "),
  );
}
