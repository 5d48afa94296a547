// A Playwright program that lends its tab, and twice clicks its button once the site says so: owner.mjs ORIGIN PROFILE
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

import { chromium } from "playwright-core";

const [origin, profile] = process.argv.slice(2);
const installed = "command -v chromium || command -v chromium-browser || command -v google-chrome";
const executablePath = execSync(installed, { encoding: "utf8" }).trim();
const context = await chromium.launchPersistentContext(profile, { executablePath, args: ["--remote-debugging-port=0"] });
const page = await context.newPage();
page.setDefaultTimeout(300_000);
// Slow enough for any other client to answer first.
page.on("dialog", (dialog) => setTimeout(500).then(() => dialog.accept()));
await page.goto(origin);

const [port] = readFileSync(`${profile}/DevToolsActivePort`, "utf8").split("\n");
const { targetInfo } = await (await context.newCDPSession(page)).send("Target.getTargetInfo");
console.log(JSON.stringify({ cdp: `http://127.0.0.1:${port}`, id: targetInfo.targetId }));

for (const visits of [2, 4]) {
  await fetch(`${origin}/turn?together=${visits}`);
  await Promise.all([page.waitForResponse(`${origin}/save`), page.getByRole("button").click()]);
}
await context.close();
