// Makes pages with kennel, opens them, and checks what must hold of every one.

import { execFileSync } from "node:child_process";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { test as base, expect } from "@playwright/test";

import { faintTexts } from "./contrast.js";
import { KENNEL, ROOT } from "./paths.js";

const MOST_PAGE_BYTES = 10_000_000;
export const PHONE = { width: 360, height: 740 };
export const WANTS_SCREENSHOTS = Boolean(process.env.SCREENSHOTS);

class Report {
  /** Errors, warnings and requests, of which there must be none. */
  complaints = [];

  constructor(page, folder) {
    Object.assign(this, { page, folder });
    mkdirSync(folder, { recursive: true });
    page.on("pageerror", (error) => this.complaints.push(error.stack));
    page.on("console", (message) => this.complaints.push(message.text()));
    page.on(
      "request",
      (request) => request.isNavigationRequest() || this.complaints.push(request.url()),
    );
  }

  write(name, text) {
    writeFileSync(path.join(this.folder, name), text);
  }

  /** Runs kennel in the folder, and returns its last record. `@` stands for the top of the checkout. */
  kennel(command) {
    const words = command.split(" ").map((word) => word.replace(/^@/, () => ROOT));
    const options = { cwd: this.folder, encoding: "utf8", stdio: "pipe" };
    const printed = execFileSync(KENNEL, [...words, "--format", "json"], options);
    return JSON.parse(printed.trimEnd().split("\n").at(-1));
  }

  /** Opens the page of a command that lacks only its file name, and returns the command's result. */
  async open(command) {
    const result = this.kennel(`${command} page.html`);
    expect(statSync(path.join(this.folder, "page.html")).size).toBeLessThan(MOST_PAGE_BYTES);
    await this.load("page.html");
    return result;
  }

  async load(name) {
    await this.page.goto(pathToFileURL(path.join(this.folder, name)).href);
  }

  async tick() {
    const text = await this.page.locator("#tick").textContent();
    return Number(text.split("tick ")[1].replaceAll(",", ""));
  }

  async expectState(state) {
    await expect(this.page.locator(".state.current")).toHaveAttribute("data-state", `${state}`);
  }

  /** Drags the mouse along an element, from one fraction of its width to another. */
  async drag(selector, from, to) {
    const { mouse } = this.page;
    await this.page.locator(selector).scrollIntoViewIfNeeded();
    const { x, y, width, height } = await this.page.locator(selector).boundingBox();
    await mouse.move(x + width * from, y + height / 2);
    await mouse.down();
    await mouse.move(x + width * to, y + height / 2, { steps: 2 });
    await mouse.up();
  }

  /** Scrubs to a fraction of a run, and compares every file's state with that of a replay until then. */
  async scrub(run, to) {
    await this.drag("#scrub", 0.5, to);
    const end = this.kennel(`replay ${run} --until ${await this.tick()} --summary`);
    const { states, state_names: names } = end;
    const chips = await this.page.locator("#cast button:not([hidden])").allTextContents();
    const expected = Object.entries({ ...states, ...names }).map((it) => it.join(" "));
    expect(chips.sort()).toEqual(expected.sort());
    const file = await this.page.locator("#file option:checked").textContent();
    await this.expectState(states[file]);
    return `${file} ${states[file]}`;
  }

  /** In light, in dark and on a phone, all text can be read and nothing scrolls sideways. */
  async checkScreens() {
    const { page } = this;
    const screens = [
      ["light", "light", page.viewportSize()],
      ["dark", "dark", page.viewportSize()],
      ["phone", "light", PHONE],
    ];
    const backgrounds = [];
    for (const [name, colorScheme, size] of screens) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize(size);
      if (WANTS_SCREENSHOTS)
        await page.screenshot({ path: path.join(this.folder, `${name}.png`), fullPage: true });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(size.width);
      if (name !== "phone") expect(await page.evaluate(faintTexts), name).toEqual([]);
      backgrounds.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    }
    expect(backgrounds[0]).not.toBe(backgrounds[1]);
  }
}

export const test = base.extend({
  report: async ({ page }, use, { outputDir }) => {
    const report = new Report(page, outputDir);
    await use(report);
    expect(report.complaints).toEqual([]);
  },
});
