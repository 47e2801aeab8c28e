// These run in Chromium and in Firefox, from a file.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

import { HEN, PAGE, ROOT, expect, kennel, writeFiles } from "./playroom.js";
import { test } from "./tab.js";

/** A pet that counts its pokes, and says its name in every file. */
const counting = (name) => ({
  "pack.toml": `format = 2\nname = "${name}"\nstandalone = true\n[events]\nPOKE = {}\n[counters]\npokes = { on = ["POKE"] }\n[personalities.${name}]\nfiles = ["b_${name}"]\n`,
  [`b_${name}`]: `// ${name}\nState idle:\n    timeout 5m\n    if TIMEOVER then stay\n    if POKE then stay\n`,
});

async function openHen(tab) {
  await tab.pick(HEN);
  await tab.expectText("#pet-model", /^Hen/);
}

const LEARNED = /\[20%->[\d.]+%\]\s+play FLAP/;

test("hundreds of switches at full speed mix no pets up, and drop no click", async ({ newTab }) => {
  test.slow();
  const tab = await (await newTab()).visit();
  for (const name of ["duck", "goat"]) {
    await tab.pick(counting(name));
    await tab.expectText("#pet-model", new RegExp(name));
    await tab.page.evaluate((name) => {
      document.getElementById("pet-name").click();
      document.querySelector("dialog input").value = `The ${name}`;
    }, name);
    await tab.press("Rename", "dialog");
    await tab.expectText("#pet-name", `The ${name}`);
  }
  await tab.press("Pets");
  await tab.page.select("#pace", "3600");
  const pokes = await tab.page.evaluate(async () => {
    const pokes = { "The duck": 0, "The goat": 0 };
    const shown = () => document.getElementById("pet-name").textContent;
    const poke = () => (pokes[shown()]++, window.findButton("Poke").click());
    for (let round = 0; round < 200; round++) {
      const other = Object.keys(pokes).find((name) => name !== shown());
      const opener = await window.until(() => window.findButton("Open", "#kept li", other));
      // Now and then it stays through an hourly change of session.
      const hours = () => parseInt(document.getElementById("time").textContent.split(":")[1]);
      for (let before = 0; round % 100 === 0 && hours() >= before; poke()) {
        before = hours();
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
      poke();
      opener.click();
      if (round % 3 === 0) poke();
      await window.until(() => shown() === other);
    }
    return pokes;
  });
  await tab.reloadAfter(() => {});
  for (const name of ["duck", "goat"]) {
    await tab.press("Pets");
    if ((await tab.text("#pet-name")) !== `The ${name}`) await tab.press("Open", "#kept li", `The ${name}`);
    await tab.expectText("#pet-model", new RegExp(name));
    expect(await tab.command("print pokes")).toContain(`pokes = ${pokes[`The ${name}`]}`);
  }
  await tab.press("Pets");
  await tab.press("Download a backup");
  const { files } = await tab.archive();
  expect(Object.keys(files).filter((name) => name.includes("/b_")).sort()).toEqual(["The-duck/my-pack/b_duck", "The-goat/my-pack/b_goat"]);
});

test("a reload at once loses neither a lesson nor a keystroke", async ({ newTab }) => {
  const tab = await (await newTab()).visit();
  await openHen(tab);
  await tab.command("restart", "force FLAP", "WHISTLE", "tick 5");
  await tab.reloadAfter(() => window.findButton("Good hen").click());
  expect(await tab.command("weights")).toMatch(LEARNED);
  await tab.edit("my-pack/b_hen");
  await tab.page.keyboard.type("Stat");
  await tab.reloadAfter(() => {});
  await tab.edit("my-pack/b_hen");
  await tab.expectText(".cm-line", /^StatState yard:/);
  // The edit has errors, so the last good files run.
  expect(await tab.command("weights")).toMatch(LEARNED);
});

test("the dog is there tomorrow, and was switched off meanwhile", async ({ newTab }) => {
  const tab = await (await newTab()).visit();
  await tab.command("restart", "SCMD_TRICK", "tick 3s", "PAT");
  await tab.page.close();
  const later = await newTab(() => {
    const { now } = Date;
    Date.now = () => now() + 10 * 3_600_000;
  });
  await later.visit();
  expect(await later.command("weights")).toMatch(/25%.*\d\d\.\d+%.*TRICK_/);
  await later.press("Files");
  await later.press("This pet");
  await later.expectText("#notices", /--dog start.dog --after 10h/);
  await later.press("Pets");
  await later.expectText("#kept b", /^Biscuit$/);
});

for (const hasLocks of [true, false]) {
  test(`one tab holds a pet, and the other takes it over with its lessons, ${hasLocks ? "with locks" : "on a page with no locks"}`, async ({ newTab }) => {
    const prepare = (hasLocks) => hasLocks || delete Navigator.prototype.locks;
    const first = await (await newTab(prepare, hasLocks)).visit();
    await openHen(first);
    await first.command("restart", "force FLAP", "WHISTLE", "tick 5", "GOOD_HEN");
    const second = await (await newTab(prepare, hasLocks)).visit();
    if (hasLocks) {
      await second.expectText("#absence", /my-pack is open in another tab/);
      await second.press("Take it over");
    }
    await second.expectText("#pet-model", /^Hen/);
    expect(await second.command("weights")).toMatch(LEARNED);
    await first.expectText("#absence", /my-pack is open in another tab/);
    await first.press("Pets");
    await first.expectText("#kept b", /^Biscuit\nmy-pack$/);
    await second.press("Pets");
    await second.press("A new pet");
    await second.press("Adopt", "dialog");
    await first.expectText("#kept b", /^Biscuit\nmy-pack\nPixel$/);
  });
}

test("a pack can be renamed while the past is shown, and after a reload", async ({ newTab }) => {
  const tab = await (await newTab()).visit();
  await openHen(tab);
  await tab.command("restart", "tick 5", "force FLAP", "WHISTLE", "tick 5", "GOOD_HEN", "tick 5", "seek 2");
  for (const name of ["goose", "swan"]) {
    await tab.edit("my-pack/pack.toml");
    await tab.page.evaluate((text) => {
      document.execCommand("selectAll");
      document.execCommand("insertText", false, text);
    }, HEN["pack.toml"].replace('name = "hen"', `name = "${name}"`));
    await tab.expectText("#edit-status", /Played again/);
    await tab.reloadAfter(() => {});
    await tab.expectText("#pet-model", new RegExp(name));
    expect(await tab.command("weights")).toMatch(LEARNED);
  }
});

/** Makes every write fail while `window.isFull`. */
function canBeFull() {
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (...args) {
    if (window.isFull && this.name === "files") throw new DOMException("full", "QuotaExceededError");
    return put.apply(this, args);
  };
}

test("with storage full it asks first, and one archive brings everything back", async ({ newTab, newProfile }, { outputDir }) => {
  const tab = await (await newTab(canBeFull)).visit();
  await tab.pick({ ...HEN, "holiday.jpg": "not for kennel" });
  await tab.expectText("#notices", /Left out.*holiday.jpg/);
  await tab.expectText("#pet-model", /^Hen/);
  await tab.edit("my-pack/b_hen");
  await tab.page.evaluate(() => (window.isFull = true));
  await tab.page.keyboard.type("// precious\n");
  await tab.expectText("#notices", /refused or full/);
  await tab.command("force FLAP", "WHISTLE", "tick 5", "GOOD_HEN");
  await tab.press("Pets");
  await tab.press("Open", "#kept li", "Biscuit");
  await tab.press("Download everything", "dialog");
  const { bytes, files } = await tab.archive();
  await tab.press("Cancel", "dialog");
  expect(Object.keys(files).join()).not.toContain("holiday");
  expect(files["my-pack/my-pack/b_hen"]).toMatch(/^\/\/ precious/);
  writeFiles(outputDir, files);
  expect(kennel(outputDir, "dog", "weights", "my-pack/start.dog")).toContain("FLAP");
  expect(kennel(outputDir, "dog", "show", "Biscuit/start.dog")).toContain("Rumble Child");

  // With room again, what had failed is stored too.
  await tab.page.evaluate(() => (window.isFull = false));
  await tab.command("WHISTLE");
  await tab.expectText("#notices", /^(?!.*refused or full)/s);
  await tab.reloadAfter(() => {});
  await tab.edit("my-pack/b_hen");
  await tab.expectText(".cm-line", /^\/\/ precious/);

  const elsewhere = await (await (await newProfile())()).visit();
  await elsewhere.pick({ "backup.zip": bytes });
  await elsewhere.expectText("#notices", /2 pets are back/);
  expect(await elsewhere.command("weights")).toMatch(LEARNED);
  await elsewhere.press("Pets");
  await elsewhere.expectText("#kept b", /^Biscuit\nmy-pack\nBiscuit 2$/);
});

/** What version 1 of the storage held: a dog with a pack and an edit that waited, a bare file, and a pet that no longer opened. */
const OLD_STORAGE = JSON.parse(readFileSync(`${ROOT}/fixtures/playroom/storage-1.json`, "utf8"));

function withOldStorage(entries) {
  if (location.protocol !== "file:" || localStorage.getItem("filled")) return;
  for (const [key, text] of Object.entries({ ...entries, filled: "yes", "kennel-playroom-1:torn": '{"title":' })) localStorage.setItem(key, text);
}

test("the pets of the old storage move over, and are deleted there only once they have", async ({ newTab }) => {
  const oldKeys = (tab) => tab.page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("kennel-playroom-1:")).length);
  const full = await (await newTab(`(entries) => { (${withOldStorage})(entries); (${canBeFull})(); window.isFull = true; }`, OLD_STORAGE)).visit();
  await full.expectText("#notices", /refused or full/);
  expect(await full.command("weights")).toMatch(LEARNED);
  expect(await oldKeys(full)).toBe(4);
  await full.page.close();

  const tab = await (await newTab()).visit();
  expect(await oldKeys(tab)).toBe(1);
  expect(await tab.command("weights")).toMatch(LEARNED);
  await tab.edit("hen/b_hen");
  await tab.expectText(".cm-line", /goto perchh/);
  await tab.press("Pets");
  await tab.expectText("#kept b", /^b_demo\nbroken\nhen$/);
  await tab.press("Open", "#kept li", "b_demo");
  await tab.expectText("#pet-name", "b_demo");
  expect(await tab.command("PAT")).toContain("play WAG");

  // Whatever is wrong with a pet, its files open and download.
  await tab.press("Pets");
  await tab.press("Open", "#kept li", "broken");
  await tab.expectText("#edit-status", /cannot run until this is mended/);
  await tab.expectText(".cm-line", /State yard:|format = 2/);
  await tab.press("Files");
  await tab.press("This pet");
  expect((await tab.archive()).files).toMatchObject({ "hen/b_hen": expect.stringContaining("State yard:"), "start.dog": expect.stringContaining("[growth") });
});

test("from a host, it asks to keep its storage, and notices a real quota", async ({ newTab, engine }) => {
  test.skip(engine !== "chromium", "only Chromium lets a test set a quota");
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(readFileSync(fileURLToPath(PAGE))));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    const origin = `http://127.0.0.1:${server.address().port}`;
    const tab = await newTab(() => (StorageManager.prototype.persist = async () => (document.title = "asked")));
    await (await tab.page.createCDPSession()).send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 200_000 });
    await tab.visit(origin);
    await tab.press("Files");
    expect(await tab.page.title()).toBe("asked");
    const noise = Array.from({ length: 40_000 }, () => `// ${crypto.randomUUID()}\n`).join("");
    await tab.pick({ b_large: `if PAT then goto 0\n${noise}` });
    await tab.expectText("#notices", /refused or full/);
  } finally {
    server.close();
    server.closeAllConnections();
  }
});
