import { motionOf } from "../web/room/motions.ts";
import { HEN, command, downloaded, expect, kennel, press, test, visit, visitMind } from "./playroom.js";

/** The times are the events' own, so that a busy machine cannot stretch a press. */
const pressHead = (page, ms) =>
  page.locator("#head").evaluate((head, ms) => {
    for (const [kind, timeStamp] of [["keydown", 1000], ["keyup", 1000 + ms]]) {
      head.dispatchEvent(Object.defineProperty(new KeyboardEvent(kind, { key: " " }), "timeStamp", { value: timeStamp }));
    }
  }, ms);

/** Gives the color and the text of the next lesson that is announced, however soon it fades. */
const nextLesson = (page) =>
  page.locator("#lesson").evaluate((lesson) => {
    window.lesson = new Promise((resolve) => {
      new MutationObserver(() => lesson.textContent && resolve([getComputedStyle(lesson).color, lesson.textContent])).observe(lesson, { childList: true });
    });
  }).then(() => () => page.evaluate(() => window.lesson));

test("praise and scolding look different, and all that is learned is listed", async ({ page }) => {
  await visitMind(page);
  await expect(page.locator("#pet-model")).toContainText("Rumble Child");
  const lessons = [];
  for (const button of ["Pat", "Hit"]) {
    await command(page, "tick 20s", "SCMD_TRICK", "tick 3s");
    const lesson = await nextLesson(page);
    await press(page, button);
    lessons.push(await lesson());
  }
  expect(lessons.map(([, text]) => /more|less/.exec(text)?.[0])).toEqual(["more", "less"]);
  expect(lessons[0][0]).not.toBe(lessons[1][0]);
  await press(page, "Life");
  await page.click("#learned summary");
  await expect(page.locator("#learned-list")).toContainText(/SCMD_TRICK.*▲/);
  await page.click("#more summary");
  await expect(page.locator("#more")).toContainText("Pause button");
  await expect(page.locator("#more")).not.toContainText(/keysw|wtemp|scmd|_/i);
});

test("the length of a press on its head says which touch it is", async ({ page }, info) => {
  await visitMind(page);
  for (const ms of [20, 250, 900, 3100]) await pressHead(page, ms);
  await downloaded(page, info.outputDir, () => command(page, "save session.log"));
  expect(kennel(info.outputDir, "log", "convert", "session.log").match(/[A-Z]+(?= ms)/g)).toEqual(["CLICK", "HIT", "PAT", "LONGPAT"]);
});

test("a pet of one's own has its own buttons, praise and room", async ({ page }) => {
  await visitMind(page, HEN, "my-pack");
  for (const id of ["station", "battery", "ball"]) await expect(page.locator(`#${id}`)).toBeHidden();
  await expect(page.locator("#main-controls [aria-pressed=true]")).toHaveText("Day");
  await page.getByLabel("Corn: grains").fill("0");
  await press(page, "Corn");
  await page.getByLabel("Corn: grains").fill("12");
  await press(page, "Corn");
  await press(page, "Whistle");
  await command(page, "tick 5");
  await pressHead(page, 200);
  await press(page, "Night");
  await expect(page.locator("#main-controls [aria-pressed=true]")).toHaveText("Night");
  await expect(page.locator("#steps")).toContainText(/CORN.*ignored.*CORN.*PECK.*GOOD_HEN.*learns/s);

  // She lays only when she is fed, so for a hungry hen scratching is all that is open.
  await command(page, "DAY", "set appetite=0", "tick 7s", "set appetite=100", "tick 20s");
  await press(page, "Life");
  await expect(page.locator("#choice .number")).toHaveText(["100%", "shut"]);
  for (const name of ["Biscuit", "my-pack"]) {
    await press(page, "Pets");
    await page.locator("#kept li", { hasText: name }).getByText("Open").click();
    await expect(page.locator("#pet-name")).toHaveText(name);
    await press(page, "Life");
    await expect(page.locator("#choice .bar").first()).toBeVisible();
  }
});

test("growth advice counts the cat's own counters, and a fast clock stops when it has grown", async ({ page }) => {
  await visit(page);
  await press(page, "Pets");
  await press(page, "The example cat");
  await expect(page.locator("#pet-model")).toContainText("Kitten");
  await press(page, "Life");
  await page.click("#paths summary");
  const term = page.locator("#path-list li").first();
  await expect(term).toContainText("Times it went for the dot: 0, needs at least 20");
  await term.getByLabel("Laser: distance").fill("5");
  await term.getByRole("button", { name: "Laser" }).click();
  await page.selectOption("#pace", "3600");
  await expect(term).toContainText(/dot: [1-9]/);
  await expect(page.locator("#time")).toHaveText(/^[01]:/);
  await expect(page.locator("#notices")).toContainText("It has grown into Lap Cat, so the clock has stopped.", { timeout: 120_000 });
  await expect(page.getByRole("button", { name: "Go on" })).toBeVisible();
  await expect(page.locator("#time")).toHaveText(/^[01]:/);
});

test("a motion is chosen by whole words", () => {
  expect(motionOf("THUMP_TAIL_SLP", [])).not.toBe(motionOf("HOWL", []));
  expect(motionOf("THUMP_TAIL_SLP", []).waves).toHaveProperty("tail");
  expect(motionOf("HUM_SIT", [])).toBe(motionOf("HOWL", []));
  expect(motionOf("giveUpOnPaws", ["sad"]).face).toBe("sad");
  expect(motionOf("highFive2", [])).toBe(motionOf("TRICK_HIGH_FIVE", []));
});

test("the mouse drags the ball and lifts the dog, another is adopted, and the theme is remembered", async ({ page }) => {
  await visit(page);
  await press(page, "Pause");
  await page.locator("#ball").dragTo(page.locator("#shadow"), { force: true });
  await expect(page.getByRole("button", { name: "Hide the ball" })).toBeVisible();
  await press(page, "Pause");
  await page.locator("#charge").dragTo(page.locator("#station"), { force: true });
  await expect(page.locator("#caption")).toContainText("charging");
  await press(page, "Pets");
  await page.selectOption("#personality", { label: "Lazy Cat (ERS-111A)" });
  await press(page, "Adopt");
  await expect(page.locator("#pet-model")).toHaveText("Lazy Cat · ERS-111A");
  await press(page, "Switch between light and dark");
  await visit(page);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
