import { defineConfig } from "@playwright/test";

export default defineConfig({
  workers: 2,
  fullyParallel: true,
  // Generous, for a heavily loaded machine.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  reporter: [["line"], ["json", { outputFile: "report.json" }]],
  use: { baseURL: process.env.SHOP, launchOptions: { executablePath: process.env.CHROMIUM } },
});
