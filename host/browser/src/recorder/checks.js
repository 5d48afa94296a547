// Adding a check on what is pointed at.
import { endEdit, heldBy, isToggle } from "./edits.js";
import { parts, report } from "./link.js";
import { settleReaction } from "./reaction.js";
import { isWritable, pointedAt, readPage, subjectOf } from "./subject.js";

/**
 * The text that a check of the page would find: what is selected there, or else all of the subject's.
 * @param {Subject} subject
 * @param {Point} point
 */
function textToCheck({ node, entry }, point) {
  const { containsPoint, elementOf, textOf } = parts();
  const selection = getSelection();
  const isSelected =
    selection?.type === "Range" && containsPoint(selection.getRangeAt(0).getBoundingClientRect(), point);
  const page = textOf(document.documentElement);
  const isPlain = !entry?.actionable || entry.role === "clickable";
  const texts = [isSelected ? String(selection) : "", ...(isPlain ? [entry?.text ?? "", textOf(elementOf(node))] : [])];
  return texts.map((text) => text.replace(/\s+/g, " ").trim()).find((text) => text && page.includes(text));
}

/**
 * Gives the box of what it has checked.
 * @param {Point} point
 */
export function checkAt(point) {
  const hit = parts().elementAt(point);
  if (!hit || hit === document.body || hit === document.documentElement) return undefined;
  endEdit();
  settleReaction();
  const page = readPage();
  const subject = subjectOf(hit, point);
  const { entry, node } = subject;
  const held = isWritable(entry) || isToggle(entry) || entry?.input === "select" ? heldBy(subject) : undefined;
  report("check", { at: pointedAt(page, node), held, text: held ? undefined : textToCheck(subject, point) });
  return parts().boxOf(entry?.run ?? parts().elementOf(node));
}
