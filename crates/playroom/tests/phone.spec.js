// A finger on a phone, through the browser's own handling of touches.

import { command, expect, openPet, press, test, visit, visitMind } from "./playroom.js";

test.use({ viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true });

async function middle(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** `whileHeld` is called before the finger is lifted. */
async function drag(page, from, to, whileHeld = () => {}) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", from);
  for (let step = 1; step <= 6; step++) await touch("touchMove", { x: from.x + ((to.x - from.x) * step) / 6, y: from.y + ((to.y - from.y) * step) / 6 });
  await whileHeld();
  await touch("touchEnd");
}

const overlap = (one, other) => one.x < other.x + other.width && other.x < one.x + one.width && one.y < other.y + other.height && other.y < one.y + one.height;

async function expectInRoom(page, selector) {
  const [room, box] = await Promise.all(["#window", selector].map((part) => page.locator(part).boundingBox()));
  expect(Math.min(box.x - room.x, box.y - room.y, room.x + room.width - box.x - box.width, room.y + room.height - box.y - box.height), selector).toBeGreaterThanOrEqual(0);
}

test("a finger drags the ball, the dog and the bar of time, and the page stays put", async ({ page }) => {
  await visitMind(page);
  await command(page, "tick 1m");
  await page.evaluate(() => scrollTo(0, 0));
  await drag(page, await middle(page, "#ball"), { x: 250, y: 230 });
  await expect(page.getByRole("button", { name: "Hide the ball" })).toBeVisible();
  await drag(page, await middle(page, "#charge"), { x: 318, y: 5 }, () => expectInRoom(page, "#pad"));
  await expect(page.locator("#steps")).toContainText("LIFT");
  await command(page, "tick 1m");
  await page.evaluate(() => scrollTo(0, 0));
  await expect.poll(async () => {
    await drag(page, await middle(page, "#charge"), await middle(page, "#station"));
    return page.innerText("#caption");
  }).toContain("charging");
  expect(await page.evaluate(() => scrollY)).toBe(0);

  await page.locator("#overview").scrollIntoViewIfNeeded();
  const bar = await page.locator("#overview").boundingBox();
  await drag(page, { x: bar.x + bar.width - 2, y: bar.y + 10 }, { x: bar.x + bar.width / 4, y: bar.y + 10 });
  await expect(page.locator("#time")).toHaveText(/^0:00:[23]/);
});

test("at 320 px and in landscape, all is in view and nothing covers anything", async ({ page }) => {
  await visitMind(page);
  await command(page, "FAV", "UNFAV", "OBSTACLE", "NEAR_OBJ", "tick 20s", "SCMD_TRICK", "tick 3s");
  const viewports = [{ width: 320, height: 568 }, { width: 568, height: 320 }, { width: 844, height: 390 }];
  for (const viewport of viewports) {
    await page.setViewportSize(viewport);
    await press(page, "Life");
    await page.evaluate(() => {
      scrollTo(0, 0);
      for (const id of ["heard", "lesson"]) document.getElementById(id).textContent = "It learns “Trick play dead” more often: 25% → 34.8%";
    });
    for (const node of await page.locator("#main-controls button, #window, .top button").all()) await expect(node).toBeInViewport({ ratio: 0.99 });
    const parts = await page.locator(".prop.shown, #news p, #caption, #main-controls").evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON()));
    expect(parts).toHaveLength(8);
    expect(parts.flatMap((one, at) => parts.slice(at + 1).filter((other) => overlap(one, other)))).toEqual([]);
    for (const level of ["FAV", "UNFAV", "OBSTACLE", "NEAR_OBJ"]) await expectInRoom(page, `[data-level=${level}]`);
    for (const tab of await page.locator("#tabs button").all()) {
      await tab.click();
      await page.waitForSelector(".pane:not([hidden]) :is(.bar, #stage .state, .cm-line .word-state, #open-files, #kept li)");
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
    }
  }
  // A drag lifts the dog and starts the clock, so these come last.
  for (const viewport of viewports) {
    await page.setViewportSize(viewport);
    await page.evaluate(() => scrollTo(0, 0));
    for (const x of [0, viewport.width - 1]) {
      const from = await middle(page, "#charge");
      await drag(page, from, { x, y: from.y });
      await expectInRoom(page, "#jaw");
    }
  }
});

test("with reduced motion nothing swings", async ({ page }) => {
  await visit(page);
  await openPet(page, { b_wag: "State 0:\n    if PAT then play WAG; goto 0\n" }, "b_wag");
  await press(page, "Pat");
  await expect(page.locator("#caption")).toContainText("Wag");
  const frames = await page.evaluate(async () => {
    const seen = new Set();
    for (let frame = 0; frame < 20; frame++) {
      await new Promise(requestAnimationFrame);
      seen.add(document.getElementById("tail").getAttribute("transform"));
    }
    return seen.size;
  });
  // The end of the action may fall among the frames.
  expect(frames).toBeLessThan(3);
});
