import { command, expect, press, test, visitMind } from "./playroom.js";

test("a breakpoint in the margin stops the clock", async ({ page }) => {
  await visitMind(page);
  await page.locator("#cast button", { hasText: "b_sb_c2" }).click();
  await page.locator("#source .line", { hasText: "State 20:" }).locator(".number").click();
  await expect(page.locator("#source .has-breakpoint")).toContainText("State 20:");
  await press(page, "Bring the ball");
  await page.selectOption("#pace", "4");
  await press(page, "Go on");
  await expect(page.locator("#console-log")).toContainText("Breakpoint 1 hit: state b_sb_c2:20");
  await expect(page.locator("#selection")).toHaveText("b_sb_c2 is in state 20");
  await expect(page.getByRole("button", { name: "Go on" })).toBeVisible();
});

test("scrubbing back moves the dog, and another arc makes another future", async ({ page }) => {
  await visitMind(page);
  await command(page, "BALL");
  await command(page, "tick 1m");
  await expect(page.locator("#scrub")).toHaveValue("600");
  await page.locator("#scrub").fill("5");
  await expect(page.locator("#time")).toHaveText("0:00:00");
  await expect(page.locator("#steps .ahead").first()).toBeAttached();
  await page.locator("#cast button", { hasText: "b_sb_c2" }).click();
  await page.locator("#source .line", { hasText: "[10%] play BARK_AT_BALL_STD" }).locator("code").click();
  await press(page, "Force this arc");
  await expect(page.locator("#console-log")).toContainText("The next choice takes");
  await command(page, "tick 1s");
  await expect(page.locator("#caption")).toContainText("Bark at ball");
  await press(page, "Why?");
  await expect(page.locator("#console-log")).toContainText("forced");
});

test("long work can be cancelled, and costs nothing", async ({ page }) => {
  await visitMind(page);
  await command(page, "PAT");
  await command(page, "tick 20s");
  const before = await command(page, "where");
  await page.fill("#console-input", "tick 300d");
  await page.press("#console-input", "Enter");
  await press(page, "Cancel");
  expect(await command(page, "where")).toBe(before);
});

test("what is typed stays text", async ({ page }) => {
  await visitMind(page);
  expect(await command(page, "<img src=x onerror=alert(1)>")).toContain("<img");
  await expect(page.locator("#console-log img")).toHaveCount(0);
});
