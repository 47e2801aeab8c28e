// The example page in Chromium: as it is, and after a bundler.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { buildSync } from "esbuild";
import { chromium } from "playwright-core";

const INSTALLED = path.join(import.meta.dirname, "..");
const MEADOW = path.join(INSTALLED, "examples/meadow");

function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return process.env.CHROMIUM || candidates.find(existsSync);
}

for (const isBundled of [false, true]) {
  test(`the meadow lives ${isBundled ? "with" : "without"} a bundler`, async (context) => {
    // A page may compile 8 MB at once. The optimised engine is a quarter of that, and CI's is over it.
    const args = ["--enable-features=WebAssemblyUnlimitedSyncCompilation"];
    const browser = await chromium.launch({ executablePath: findChromium(), args });
    context.after(() => browser.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    /** @type {string[]} */
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await page.route("**/*", (route) => {
      const file = new URL(route.request().url()).pathname;
      if (isBundled && file === "/meadow.js") {
        const entryPoints = [path.join(MEADOW, file)];
        const body = buildSync({ entryPoints, bundle: true, format: "esm", write: false }).outputFiles[0].text;
        return route.fulfill({ body, contentType: "text/javascript" });
      }
      const folder = file.startsWith("/node_modules") && !isBundled ? INSTALLED : MEADOW;
      return route.fulfill({ path: path.join(folder, file) });
    });
    const firstError = page.waitForEvent("pageerror", { timeout: 0 }).catch(() => {});
    await page.goto("http://localhost/index.html");
    await Promise.race([page.locator('#meadow [data-action="TURN"]').first().waitFor(), firstError]);
    assert.deepEqual(errors, []);
    const places = await page.locator("#meadow button").evaluateAll((pets) => pets.flatMap(({ style }) => [style.left, style.top]));
    assert.equal(places.length, 2 * 300);
    assert.deepEqual(places.filter((place) => !(parseFloat(place) >= 0 && parseFloat(place) <= 100)), []);
    await page.getByText("Ask for a trick", { exact: true }).click();
    await page.locator("#meadow button", { hasText: /bows|hops|spins/ }).first().waitFor();
    await page.locator("#clock", { hasText: /tick \d\d/ }).waitFor();
    assert.deepEqual(errors, []);
  });
}
