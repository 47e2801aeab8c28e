// The playroom's figures in docs/performance.md. `cargo xtask bench playroom` runs this.

import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { chromium } from "@playwright/test";

import { findChromium } from "../../report/tests/browser/chromium.js";
import { command, editor, PAGE, press, visit, visitMind } from "../tests/playroom.js";

const ROUNDS = 5;

const report = (what, figure) => console.log(`${what.padEnd(52)} ${figure}`);
const median = (figures) => figures.toSorted((a, b) => a - b)[figures.length >> 1];

const browser = await chromium.launch({ executablePath: findChromium() });

/** Gives `measure` a page with nothing stored. */
async function inNewPage(measure) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 950 } });
  const figure = await measure(page);
  await page.close();
  return figure;
}

async function timeToLife(page) {
  await page.addInitScript(() => {
    const note = () => document.body?.hasAttribute("data-alive") && (window.aliveAt ??= performance.now());
    new MutationObserver(note).observe(document, { attributeFilter: ["data-alive"], subtree: true });
  });
  return (await visit(page)).evaluate(() => window.aliveAt);
}

async function frameRate(page, tab) {
  await visit(page);
  await press(page, tab);
  await press(page, "Show the ball");
  return page.evaluate(async () => {
    const began = await new Promise(requestAnimationFrame);
    let frames = 1;
    while ((await new Promise(requestAnimationFrame)) < began + 10_000) frames++;
    return frames / 10;
  });
}

/** Times edits of a whole dog's main file, ten minutes into a session. */
async function replayTimes(page) {
  await visitMind(page);
  for (let minute = 0; minute < 10; minute++) {
    for (const line of [minute % 2 ? "BALL_LOST" : "BALL", "tick 30s", "PAT", "tick 30s"]) await command(page, line);
  }
  await press(page, "Edit");
  const times = [];
  // The call is timed where it leaves the page and where its answer comes back.
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message, ...rest) {
      const began = performance.now();
      const note = ({ data }) => data.id === message.id && (window.replayMs = Math.ceil(performance.now() - began));
      if (message.argumentList?.[0]?.value === "rerun") this.addEventListener("message", note);
      postMessage.call(this, message, ...rest);
    };
  });
  for (let round = 0; round < ROUNDS; round++) {
    await page.evaluate(() => delete window.replayMs);
    await editor(page).locator(".word-action").first().dblclick();
    await page.keyboard.insertText(round % 2 ? "WAG" : "SNEEZE");
    times.push(await (await page.waitForFunction(() => window.replayMs)).jsonValue());
  }
  return times;
}

/** The page's heap and elements after each of two equal spells at the highest speed. */
async function growth(page) {
  await visit(page);
  await press(page, "Mind");
  await page.selectOption("#pace", "3600");
  const tools = await page.context().newCDPSession(page);
  const sizes = [];
  for (let spell = 0; spell < 2; spell++) {
    await page.waitForTimeout(24_000);
    await tools.send("HeapProfiler.collectGarbage");
    const { usedSize } = await tools.send("Runtime.getHeapUsage");
    const { nodes } = await tools.send("Memory.getDOMCounters");
    sizes.push(`${(usedSize / 1e6).toFixed(1)} MB, ${nodes} nodes`);
  }
  return sizes;
}

report("the playroom's file", `${(statSync(fileURLToPath(PAGE)).size / 1e6).toFixed(2)} MB`);
const starts = [];
for (let round = 0; round < ROUNDS; round++) starts.push(await inNewPage(timeToLife));
report("from opening to a living dog", `${median(starts).toFixed(0)} ms, at worst ${Math.max(...starts).toFixed(0)} ms`);
for (const tab of ["Life", "Mind"]) {
  report(`frames a second, beside the ${tab} tab`, await inNewPage((page) => frameRate(page, tab)));
}
const replays = await inNewPage(replayTimes);
report("an edit replays ten minutes", `${median(replays)} ms, at worst ${Math.max(...replays)} ms`);
report("the page after 24 s and 48 s at 3,600 times", (await inNewPage(growth)).join("; "));
await browser.close();
