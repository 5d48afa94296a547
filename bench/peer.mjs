// Playwright's side of each benchmark: peer.mjs CHROMIUM WORK URL [COUNT]
import { chromium } from "playwright-core";

import { CLICKED, FIELDS, record } from "./pages.mjs";

const [executablePath, work, url, count] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });

async function open() {
  const page = await browser.newPage();
  await page.goto(url);
  return page;
}

/**
 * @param {import("playwright-core").Page} page
 * @param {Record<string, string>} values
 */
async function enter(page, values) {
  for (const { label, kind } of FIELDS.filter((field) => field.label in values)) {
    const field = page.getByLabel(label, { exact: true });
    if (kind === "text") await field.fill(values[label]);
    else if (kind === "select") await field.selectOption(values[label]);
    else await field.check();
  }
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await page.getByText(`Saved ${values.Name}.`).waitFor();
}

/** @type {Record<string, () => Promise<void>>} */
const works = {
  async snapshot() {
    console.log(await (await open()).locator("body").ariaSnapshot());
  },
  async forms() {
    const page = await open();
    for (let round = 0; round < Number(count); round++) await enter(page, record(FIELDS.length, round));
  },
  async clicks() {
    const page = await open();
    for (const row of CLICKED) {
      const answered = row === CLICKED.at(-1) && page.waitForResponse((reply) => reply.request().postData() === `order=${row}`);
      await page.getByRole("button", { name: `Ship ${row}`, exact: true }).click();
      await answered;
    }
  },
  // A fresh context for each row, as jevhost has.
  async rows() {
    for (let row = 0; row < Number(count); row++) {
      const page = await open();
      await enter(page, record(5, row));
      await page.context().close();
    }
  },
};

await works[work]();
await browser.close();
