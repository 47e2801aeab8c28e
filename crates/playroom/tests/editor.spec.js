import { DEMO, HEN, adopt, answer, command, downloaded, editor, expect, kennel, openPet, pick, press, retypeAll, showFile, test, visit, visitMind, writeFiles } from "./playroom.js";

/** Opens the demo, pats it at tick 5, and goes on to tick 60. */
async function editDemo(page) {
  await visitMind(page, { b_demo: DEMO }, "b_demo");
  await command(page, "seek 5", "PAT", "seek 60");
  await press(page, "Edit");
  await expect(editor(page).locator(".word-action").first()).toHaveText("WAG");
}

async function retype(page, word, text) {
  await editor(page).locator(".cm-line span", { hasText: word }).first().dblclick();
  await page.keyboard.insertText(text);
}

const group = (page, label) => page.locator(`#edit-file optgroup[label="${label}"] option`);

test("an edit plays the session again, and one with errors leaves the last good file running", async ({ page }, { outputDir }) => {
  await editDemo(page);
  await retype(page, "SIT", "BOW");
  await expect(page.locator("#edit-status")).toContainText("Played again to 0:00:06. The runs first differ at 0:00:02.");
  await expect(page.locator("#edit-status pre")).toContainText(/now .*BOW/);
  await press(page, "Go there");
  await expect(page.locator("#caption")).toContainText("Bow");

  await retype(page, "DONE", "DONNE");
  await expect(page.locator("#edit-status")).toContainText(/✓.*This file has .*warning/);
  await retype(page, "glad", "gladd");
  await expect(page.locator("#problems")).toContainText("b_demo:2Error: there is no state `gladd` (did you mean `glad`?)");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("gladd");
  await press(page, "Mind");
  expect(await command(page, "list idle")).toMatch(/goto glad$/m);
  await press(page, "Files");
  expect((await downloaded(page, outputDir, () => press(page, "Only its pack"))).bytes.toString()).toContain("gladd");
  await expect(page.locator("#notices")).toContainText("It holds text with errors");
});

test("nothing typed is lost while a slow engine fetches the pet's file", async ({ page }) => {
  await visit(page);
  await openPet(page, { b_first: DEMO }, "b_first");
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.argumentList?.[0]?.value === "text") setTimeout(() => ((window.wasSlow = true), postMessage.call(this, message, ...rest)), 500);
      else postMessage.call(this, message, ...rest);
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
  await openPet(page, { b_demo: DEMO }, "b_demo");
  await typeFirstLine("// the next pet");
  await expect(page.locator(".cm-line").nth(1)).toContainText("State idle:");
  expect(await page.evaluate(() => window.wasSlow)).toBe(true);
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
  await press(page, "Save this session as a scenario");
  await expect(editor(page)).toContainText("expect action SIT 1 time");
  await press(page, "Renew the goldens");
  await expect(page.locator("#test-results")).toContainText("2 passed, 0 failed. Goldens renewed: 1.");
  await showFile(page, "b_demo");
  await retype(page, "SIT", "BOW");
  await press(page, "Run the tests");
  await expect(page.locator("#test-results")).toContainText("SIT was played 0 times");
  await expect(page.locator("#test-results li", { hasText: "table b_demo" })).toContainText(/differences:.*BOW/s);
});

test("the manual's hen is made from a new pet, and her download passes kennel test", async ({ page }, { outputDir }) => {
  await visit(page);
  await adopt(page, "A new pet", "Henrietta");
  // From here on it runs from a dog file.
  await visit(page);
  await press(page, "Edit");
  await expect(group(page, "Goldens")).toHaveText(["goldens/b_pet.golden"]);
  await showFile(page, "my-pet/b_pet");
  await retypeAll(page, HEN.b_hen);
  await press(page, "Rename");
  await answer(page, "Rename", "b_hen");
  await expect(editor(page)).toHaveAttribute("aria-label", "my-pet/b_hen");
  await expect(group(page, "Goldens")).toHaveText(["goldens/b_hen.golden"]);
  await showFile(page, "my-pet/pack.toml");
  await retypeAll(page, HEN["pack.toml"]);
  await expect(group(page, "Running now")).toHaveText(["b_hen"]);
  await expect(page.locator("#main-controls")).toContainText("Good hen");

  await showFile(page, "my-pet/pet.scenario");
  await press(page, "Delete");
  await expect(group(page, "Scenarios")).toHaveText([]);
  await press(page, "Undo deleting pet.scenario");
  await expect(editor(page)).toContainText("test learns from praise");
  await press(page, "Delete");
  await editor(page).waitFor();
  await press(page, "New file");
  await answer(page, "Add", "hen.scenario");
  await expect(editor(page)).toHaveAttribute("aria-label", "my-pet/hen.scenario");
  await retypeAll(page, HEN["hen.scenario"]);

  await press(page, "Run the tests");
  await expect(page.locator("#test-results")).toContainText("2 passed, 1 failed.");
  await press(page, "Renew the goldens");
  await expect(page.locator("#test-results")).toContainText("Goldens renewed: 1.");
  await press(page, "Save this session as a scenario");
  await expect(group(page, "Scenarios")).toHaveText(["hen.scenario", "session.scenario"]);
  await press(page, "Files");
  await downloaded(page, outputDir, () => press(page, "This pet"));
  await expect(page.locator("#notices")).toContainText("To test it: kennel test my-pet");
  expect(kennel(outputDir, "test", "my-pet")).toContain("4 passed");
});

test("the manifest and the lessons follow a rename, which is undone, and a learned weight that overrides an edit is named", async ({ page }, { outputDir }) => {
  await visitMind(page, HEN, "my-pack");
  await command(page, "force FLAP", "WHISTLE", "tick 5", "GOOD_HEN");
  await visit(page);
  await press(page, "Edit");
  await showFile(page, "my-pack/b_hen");
  await press(page, "Rename");
  await answer(page, "Rename", "b_chicken");
  await expect(group(page, "Running now")).toHaveText(["b_chicken"]);
  await press(page, "Life");
  await page.click("#learned summary");
  await expect(page.locator("#learned-list")).toContainText(/b_chicken.*Flap▲/);
  await press(page, "Edit");
  await press(page, "Undo renaming b_hen");
  await expect(group(page, "Running now")).toHaveText(["b_hen"]);
  await expect(editor(page)).toHaveAttribute("aria-label", "my-pack/b_hen");
  await retypeAll(page, HEN.b_hen.replace("play FLAP", "play SCRATCH"));
  await expect(page.locator("#edit-status")).toContainText(/set aside the weight .*FLAP/);
  await retypeAll(page, HEN.b_hen);
  await expect(page.locator("#edit-status")).not.toContainText("set aside");
  await retypeAll(page, HEN.b_hen.replace("[20%]", "[90%]"));
  const sentence = /b_hen:8: the pet has learned [\d.]+% here, which overrides your 90%/;
  await expect(page.locator("#edit-status")).toContainText(sentence);
  await press(page, "Files");
  await downloaded(page, outputDir, () => press(page, "This pet"));
  await expect(page.locator("#notices")).toContainText(sentence);
});

test("a sheet is matched on a fresh dog and the text on screen, as the command does", async ({ page }, { outputDir }) => {
  await visitMind(page, HEN, "my-pack");
  await command(page, "NIGHT", "tick 1m");
  await visit(page);
  await press(page, "Edit");
  await editor(page).waitFor();
  const results = page.locator("#test-results");
  const sheets = { "seen.log": "5 WHISTLE\n6 play STARE\n" };
  await pick(page, sheets, "#sheets");
  await expect(results.locator(".passed")).toContainText("Consistent");

  await retypeAll(page, HEN.b_hen.replace("play STARE", "play SCRATCH"));
  await page.fill("#match-options", "--tolerance 1s --missed=0.2");
  await press(page, "Match again");
  await expect(results.locator(".error")).toContainText("seen.log:2");
  await press(page, "Files");
  await downloaded(page, outputDir, () => press(page, "Only its pack"));
  writeFiles(outputDir, sheets);
  const [, ...args] = (await results.locator("code").textContent()).split(" ");
  expect(args).toContain("--tolerance");
  const printed = await Promise.resolve().then(() => kennel(outputDir, ...args)).catch(({ stdout }) => stdout);
  expect(`${await results.locator("b").textContent()}\n${await results.locator("pre").textContent()}`).toContain(printed.trim());
});
