import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

import { unzipSync } from "fflate";

import { command, downloaded, expect, kennel, press, test, visit, visitMind } from "./playroom.js";

const DEMO = "State idle: // <b>waiting</b>\n    if PAT then play WAG; goto glad\nState glad:\n    if DONE then play SIT; goto idle\n";

const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const open = (page, ...files) => page.setInputFiles("#pick-files", files);

/** Opens the demo, pats it at tick 5, and goes on to tick 60. */
async function editDemo(page) {
  await visitMind(page);
  await open(page, file("b_demo", DEMO));
  await expect(page.locator("#pet-name")).toHaveText("b_demo");
  for (const line of ["seek 5", "PAT", "seek 60"]) await command(page, line);
  await press(page, "Edit");
  await expect(page.locator(".word-action").first()).toHaveText("WAG");
}

async function retype(page, word, text) {
  await page.locator(".cm-line span", { hasText: word }).first().dblclick();
  await page.keyboard.type(text);
}

function unzip(folder, archive) {
  for (const [name, bytes] of Object.entries(unzipSync(archive))) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), bytes);
  }
}

async function downloadZip(page, folder, label) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, label)]);
  unzip(folder, Buffer.concat(await (await download.createReadStream()).toArray()));
}

test("an edit plays the session again, and shows the first difference", async ({ page }) => {
  await editDemo(page);
  await retype(page, "SIT", "BOW");
  await expect(page.locator("#edit-status")).toContainText("Played again to 0:00:06. The runs first differ at 0:00:02.");
  await expect(page.locator("#edit-status pre")).toContainText(/now .*BOW/);
  await press(page, "Go there");
  await expect(page.locator("#caption")).toContainText("Bow");
});

test("while a file has errors, the last good one runs, and the edit is kept", async ({ page }) => {
  await editDemo(page);
  await retype(page, "glad", "gladd");
  await expect(page.locator("#problems")).toContainText("b_demo:2Error: there is no state `gladd` (did you mean `glad`?)");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("gladd");
  await press(page, "Mind");
  expect(await command(page, "list")).toContain("goto glad");
  await page.waitForFunction(() => Object.values(localStorage).some((pet) => pet.includes("gladd")));
  await visit(page);
  await press(page, "Edit");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("gladd");
});

test("nothing typed is lost while a slow engine fetches the pet's file", async ({ page }) => {
  await visitMind(page);
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message) {
      if (message.name === "editor.text") setTimeout(() => postMessage.call(this, message), 1500);
      else postMessage.call(this, message);
    };
  });
  const typeFirstLine = async (text) => {
    await page.locator(".cm-content").click();
    await page.keyboard.press("Control+Home");
    await page.keyboard.type(`${text}\n`);
    await expect(page.locator("#edit-status")).toContainText("Played again");
    await expect(page.locator(".cm-line").first()).toHaveText(text);
  };
  await press(page, "Edit");
  await typeFirstLine("// the first pet");
  await open(page, file("b_demo", DEMO));
  await expect(page.locator("#pet-name")).toHaveText("b_demo");
  await typeFirstLine("// the next pet");
  await expect(page.locator(".cm-line").nth(1)).toContainText("State idle:");
});

test("completion, hover, going to a state and formatting", async ({ page }) => {
  await editDemo(page);
  await page.locator(".word-state", { hasText: "idle" }).last().hover();
  await expect(page.locator(".meaning p")).toHaveText("<b>waiting</b>");
  await page.locator(".word-state", { hasText: "glad" }).first().click({ modifiers: ["Control"] });
  await expect(page.locator(".cm-activeLine")).toHaveText("State glad:");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("IF   LONGP");
  await page.locator(".cm-tooltip-autocomplete li", { hasText: "LONGPAT" }).click();
  await page.keyboard.type(" then stay");
  await press(page, "Format");
  await expect.poll(() => page.locator(".cm-line").allTextContents()).toContain("    if LONGPAT then stay");
});

test("a session becomes a scenario, which an edit then fails", async ({ page }) => {
  await editDemo(page);
  await press(page, "Save this session as one");
  await expect(page.locator(".cm-content")).toContainText("expect action SIT 1 time");
  await press(page, "Run the scenarios");
  await expect(page.locator("#test-results")).toContainText("1 passed, 0 failed.");
  await page.selectOption("#edit-file", "b_demo");
  await retype(page, "SIT", "BOW");
  await press(page, "Run the scenarios");
  await expect(page.locator("#test-results")).toContainText("SIT was played 0 times");
});

test("a bad file gets the usual message, and costs nothing", async ({ page }) => {
  await editDemo(page);
  for (const [name, text, message] of [
    ["b_bad", "if PAT then play", "expected an action"],
    ["bad.dog", "format = [", "not valid TOML"],
    ["bad.log", "5 PAT\n2 HIT\n", "bad.log:2"],
    ["bad.zip", "PK", "Cannot unpack bad.zip"],
  ]) {
    await open(page, file(name, text));
    await expect(page.locator("#notices")).toContainText(message);
    await expect(page.locator("#time")).toHaveText("0:00:06");
  }
  await open(page, file("day.csv", "time,event\n1s,PAT\n1.5s,HIT\n"));
  await expect(page.locator("#time")).toHaveText("0:00:01");
  await expect(page.locator("#caption")).toContainText("Wag");
});

test("the command and the page read each other's packs, dogs and scenarios", async ({ page }, { outputDir }) => {
  await visitMind(page);
  for (const line of ["BALL", "tick 1m"]) await command(page, line);
  await press(page, "Edit");
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.type("// mine\n");
  await expect(page.locator("#edit-status")).toContainText("Played again to 0:01:00. So far, nothing differs");

  await press(page, "Files");
  await downloadZip(page, outputDir, "The pack");
  kennel(outputDir, "check", "my-pack", "--deny-warnings");
  const dog = await downloaded(page, outputDir, () => press(page, "The dog"));
  expect(kennel(outputDir, "dog", "show", dog.name)).toContain("Rumble Child");
  await downloaded(page, outputDir, () => press(page, "A scenario"));
  expect(kennel(outputDir, "test", "session.scenario")).toContain("1 passed");

  kennel(outputDir, "dog", "new", "rex.dog", "--personality", "lazy-cat");
  await page.setInputFiles("#pick-files", path.join(outputDir, "rex.dog"));
  await expect(page.locator("#pet-name")).toHaveText("Lazy Cat");
  await page.setInputFiles("#pick-folder", path.join(outputDir, "my-pack"));
  await expect(page.locator("#pet-name")).toHaveText("Newborn");
  await press(page, "Edit");
  await page.selectOption("#edit-file", "my-pack/ers-11x/b_at_c2");
  await expect(page.locator(".cm-line").first()).toHaveText("// mine");
});

test("a sheet of observations is matched", async ({ page }) => {
  await editDemo(page);
  await page.setInputFiles("#sheets", file("seen.log", "5 PAT\n6 play WAG\n26 play SIT\n"));
  await expect(page.locator("#test-results")).toContainText("could have done that. Observations explained: 2.");
  await page.setInputFiles("#sheets", file("seen.log", "5 PAT\n6 play BARK\n"));
  await expect(page.locator("#test-results")).toContainText("Nothing explains BARK at 0:00:00, in seen.log:2.");
  await expect(page.locator("#test-results")).toContainText("WAG, if PAT");
});

test("the example pets open with no problem, and pass their scenarios", async ({ page }) => {
  await visit(page);
  for (const label of ["A new pet", "The example cat"]) {
    const name = await page.innerText("#pet-name");
    await press(page, "Files");
    await press(page, label);
    await expect(page.locator("#pet-name")).not.toHaveText(name);
    await press(page, "Edit");
    await expect(page.locator(".word-state").first()).toBeVisible();
    await press(page, "Run the scenarios");
    await expect(page.locator("#test-results")).toContainText(/[1-9]\d* passed, 0 failed/);
    await expect(page.locator("#problems")).toBeHidden();
  }
});

test("a dog that was kept can be edited, and keeps its edits and its scenario", async ({ page }) => {
  const keptWith = (text) => page.waitForFunction((text) => Object.values(localStorage).some((pet) => pet.includes(text)), text);
  await visit(page);
  await keptWith("start.dog");
  await visit(page);
  await press(page, "Edit");
  await retype(page, "PANT_SLP", "HOP_STD");
  await expect(page.locator("#edit-status")).toContainText("Played again");
  await press(page, "Save this session as one");
  await keptWith("session-1.scenario");
  await visit(page);
  await press(page, "Edit");
  await expect(page.locator(".word-action").first()).toHaveText("HOP_STD");
  await press(page, "Run the scenarios");
  await expect(page.locator("#test-results")).toContainText("1 passed, 0 failed.");
});
