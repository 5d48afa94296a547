// A session with the browser inside Playwright's own connection, so that no debugging port is needed.
//
// Playwright drops the messages of sessions that it did not make. So one session is wrapped in another, and all that
// the engine sends and gets travels as text inside that.
import { AsyncResource } from "node:async_hooks";
import type { Page } from "playwright-core";

import { JevhostError } from "./error";

export interface Tunnel {
  send(message: string): void;
  close(): Promise<void>;
}

/** Keeps the calls of `work` out of Playwright's reports and traces, as they carry all that is typed. */
export function unreported<T>(page: Page, work: () => Promise<T>): Promise<T> {
  type Internals = { _wrapApiCall(work: () => Promise<T>, options: { internal: true }): Promise<T> };
  return (page as unknown as Internals)._wrapApiCall(work, { internal: true });
}

const tabs = new WeakMap<Page, string>();

/** A page's id in the DevTools protocol. */
export async function tabOf(page: Page): Promise<string> {
  const ask = async () => {
    const session = await page.context().newCDPSession(page);
    const { targetInfo } = await session.send("Target.getTargetInfo");
    session.detach().catch(() => {});
    return targetInfo.targetId;
  };
  const tab = tabs.get(page) ?? (await unreported(page, ask));
  tabs.set(page, tab);
  return tab;
}

export function chromiumOf(page: Page) {
  const browser = page.context().browser();
  if (browser?.browserType().name() === "chromium") return browser;
  const other = browser?.browserType().name() ?? "a page with no Browser";
  throw new JevhostError({ message: `jevhost drives only Chromium, not ${other}` });
}

export function openTunnel(page: Page, receive: (message: string) => void, gone: () => void): Promise<Tunnel> {
  const browser = chromiumOf(page);
  return unreported(page, async () => {
    const session = await browser.newBrowserCDPSession();
    const { targetInfo } = await session.send("Target.getTargetInfo");
    const { sessionId } = await session.send("Target.attachToTarget", { targetId: targetInfo.targetId, flatten: false });
    session.on("Target.receivedMessageFromTarget", ({ message }) => receive(message));
    browser.on("disconnected", gone);
    // Being bound, these stay unreported whoever calls them.
    return {
      send: AsyncResource.bind((message: string) => {
        session.send("Target.sendMessageToTarget", { sessionId, message }).catch(gone);
      }),
      close: AsyncResource.bind(() => {
        browser.off("disconnected", gone);
        return session.detach().catch(() => {});
      }),
    };
  });
}
