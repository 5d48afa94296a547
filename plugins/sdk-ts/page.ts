// The frozen page. It stays in the host, and a policy looks up what it needs.

import * as host from "jevhost:policy/host@0.1.0";

/** CSS pixels from the top left corner of the page. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A row, card or container around a node. */
export interface Place {
  /** Its role, or `section` for the part of the page under a heading. */
  role: string;
  /** A container's name, or the texts of a row or card with ` | ` between them. It may be empty. */
  name: string;
}

/** A control, a run of text, or a container. */
export interface Node {
  /** Its place in page order, from 1. */
  n: number;
  parent?: number;
  /** An ARIA role, or `text`, `clickable`, `card` or `iframe`. */
  role: string;
  /** A control's name, a container's own name, or the text itself. */
  text: string;
  /** As a message names it: `button "Save"`. */
  label: string;
  /** What a field holds. A private value reads `[input:NAME]`. */
  value?: string;
  /** A placeholder, tooltip or description. */
  hint?: string;
  /** What the labels of policies call it. These also stand first in `hint`. */
  givenNames: string[];
  /** How a field takes its value: an `<input>`'s type, `textarea`, `select`, `editor` or `segments`. */
  input?: string;
  /** Where a link leads, with no query. */
  link?: string;
  /** The row, card, group or form around it, in words. */
  context: string;
  /** The parts of `context`, from the inside out. */
  places: Place[];
  /** It goes on with the sentence of the node before it, which a link splits. */
  continues: boolean;
  /** The headers above it in its table, joined by spaces. */
  column?: string;
  /** The origin of its frame. */
  origin: string;
  /** The `form` node that owns it. */
  form?: number;
  actionable: boolean;
  /**
   * Words such as `checked`, `empty`, `disabled`, `required` and `submit`.
   * `popup` marks a menu, list or dialog that floats open, `alarming` text that is drawn as an error or a warning,
   * and `authored` text that a visitor wrote. `popup` and `authored` also hold for all that is inside the node.
   */
  state: string[];
  bounds?: Rect;
}

/** Every condition must hold. */
export interface Query {
  /** Its whole text or a given name, ignoring case and spacing. This is indexed, and costs the same on any page. */
  name?: string;
  /** Parts of its text, ignoring case. */
  words?: string[];
  /** Whole words of a sentence, even one that links split. It finds the sentence's first node. */
  phrase?: string;
  roles?: string[];
  /** A container, or its number. */
  within?: Node | number;
  actionable?: boolean;
  skip?: number;
  /** 1,000 unless given. */
  limit?: number;
}

export interface Found {
  nodes: Node[];
  /** How many match, whatever the limit. */
  total: number;
  /** False if part of the page was cut, unread or outside the policy's sites: it then proves no count or absence. */
  whole: boolean;
}

export function extra(extras: host.Extras, key: string): string | undefined {
  return extras.find(([name]) => name === key)?.[1];
}

export function each(extras: host.Extras, key: string): string[] {
  return extras.filter(([name]) => name === key).map(([, value]) => value);
}

function liftPlace(extra: string): Place {
  const [role = "", ...name] = extra.split(" ");
  return { role, name: name.join(" ") };
}

export function liftNode({ extras, ...node }: host.Node): Node {
  const givenNames = each(extras, "given-name");
  const nameless = givenNames.length > 0 ? `${node.role} labelled "${givenNames[0]}"` : node.role;
  return {
    ...node,
    label: node.text ? `${node.role} "${node.text}"` : nameless,
    givenNames,
    parent: node.parent ?? undefined,
    value: node.value ?? undefined,
    column: node.column ?? undefined,
    form: node.form ?? undefined,
    bounds: node.bounds ?? undefined,
    hint: extra(extras, "hint"),
    input: extra(extras, "input"),
    link: extra(extras, "link"),
    places: each(extras, "place").map(liftPlace),
    continues: extra(extras, "continues") === "true",
  };
}

/** A set of nodes that stays in the host. */
export class Nodes {
  /** @internal */
  constructor(readonly pool: number | null) {}

  search(query: Query = {}): Found {
    return this.run(query, []);
  }

  /** The matches in page order, up to the limit. */
  find(query: Query = {}): Node[] {
    return this.search(query).nodes;
  }

  first(query: Query = {}): Node | undefined {
    return this.find({ ...query, limit: 1 })[0];
  }

  count(query: Query = {}): number {
    return this.search({ ...query, limit: 0 }).total;
  }

  get(n: number): Node | undefined {
    return this.run({}, [n]).nodes[0];
  }

  private run(query: Query, ids: number[]): Found {
    const { name, words = [], phrase, roles = [], within, actionable, skip = 0, limit = 1000 } = query;
    const extras: host.Extras = [];
    if (actionable) extras.push(["actionable", "true"]);
    if (phrase !== undefined) extras.push(["phrase", phrase]);
    const found = host.find({
      pool: this.pool,
      ids,
      roles,
      name: name ?? null,
      words,
      within: typeof within === "object" ? within.n : (within ?? null),
      offset: skip,
      limit,
      extras,
    });
    return { nodes: found.nodes.map(liftNode), total: found.total, whole: found.whole };
  }
}

class Page extends Nodes {
  /** With no query. */
  get url(): string {
    return host.page().url;
  }

  get title(): string {
    return host.page().title;
  }
}

/** The whole page: `page.first({ roles: ["button"], name: "Save" })`. */
export const page = new Page(null);

/** False for a judge that reads only a question's subject, as the embedded one does. */
export function followsInstructions(): boolean {
  return host.followsInstructions();
}

/** Shown with `-v`. There is no `console`. */
export function log(...parts: unknown[]): void {
  host.log(parts.map((part) => (typeof part === "string" ? part : JSON.stringify(part))).join(" "));
}
