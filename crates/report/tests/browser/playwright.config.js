import { defineConfig } from "@playwright/test";

import { CHROMIUM_FLAGS, findChromium } from "./chromium.js";
import { OUTPUT } from "./paths.js";

export default defineConfig({
  outputDir: OUTPUT,
  reporter: "list",
  workers: 1,
  // Some tests raise a dog with an unoptimised kennel.
  timeout: 300_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  use: {
    viewport: { width: 1280, height: 976 },
    actionTimeout: 60_000,
    launchOptions: { executablePath: findChromium(), args: CHROMIUM_FLAGS },
  },
});
