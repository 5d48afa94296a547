// What the recorder uses of the agent, so that both know a document by the same ids and entries.
import { chosenIn, isPassword, stateOf, valueOf } from "./describe.js";
import { boxOf, closest, containsPoint, elementAt, elementOf, focusedElement, idOf, isWithin } from "./dom.js";
import { editorBoxOf } from "./editors.js";
import { capturedEntries, entriesAround, entryOf } from "./outline.js";
import { reaches } from "./target.js";
import { textOf } from "./text.js";

export const parts = {
  boxOf,
  capturedEntries,
  chosenIn,
  closest,
  containsPoint,
  editorBoxOf,
  elementAt,
  elementOf,
  entriesAround,
  entryOf,
  focusedElement,
  idOf,
  isPassword,
  isWithin,
  reaches,
  stateOf,
  textOf,
  valueOf,
};
