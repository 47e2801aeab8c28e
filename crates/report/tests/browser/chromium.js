import { existsSync } from "node:fs";
import path from "node:path";

/** The system's own Chromium, so that nothing is downloaded. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => path.join(folder, name)),
  );
  const found = process.env.CHROMIUM || candidates.find(existsSync);
  if (!found) throw new Error("there is no Chromium on PATH: install it, or name it in CHROMIUM");
  return found;
}

/**
 * Each new window would spend a second on the pages of its address bar. The list replaces
 * Playwright's own, so it repeats the features that would use the network or hold back a click.
 */
export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,AimEnabled,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch",
];
