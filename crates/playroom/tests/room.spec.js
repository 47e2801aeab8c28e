import { command, downloaded, expect, kennel, press, test, visit, visitMind } from "./playroom.js";

test("it opens on a living dog that can be praised", async ({ page }) => {
  await visit(page);
  await expect(page.locator("#pet-name")).toHaveText("Rumble Child");
  await expect(page.locator("#caption")).not.toBeEmpty();
  await press(page, "“Trick!”");
  await expect(page.locator("#praise")).toContainText("Trick");
  await press(page, "Pat");
  await expect(page.locator("#choice")).toContainText("▲");
  await expect(page.locator("#becomes")).toContainText("it would grow into");
});

test("the length of a press on its head says which touch it is, by key as by finger", async ({ page }, info) => {
  await visitMind(page);
  for (const ms of [20, 250, 900, 3100]) {
    // The times are the events' own, so that a busy machine cannot stretch a press.
    await page.locator("#head").evaluate((head, ms) => {
      for (const [kind, timeStamp] of [["keydown", 1000], ["keyup", 1000 + ms]]) {
        head.dispatchEvent(Object.defineProperty(new KeyboardEvent(kind, { key: " " }), "timeStamp", { value: timeStamp }));
      }
    }, ms);
  }
  await downloaded(page, info.outputDir, () => command(page, "save session.log"));
  expect(kennel(info.outputDir, "log", "convert", "session.log").match(/[A-Z]+(?= ms)/g)).toEqual(["CLICK", "HIT", "PAT", "LONGPAT"]);
});

test("a played session gives the command the same trace", async ({ page }, info) => {
  await visitMind(page);
  for (const [wait, button] of [["3s", "Bring the ball"], ["8s", "Pat"], ["2s", "Take the ball"], ["4s", "“Trick!”"], ["3s", "Scold"], ["5s", "Put on the station"]]) {
    await command(page, `tick ${wait}`);
    await press(page, button);
  }
  await command(page, "tick 5s");
  await downloaded(page, info.outputDir, () => command(page, "save session.log"));
  const trace = kennel(info.outputDir, "replay", "session.log", "--personality", "rumble-child", "--seed", "7", "--format", "json");
  const moves = trace.trim().split("\n").map((line) => JSON.parse(line)).filter(({ type }) => type === "transition");
  expect(moves.length).toBeGreaterThan(15);
  const shown = () => page.locator("#steps li").evaluateAll((items) =>
    items.map((item) => [".file", ".text"].map((part) => item.querySelector(part).textContent).join(" ")).filter((line) => /\w→/.test(line)));
  await expect.poll(async () => (await shown()).slice(-15)).toEqual(moves.slice(-15).map((it) => `${it.file} ${it.from_name ?? it.from}→${it.to_name ?? it.to} ${it.action ?? ""}`));
});

test("the ball is dragged out, and the dog is lifted", async ({ page }) => {
  await visit(page);
  await press(page, "Pause");
  await page.locator("#ball").dragTo(page.locator("#shadow"), { force: true });
  await expect(page.getByRole("button", { name: "Take the ball" })).toBeVisible();
  await press(page, "Pause");
  await page.locator("#charge").dragTo(page.locator("#news"), { force: true });
  await expect(page.locator("#caption")).toContainText("Go limp");
});

test("it grows up at speed, in sessions that do not grow", async ({ page }) => {
  await visit(page);
  await press(page, "Pets");
  await page.selectOption("#personality", { index: 0 });
  await press(page, "Adopt");
  await expect(page.locator("#pet-name")).toHaveText("Newborn");
  await page.selectOption("#pace", "3600");
  await expect(page.locator("#pet-name")).not.toHaveText("Newborn", { timeout: 120_000 });
  await expect(page.locator("#time")).toHaveText(/^[01]:/);
  await expect(page.locator("#kept")).toContainText("Rumble Child");
});

test("on a phone nothing is wider than the screen, and with reduced motion nothing swings", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ reducedMotion: "reduce", colorScheme: "dark" });
  await visit(page);
  for (const tab of await page.locator("#tabs button").all()) {
    await tab.click();
    await page.waitForTimeout(500);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
  await press(page, "Put on the station");
  await expect(page.locator("#caption")).toContainText("charging");
  const frames = await page.evaluate(async () => {
    const seen = new Set();
    for (let frame = 0; frame < 20; frame++) {
      await new Promise(requestAnimationFrame);
      seen.add(document.getElementById("tail").getAttribute("transform"));
    }
    return seen.size;
  });
  // A change of action may fall among the frames.
  expect(frames).toBeLessThan(4);
});
