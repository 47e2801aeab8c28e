// What the tests share. Every test fails on a console error, and on any request.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { test as base, expect } from "@playwright/test";
import { unzipSync } from "fflate";

export { expect };

export const ROOT = path.resolve(import.meta.dirname, "../../..");
export const PAGE = pathToFileURL(process.env.PLAYROOM ?? `${ROOT}/target/dist/kennel-playroom.html`).href;

/** The files that the manual's page about a pet of one's own has its reader save, by name. */
export const HEN = Object.fromEntries(
  [...readFileSync(`${ROOT}/docs/own-pet.md`, "utf8").matchAll(/Save this as `hen\/(.*?)`:\s+```\w*\n(.*?)```/gs)].map(([, name, text]) => [name, text]),
);

export const DEMO = "State idle: // <b>waiting</b>\n    if PAT then play WAG; goto glad\nState glad:\n    if DONE then play SIT; goto idle\n";

/** Runs the command in a folder, and returns what it printed. */
export function kennel(folder, ...args) {
  const program = process.env.KENNEL ?? `${ROOT}/target/debug/kennel`;
  return execFileSync(program, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 26, stdio: "pipe" });
}

/** Makes a fresh dog's seed 7. */
export function fixSeed() {
  const random = crypto.getRandomValues.bind(crypto);
  crypto.getRandomValues = (numbers) => (numbers.length === 1 ? numbers.fill(7) : random(numbers));
}

export const test = base.extend({
  context: async ({ context }, use) => {
    const faults = [];
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("request", (request) => request.url() === PAGE || /^(blob|data):/.test(request.url()) || faults.push(request.url()));
    await context.addInitScript(fixSeed);
    await use(context);
    expect(faults).toEqual([]);
  },
});

export async function visit(page) {
  await page.goto(PAGE);
  await page.waitForSelector("body[data-alive]");
  return page;
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

/** Answers the question that the page asks. */
export async function answer(page, label, text) {
  if (text) await page.fill("dialog input", text);
  await page.locator("dialog").getByRole("button", { name: label, exact: true }).click();
}

/** Starts a pet by a button of the Pets tab, and gives it a name. */
export async function adopt(page, label, name) {
  await press(page, "Pets");
  await press(page, label);
  await answer(page, "Adopt", name);
  await expect(page.locator("#pet-name")).toHaveText(name);
}

/** Picks files, each given by its name and its content. */
export const pick = (page, files, input = "#pick-files") =>
  page.setInputFiles(input, Object.entries(files).map(([name, content]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) })));

/** Opens files as a pet, and waits for its name. */
export async function openPet(page, files, name) {
  await pick(page, files);
  await expect(page.locator("#pet-name")).toHaveText(name);
}

/** Opens the page with a pet's mind in view, and its clock stopped at the start. Without files, it is the first dog. */
export async function visitMind(page, files, name) {
  await visit(page);
  if (files) await openPet(page, files, name);
  await press(page, "Mind");
  await page.waitForSelector("#stage .state");
  await command(page, "restart");
}

/** Types debugger commands, and returns the answer to the last, once the views have followed it. */
export async function command(page, ...lines) {
  for (const line of lines) {
    await page.evaluate(() => document.getElementById("console-log").replaceChildren());
    await page.fill("#console-input", line);
    await page.press("#console-input", "Enter");
    await page.waitForSelector("#pane-mind[aria-busy=false] #console-log[aria-busy=false]");
  }
  return page.innerText("#console-log");
}

export const editor = (page) => page.locator("#editor:not([inert]) .cm-content");

export async function showFile(page, file) {
  await editor(page).waitFor();
  await page.selectOption("#edit-file", file);
  await expect(editor(page)).toHaveAttribute("aria-label", file);
}

/** Replaces all the text of the file on show. */
export async function retypeAll(page, text) {
  await editor(page).click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

export function writeFiles(folder, files) {
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), bytes);
  }
}

/** Saves what `act` downloads into a folder, unpacked if it is an archive, and returns its name and bytes. */
export async function downloaded(page, folder, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  const [name, bytes] = [download.suggestedFilename(), Buffer.concat(await (await download.createReadStream()).toArray())];
  writeFiles(folder, name.endsWith(".zip") ? unzipSync(bytes) : { [name]: bytes });
  return { name, bytes };
}

/** The transitions in the list of steps, each as its file, its states and its action. */
export const listedTransitions = (page) =>
  page.locator("#steps li").evaluateAll((items) =>
    items.map((item) => [".file", ".text"].map((part) => item.querySelector(part)?.textContent).join(" ")).filter((line) => /\S→/.test(line)));

/** The same of what a command prints as JSON. */
export const printedTransitions = (json) =>
  json.trim().split("\n").map((line) => JSON.parse(line)).filter(({ type }) => type === "transition")
    .map((step) => `${step.file} ${step.from_name ?? step.from}→${step.to_name ?? step.to} ${step.action ?? ""}`);
