// A tab of either browser, for the tests of storage. Playwright cannot drive a stock Firefox, and Puppeteer can.

import { existsSync } from "node:fs";
import path from "node:path";

import { test as base, expect } from "@playwright/test";
import { unzipSync } from "fflate";
import puppeteer from "puppeteer-core";

import { CHROMIUM_FLAGS, findChromium } from "../../report/tests/browser/chromium.js";
import { PAGE, fixSeed } from "./playroom.js";

function findFirefox() {
  const candidates = ["firefox-esr", "firefox"].flatMap((name) => (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name)));
  const found = process.env.FIREFOX || candidates.find(existsSync);
  if (!found) throw new Error("there is no Firefox on PATH: install it, or name it in FIREFOX");
  return found;
}

/** Runs in the page before its own script. */
function equip() {
  window.downloads = [];
  HTMLAnchorElement.prototype.click = () => {};
  const { createObjectURL } = URL;
  URL.createObjectURL = (blob) => (blob.type === "application/octet-stream" && window.downloads.push(blob), createObjectURL(blob));
  window.findButton = (label, within = "body", about = "") =>
    [...document.querySelectorAll(within)].filter((node) => node.textContent.includes(about))
      .flatMap((node) => [...node.querySelectorAll("button")]).find((node) => (node.ariaLabel ?? node.textContent) === label && !node.disabled && node.checkVisibility());
  window.until = async (find) => {
    while (!find()) await new Promise((resolve) => setTimeout(resolve, 2));
    return find();
  };
}

class Tab {
  constructor(page) {
    this.page = page;
  }

  async visit(address = PAGE) {
    await this.page.goto(address);
    return this.alive();
  }

  async alive() {
    await this.page.evaluate(() => window.until(() => document.body.dataset.alive));
    return this;
  }

  /** Does `act` in the page, and leaves it in the same task, so that nothing can finish in between. */
  async reloadAfter(act, ...args) {
    await Promise.all([this.page.waitForNavigation(), this.page.evaluate(`(${act})(...${JSON.stringify(args)}); location.reload()`).catch(() => {})]);
    return this.alive();
  }

  /** Presses a button, perhaps of the part of the page that `within` selects and whose text has `about`. */
  press(...[label, within, about]) {
    return this.page.evaluate(async (...where) => (await window.until(() => window.findButton(...where))).click(), label, within ?? "body", about ?? "");
  }

  text(selector) {
    return this.page.evaluate((selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent).join("\n"), selector);
  }

  expectText(selector, expected) {
    return expect.poll(() => this.text(selector), { intervals: [30] }).toMatch(expected);
  }

  async command(...lines) {
    await this.press("Mind");
    for (const line of lines) {
      await this.page.evaluate(async (line) => {
        const [input, log] = ["console-input", "console-log"].map((id) => document.getElementById(id));
        log.replaceChildren();
        input.value = line;
        input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
        await window.until(() => log.ariaBusy === "false");
      }, line);
    }
    return this.text("#console-log");
  }

  async edit(file) {
    await this.press("Edit");
    await this.page.evaluate(async (file) => {
      const list = await window.until(() => document.querySelector(`#editor:not([inert]) #edit-file:has([value="${file}"])`));
      list.value = file;
      list.dispatchEvent(new Event("change"));
      (await window.until(() => document.querySelector(`#editor:not([inert]) .cm-content[aria-label="${file}"]`))).focus();
    }, file);
  }

  /** Picks files, each given by its name and its text or bytes. */
  pick(files) {
    const entries = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
    return this.page.evaluate((entries) => {
      const [input, transfer] = [document.getElementById("pick-files"), new DataTransfer()];
      for (const [name, content] of entries) transfer.items.add(new File([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))], name));
      input.files = transfer.files;
      input.dispatchEvent(new Event("change"));
    }, entries);
  }

  /** The next archive that is downloaded, as bytes and as each file's text. */
  async archive() {
    const bytes = Uint8Array.from(await this.page.evaluate(async () => {
      await window.until(() => window.downloads.length);
      return [...new Uint8Array(await window.downloads.shift().arrayBuffer())];
    }));
    return { bytes, files: Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, content]) => [name, Buffer.from(content).toString()])) };
  }
}

/** `newProfile` gives an empty storage, as a function that opens a tab on it. `prepare` runs in each page before its script. */
export const test = base.extend({
  engine: ["chromium", { option: true, scope: "worker" }],
  driver: [async ({ engine }, use) => {
    const chromium = { executablePath: findChromium(), args: [...CHROMIUM_FLAGS, "--force-prefers-reduced-motion", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] };
    // No page lives long enough to repay optimising all of the engine.
    const extraPrefsFirefox = { "ui.prefersReducedMotion": 1, "javascript.options.wasm_optimizingjit": false };
    const browser = await puppeteer.launch({ ...(engine === "firefox" ? { browser: "firefox", executablePath: findFirefox(), extraPrefsFirefox } : chromium), timeout: 0, protocolTimeout: 0 });
    await use(browser);
    await browser.close();
  }, { scope: "worker", timeout: 0 }],
  newProfile: async ({ driver }, use) => {
    const [contexts, faults] = [[], []];
    await use(async () => {
      const context = await driver.createBrowserContext();
      contexts.push(context);
      return async (prepare = () => {}, ...args) => {
        const page = await context.newPage();
        page.setDefaultTimeout(0);
        page.on("pageerror", (error) => faults.push(error.stack));
        page.on("dialog", (dialog) => dialog.accept());
        await page.evaluateOnNewDocument(`(${equip})(); (${fixSeed})(); (${prepare})(...${JSON.stringify(args)});`);
        return new Tab(page);
      };
    });
    for (const context of contexts) await context.close();
    expect(faults).toEqual([]);
  },
  newTab: async ({ newProfile }, use) => use(await newProfile()),
});
