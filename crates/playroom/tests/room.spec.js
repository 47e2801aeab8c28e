import { motionOf } from "../web/room/motions.ts";
import { HEN, adopt, command, downloaded, expect, kennel, openPet, press, test, visit, visitMind } from "./playroom.js";

/** The times are the events' own, so that a busy machine cannot stretch a press. */
const pressHead = (page, ms) =>
  page.locator(":is(#head, #own-figure):visible").evaluate((head, ms) => {
    for (const [kind, timeStamp] of [["keydown", 1000], ["keyup", 1000 + ms]]) {
      head.dispatchEvent(Object.defineProperty(new KeyboardEvent(kind, { key: " " }), "timeStamp", { value: timeStamp }));
    }
  }, ms);

/** Gives the color and the text of the next lesson that is announced, however soon it fades. */
const nextLesson = (page) =>
  page.locator("#lesson").evaluate((lesson) => {
    lesson.textContent = "";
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
  for (const id of ["station", "figure", "ball"]) await expect(page.locator(`#${id}`)).toBeHidden();
  await expect(page.locator("#creature")).toBeVisible();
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

test("the cat is drawn as a cat, and is lured into learning a word that is typed", async ({ page }) => {
  await visitMind(page);
  await adopt(page, "The example cat", "Tom");
  await press(page, "Mind");
  await command(page, "restart");
  await expect(page.locator("#pictures image:visible")).toHaveAttribute("data-name", "pictures/sit.svg");
  for (const word of ["Platz", "hop"]) {
    await page.getByLabel("Word: which").fill(word);
    await page.keyboard.press("Enter");
    await command(page, "tick 2s", "TREAT_LOW", "tick 1s");
    await expect(page.locator("#pictures image:visible")).toHaveAttribute("data-name", "pictures/loaf.svg");
    const lesson = await nextLesson(page);
    await pressHead(page, 200);
    expect((await lesson())[1]).toMatch(new RegExp(`^Lured, it learns “Lie down” more often for “${word.toLowerCase()}”: 10% → [23]`));
  }
  await press(page, "Life");
  await expect(page.locator("#words")).toHaveText("Words that it knows: “hop”, “platz”");
  await page.click("#learned summary");
  await expect(page.locator("#learned-list li")).toHaveText([/“hop”.*Lie down▲/, /“platz”.*Lie down▲/]);
});

test("praise that teaches nothing says why in an older pack too, and values and sequences show", async ({ page }) => {
  const praise = async (...lines) => {
    await command(page, ...lines);
    const lesson = await nextLesson(page);
    await press(page, "Pat");
    return (await lesson())[1];
  };
  await visitMind(page, { b_old: "if BALL then\n    [50%] play BOW; goto 0\n    [50%] play SPIN; goto 0\n" }, "b_old");
  expect(await praise()).toBe("It learns nothing: it has chosen no action");
  expect(await praise("force BOW", "BALL", "tick 20s")).toBe("It learns nothing: too late for “Bow”");

  await openPet(page, {
    "pack.toml": 'name = "walker"\nstandalone = true\n[events]\nGO = {}\n[values]\nx = { start = 0.1 }\n[personalities.walker]\nfiles = ["b_walk"]\n',
    b_walk: "if GO then\n    [50%] set x = x + 0.2; play RUN; play FETCH; stay\n    [50%] continue\n",
  }, "my-pack");
  expect(await praise("restart", "force RUN", "GO", "tick 3s")).toContain("“Run → Fetch” more often");
  await press(page, "Life");
  await expect(page.locator("#value-list")).toHaveText("x0.3");
  await expect(page.locator("#caption")).toHaveText("Fetch");
  await expect(page.locator("#choice .bar > :first-child")).toHaveText(["Run → Fetch", "continue"]);
  await press(page, "Mind");
  expect(await praise("POWER_OFF")).toBe("It learns nothing: it is off");
});

test("growth advice counts the cat's own counters, and a fast clock stops when it has grown", async ({ page }) => {
  await visit(page);
  await adopt(page, "The example cat", "Tom");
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
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await visit(page);
  await press(page, "Pause");
  await page.locator("#ball").dragTo(page.locator("#shadow"), { force: true });
  await expect(page.getByRole("button", { name: "Hide the ball" })).toBeVisible();
  await press(page, "Pause");
  await page.locator("#charge").dragTo(page.locator("#station"), { force: true });
  await expect(page.locator("#caption")).toContainText("charging");
  await press(page, "Pets");
  await page.selectOption("#personality", { label: "Lazy Cat (ERS-111A)" });
  await adopt(page, "Adopt", "Rex");
  await expect(page.locator("#pet-model")).toHaveText("Lazy Cat · ERS-111A");
  await press(page, "Switch between light and dark");
  await visit(page);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
