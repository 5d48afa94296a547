// Playwright dismisses a dialog that nobody listens for. During a call the step and its policies answer it.
import type { BrowserContext, Dialog, Page } from "playwright-core";

import { unreported } from "./tunnel";

interface Hold {
  calls: number;
  dialogs: Dialog[];
  listener(dialog: Dialog): void;
}

const holds = new WeakMap<BrowserContext, Hold>();

export async function holdingDialogs<T>(page: Page, call: () => Promise<T>): Promise<T> {
  const context = page.context();
  const hold: Hold = holds.get(context) ?? { calls: 0, dialogs: [], listener: (dialog) => hold.dialogs.push(dialog) };
  holds.set(context, hold);
  if (hold.calls++ === 0) context.on("dialog", hold.listener);
  try {
    return await call();
  } finally {
    if (--hold.calls === 0) {
      context.off("dialog", hold.listener);
      // One that is still open is another page's. It gets what Playwright would have done.
      for (const dialog of hold.dialogs.splice(0))
        unreported(page, () => (dialog.type() === "beforeunload" ? dialog.accept() : dialog.dismiss())).catch(() => {});
    }
  }
}
