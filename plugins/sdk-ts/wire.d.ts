// The WIT as the JavaScript engine presents it. Only the SDK's own files use this.

declare module "jevhost:policy/host@0.1.0" {
  export type Extras = [string, string][];

  export interface Node {
    n: number;
    parent: number | null;
    role: string;
    text: string;
    value: string | null;
    context: string;
    column: string | null;
    origin: string;
    form: number | null;
    actionable: boolean;
    state: string[];
    bounds: { x: number; y: number; width: number; height: number } | null;
    extras: Extras;
  }

  export interface Request {
    method: string;
    url: string;
    fields: [string, string][];
    parsed: boolean;
    status: number | null;
    extras: Extras;
  }

  export interface Evidence {
    urlBefore: string;
    appeared: number;
    removed: number;
    changed: number;
    was: number;
    requests: Request[];
    extras: Extras;
  }

  export interface Task {
    step: string;
    instruction: string;
    phase: string | null;
    inputs: { name: string; applied: boolean; readback: string; shownIn: ArrayLike<number> }[];
    history: { operation: string; target: Node | null; commit: boolean }[];
    until: boolean | null;
    last: Evidence | null;
    extras: Extras;
  }

  export interface Alternative {
    key: string;
    description: string;
    node: number | null;
    operation: string | null;
    extras: Extras;
  }

  export type Shape =
    | { tag: "yes-no" }
    | { tag: "choice"; val: { pool: number | null; options: Alternative[]; extras: Extras } }
    | { tag: "score"; val: string[] };

  export interface Question {
    id: string;
    subject: string;
    instructions: string;
    shape: Shape;
    focus: number[];
    geometry: boolean;
    extras: Extras;
  }

  export interface Answer {
    id: string;
    best: string;
    probabilities: [string, number][];
    extras: Extras;
  }

  export interface Edit {
    draft: string;
    subject: string | null;
    instructions: string | null;
    hints: string[];
    without: number[];
    options: Alternative[];
    threshold: number | null;
    settled: string[] | null;
    mustAsk: boolean;
    why: string;
    extras: Extras;
  }

  export interface Draft {
    id: string;
    point: string;
    name: string | null;
    subject: string;
    shape: Shape;
    scope: number | null;
    edit: Edit | null;
    extras: Extras;
  }

  export interface Dialog {
    kind: string;
    message: string;
    controls: Node[];
  }

  export interface Intent {
    kind: string;
    target: Node | null;
    related: Node[];
    url: string | null;
    text: string | null;
    request: Request | null;
    commits: boolean;
  }

  export interface Query {
    pool: number | null;
    ids: number[];
    roles: string[];
    name: string | null;
    words: string[];
    within: number | null;
    offset: number;
    limit: number;
    extras: Extras;
  }

  export function page(): { url: string; title: string };
  export function find(query: Query): { nodes: Node[]; total: number; whole: boolean };
  export function settings(): string;
  export function followsInstructions(): boolean;
  export function log(message: string): void;
}

declare module "jevhost:policy/budgets@0.1.0" {
  export function used(name: string): number;
  export function add(name: string, amount: number, max: number): void;
}
