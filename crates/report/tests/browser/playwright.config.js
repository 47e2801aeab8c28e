import { existsSync } from "node:fs";
import path from "node:path";

import { defineConfig } from "@playwright/test";

import { OUTPUT } from "./paths.js";

/** The system's own Chromium, so that nothing is downloaded. */
function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => path.join(folder, name)),
  );
  const found = process.env.CHROMIUM || candidates.find(existsSync);
  if (!found) throw new Error("there is no Chromium on PATH: install it, or name it in CHROMIUM");
  return found;
}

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
    launchOptions: { executablePath: findChromium() },
  },
});
