// Both tests fail, and what Playwright reports of them is checked.
import { test } from "jevhost/playwright";

const policies = [{ use: "rules", settings: { deny_requests: ["POST */purge"] } }];
test.use({ jevOptions: { secrets: { token: process.env.TOKEN ?? "" }, policies } });

test("a step fails", async ({ page, jev }) => {
  await page.goto("/office");
  await jev.fill("Token", jev.secret("token"));
  await jev.click("css=#rocket", { timeout: "1s" });
});

test("a guard stops what Playwright does after the last call", async ({ page, jev }) => {
  await jev.goto("/office");
  await Promise.all([page.waitForEvent("requestfailed"), page.getByRole("button", { name: "Tidy up" }).click()]);
});
