// Files too large to draw whole, and runs too long to keep whole.

import { expect } from "@playwright/test";

import { test } from "./report.js";

const states = (count, text) =>
  Array.from({ length: count }, (_, id) => `State ${id}:\n${text(id)}`).join("");

/** Whether all of one element's box is within another's. */
async function isWithin(inner, outer) {
  const [a, b] = [await inner.boundingBox(), await outer.boundingBox()];
  return (
    a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height
  );
}

test("any of 400 states can be found, with its arcs around it", async ({ report, page }) => {
  const text = states(
    400,
    (id) =>
      ` if PAT then\n  [50%] play A${id}; goto ${(id + 1) % 400}\n  [50%] play B${id}; goto ${(id * 7 + 3) % 400}\n` +
      ` if LOUD then play STAY${id}; goto ${id}\n if HIT then goto 0\n`,
  );
  report.write("b_large", text);
  const { summarised } = await report.open("report --behavior b_large -o");
  expect(summarised).toEqual([]);
  const lines = await page.evaluate(() =>
    Array.from(document.querySelectorAll(".line:not(.heading) code"), (it) => it.textContent),
  );
  expect(lines).toEqual(text.trimEnd().split("\n"));
  await expect(page.locator("#legend")).toContainText("392 more lead here");

  const graph = page.locator("#graph");
  for (let times = 0; times < 6; times++) await page.click("#zoom-out");
  await page.fill("#search", "317");
  await expect(page.locator("#found")).toHaveText("1 of 1");
  const chosen = page.locator(".state.chosen");
  await expect(chosen).toHaveAttribute("data-state", "317");
  expect((await chosen.locator(".box").boundingBox()).height).toBeGreaterThan(23);
  for (const label of ["/ A316", "/ A317", "/ B317", "/ STAY317", "HIT"])
    expect(await isWithin(page.locator(".arc", { hasText: label }), graph), label).toBe(true);
  const header = page.locator(".line.chosen", { hasText: "State 317:" });
  expect(await isWithin(header, page.locator("#source"))).toBe(true);

  await page.click("[data-state='318']");
  await expect(page.locator("#legend")).toContainText("State 318 and its neighbors, of 400 states");
  await page.fill("#search", "b399");
  expect(await isWithin(page.locator(".arc.chosen", { hasText: "B399" }), graph)).toBe(true);
  await report.checkScreens();
});

test("a search zooms in on a whole graph", async ({ report, page }) => {
  report.write(
    "b_chain",
    states(100, (id) => ` if PAT then goto ${(id + 1) % 100}\n`),
  );
  await report.open("report --behavior b_chain -o");
  await page.uncheck("#nearby");
  await expect(page.locator(".state")).toHaveCount(100);
  await page.click("#fit");
  await page.fill("#search", "77");
  const box = page.locator(".state.chosen .box");
  expect((await box.boundingBox()).height).toBeGreaterThan(23);
  expect(await isWithin(box, page.locator("#graph"))).toBe(true);
});

test("a summarised run stays true, and can be crossed both ways", async ({ report, page }) => {
  // At tick `t` it is in state `t % 3000`.
  report.write(
    "b_ring",
    states(3000, (id) => ` timeout 1\n if TIMEOVER then goto ${(id + 1) % 3000}\n`),
  );
  await report.open("report --behavior b_ring --until 36h -o");
  await expect(page.locator("#omissions")).toContainText("evenly spaced stretches");
  for (const to of [0.2, 0.4, 0.6, 0.8, 1]) {
    await report.drag("#scrub", 0.5, to);
    await report.expectState((await report.tick()) % 3000);
  }
  await page.keyboard.press("End");
  await expect(page.locator("#clock")).toHaveText("36:00:00.0");
  for (let times = 0; times < 10; times++) {
    const before = await report.tick();
    await page.keyboard.press(",");
    expect(await report.tick()).toBeLessThan(before);
    await report.expectState((await report.tick()) % 3000);
  }

  await page.fill("#search", "goto 2999");
  await expect(page.locator(".line.chosen-arc > .number")).toHaveText("8997");
  await expect(page.locator(".turner")).toHaveText("8,000 earlier lines");
  await page.click(".turner");
  await expect(page.locator(".line > .number").first()).toHaveText("1");
});
