// What the tests share. Every test fails on a console error, and on any request.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { test as base, expect } from "@playwright/test";

export { expect };

export const ROOT = path.resolve(import.meta.dirname, "../../..");
export const PAGE = pathToFileURL(process.env.PLAYROOM ?? `${ROOT}/target/dist/kennel-playroom.html`).href;

/** Runs the command in a folder, and returns what it printed. */
export function kennel(folder, ...args) {
  const program = process.env.KENNEL ?? `${ROOT}/target/debug/kennel`;
  return execFileSync(program, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 26 });
}

export const test = base.extend({
  context: async ({ context }, use) => {
    const faults = [];
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("request", (request) => request.url() === PAGE || /^(blob|data):/.test(request.url()) || faults.push(request.url()));
    // A fresh dog's seed.
    await context.addInitScript(() => (Math.random = () => 0.000007));
    await use(context);
    expect(faults).toEqual([]);
  },
});

export async function visit(page) {
  await page.goto(PAGE);
  await page.waitForSelector("body[data-alive]");
  return page;
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Opens the page with its mind in view, and its clock stopped at the start. */
export async function visitMind(page) {
  await visit(page);
  await press(page, "Mind");
  await page.waitForSelector("#stage .state");
  await command(page, "restart");
}

/** Types a debugger command, and returns its answer. */
export async function command(page, line) {
  await page.evaluate(() => document.getElementById("console-log").replaceChildren());
  await page.fill("#console-input", line);
  await page.press("#console-input", "Enter");
  await expect(page.locator("#console-log > :nth-child(2)")).toBeAttached();
  return page.innerText("#console-log");
}

/** Saves what `act` downloads into a folder, and returns its name and text. */
export async function downloaded(page, folder, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  const name = download.suggestedFilename();
  await download.saveAs(path.join(folder, name));
  return { name, text: readFileSync(path.join(folder, name), "utf8") };
}
