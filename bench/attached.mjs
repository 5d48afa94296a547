// The Node binding inside Playwright: attaching, and a click beside Playwright's own on the same browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

import { CHROMIUM, JEVHOST, ROUNDS, against, folder } from "./measure.mjs";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {typeof import("../host/bindings/node/src/index.js")} Binding */

const CLICKS = 20;
const OPTIONS = { judge: "none" };

/** @returns {Binding} */
function compileBinding() {
  /** @param {string} path */
  const inClone = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
  const emit = ["--noEmit", "false", "--outDir", join(folder, "binding")];
  execFileSync(inClone("node_modules/.bin/tsc"), ["--project", inClone("host/bindings/node"), ...emit]);
  return createRequire(import.meta.url)(join(folder, "binding"));
}

/**
 * The median in milliseconds of all but the first.
 * @param {number[]} times
 */
const median = ([, ...times]) => times.toSorted((a, b) => a - b)[times.length >> 1];

/**
 * @template T
 * @param {number[]} times
 * @param {() => Promise<T>} work
 */
async function timed(times, work) {
  const began = performance.now();
  const result = await work();
  times.push(performance.now() - began);
  return result;
}

/** @param {import("./site.mjs").Site} site */
export async function attached(site) {
  const { attach } = compileBinding();
  process.env.JEVHOST_BINARY = JEVHOST;
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  /** @param {number} rows */
  const open = async (rows) => {
    const page = await browser.newPage();
    await page.goto(`${site.origin}/table/${rows}`);
    return page;
  };

  console.log("Attaching to a page of Playwright's");
  /** @type {Record<string, number[]>} */
  const attaching = { "with the start of the engine": [], "to an engine that runs": [] };
  for (let round = 0; round <= ROUNDS; round++) {
    // Another environment gets another engine.
    process.env.BENCH_ROUND = String(round);
    for (const times of Object.values(attaching)) {
      const page = await open(CLICKS);
      await (await timed(times, () => attach(page, OPTIONS))).close();
      await page.close();
    }
  }
  for (const [how, times] of Object.entries(attaching)) against(`seconds ${how}`, median(times) / 1000, 0.3);

  for (const saves of [false, true]) {
    for (const rows of [CLICKS, 2000]) {
      console.log(`One click in a table of ${rows} rows, ${saves ? "which saves, until its answer" : "which sends nothing"}`);
      /** @type {number[][]} */
      const [ours, theirs] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        for (const times of [ours, theirs]) {
          const page = await open(rows);
          if (!saves) await page.evaluate("void (fetch = () => {})");
          const jev = times === ours ? await attach(page, OPTIONS) : null;
          for (let click = 1; click <= CLICKS; click++) {
            const name = `Ship ${(click * rows) / CLICKS}`;
            await timed(times, async () => (jev ? await jev.click(name) : await playwrightClick(page, name, saves)));
          }
          assert.equal(await page.getByRole("cell", { name: "Shipped" }).count(), CLICKS);
          assert.equal(site.takeSaved().length, saves ? CLICKS : 0);
          await jev?.close();
          await page.close();
        }
      }
      console.log(`  jevhost: ${median(ours).toFixed(0)} ms\n  Playwright: ${median(theirs).toFixed(0)} ms`);
      against("share of the time", median(ours) / median(theirs), 1);
    }
  }
  await browser.close();
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {boolean} saves
 */
function playwrightClick(page, name, saves) {
  return Promise.all([saves && page.waitForResponse("**/ship"), page.getByRole("button", { name, exact: true }).click()]);
}
