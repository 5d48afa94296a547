import type { FrameLocator, Locator, Page } from "playwright-core";

import type { Located } from "./generated/types";
import { tabOf, unreported } from "./tunnel";

/** The element that the engine has marked, in the attached page or in one of its popups. */
export async function locatorOf(attached: Page, { tab, frames, selector }: Located): Promise<Locator> {
  const page = await pageOf(attached, tab);
  return frames.reduce<Page | FrameLocator>((outer, frame) => outer.frameLocator(frame), page).locator(selector);
}

async function pageOf(attached: Page, tab: string): Promise<Page> {
  const context = attached.context();
  const seen = new Set<Page>();
  for (;;) {
    // The engine may know of a popup before Playwright does.
    const page =
      [attached, ...context.pages()].find((page) => !seen.has(page)) ??
      (await unreported(attached, () => context.waitForEvent("page")));
    if ((await tabOf(page).catch(() => null)) === tab) return page;
    seen.add(page);
  }
}
