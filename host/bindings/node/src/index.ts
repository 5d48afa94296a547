import type { Page } from "playwright-core";

import type { Options } from "./generated/types";
import { Jev } from "./jev";

export { JevhostError } from "./error";
export type * from "./generated/types";
export type { Jev } from "./jev";
export type { Secret } from "./secret";

/** Lets jevhost drive a page of Playwright's Chromium, until `close`. The page stays yours to use. */
export function attach(page: Page, options: Options = {}): Promise<Jev> {
  return Jev.attach(page, options);
}
