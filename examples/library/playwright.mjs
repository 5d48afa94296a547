// Playwright signs in, jevhost fills a form in the same tab, and Playwright saves it.
//
//   python3 fixtures/demo/app.py &
//   cargo build --example attach
//   DEMO_PASSWORD=demo-password node examples/library/playwright.mjs http://127.0.0.1:8600/ target/debug/examples/attach
import { execFile, execSync } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

import { chromium } from "playwright-core";

const [url, attach] = process.argv.slice(2);
const installed = "command -v chromium || command -v chromium-browser || command -v google-chrome";
const executablePath = process.env.CHROMIUM ?? execSync(installed, { encoding: "utf8" }).trim();

// With port 0, Chromium takes a free one and writes it into its profile.
const profile = await mkdtemp(join(tmpdir(), "playwright-"));
const context = await chromium.launchPersistentContext(profile, { executablePath, args: ["--remote-debugging-port=0"] });
try {
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  page.on("framenavigated", (frame) => console.log(`Playwright saw ${new URL(frame.url()).pathname}`));
  await page.goto(url);
  await page.getByLabel("Username").fill("ada");
  await page.getByLabel("Password").fill(process.env.DEMO_PASSWORD ?? "");
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByText("Signed in as Ada").waitFor();

  const [port] = (await readFile(join(profile, "DevToolsActivePort"), "utf8")).split("\n");
  const { targetInfo } = await (await context.newCDPSession(page)).send("Target.getTargetInfo");
  await promisify(execFile)(attach, [`http://127.0.0.1:${port}`, targetInfo.targetId]);

  await page.getByRole("button", { name: "Save" }).click();
  console.log(await page.getByRole("row", { name: "Kvitfjell Coffee" }).innerText());
} finally {
  await context.close();
  await rm(profile, { recursive: true, maxRetries: 5 });
}
