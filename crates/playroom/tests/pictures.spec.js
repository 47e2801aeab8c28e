import { readFileSync } from "node:fs";
import path from "node:path";

import { zipSync } from "fflate";

import { answer, command, downloaded, editor, expect, kennel, openPet, pick, press, test, visit, writeFiles } from "./playroom.js";

const PNG = Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==", "base64");
const GIF = Buffer.from("R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=", "base64");
const SCRIPTED = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" onload="console.error(1)"><script>console.error(2)</script><circle r="9"/></svg>';

const FOX = {
  "pack.toml": `format = 3\nname = "fox"\nstandalone = true\npicture = "art/rest.svg"\n[events]\nGO = {}\n[actions]
HOP = { data.picture = "art/hop.png" }\nYIP = { body = false, data.picture = 'Art\\Yip.gif' }\nDIG = {}\n[personalities.fox]\nfiles = ["b_fox"]\n`,
  b_fox: "State den:\n    if GO then play HOP; play DIG; play YIP; stay\n",
  "art/rest.svg": SCRIPTED,
  "art/hop.png": PNG,
  "art/yip.gif": GIF,
};

const zip = (files) => zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [`fox/${name}`, Buffer.from(content)])));

/** Waits until the room shows just these bytes. */
const expectPicture = (page, content) =>
  expect(page.locator("#pictures image:visible")).toHaveAttribute("href", new RegExp(`^data:image/.*,${Buffer.from(content).toString("base64").replaceAll("+", "\\+")}$`));

test("a pet is shown by its pictures, which last through a reload, a rename, a download and a backup", async ({ page }, { outputDir }) => {
  await visit(page);
  await expect(page.locator("#figure")).toBeVisible();
  await openPet(page, { "fox.zip": zip(FOX) }, "fox");
  await press(page, "Mind");
  for (const [line, picture] of [["restart", SCRIPTED], ["GO", PNG], ["tick 25", SCRIPTED]]) {
    await command(page, line);
    await expectPicture(page, picture);
  }
  // An action that needs no body is shown only for a moment.
  await page.locator("#pictures image").last().evaluate((image) => new MutationObserver(() => (window.glimpse = image.href.baseVal)).observe(image, { attributes: true }));
  await command(page, "tick 15");
  await expect.poll(() => page.evaluate(() => window.glimpse)).toContain(GIF.toString("base64"));
  await expect(page.locator("#figure")).toBeHidden();
  await expect(page.locator("#notices")).toBeEmpty();

  await visit(page);
  await expectPicture(page, SCRIPTED);
  await press(page, "Edit");
  await editor(page).waitFor({ state: "attached" });
  await page.selectOption("#edit-file", "fox/art/rest.svg");
  await expect(page.locator("#picture-on-show img")).toBeVisible();
  await press(page, "Rename");
  await page.fill("dialog input", "at ease");
  await expect(page.locator("dialog input")).toHaveJSProperty("validationMessage", "Keep its ending, .svg.");
  await answer(page, "Rename", "at ease.svg");
  await expect(page.locator("#pictures image:visible")).toHaveAttribute("data-name", "art/at ease.svg");

  await press(page, "Files");
  await downloaded(page, outputDir, () => press(page, "This pet"));
  expect(kennel(outputDir, "check", "fox", "--deny-warnings")).toContain("all is well");
  expect(readFileSync(path.join(outputDir, "fox/art/hop.png"))).toEqual(PNG);
  await press(page, "Pets");
  const backup = await downloaded(page, outputDir, () => press(page, "Download a backup"));
  await openPet(page, { "backup.zip": backup.bytes }, "fox 2");
  await press(page, "Mind");
  await command(page, "GO");
  await expectPicture(page, PNG);
});

test("a missing or damaged picture is named with its place, and can be dropped in", async ({ page }, { outputDir }) => {
  const { "art/rest.svg": rest, ...others } = FOX;
  writeFiles(path.join(outputDir, "fox"), { ...others, "art/hop.png": "not a picture", "art/yip.gif": GIF.subarray(0, 8) });
  await visit(page);
  await page.setInputFiles("#pick-folder", path.join(outputDir, "fox"));
  const notice = page.locator("[data-topic=pictures]");
  await expect(notice).toContainText(/`art\/rest.svg` is missing.*pack.toml:4.*neither PNG nor GIF.*pack.toml:8.*pack.toml:9: .* damaged/s);
  await expect(page.locator("#creature")).toBeVisible();
  await pick(page, { "rest.svg": rest, "hop.png": PNG, "yip.gif": GIF });
  await answer(page, "Replace");
  await expectPicture(page, rest);
  await expect(notice).toHaveCount(0);
  await expect(page.locator("#creature")).toBeHidden();
  await pick(page, { "dig.png": PNG });
  await expect(page.locator("#notices")).toContainText('Nothing shows dig.png yet. In pack.toml, write picture = "dig.png"');
  await pick(page, { "dig.jpg": "a photo" });
  await expect(page.locator("#notices")).toContainText("has to be an SVG, a PNG or a GIF");
});
