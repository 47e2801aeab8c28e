import { readFileSync } from "node:fs";
import path from "node:path";

import { zipSync } from "fflate";

import { DEMO, HEN, ROOT, command, downloaded, editor, expect, kennel, listedTransitions, openPet, pick, press, printedTransitions, showFile, test, visit, visitMind, writeFiles } from "./playroom.js";

const zip = (files) => zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));

test("a folder with a faulty file opens at the error, and runs once that is mended", async ({ page }, { outputDir }) => {
  writeFiles(path.join(outputDir, "hen"), { ...HEN, b_hen: HEN.b_hen.replace("goto yard", "goto yrad") });
  await visit(page);
  await page.setInputFiles("#pick-folder", path.join(outputDir, "hen"));
  await expect(page.locator("#absence")).toContainText("hen cannot run until its files are mended.");
  await expect(editor(page).locator(".cm-activeLine")).toContainText("goto yrad");
  await expect(editor(page)).toBeFocused();
  await page.keyboard.insertText("yard");
  await expect(page.locator("#edit-status")).toContainText("It runs now.");
  await expect(page.locator("#main-controls")).toContainText("Whistle");
});

test("a bad dog, log or archive gets the usual message, and costs nothing", async ({ page }) => {
  await visitMind(page, { b_demo: DEMO }, "b_demo");
  await command(page, "seek 60");
  for (const [name, text, message] of [
    ["bad.dog", "format = [", "not valid TOML"],
    ["bad.log", "5 PAT\n2 HIT\n", "bad.log:2"],
    ["bad.zip", "PK", "Cannot unpack bad.zip"],
    ["playroom.json", "{", "playroom.json is damaged"],
  ]) {
    await pick(page, { [name]: text });
    await expect(page.locator("#notices")).toContainText(message);
    await expect(page.locator("#time")).toHaveText("0:00:06");
  }
  await openPet(page, { "day.csv": "time,event\n1s,PAT\n1.5s,HIT\n" }, "b_demo with day.csv");
  await expect(page.locator("#notices")).toContainText("The log ends here");
  await expect(page.locator("#caption")).toContainText("Wag");
});

test("archives open as people make them", async ({ page }) => {
  await visit(page);
  await openPet(page, { "windows.zip": zip({ "hen\\": "", "hen\\pack.toml": HEN["pack.toml"], "hen\\b_hen": HEN.b_hen }) }, "hen");
  await expect(page.locator("#pet-model")).toContainText("Hen");
  await openPet(page, { "dumps.zip": zip({ "README.txt": "My dog's files.", b_at_b: "if PAT then play WAG; goto 0", b_sb_b: "if BALL then goto 0" }) }, "dumps");
  await expect(page.locator("body")).toHaveAttribute("data-pet", "running");
  await expect(page.locator("#notices")).toContainText("README.txt");

  // Names in UTF-8 without the flag that says so, as macOS writes them, and in the code page of DOS.
  for (const [folder, bytes] of [["Hühner", Buffer.from("Hühner")], ["Küken", Buffer.from("K\x81ken", "latin1")]]) {
    const stand = "X".repeat(bytes.length);
    const archive = Buffer.from(zip({ [`${stand}/pack.toml`]: HEN["pack.toml"], [`${stand}/b_hen`]: HEN.b_hen })).toString("latin1");
    await openPet(page, { "hens.zip": Buffer.from(archive.replaceAll(stand, bytes.toString("latin1")), "latin1") }, folder);
  }
});

test("logs are read with the command's flags, and a rosbag2 folder is one", async ({ page }, { outputDir }) => {
  await visitMind(page, { b_demo: DEMO }, "b_demo");
  await page.locator("#log-options").evaluate((input) => (input.value = "--time-unit ms --map 'my names.map'"));
  await openPet(page, { "day.csv": "time,event\n700,stroke\n", "my names.map": "stroke=PAT\n" }, "b_demo with day.csv");
  await expect(page.locator("#notices")).toContainText("The log ends here");
  expect(await command(page, "where")).toMatch(/tick 7 .*state glad/s);

  await page.locator("#log-options").evaluate((input) => (input.value = ""));
  writeFiles(outputDir, { "walk/metadata.yaml": "rosbag2_bagfile_information: {}\n", "walk/walk_0.mcap": readFileSync(`${ROOT}/fixtures/formats/ros2.mcap`), b_demo: DEMO });
  await page.setInputFiles("#pick-folder", path.join(outputDir, "walk"));
  await expect(page.locator("#pet-name")).toContainText("with walk");
  await command(page, "restart", "continue");
  const printed = printedTransitions(kennel(outputDir, "replay", "walk", "--behavior", "b_demo", "--format", "json"));
  expect(printed.length).toBeGreaterThan(0);
  expect(await listedTransitions(page)).toEqual(printed);
});

test("a download gives the command the same trace, and opens again as it was", async ({ page }, info) => {
  await visitMind(page);
  const check = async (folder) => {
    const shown = await listedTransitions(page);
    await press(page, "Files");
    const { bytes } = await downloaded(page, info.outputPath(folder), () => press(page, "This pet"));
    const [, ...args] = /kennel (replay|step) .*/.exec(await page.innerText("#notices"))[0].split(" ");
    const printed = printedTransitions(kennel(info.outputPath(folder), ...args, "--format", "json"));
    expect(shown.length).toBeGreaterThan(8);
    expect(printed.slice(-shown.length)).toEqual(shown);
    await press(page, "Dismiss");
    await press(page, "Mind");
    return { bytes, shown, args: args.join(" ") };
  };
  for (const [wait, button] of [["3s", "Show the ball"], ["8s", "Pat"], ["2s", "Hide the ball"], ["4s", "Say trick"], ["3s", "Put on the station"]]) {
    await command(page, `tick ${wait}`);
    await press(page, button);
  }
  await command(page, "tick 5s");
  const fresh = await check("fresh");
  expect(fresh.args).toBe("replay session.log --personality rumble-child --seed 7");

  await openPet(page, { "Biscuit.zip": fresh.bytes }, "Biscuit 2");
  await command(page, "seek 250");
  expect((await listedTransitions(page)).join()).toContain(fresh.shown.slice(-8).join());

  // A pet that has been here before starts from a dog, and a forced arc needs a scenario.
  await visit(page);
  await press(page, "Mind");
  await command(page, "restart", "tick 5s", "OFF_STATION", "tick 20s");
  expect((await check("kept")).args).toContain("--dog start.dog");
  await command(page, "force 2", "BALL", "tick 10s");
  expect((await check("forced")).args).toBe("step session.scenario");
});

test("the command and the page read each other's packs and dogs", async ({ page }, { outputDir }) => {
  await visit(page);
  await press(page, "Edit");
  await editor(page).click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.insertText("// mine\n");
  await expect(page.locator("#edit-status")).toContainText("So far, nothing differs");
  await press(page, "Files");
  await downloaded(page, outputDir, () => press(page, "Only its pack"));
  kennel(outputDir, "check", "my-pack", "--deny-warnings");
  const dog = await downloaded(page, outputDir, () => press(page, "Only its dog file"));
  expect(kennel(outputDir, "dog", "show", dog.name)).toContain("Rumble Child");

  kennel(outputDir, "dog", "new", "rex.dog", "--personality", "lazy-cat");
  await page.setInputFiles("#pick-files", path.join(outputDir, "rex.dog"));
  await expect(page.locator("#pet-model")).toContainText("Lazy Cat");
  await page.setInputFiles("#pick-folder", path.join(outputDir, "my-pack"));
  await expect(page.locator("#pet-name")).toHaveText("my-pack");
  await press(page, "Edit");
  await showFile(page, "my-pack/ers-11x/b_at_c2");
  await expect(page.locator(".cm-line").first()).toHaveText("// mine");
});
