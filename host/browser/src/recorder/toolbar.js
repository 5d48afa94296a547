// The toolbar, and the frame around what a check is about. Neither is a part of any reading of the page.
import { shared } from "./link.js";

const FLASH_TIME = 700;
const STYLE = `
  :host {
    all: initial !important; display: block !important; position: fixed !important; inset: 0 !important;
    pointer-events: none !important; z-index: 2147483647 !important; direction: ltr !important;
  }
  :host::backdrop { display: none !important; }
  .all { font: 13px/1 system-ui, sans-serif; }
  .bar {
    position: absolute; bottom: 14px; left: 50%; translate: -50%; box-sizing: border-box; width: min(620px, 96vw);
    display: flex; align-items: center; gap: 4px; padding: 5px 5px 5px 14px; border-radius: 20px; white-space: nowrap;
    color: #f3f4f6; background: #1f2430; box-shadow: 0 0 0 1px #ffffff30, 0 4px 16px #00000050;
    pointer-events: auto; user-select: none; cursor: default;
  }
  .bar.top { top: 14px; bottom: auto; }
  .dot { flex: none; width: 9px; height: 9px; margin-right: 4px; border-radius: 50%; background: #ff5c5c; }
  .count { font-weight: 600; }
  .last { flex: 1; min-width: 0; margin: 0 6px; overflow: hidden; text-overflow: ellipsis; line-height: 28px; color: #b4bccc; }
  .button { flex: none; padding: 8px 11px; border-radius: 15px; cursor: pointer; }
  .button:hover { background: #ffffff24; }
  .button.off { color: #7a8294; background: none; cursor: default; }
  .button.on { color: #1f2430; background: #6ee7a8; }
  .finish { background: #3566d6; font-weight: 600; }
  .finish:hover { background: #4777e6; }
  .frame { position: absolute; border-radius: 3px; outline: 2px solid #12a35a; outline-offset: 2px; background: #12a35a22; }
`;

/** @typedef {"check" | "undo" | "move" | "finish"} Button */

/**
 * @param {string} className
 * @param {string} [text]
 * @param {string} [title]
 */
function part(className, text = "", title = "") {
  const element = /** @type {HTMLElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "div"));
  return Object.assign(element, { className, textContent: text, title });
}

export class Toolbar {
  #host = part("");
  #all = part("all");
  #bar = part("bar");
  #count = part("count");
  #last = part("last");
  #frame = part("frame");
  #flashTimer = 0;
  /** @type {Record<Button, HTMLElement>} */
  #buttons = {
    check: part("button", "Check", "Add a check on what you click next. F8 checks what the pointer is on."),
    undo: part("button", "Undo", "Take the last step out of the flow. The page stays as it is."),
    move: part("button", "↑", "Move the toolbar to the other edge"),
    finish: part("button finish", "Finish", "End the recording"),
  };

  constructor() {
    const root = this.#host.attachShadow({ mode: "closed" });
    // A page's content security policy may forbid a style element.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    this.#host.popover = "manual";
    this.#frame.hidden = true;
    this.#bar.append(part("dot"), this.#count, this.#last, ...Object.values(this.#buttons));
    this.#all.append(this.#frame, ...(window === window.top ? [this.#bar] : []));
    root.append(this.#all);
  }

  /** Draws it as `shared` now stands. */
  draw() {
    const { steps, last, isPicking, isAtTop, hasEnded } = shared;
    if (hasEnded) return this.#host.remove();
    this.#count.textContent = steps === 0 ? "Recording" : `${steps} step${steps === 1 ? "" : "s"}`;
    this.#last.textContent = isPicking
      ? "Click what should be checked. Esc cancels."
      : last || "Use the page as you always do.";
    this.#bar.classList.toggle("top", isAtTop);
    this.#buttons.move.textContent = isAtTop ? "↓" : "↑";
    this.#buttons.check.classList.toggle("on", isPicking);
    this.#buttons.undo.classList.toggle("off", steps === 0);
    if (!isPicking && !this.#flashTimer) this.#frame.hidden = true;
    if (window === window.top && !this.#host.isConnected) this.raise();
  }

  /** Puts it above the dialogs and popovers that the page has opened. */
  raise() {
    if (shared.hasEnded || !(document.documentElement instanceof HTMLElement) || document.readyState === "loading")
      return;
    if (this.#host.isConnected) this.#host.togglePopover(false);
    else document.documentElement.append(this.#host);
    this.#host.togglePopover(true);
  }

  /** @param {EventTarget | null} target */
  is(target) {
    return target === this.#host;
  }

  /**
   * It goes by places, since a modal dialog keeps events from all else.
   * @param {Point} point
   * @returns {Button | "bar" | undefined}
   */
  partAt({ x, y }) {
    const holdsPoint = (/** @type {Element} */ element) => {
      const box = element.getBoundingClientRect();
      return box.width > 0 && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    };
    const names = /** @type {Button[]} */ (Object.keys(this.#buttons));
    return holdsPoint(this.#bar) ? (names.find((name) => holdsPoint(this.#buttons[name])) ?? "bar") : undefined;
  }

  /** @param {DOMRect | undefined} box */
  frame(box) {
    this.#frame.hidden = !box;
    if (!box) return;
    const [left, top, width, height] = [box.left, box.top, box.width, box.height].map((length) => `${length}px`);
    Object.assign(this.#frame.style, { left, top, width, height });
    if (!this.#host.isConnected) this.raise();
  }

  /** @param {DOMRect | undefined} box */
  flash(box) {
    this.frame(box);
    clearTimeout(this.#flashTimer);
    this.#flashTimer = setTimeout(() => {
      this.#flashTimer = 0;
      this.draw();
    }, FLASH_TIME);
  }

  /**
   * @template T
   * @param {() => T} read
   */
  hiddenDuring(read) {
    const before = this.#all.style.visibility;
    this.#all.style.visibility = "hidden";
    try {
      return read();
    } finally {
      this.#all.style.visibility = before;
    }
  }
}
