import { DEMO, HEN, command, expect, listedTransitions, openPet, press, test, visitMind } from "./playroom.js";

const line = (page, text) => page.locator("#source .line", { hasText: text });
const step = (page, text) => page.locator("#steps li", { hasText: text });
const dots = (page) => page.locator("#source .has-breakpoint code");

test("a forced arc waits for its own choice, and one that never applies is named", async ({ page }) => {
  await visitMind(page, HEN, "my-pack");
  await command(page, "set appetite=0");
  await line(page, "[20%] play FLAP").locator("code").click();
  await press(page, "Force this arc");
  await expect(page.locator("#waiting")).toContainText("Forced, and yet to come: FLAP at b_hen:8");
  await command(page, "tick 20s");
  await expect(step(page, "TIMEOVER").first()).toContainText("%");
  await expect(step(page, "forced")).toHaveCount(0);
  await command(page, "WHISTLE");
  await expect(step(page, "forced")).toContainText("FLAP");
  await expect(page.locator("#waiting")).toBeHidden();
  await press(page, "Force this arc");
  await expect(page.locator("#waiting")).toBeVisible();
  expect(await command(page, "force STARE")).toContain("FLAP at b_hen:8, which never applied");
});

test("cancelling keeps the inputs and the breakpoints, with a log open too", async ({ page }) => {
  await visitMind(page, { ...HEN, "day.log": "2s WHISTLE\n60s NIGHT\n70s DAY\n" }, "my-pack");
  await command(page, "tick 5s", "CORN grains=3", "break state perch", "break action LAY", "disable 2", "tick 20s", "WHISTLE", "seek 10s");
  const look = async () => [await command(page, "where"), await command(page, "breakpoints"), await listedTransitions(page)];
  const before = await look();
  await page.fill("#console-input", "tick 300000d");
  await page.press("#console-input", "Enter");
  await press(page, "Cancel");
  await expect(page.locator("#console-log")).toContainText("That was cancelled.");
  expect(await look()).toEqual(before);
  expect(await command(page, "continue")).toContain("Breakpoint 1 hit");
});

test("the views follow every move, and every input in the past", async ({ page }) => {
  await visitMind(page, { b_demo: DEMO }, "b_demo");
  await command(page, "tick 10", "PAT", "tick 90", "PAT", "tick 100");
  await step(page, "SIT").first().click();
  await expect(page.locator("#scrub")).toHaveValue("30");
  await expect(page.locator("#time")).toHaveText("0:00:03");
  await command(page, "next");
  await expect(page.locator("#scrub")).toHaveAttribute("max", "200");
  await expect(page.locator("#steps .ahead")).toHaveCount(1);
  await press(page, "Now");
  await expect(page.locator("#scrub")).toHaveValue("200");
  await expect(page.getByRole("button", { name: "Now" })).toBeDisabled();

  await line(page, "play SIT").locator("code").click();
  await expect(page.locator("#played-times")).toContainText("played 2 times");
  await page.locator("#scrub").fill("50");
  await expect(page.locator("#time")).toHaveText("0:00:05");
  await command(page, "next PAT");
  expect(await listedTransitions(page)).toEqual(["b_demo idle→glad WAG", "b_demo glad→idle SIT", "b_demo idle→glad WAG"]);
  await expect(page.locator("#played-times")).toContainText("played once");
  await expect(line(page, "play SIT").locator(".taken")).toHaveText("1×");

  // An empty line repeats what the manual says, and no more.
  expect(await command(page, "tick 3", "")).toContain("tick 56");
  await command(page, "break glad", "");
  await expect(page.locator("#waiting li")).toHaveCount(1);
  expect(await command(page, "<img src=x onerror=alert(1)>")).toContain("<img");
  await expect(page.locator("#console-log img")).toHaveCount(0);
});

test("Why? explains the step that was clicked, and search results follow the files", async ({ page }) => {
  await page.setViewportSize({ width: 1000, height: 420 });
  await visitMind(page);
  await command(page, "tick 5s", "BALL", "HIT", "LOUD", "tick 5s");
  const clicked = step(page, "BALL").filter({ hasText: "b_sb_c2" }).first();
  await clicked.click();
  await expect(page.locator("#to-present")).toBeEnabled();
  await press(page, "Why?");
  await expect(page.locator("#console-log")).toContainText("b_sb_c2: BALL in tick 50");
  await expect(page.locator("#console-log .strong", { hasText: "BALL in tick 50" })).toBeInViewport();
  await expect(clicked).toHaveAttribute("aria-current", "step");

  await page.fill("#search", "kick");
  await expect(page.locator("#found")).toContainText(" of ");
  await openPet(page, { b_demo: DEMO }, "b_demo");
  await expect(page.locator("#found")).toHaveText("none");
  await page.press("#search", "Enter");
});

test("a found way is followed, without the events that would spoil it", async ({ page }) => {
  const chain = "State a:\n    if PAT then goto b\nState b:\n    timeout 5s\n    if HIT then goto a\n    if TIMEOVER then\n        [1%] goto c\n        [99%] goto a\nState c:\n    if LOUD then goto a\n";
  await visitMind(page, { b_chain: chain, "day.log": "2s HIT\n60s CLICK\n" }, "b_chain");
  await line(page, "if LOUD").locator("code").click();
  await press(page, "Find a way here");
  await press(page, "Follow this way");
  await expect(page.locator("#selection")).toHaveText("b_chain is in state c");
  await expect(page.locator("#console-log")).toContainText("were dropped");
  await expect(step(page, "HIT")).toHaveCount(0);
});

test("breakpoints have names and dots, work under State *, and last through the hourly change", async ({ page }) => {
  await visitMind(page, HEN, "my-pack");
  await line(page, "State perch:").locator(".number").click();
  await expect(page.locator("#waiting")).toContainText("state b_hen:perch");
  await line(page, "if CORN").locator(".number").click();
  await expect(page.locator("#waiting")).toContainText("state b_hen:*");
  await command(page, "break yard", "disable 3", "tick 3599s");
  await expect(dots(page)).toHaveText(["State yard:", "State perch:", "State *:"]);
  await page.selectOption("#pace", "60");
  await press(page, "Go on");
  await expect(page.locator("#time")).toHaveText(/^0:[0-4]/);
  await press(page, "Pause");
  expect(await command(page, "breakpoints")).toMatch(/1 +state b_hen:perch\n +2 +state b_hen:\*\n +3 +state yard +\(disabled\)/);
  await command(page, "tick 5", "CORN grains=1", "seek -3");
  await press(page, "Go on");
  await expect(page.locator("#console-log")).toContainText("Breakpoint 2 hit: state b_hen:*");
  await expect(page.getByRole("button", { name: "Go on" })).toBeVisible();
  await line(page, "State yard:").locator(".number").click();
  await expect(dots(page)).toHaveText(["State perch:", "State *:"]);
});
