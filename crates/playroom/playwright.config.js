import { defineConfig } from "@playwright/test";

import { CHROMIUM_FLAGS, findChromium } from "../report/tests/browser/chromium.js";

export default defineConfig({
  testDir: "tests",
  outputDir: "../../target/playroom-tests",
  reporter: "list",
  workers: 2,
  fullyParallel: true,
  // The page under test is not optimised.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  projects: [
    { name: "firefox", testMatch: "storage.spec.js", use: { engine: "firefox" } },
    { name: "chromium" },
  ],
  use: {
    viewport: { width: 1400, height: 950 },
    actionTimeout: 60_000,
    // Without a graphics card, painting a pet that moves takes most of a core.
    contextOptions: { reducedMotion: "reduce" },
    launchOptions: { executablePath: findChromium(), args: CHROMIUM_FLAGS },
  },
});
