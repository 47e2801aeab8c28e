// A finger on a phone, through the browser's own handling of touches.

import { expect } from "@playwright/test";

import { PHONE, test } from "./report.js";

test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

/** Swipes from the middle of an element, and returns how far the page has scrolled. */
async function swipe(page, selector, [right, down]) {
  const target = page.locator(selector).first();
  await target.evaluate((node) => node.scrollIntoView({ block: "center" }));
  const { x, y, width, height } = await target.boundingBox();
  const before = await page.evaluate(() => scrollY);
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  const at = (share) => ({ x: x + width / 2 + right * share, y: y + height / 2 + down * share });
  await touch("touchStart", at(0));
  for (let step = 1; step <= 8; step++) await touch("touchMove", at(step / 8));
  // A finger that rests before it lifts does not fling the page on.
  await page.waitForTimeout(200);
  await touch("touchEnd");
  return (await page.evaluate(() => scrollY)) - before;
}

test("a vertical swipe scrolls the page, and only a sideways one moves anything else", async ({
  report,
  page,
}) => {
  await report.open(
    "report @fixtures/logs/play-hour.log --until 10m --personality rumble-child -o",
  );
  const view = () => page.locator("#stage").getAttribute("transform");
  const before = await view();
  for (const selector of ["#timeline", "#graph", ".gauge .plot", ".choice .plot", "#scrub"]) {
    const down = selector === "#scrub" ? 120 : -120;
    expect(Math.abs(await swipe(page, selector, [12, down])), selector).toBeGreaterThan(60);
    expect([await report.tick(), await view()], selector).toEqual([0, before]);
  }
  expect(page.url()).not.toContain("#");

  expect(await swipe(page, "#graph", [-100, 10])).toBe(0);
  expect(await view()).not.toBe(before);
  await swipe(page, "#timeline", [100, 10]);
  const dragged = await report.tick();
  expect(dragged).toBeGreaterThan(0);
  await page.locator(".gauge .plot").first().tap();
  expect(await report.tick()).toBeGreaterThan(dragged);
  await swipe(page, "#scrub", [-175, 5]);
  expect(await report.tick()).toBeLessThan(dragged / 4);
});
