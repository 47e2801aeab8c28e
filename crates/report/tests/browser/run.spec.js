// The page about a run. Wherever it can, `kennel replay` says what is right.

import path from "node:path";

import { expect } from "@playwright/test";

import { faintTexts } from "./contrast.js";
import { ROOT } from "./paths.js";
import { WANTS_SCREENSHOTS, test } from "./report.js";

/** When the dog of the manual's picture is in the middle of its first game of ball. */
const PICTURE_TICK = 5280;
const TRICKS = "State 0:\n if SCMD_GO then\n  [50%] play BOW; goto 0\n  [50%] play SPIN; goto 0\n";

const attributes = (locator, name) =>
  locator.evaluateAll((nodes, name) => nodes.map((node) => node.getAttribute(name)).sort(), name);

test("an error, a request and faint text get noticed", async ({ report, page }) => {
  report.write("empty.css", "");
  const body = "<p style='opacity: 0.4'>dim</p><script>fault()</script>";
  report.write(
    "faulty.html",
    `<link rel=stylesheet href=empty.css><body style='background: white'>${body}`,
  );
  await report.load("faulty.html");
  expect(report.complaints.splice(0).join()).toMatch(/empty\.css.*fault is not defined/s);
  expect(await page.evaluate(faintTexts)).toEqual(["2.85: p < body < html"]);
});

test("an hour of play shows what a replay does", async ({ report, page }) => {
  const run = "@fixtures/logs/play-hour.log --personality rumble-child";
  await report.open(`report ${run} -o`);
  const marks = new Set();
  for (const to of [0.02, 0.13, 0.35, 0.6, 0.9]) marks.add(await report.scrub(run, to));
  expect(marks.size).toBeGreaterThan(1);

  await expect(page.locator("#omissions")).toHaveCount(0);
  await expect(page.locator(".gauge")).toHaveCount(12);
  await expect(page.locator(".choice .curve")).not.toHaveCount(0);
  await page.keyboard.press("Home");
  await page.keyboard.press("Shift+ArrowRight");
  await expect(page.locator("#clock")).toHaveText("00:00:20.0");

  await expect(page).toHaveURL(/#t=200$/);
  await page.evaluate(() => (location.hash = "#t=0,150"));
  await expect(page.locator("#tick")).toHaveText("tick 150");
  await page.evaluate(() => (location.hash = "#t=200"));
  await expect(page.locator("#tick")).toHaveText("tick 200");
  await page.evaluate((tick) => (location.hash = `t=${tick}`), PICTURE_TICK);
  await expect.poll(() => report.tick()).toBe(PICTURE_TICK);
  await page.locator("#scrub").blur();
  if (WANTS_SCREENSHOTS) await page.screenshot({ path: path.join(ROOT, "docs/report.png") });
  await report.checkScreens();
});

test("names and comments that are markup stay text", async ({ report, page }) => {
  const [file, comment] = ["b_&lt;'x", "// </script><!-- <img src=x onerror=console.error(1)>"];
  const action = "</script><u>{{WAG}}(<u onclick='x'>)";
  report.write(
    file,
    `${comment}\nState 0:\n if PAT then play ${action}; goto 10\n if JAM then goto 30\n` +
      "State 10:\n if LOUD then\n  [70%->100%] play BARK; goto 20\n  [30%->0%] play HIDE; goto 0\n" +
      "State 20:\n if TIMEOVER then goto 0\nState 30:\n if DONE then goto 0\n",
  );
  report.write("&lt;u&gt;.log", "1s PAT\n5s LOUD\n");
  await report.open(`report &lt;u&gt;.log --behavior ${file} --until 10m -o`);
  for (const [key, state] of [
    ["ArrowRight", 10],
    ["ArrowRight", 20],
    ["ArrowLeft", 10],
    ["Home", 0],
  ]) {
    await page.keyboard.press(key);
    await report.expectState(state);
  }

  await expect(page.locator("img, u, [onclick], [onerror]")).toHaveCount(0);
  await expect(page.locator("h1")).toHaveText(file);
  await expect(page.locator("#source .comment").first()).toHaveText(comment);
  await expect(page.locator("#steps .text").first()).toHaveText(action);
  await expect(page.locator("[data-arc='0'] text")).toHaveText(`PAT / ${action}`);
  expect(await attributes(page.locator(".state.unvisited"), "data-state")).toEqual(["30"]);
  expect(await attributes(page.locator(".arc.unvisited"), "data-arc")).toEqual(["1", "3", "5"]);

  await page.keyboard.press("/");
  await page.keyboard.type("hide");
  await expect(page.locator(".line.chosen-arc code")).toHaveText("[30%->0%] play HIDE; goto 0");
  await page.click("#fit");
  await page.click("[data-arc='2']");
  await expect(page.locator(".line.chosen-arc .weights span")).toHaveText(["70%", "▲100%", "1×"]);

  const stage = () => page.locator("#stage").boundingBox();
  const before = await stage();
  await report.drag("#graph", 0.5, 0.6);
  expect((await stage()).x).toBeGreaterThan(before.x + 50);
  await page.click("#zoom-in");
  expect((await stage()).width).toBeGreaterThan(before.width * 1.2);

  await page.check("#nearby");
  await page.click("[data-state='0']");
  await page.click("[data-arc='0']");
  await expect(page.locator("#played-action")).toHaveText(action);
  await expect(page.locator("img, u, [onclick], [onerror]")).toHaveCount(0);
  await report.checkScreens();
});

test("a run of no length has nowhere to go", async ({ report, page }) => {
  report.write("b_idle", "State 0:\n");
  await report.open("report --behavior b_idle --until 0 -o");
  await page.check("#nearby");
  for (const key of [" ", "ArrowRight", "Shift+ArrowLeft", "-", "End"]) {
    await page.keyboard.press(key);
    expect(await report.tick()).toBe(0);
    await report.expectState(0);
  }
  await expect(page.locator("#steps")).toHaveText("Nothing happened.");
  await report.checkScreens();
});

test("a draw shows the weight that it had, and has an address, before a pat in its tick", async ({
  report,
  page,
}) => {
  report.write("b_tricks", TRICKS);
  report.write("run.log", "10 SCMD_GO\n10 PAT\n10 SCMD_GO\n");
  await report.open("report run.log --behavior b_tricks --until 5s -o");
  const [learned, step] = [".arcs .learned", "#steps [aria-current]"].map((it) => page.locator(it));
  const expectFirstDraw = async () => {
    await expect(step).toContainText(/SCMD_GO.*\(50%\)/);
    await expect(learned).toHaveText(["–", "–"]);
    await expect(page.locator(".choice .reading")).toHaveText(["50%", "50%"]);
  };
  await page.keyboard.press("ArrowRight");
  await expectFirstDraw();
  await expect(page).toHaveURL(/#t=10&step=1$/);
  await page.reload();
  await expectFirstDraw();

  await page.keyboard.press("ArrowRight");
  const [, after] = /learns \w+: 50% -> ([\d.]+%)/.exec(await step.textContent());
  await expect(learned.filter({ hasText: "▲" })).toHaveText(`▲${after}`);
  await expect(page).toHaveURL(/#t=10&step=2$/);
});

test("space plays after a click, and presses a button that Tab went to", async ({
  report,
  page,
}) => {
  report.write("b_tricks", TRICKS);
  await report.open("report --behavior b_tricks --until 100h -o");
  await page.selectOption("#speed", "1");
  const [play, span] = [page.locator("#play"), page.locator("#span")];
  await page.click("#narrow");
  await expect(span).toHaveText("45s");
  await page.keyboard.press("Space");
  await expect.poll(() => report.tick()).toBeGreaterThan(0);
  await expect(span).toHaveText("45s");
  await expect(play).toHaveAttribute("aria-pressed", "false");

  await page.keyboard.press("Home");
  await page.click("#narrow");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await expect(span).toHaveText("4d4h");
  expect(await report.tick()).toBe(0);
});

test("an action leads to the times at which it was played", async ({ report, page }) => {
  report.write(
    "b_two",
    "State 0:\n if LOUD then play BARK; goto 0\n if JAM then play BARK; goto 0\n if BALL then play KICK; goto 0\n",
  );
  report.write("run.log", "10 LOUD\n50 BALL\n90 JAM\n130 LOUD\n");
  await report.open("report run.log --behavior b_two -o");
  await page.click("[data-arc='0']");
  await expect(page.locator("#plays p")).toHaveText("BARK was played 3 times");
  for (const [button, tick] of [
    ["later", 10],
    ["later", 90],
    ["later", 130],
    ["earlier", 90],
  ]) {
    await page.click(`#${button}-play`);
    expect(await report.tick()).toBe(tick);
  }
  await expect(page.locator("#played-times")).toContainText("no. 2");
  await page.click(".line:has-text('KICK')");
  await expect(page.locator("#plays p")).toHaveText("KICK was played once");
  await expect(page.locator("#later-play")).toBeDisabled();
  await report.checkScreens();
});

test("escape clears the search and its marks", async ({ report, page }) => {
  report.write("b_tricks", TRICKS);
  await report.open("report --behavior b_tricks -o");
  const marks = page.locator(".match, .chosen, .chosen-arc");
  await page.fill("#search", "play");
  await expect(page.locator("#found")).toHaveText("1 of 2");
  await expect(marks).not.toHaveCount(0);
  await page.keyboard.press("Escape");
  await expect(marks).toHaveCount(0);
  await expect(page.locator("#search")).toHaveValue("");
  await expect(page.locator("#found")).toBeEmpty();
});

test("values follow the cursor, and sequences and `continue` show", async ({ report, page }) => {
  report.write(
    "pack.toml",
    `name = "walker"\nstandalone = true\n[events]\nGO = {}\nBUMP = {}\n[values]\nx = { start = 0.1 }
still = {}\n[personalities.walker]\nfiles = ["b_walk"]\n`,
  );
  report.write(
    "b_walk",
    `State out:\n    if GO then set x = x + 0.2; play RUN; play FETCH; stay
    if BUMP then set x = -500; continue\n    if DONE and x < 0 then play FETCH; goto home\nState home:\n`,
  );
  report.write("walk.log", "1s GO\n2s BUMP\n");
  await report.open("report walk.log --pack . --until 10s -o");
  await expect(page.locator("#values .hint")).toHaveText(["-500 to 0.3", "0 to 0"]);
  const readings = page.locator("#values .reading");
  await expect(readings).toHaveText(["0.1", "0"]);
  await page.click("#steps li:has-text('RUN')");
  await expect(readings).toHaveText(["0.3", "0"]);
  await page.click("#steps li:has-text('(continue)')");
  await expect(readings).toHaveText(["-500", "0"]);
  await page.click(".line:has-text('goto home')");
  await expect(page.locator("#plays p")).toHaveText("FETCH was played 2 times");
  await report.checkScreens();
});
