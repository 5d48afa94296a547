/** An element by its id, with a selector for it. */
interface Spot {
  id: number;
  selector: string;
}

/** What a gesture is aimed at, and the document as it was just before. */
interface Pointed {
  /** Null while there is a closed shadow root that the host has not opened. */
  page: unknown;
  spot: Spot;
  /** What the pointer had to rest on for it to show, from the outside in. */
  hovers: Spot[];
}

/** What a person means by the element under the pointer. */
interface Subject {
  node: Element | Text;
  entry?: Entry;
  /** It is known to take a click. */
  isControl: boolean;
}

/** What a control holds, as `Held` in Rust. */
type Held = { text: string } | { password: string } | { chosen: string[] } | { on: boolean } | { files: string[] };

/** What the host keeps for all documents of a recording. */
interface Shared {
  steps: number;
  last: string;
  isPicking: boolean;
  isAtTop: boolean;
  /** It changes when the key for a check is pressed in a frame that the pointer is not in. */
  checkedAt: number;
  hasEnded: boolean;
}
