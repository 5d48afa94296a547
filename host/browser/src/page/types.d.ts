/** One node of a capture. The fields from `role` to `inferred` are sent as they are. */
interface Entry {
  node: Element | Text;
  role: string;
  text: string;
  value?: string;
  hint?: string;
  /** What labels call it. They are sent in front of `hint` too. */
  givenNames?: string[];
  input?: string;
  link?: string;
  actionable?: boolean;
  state?: string[];
  slot?: Slot;
  /** A container, or the text of a cell, that only the page's looks tell. */
  inferred?: boolean;
  /** The inferred containers that start with it, from the outside in. */
  opens?: Entry[];
  /** What a row or cell says of its own place in its table. */
  stated?: { column?: number; row?: number; columns: number; rows: number };
  form?: Element;
  children?: Entry[];
  /** The first and last piece of a run of text. */
  run?: [Text, Text];
  /** A field whose `text` is no label of its own: none at all, or only its placeholder or content. */
  unlabelled?: boolean;
}

/** Where a cell lies, as `Slot` in Rust. */
interface Slot {
  column: number;
  columns: number;
  rows: number;
}

/** Entries in page order, each with its depth. */
interface Outline {
  entries: Entry[];
  depths: number[];
  whole: boolean;
}

/** How an element is rendered, and what its descendants inherit of that. */
interface Rendering {
  style: CSSStyleDeclaration;
  display: string;
  position: string;
  /** It has `visibility: visible`, and is not clipped away by a collapsed ancestor. */
  visible: boolean;
  /** It is wholly transparent: its text cannot be read, though its controls may still be used. */
  faded: boolean;
  /** It or an ancestor has no opacity, wherever it lies. */
  clear: boolean;
  /** What `checkVisibility` would say, with visibility and opacity. */
  seen: boolean;
  /** It lies off the screen, where no scrolling leads. */
  parked: boolean;
  /** The `position` of the ancestor of no size that clips it away. */
  clippedBy: string;
  scrolls: boolean;
  /** The colour of its text, once that has been read. */
  colour: string | undefined;
}

/** What an element inherits from its ancestors during a walk. */
interface Inherited {
  rendering?: Rendering;
  cursor: string;
  depth: number;
  /** Its text is already the name of something, and is not repeated. */
  muted?: boolean;
  /** It is hidden from screen readers. */
  decorative?: boolean;
  disabled?: boolean;
  inert?: boolean;
  inGroup?: boolean;
  inMenu?: boolean;
  /** It is in a row or a list item. */
  inRecord?: boolean;
  /** It is in an alert or a status. */
  announced?: boolean;
  /** It is in an element that is positioned out of the flow. */
  floating?: boolean;
  /** It is in a quotation that is part of a line of text. */
  quoted?: boolean;
  /** It lies on a box in the colours of an error or a warning, which is a `message` or only the page's `theme`. */
  ground?: "message" | "theme";
  /** The date for which its text stands, as a machine reads it. */
  date?: string;
  /** It was inserted since the last walk. */
  added?: boolean;
  /** It is part of a list item whose entries will be cached. */
  probes?: boolean;
  form?: Element;
  caption?: Element | null;
}

interface Point {
  x: number;
  y: number;
}

/** Why an action cannot go ahead, as `Obstacle` in Rust. */
interface Obstacle {
  obstacle: string;
  by?: number;
  description?: string;
  segments?: number;
}

/** An element by its id, and the captured node that was reviewed in its place. */
interface Target {
  id: number;
  reviewed: number | null;
}
