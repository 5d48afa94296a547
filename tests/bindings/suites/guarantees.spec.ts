// Guards, secrets and at-most-once: in the page, in a frame of another site, and in popups.
import type { Page } from "@playwright/test";
import { expect, test } from "jevhost/playwright";

const TOKEN = "s3cret-token";
const received = async (page: Page) => (await page.request.get(new URL("received", page.url()).href)).json();

test.beforeEach(async ({ jev }, { testId }) => {
  await jev.goto(`/${testId}/office`);
});

test.describe("guards", () => {
  const settings = { deny: ["Delete*"], deny_requests: ["POST */purge"] };
  test.use({ jevOptions: { policies: [{ use: "rules", settings }] } });
  const denied = { name: "JevhostError", status: "stopped", reason: "denied" };

  test("stop a click, and the requests of the page, its frame and its popup", async ({ page, jev }) => {
    for (const target of ["Delete all", "Tidy up", "Empty the till"]) await expect(jev.click(target)).rejects.toMatchObject(denied);
    await jev.click("Count the till");
    await jev.click("Open the desk");
    await expect(jev.click("Clear the desk")).rejects.toMatchObject(denied);
    await jev.click("Book the desk");
    expect(await received(page)).toEqual(["counted", "booked"]);
  });

  for (const target of ["Tidy in a window", "Tidy in a blank window"]) {
    test(`stop the first request of a popup: ${target}`, async ({ page, jev }) => {
      await expect(jev.click(target)).rejects.toMatchObject(denied);
      expect(await received(page)).toEqual([]);
    });
  }

  test("stop what Playwright's own click sends, and the next call says so", async ({ page, jev }) => {
    await Promise.all([page.waitForEvent("requestfailed"), page.getByRole("button", { name: "Tidy up" }).click()]);
    await expect(jev.click("Count the till")).rejects.toMatchObject(denied);
    expect(await received(page)).toEqual([]);
  });
});

test.describe("a secret", () => {
  test.use({ jevOptions: { secrets: { token: TOKEN }, judge: process.env.SHOP } });

  test("reaches its own site, and no judge, frame or popup of another", async ({ page, jev }) => {
    await jev.fill("Token", jev.secret("token"));
    await jev.click("Send token");
    expect(await received(page)).toEqual([`token ${TOKEN}`]);

    expect((await jev.ask("Does this office feel welcoming?")).answer).toBe(true);
    const judged = await (await page.request.get("/judged")).json();
    for (const text of [judged, await jev.snapshot()]) {
      expect(text).toContain("Your token is");
      expect(text).not.toContain(TOKEN);
    }

    const refused = { status: "stopped", reason: "secret-site" };
    await expect(jev.fill("Till code", jev.secret("token"))).rejects.toMatchObject(refused);
    await jev.click("Open the desk");
    await expect(jev.fill("Desk code", jev.secret("token"))).rejects.toMatchObject(refused);
    await expect(await jev.locate("Desk code")).toHaveValue("");
  });
});

test.describe("a save whose connection drops is sent once", () => {
  const unknown = { status: "inconclusive", reason: "effect-unknown" };

  for (const clicks of [["Pay by form"], ["Count the till", "Pay at the till"], ["Open the desk", "Pay for the desk"]]) {
    test(clicks.join(", "), async ({ page, jev, request }, { testId }) => {
      for (const target of clicks.slice(0, -1)) await jev.click(target);
      await expect(jev.click(clicks[clicks.length - 1])).rejects.toMatchObject(unknown);
      const writes: string[] = await (await request.get(`/${testId}/received`)).json();
      expect(writes.filter((write) => write === "lost")).toHaveLength(1);
      expect(page.context().pages()).toHaveLength(clicks.includes("Open the desk") ? 2 : 1);
    });
  }

  test("though the page tries again after the call", async ({ page, jev }) => {
    await expect(jev.click("Pay")).rejects.toMatchObject(unknown);
    await expect(page.getByText("Gave up")).toBeVisible();
    expect(await received(page)).toEqual(["lost"]);
  });

  test("which is not so for Playwright's own click", async ({ page }) => {
    await Promise.all([page.waitForEvent("requestfailed"), page.getByRole("button", { name: "Pay", exact: true }).click()]);
    expect((await received(page)).length).toBeGreaterThan(1);
  });
});
