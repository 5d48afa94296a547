// One pass over a document, which yields its entries as a tree.
import { groundOf } from "./alarms.js";
import { markAuthored, markupOf } from "./authors.js";
import { changes, observe } from "./changes.js";
import { closeBlock, closeContainer, openContainer } from "./containers.js";
import { dateOf } from "./dates.js";
import { OPAQUE, childrenOf, isShown, isWithin, renderingOf, shadowOf } from "./dom.js";
import { editorBoxOf } from "./editors.js";
import {
  adoptParts,
  describeControl,
  describeLeaf,
  describeOption,
  isBackingField,
  isDrawnByLabel,
} from "./entries.js";
import { gapOf, virtualListAt, withGap } from "./gaps.js";
import { hasGivenRole } from "./given.js";
import { ariaNameOf, labelsOf } from "./names.js";
import { isFloating, markPopup } from "./popups.js";
import { raisedDigits } from "./raised.js";
import { markRecord } from "./records.js";
import { cacheItem, cachedEntries, inheritedKeyOf, isCacheable, needsRecheck, probe, uncacheItem } from "./reuse.js";
import { GAUGES, isControlRole, isEditor, isNativeField, roleOf } from "./roles.js";
import { TextRun } from "./runs.js";
import { beginsWithSegment } from "./segments.js";
import { takesPresses } from "./shapes.js";

const MOST_ELEMENTS = 500_000;
const MOST_DEPTH = 600;
const LONG_LIST = 50;
const INNER_CONTROLS = "a[href], button, input, select, textarea, [role]";
const POSTS = new Set(["listitem", "article"]);
const CLICKABLE_CURSORS = new Set(["pointer", "grab", "move"]);
/** @type {Inherited} Every field is given, as objects of one shape are copied several times faster. */
const ROOT = {
  rendering: undefined,
  cursor: "auto",
  depth: 0,
  muted: false,
  decorative: false,
  disabled: false,
  inert: false,
  inGroup: false,
  inMenu: false,
  inRecord: false,
  announced: false,
  floating: false,
  quoted: false,
  ground: undefined,
  date: undefined,
  added: false,
  probes: false,
  form: undefined,
  caption: undefined,
};

export class Walk {
  whole = true;
  elements = 0;
  /** @type {import("./reuse.js").Probe[]} */
  #probes = [];
  #recheck = needsRecheck();
  /** @type {Element[]} */
  #virtualLists = [];
  #run = new TextRun();

  /** @param {boolean} reuses */
  constructor(reuses) {
    this.reuses = reuses;
  }

  read() {
    /** @type {Entry[]} */
    const out = [];
    if (document.documentElement) this.#visit(document.documentElement, ROOT, out);
    this.#run.flush(out);
    return out;
  }

  /**
   * @param {Element} element
   * @param {Inherited} place
   */
  #inside(element, place) {
    /** @type {Entry[]} */
    const inside = [];
    this.#descend(element, place, inside);
    this.#run.flush(inside);
    return inside;
  }

  /**
   * @param {Element} element
   * @param {Inherited} place
   * @param {Entry[]} out
   */
  #descend(element, place, out) {
    const root = shadowOf(element);
    if (root) observe(root);
    if (OPAQUE.has(element.localName)) return;
    const children = childrenOf(element);
    // Only a long list is worth remembering, item by item.
    const inheritedKey = this.reuses && children.length > LONG_LIST ? inheritedKeyOf(place) : undefined;
    for (const child of children) {
      if (child instanceof Text) this.#run.add(child, place);
      else if (!(child instanceof Element)) continue;
      else if (inheritedKey && !this.#run.last && isCacheable(child))
        this.#visitCached(child, place, inheritedKey, out);
      else this.#visit(child, place, out);
    }
  }

  /**
   * @param {Element} element
   * @param {Inherited} outer
   * @param {string} inheritedKey
   * @param {Entry[]} out
   */
  #visitCached(element, outer, inheritedKey, out) {
    const known =
      outer.added || changes.added.has(element) ? undefined : cachedEntries(element, inheritedKey, this.#recheck);
    const [start, firstProbe, before] = [out.length, this.#probes.length, this.elements];
    if (known) {
      for (const entry of known) out.push(entry);
      this.elements += 1;
      return;
    }
    const lists = this.#virtualLists.length;
    this.#visit(element, outer, out, true);
    const probes = this.#probes.splice(firstProbe);
    const isComplete = probes.length === this.elements - before && !this.#run.last && this.whole;
    if (isComplete && lists === this.#virtualLists.length)
      cacheItem(element, { entries: out.slice(start), inheritedKey, probes });
    else uncacheItem(element);
  }

  /**
   * @param {Element} element
   * @param {Inherited} outer
   * @param {Entry[]} out
   * @param {boolean} [probes]
   */
  #visit(element, outer, out, probes = outer.probes) {
    if (++this.elements > MOST_ELEMENTS || outer.depth > MOST_DEPTH) {
      this.whole = false;
      return;
    }
    const added = changes.added.delete(element) || outer.added;
    const rendering = renderingOf(element, outer.rendering);
    if (probes) this.#probes.push(probe(element, rendering));
    if (!rendering) {
      if (added) changes.added.add(element);
      return;
    }
    const place = { ...outer };
    place.rendering = rendering;
    place.cursor = rendering.style.cursor;
    place.depth += 1;
    place.added = added;
    place.probes = probes;
    const role = roleOf(element);
    if (element.hasAttributes()) {
      place.decorative ||= element.getAttribute("aria-hidden") === "true";
      place.disabled ||= element.getAttribute("aria-disabled") === "true" || element.matches("fieldset:disabled");
      place.inert ||= element.hasAttribute("inert");
    }
    const holdsText = !outer.muted && !isControlRole(role);
    if (holdsText && element.hasAttributes()) {
      place.ground = groundOf(element, rendering, outer.ground);
      place.date = dateOf(element) ?? outer.date;
    }
    place.muted ||= element === outer.caption;
    const floats = isFloating(rendering);
    place.floating ||= floats;
    const markup = holdsText && !outer.announced ? markupOf(element) : "";
    place.quoted ||= markup === "body" && rendering.display.startsWith("inline");
    const list = virtualListAt(element, rendering);
    if (list) this.#virtualLists.push(list);
    const start = out.length;
    const follows = this.#run.last !== undefined;
    this.#visitByRole(element, role, place, rendering, place.cursor !== outer.cursor, out);
    if (start < out.length && (floats || markup || (role ? POSTS.has(role) : !outer.inRecord && !outer.inMenu))) {
      // The text before the element may have been ended by it.
      const own = follows && !isWithin(out[start].node, element) ? start + 1 : start;
      if (own < out.length)
        for (const entry of this.#marked(element, markup, out.splice(own), place, outer)) out.push(entry);
    }
    const gap = gapOf(element, rendering) ?? (this.#virtualLists.includes(element) ? "partial" : undefined);
    if (!gap) return;
    this.#run.flush(out);
    for (const entry of withGap(element, gap, out.splice(start))) out.push(entry);
  }

  /**
   * An element's entries, with what its looks and its markup tell of them as a whole.
   * @param {Element} element
   * @param {import("./authors.js").Markup} markup
   * @param {Entry[]} entries
   * @param {Inherited} place
   * @param {Inherited} outer
   */
  #marked(element, markup, entries, { rendering, announced }, outer) {
    if (!this.#run.last) entries = markRecord(element, entries, outer);
    if (!announced && !outer.inMenu) entries = markAuthored(element, markup, entries);
    return rendering && isFloating(rendering) ? markPopup(element, rendering, entries) : entries;
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {Inherited} place
   * @param {Rendering} rendering
   * @param {boolean} hasOwnCursor
   * @param {Entry[]} out
   */
  #visitByRole(element, role, place, rendering, hasOwnCursor, out) {
    const looksClickable = (hasOwnCursor && CLICKABLE_CURSORS.has(place.cursor)) || (!role && hasGivenRole(element));
    const clickable = (looksClickable || takesPresses(element)) && rendering.visible && !place.muted && place.depth > 2;
    if (!role) return this.#visitPlain(element, place, rendering, clickable, out);
    this.#run.flush(out);
    if (isControlRole(role) || element instanceof HTMLSelectElement)
      return this.#visitControl(element, role, place, out);
    if (role === "iframe" || GAUGES.has(role)) return void out.push(...describeLeaf(element, role, place, clickable));
    const entry = openContainer(element, role, place);
    for (const part of closeContainer(element, entry, this.#inside(element, place), place, clickable)) out.push(part);
  }

  /**
   * @param {Element} element
   * @param {Inherited} place
   * @param {Rendering} rendering
   * @param {boolean} clickable
   * @param {Entry[]} out
   */
  #visitPlain(element, place, rendering, clickable, out) {
    const control = element instanceof HTMLLabelElement ? element.control : null;
    if (control && isDrawnByLabel(control) && rendering.visible && labelsOf(control).find(isShown) === element) {
      this.#run.flush(out);
      out.push(describeControl(control, roleOf(control), place));
      place.muted = true;
    } else if (control && isShown(control) && !isBackingField(control)) {
      place.muted ||= !ariaNameOf(control);
    }
    if (element.localName === "svg" && element.hasAttribute("aria-label")) {
      this.#run.flush(out);
      return void out.push(...describeLeaf(element, "img", place, clickable));
    }
    clickable &&= !control;
    const { display } = rendering;
    if (
      !clickable &&
      !(element instanceof HTMLLabelElement) &&
      !beginsWithSegment(element) &&
      (display.startsWith("inline") || display === "contents")
    ) {
      const raised = !place.muted && raisedDigits(element, rendering, this.#run.last);
      if (raised) return this.#run.attach(raised);
      const gap = (display !== "inline" && display !== "contents") || element.localName === "br" ? " " : "";
      this.#run.space(gap);
      this.#descend(element, place, out);
      this.#run.space(gap);
      return;
    }
    this.#run.flush(out);
    for (const entry of closeBlock(element, rendering, this.#inside(element, place), place, clickable)) out.push(entry);
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {Inherited} place
   * @param {Entry[]} out
   */
  #visitControl(element, role, place, out) {
    const { rendering } = place;
    if (
      !rendering ||
      !(rendering.visible || editorBoxOf(element)) ||
      isBackingField(element) ||
      (rendering.faded && rendering.style.pointerEvents === "none" && !isNativeField(element))
    )
      return;
    const entry = describeControl(element, role, place);
    out.push(entry);
    if (element instanceof HTMLSelectElement) {
      entry.children = [...element.options].filter((option) => !option.hidden).map((option) => describeOption(option));
    } else if (!isNativeField(element) && !isEditor(element) && element.querySelector(INNER_CONTROLS)) {
      /** @type {Entry[]} */
      const inside = [];
      this.#descend(element, { ...place, muted: true }, inside);
      adoptParts(entry, inside);
    }
  }
}
