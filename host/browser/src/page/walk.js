// One pass over a document, which yields its entries as a tree.
import { changes, observe } from "./changes.js";
import { describe } from "./describe.js";
import { OPAQUE, childrenOf, isShown, shadowOf, sightOf, squeeze } from "./dom.js";
import { ariaNameOf, bareLabel, captionOf, contentOf, labelsOf } from "./names.js";
import { forget, isInDoubt, keep, probe, recall } from "./reuse.js";
import { CELLS, DIALOGS, GAUGES, isControlRole, isEditor, isNativeField, roleOf } from "./roles.js";
import { areRadios, asClickable, asContainer, isBareCard, isField, takesPresses } from "./shapes.js";

const MOST_ELEMENTS = 500_000;
const MOST_DEPTH = 600;
const LONG_LIST = 50;
const INNER_CONTROLS = "a[href], button, input, select, textarea, [role]";
const INVITING_CURSORS = new Set(["pointer", "grab", "move"]);
const KEPT_TAGS = new Set(["tr", "li", "article", "p"]);
const HOLD_THEIR_TEXT = new Set([...CELLS, "listitem", "heading", "alert", "status", "tooltip", "term", "definition"]);
const WORTH_KEEPING_EMPTY = new Set([...CELLS, ...DIALOGS]);

/**
 * What an element inherits from around it.
 * @typedef {object} Place
 * @property {Sight} [sight]
 * @property {string} cursor
 * @property {number} depth
 * @property {boolean} [muted] Its text is already the name of something.
 * @property {boolean} [decorative] It is hidden from screen readers.
 * @property {boolean} [disabled]
 * @property {boolean} [inert]
 * @property {boolean} [inGroup]
 * @property {boolean} [inMenu]
 * @property {boolean} [added]
 * @property {Element} [form]
 * @property {Element | null} [caption]
 */

/**
 * A checkbox, radio button or file field that is drawn by its label alone.
 * @param {Element | null} control
 */
function isDrawnByLabel(control) {
  return (
    control instanceof HTMLInputElement && ["checkbox", "radio", "file"].includes(control.type) && !isShown(control)
  );
}

/**
 * The native field that a widget keeps out of sight, for forms and autofill.
 * @param {Element} element
 */
function isStandIn(element) {
  if (!isNativeField(element) || element.getAttribute("tabindex") !== "-1" || element.type === "file") return false;
  return (
    element.closest("[aria-hidden=true]") !== null || (element instanceof HTMLSelectElement && element.offsetWidth < 5)
  );
}

/** @param {Element} element */
function isKept(element) {
  return KEPT_TAGS.has(element.localName) || element.hasAttribute("class") || element.hasAttribute("role");
}

/** @param {Place} place */
function settingOf({ cursor, muted, decorative, disabled, inert, inGroup, inMenu, sight }) {
  return [cursor, muted, decorative, disabled, inert, inGroup, inMenu, sight?.visible, sight?.faded].join();
}

export class Walk {
  whole = true;
  elements = 0;
  /** @type {import("./reuse.js").Probe[]} */
  #probes = [];
  #inDoubt = isInDoubt();
  #text = "";
  /** @type {[Text, Text] | undefined} */
  #run;

  /** @param {boolean} reuses */
  constructor(reuses) {
    this.reuses = reuses;
  }

  read() {
    /** @type {Entry[]} */
    const out = [];
    if (document.documentElement) this.#visit(document.documentElement, { cursor: "auto", depth: 0 }, out);
    this.#flush(out);
    return out;
  }

  /** @param {Entry[]} out */
  #flush(out) {
    if (this.#run) {
      const text = squeeze(this.#text);
      if (text) out.push({ node: this.#run[0], role: "text", text, run: this.#run });
    }
    this.#text = "";
    this.#run = undefined;
  }

  /**
   * @param {Text} node
   * @param {Place} place
   */
  #addText(node, { sight, muted, decorative }) {
    const { data } = node;
    if (muted || !sight?.visible || sight.faded || (decorative && !/[\p{L}\p{N}]/u.test(data))) return;
    this.#text += data;
    if (!/\S/.test(data)) return;
    if (this.#run) this.#run[1] = node;
    else this.#run = [node, node];
  }

  /**
   * @param {Element} element
   * @param {Place} place
   * @param {Entry[]} out
   */
  #descend(element, place, out) {
    const root = shadowOf(element);
    if (root) observe(root);
    if (OPAQUE.has(element.localName)) return;
    const children = childrenOf(element);
    // Only a long list is worth remembering, item by item.
    const setting = this.reuses && children.length > LONG_LIST ? settingOf(place) : undefined;
    for (const child of children) {
      if (child instanceof Text) this.#addText(child, place);
      else if (!(child instanceof Element)) continue;
      else if (setting && !this.#run && isKept(child)) this.#visitKept(child, place, setting, out);
      else this.#visit(child, place, out);
    }
  }

  /**
   * @param {Element} element
   * @param {Place} outer
   * @param {string} setting
   * @param {Entry[]} out
   */
  #visitKept(element, outer, setting, out) {
    const known = outer.added || changes.added.has(element) ? undefined : recall(element, setting, this.#inDoubt);
    const [start, firstProbe, before] = [out.length, this.#probes.length, this.elements];
    if (known) {
      for (const entry of known) out.push(entry);
      this.elements += 1;
      return;
    }
    this.#visit(element, outer, out, true);
    const probes = this.#probes.splice(firstProbe);
    const isComplete = probes.length === this.elements - before && !this.#run && this.whole;
    if (isComplete) keep(element, { entries: out.slice(start), setting, probes });
    else forget(element);
  }

  /**
   * @param {Element} element
   * @param {Place & {probes?: boolean}} outer
   * @param {Entry[]} out
   * @param {boolean} [probes]
   */
  #visit(element, outer, out, probes = outer.probes) {
    if (++this.elements > MOST_ELEMENTS || outer.depth > MOST_DEPTH) {
      this.whole = false;
      return;
    }
    if (probes) this.#probes.push(probe(element));
    const added = changes.added.delete(element) || outer.added;
    const sight = sightOf(element, outer.sight);
    if (!sight) {
      if (added) changes.added.add(element);
      return;
    }
    const place = { ...outer, sight, cursor: sight.style.cursor, depth: outer.depth + 1, added, probes };
    if (element.hasAttributes()) {
      place.decorative ||= element.getAttribute("aria-hidden") === "true";
      place.disabled ||= element.getAttribute("aria-disabled") === "true" || element.matches("fieldset:disabled");
      place.inert ||= element.hasAttribute("inert");
    }
    place.muted ||= element === outer.caption;
    const role = roleOf(element);
    const invites = place.cursor !== outer.cursor && INVITING_CURSORS.has(place.cursor);
    const clickable = (invites || takesPresses(element)) && sight.visible && !place.muted && place.depth > 2;
    if (!role) return this.#visitPlain(element, place, sight, clickable, out);
    this.#flush(out);
    if (isControlRole(role) || element instanceof HTMLSelectElement) this.#visitControl(element, role, place, out);
    else if (role === "iframe" || GAUGES.has(role)) this.#visitLeaf(element, role, place, clickable, out);
    else this.#visitContainer(element, role, place, clickable, out);
  }

  /**
   * @param {Element} element
   * @param {Place} place
   * @param {Sight} sight
   * @param {boolean} clickable
   * @param {Entry[]} out
   */
  #visitPlain(element, place, sight, clickable, out) {
    const control = element instanceof HTMLLabelElement ? element.control : null;
    if (control && isDrawnByLabel(control) && sight.visible && labelsOf(control).find(isShown) === element) {
      this.#flush(out);
      out.push(this.#describeControl(control, roleOf(control), place));
      place.muted = true;
    } else if (control && isShown(control) && !isStandIn(control)) {
      place.muted ||= !ariaNameOf(control);
    }
    if (element.localName === "svg" && element.hasAttribute("aria-label")) {
      this.#flush(out);
      return this.#visitLeaf(element, "img", place, clickable, out);
    }
    clickable &&= !control;
    const { display } = sight;
    if (
      !clickable &&
      !(element instanceof HTMLLabelElement) &&
      (display.startsWith("inline") || display === "contents")
    ) {
      const gap = (display !== "inline" && display !== "contents") || element.localName === "br" ? " " : "";
      this.#text += gap;
      this.#descend(element, place, out);
      this.#text += gap;
      return;
    }
    this.#flush(out);
    /** @type {Entry[]} */
    let inside = [];
    this.#descend(element, place, inside);
    this.#flush(inside);
    const [only] = inside;
    if (inside.length === 1 && only?.node instanceof Text) only.node = element;
    if (clickable) inside = this.#inherit(asClickable(element, inside, place.cursor), place);
    const container =
      inside[0]?.node === element ? undefined : asContainer(element, sight, inside, place.inGroup ?? false);
    if (container) out.push(container);
    else if (only && isBareCard(element, inside)) out.push({ ...only, role: "card" });
    else if (sight.position === "fixed" && inside.length === 1 && inside[0]?.run && place.depth > 2)
      out.push(this.#asOverlay(inside[0]));
    else for (const entry of inside) out.push(entry);
  }

  /**
   * A fixed element that holds one text is an overlay with that text in it.
   * @param {Entry} entry
   * @returns {Entry}
   */
  #asOverlay(entry) {
    return { node: entry.node, role: "group", text: "", children: [{ ...entry, node: entry.run?.[0] ?? entry.node }] };
  }

  /**
   * @param {Entry[]} entries
   * @param {Place} place
   */
  #inherit(entries, { disabled, inert }) {
    if (!disabled && !inert) return entries;
    const inherited = [...(disabled ? ["disabled"] : []), ...(inert ? ["covered"] : [])];
    return entries.map((entry) =>
      entry.actionable ? { ...entry, state: [...new Set([...(entry.state ?? []), ...inherited])] } : entry,
    );
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {Place} place
   */
  #describeControl(element, role, place) {
    const entry = describe(element, role);
    entry.form ??= place.form;
    if (place.disabled || element.matches(":disabled")) entry.state.push("disabled");
    if (place.inert) entry.state.push("covered");
    return entry;
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {Place} place
   * @param {Entry[]} out
   */
  #visitControl(element, role, place, out) {
    const { sight } = place;
    if (
      !sight?.visible ||
      isStandIn(element) ||
      (sight.faded && sight.style.pointerEvents === "none" && !isNativeField(element))
    )
      return;
    const entry = this.#describeControl(element, role, place);
    out.push(entry);
    if (element instanceof HTMLSelectElement) {
      entry.children = [...element.options]
        .filter((option) => !option.hidden)
        .map((option) => this.#describeOption(option));
    } else if (!isNativeField(element) && !isEditor(element) && element.querySelector(INNER_CONTROLS)) {
      /** @type {Entry[]} */
      const inside = [];
      this.#descend(element, { ...place, muted: true }, inside);
      const parts = inside.filter(
        (part) => part.role !== "img" && part.role !== "heading" && !(isField(entry) && part.role === role),
      );
      if (parts.length > 0) entry.children = parts;
    }
  }

  /**
   * @param {HTMLOptionElement} option
   * @returns {Entry}
   */
  #describeOption(option) {
    const state = [...(option.selected ? ["selected"] : []), ...(option.matches(":disabled") ? ["disabled"] : [])];
    const hint = option.parentElement instanceof HTMLOptGroupElement ? option.parentElement.label : undefined;
    return { node: option, role: "option", text: squeeze(option.label), hint, state };
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {Place} place
   * @param {boolean} clickable
   * @param {Entry[]} out
   */
  #visitLeaf(element, role, place, clickable, out) {
    if (!place.sight?.visible || (role === "img" && (place.muted || (place.decorative && !clickable)))) return;
    if (element instanceof HTMLIFrameElement) {
      if (element.clientWidth < 2 || element.clientHeight < 2) return;
      // Its text must not count as absent just because nobody has scrolled there.
      if (element.loading === "lazy") element.loading = "eager";
    }
    const entry = describe(element, role);
    const inside = role !== "img" || entry.text ? [entry] : [];
    out.push(
      ...(clickable && role === "img" ? this.#inherit(asClickable(element, inside, place.cursor), place) : inside),
    );
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {Place} place
   * @param {boolean} clickable
   * @param {Entry[]} out
   */
  #visitContainer(element, role, place, clickable, out) {
    const entry = describe(element, role);
    const isMenuItem = role === "listitem" && place.inMenu;
    const caption = captionOf(element);
    if (caption && contentOf(caption) === entry.text) place.caption = caption;
    if (role === "form") place.form = element;
    if (role === "radiogroup" || element.localName === "fieldset") place.inGroup = true;
    if (["navigation", "menu", "menubar", "listbox", "tablist"].includes(role)) place.inMenu = true;
    /** @type {Entry[]} */
    let inside = [];
    this.#descend(element, place, inside);
    this.#flush(inside);

    const [only] = inside;
    const holdsText =
      inside.length === 1 &&
      only?.role === "text" &&
      HOLD_THEIR_TEXT.has(role) &&
      (!entry.text || entry.text === only.text);
    if (holdsText) {
      Object.assign(entry, { text: only.text, run: only.run });
      inside = [];
    } else if (role === "heading" && inside.length > 0) {
      entry.text ||= contentOf(element);
      inside = inside.filter((part) => part.role !== "text");
    }
    if (role === "group" && areRadios(inside.filter(isField))) entry.role = "radiogroup";
    if (entry.role === "radiogroup" || role === "listbox") {
      Object.assign(entry, {
        actionable: true,
        text: bareLabel(entry.text),
        unlabelled: !entry.text && role !== "listbox",
        form: place.form,
      });
    }
    const pointed = place.cursor === "pointer" && !inside.some((part) => part.actionable);
    if ((clickable || pointed) && (HOLD_THEIR_TEXT.has(role) || role === "row" || role === "article")) {
      entry.actionable = clickable || role === "listitem" || undefined;
    }
    if (place.sight?.scrolls) entry.state.push("scrollable");

    const isEmpty = inside.length === 0 && !holdsText && !(role === "heading" && entry.text);
    const isDropZone = entry.text !== "" && !caption && ["region", "list", "group", "listbox"].includes(role);
    if (isEmpty && !(place.sight?.visible && !place.sight.faded && (WORTH_KEEPING_EMPTY.has(role) || isDropZone)))
      return;
    const isBare = !entry.text && !entry.actionable && entry.state.length === 0;
    if (
      isBare &&
      (isMenuItem || (role === "list" && place.inMenu) || (role === "region" && only?.role !== "heading"))
    ) {
      for (const part of inside) out.push(part);
      return;
    }
    if (inside.length > 0) entry.children = inside;
    out.push(...this.#inherit([entry], place));
  }
}
