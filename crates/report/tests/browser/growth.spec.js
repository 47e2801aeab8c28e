// The evolution chart, of one life and of a population.

import { expect } from "@playwright/test";

import { test } from "./report.js";

for (const [model, owner] of [
  ["ers-111a", "very-active"],
  ["ers-210", "active"],
]) {
  test(`each date in the life of an ${model} leads to its personality`, async ({
    report,
    page,
  }) => {
    const run = `life.log --model ${model}`;
    const { chapters } = report.kennel(`raise --owner ${owner} --log-out ${run}`).life;
    const [first, ...later] = chapters.map(({ personality }) => personality);
    expect(later.length).toBeGreaterThan(3);
    await report.open(`report ${run} -o`);
    await expect(page.locator(".place.reached").first()).toHaveAttribute("data-personality", first);
    await expect(page.locator("[data-tick]")).toHaveCount(later.length);
    for (const [place, personality] of later.entries()) {
      await page.locator("[data-tick]").nth(place).dispatchEvent("click");
      await expect(page.locator(".place.current")).toHaveAttribute("data-personality", personality);
    }
    await expect(page.locator(".branch .met")).not.toHaveCount(0);
    if (model === "ers-111a") await report.scrub(run, 0.4);
    await report.checkScreens();
  });
}

test("a population shows what its dogs became", async ({ report, page }) => {
  const census = await report.open("raise --owner active --model ers-110 --dogs 8 --report");
  const rows = await page
    .locator("#outcomes tr:has(td)")
    .evaluateAll((rows) =>
      rows.map(({ cells }) => [cells[0].textContent, Number(cells[2].textContent)]),
    );
  expect(Object.fromEntries(rows)).toEqual(census.personalities);
  await expect(page.locator("[data-personality=baby] .caption")).toHaveText("100%");
  await expect(page.locator("#paths tr:has(td) td:first-child")).toHaveText(
    census.paths.map(({ path }) => path.join(" → ")),
  );
  for (const fork of await page.locator(".branch").all()) {
    const counts = (await fork.locator(".count").allTextContents()).map((it) => it.match(/\d+/g));
    expect(counts.reduce((sum, [took]) => sum + Number(took), 0)).toBe(Number(counts[0][1]));
    await expect(fork.locator("li .number:empty")).toHaveCount(0);
  }
  await report.checkScreens();
});

test("the chart has every dog that a card counts, though they change at reboots", async ({
  report,
  page,
}) => {
  const dogs = 10;
  const { obstacles, paths } = await report.open(
    `raise --owner lazy --personality youth-a2 --dogs ${dogs} --report`,
  );
  const grewInto = (name) =>
    paths.reduce((sum, it) => sum + (it.path.includes(name) ? it.dogs : 0), 0);
  expect(
    obstacles.some(({ from, of }) => of > grewInto(from)),
    "some dog changed at a reboot",
  ).toBe(true);
  for (const { from, of } of obstacles) {
    const caption = await page.locator(`[data-personality=${from}] .caption`).textContent();
    expect((parseFloat(caption) * dogs) / 100, from).toBeGreaterThanOrEqual(of);
  }
  await report.checkScreens();
});

test("the findings lead with what looks wrong, and leave no action out", async ({
  report,
  page,
}) => {
  const found = await report.open("raise --personality rumble-child --for 2h --report");
  await expect(page.locator(".details")).toContainText("rumble-child, built-in pack");
  expect(found.neglect).not.toEqual([]);
  await expect(page.locator("#concerns li")).toHaveText([...found.concerns, ...found.neglect]);
  await page.click("#never-played summary");
  await expect(page.locator("#never-played p")).toHaveText(found.never_played.join(", "));
  const actions = page.locator(".charts .card").first();
  await expect(actions.locator("tr:visible")).toHaveCount(12);
  await actions.locator("summary").click();
  await expect(actions.locator("tr:visible")).toHaveCount(Object.keys(found.actions).length);
  await expect(page.locator("main")).not.toContainText(/\D0\.0%/);
  await report.checkScreens();
  await expect(actions.locator(".bar").first()).toBeVisible();
});
