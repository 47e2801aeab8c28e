import { defineConfig } from "@playwright/test";

import { findChromium } from "../report/tests/browser/chromium.js";

export default defineConfig({
  testDir: "tests",
  outputDir: "../../target/playroom-tests",
  reporter: "list",
  workers: 1,
  // The page under test is not optimised.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  projects: [
    { name: "chromium" },
    { name: "firefox", testMatch: "storage.spec.js", use: { engine: "firefox" } },
  ],
  use: {
    viewport: { width: 1400, height: 950 },
    actionTimeout: 60_000,
    launchOptions: { executablePath: findChromium() },
  },
});
