// The page stays an ordinary Playwright page.
import { readFile, writeFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { JevhostError, type Options, attach } from "jevhost";
import { expect, test } from "jevhost/playwright";

const received = async (page: Page) => (await page.request.get(new URL("received", page.url()).href)).json();

test("a dialog is the step's during a call, and Playwright's between calls", async ({ page, jev }, { testId }) => {
  await page.goto(`/${testId}/office`);
  const { commits } = await jev.click("Archive", { dialog: "accept" });
  expect(commits).toMatchObject([{ method: "POST", status: 200 }]);
  await page.getByRole("button", { name: "Archive" }).click();
  page.once("dialog", (dialog) => dialog.accept());
  await Promise.all([page.waitForResponse("**/archived"), page.getByRole("button", { name: "Archive" }).click()]);
  expect(await received(page)).toEqual(["archived", "archived"]);
});

test("locate gives Locators in a frame and in a popup", async ({ page, jev }, { testId }) => {
  await page.goto(`/${testId}/office`);
  await (await jev.locate("Till code")).fill("17");
  await jev.assert({ target: "Till code", value: 17 });
  await jev.click("Open the desk");
  const button = await jev.locate("Book the desk");
  await expect(button.page()).toHaveTitle("Desk");
  await expect(button).toHaveText("Book the desk");
  await jev.tab("close");
  await jev.assert({ title: "Office" });
});

test("cookies, routes and downloads are shared", async ({ page, jev, baseURL }, info) => {
  await page.goto(`/${info.testId}/office`);
  await page.context().addCookies([{ name: "user", value: "ada", url: baseURL }]);
  expect((await jev.request("/cookie")).json).toBe("user=ada");

  await page.route("**/purge", (route) => route.fulfill({ status: 500 }));
  await expect(jev.click("Tidy up")).rejects.toThrow("500");
  expect(await received(page)).toEqual([]);

  const ours = await jev.download("Get the report", { to: info.outputPath("report.csv") });
  const [theirs] = await Promise.all([page.waitForEvent("download"), page.getByText("Get the report").click()]);
  for (const file of [ours.path, await theirs.path()]) expect(await readFile(file, "utf8")).toBe("total\n42\n");
});

test("arguments are literal, and bad input runs nothing", async ({ page, jev }) => {
  await page.goto("/desk");
  await jev.form({ "Desk code": "${env.HOME} $${" });
  await expect(page.getByLabel("Desk code")).toHaveValue("${env.HOME} $${");
  const { steps } = await jev.for(["a", "b"], { do: [{ fill: { target: "Desk code", value: "${item}" } }] });
  expect(steps).toHaveLength(2);
  await expect(page.getByLabel("Desk code")).toHaveValue("b");
  expect((await jev.click("css=#dismiss", { optional: true, timeout: "100ms" })).status).toBe("skipped");

  // @ts-expect-error The option is misspelt.
  const error = await jev.click("Book the desk", { witin: "x" }).catch((error) => error);
  expect(error).toBeInstanceOf(JevhostError);
  expect(error).toMatchObject({ status: null, reason: null, message: expect.stringContaining("`within`") });
  await expect(jev.fill("Desk code", jev.secret("env.HOME"))).rejects.toThrow("there is no secret");
  await expect(jev.fill("Desk code", "\ud800")).rejects.toMatchObject({ status: null });
  // @ts-expect-error So is this one.
  await expect(attach(page, { jugde: "none" })).rejects.toThrow("jugde");
  await expect(attach(page, { secrets: { pin: 4711 as never } })).rejects.toThrow(/^(?!.*4711).*a string/);
});

test("a lock keeps what was judged in a frame and a popup, and no secret", async ({ browser, baseURL }, info) => {
  const [lockfile, answers] = [info.outputPath("visit.lock.yaml"), info.outputPath("answers.yaml")];
  const rules = [{ question: "sums up", answer: "Count the till" }, { question: "reserves", answer: "Book the desk" }];
  await writeFile(answers, JSON.stringify({ version: 1, answers: rules }));
  async function visit(options: Options, last = "whatever reserves a seat") {
    const page = await browser.newPage();
    await page.goto(`${baseURL}/${info.testId}/office`);
    const jev = await attach(page, { lockfile, secrets: { token: "s3cret-token" }, ...options });
    await jev.fill("Token", jev.secret("token"));
    for (const target of ["whatever sums up for s3cret-token", "Open the desk", last]) await jev.click(target);
    await jev.close();
    return received(page);
  }
  await visit({ lock: "record", judge: `answers:${answers}` });
  expect(await readFile(lockfile, "utf8")).not.toContain("s3cret-token");
  expect(await visit({ lock: "replay" })).toEqual(["counted", "booked", "counted", "booked"]);
  await expect(visit({ lock: "replay" }, "whatever reserves a table")).rejects.toMatchObject({ reason: "replay-miss" });
  await visit({ update: true, judge: `answers:${answers}` }, "whatever reserves a table");
  expect(await readFile(lockfile, "utf8")).toContain("whatever reserves a table");
});

test("a blank page takes its origin later, and outlives jevhost as it was", async ({ browser, baseURL }) => {
  const page = await browser.newPage({ colorScheme: "dark" });
  const jev = await attach(page, { secrets: { code: "open sesame" } });
  await page.goto(`${baseURL}/desk`);
  await jev.fill("Desk code", jev.secret("code"));
  const waiting = expect(jev.wait({ text: "Never" }, { timeout: "1h" })).rejects.toMatchObject({ reason: "interrupted" });
  await jev.close();
  await waiting;
  await expect(jev.click("Book the desk")).rejects.toThrow("closed");
  await expect(page.getByLabel("Desk code")).toHaveValue("open sesame");
  await page.reload();
  expect(await page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches)).toBe(true);
  await page.close();
});

test("a call fails when its browser closes, or its program is missing", async ({ playwright, launchOptions }) => {
  const browser = await playwright.chromium.launch(launchOptions);
  const page = await browser.newPage();
  const usual = process.env.JEVHOST_BINARY ?? "";
  process.env.JEVHOST_BINARY = "/no/such/program";
  await expect(attach(page)).rejects.toThrow("did not start");
  process.env.JEVHOST_BINARY = usual;

  const jev = await attach(page);
  const waiting = expect(jev.wait({ text: "Never" }, { timeout: "1h" })).rejects.toBeInstanceOf(JevhostError);
  await browser.close();
  await waiting;
  await jev.close();
});
