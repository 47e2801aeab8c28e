import { command, downloaded, expect, kennel, press, test, visit, visitMind } from "./playroom.js";

const kept = (page) => page.evaluate(() => Object.values(localStorage).map((text) => JSON.parse(text)));

async function teach(page) {
  await visitMind(page);
  for (const line of ["SCMD_TRICK", "tick 3s", "PAT"]) await command(page, line);
  await expect.poll(async () => JSON.stringify(await kept(page))).toContain("trained_at");
}

test("the dog is there tomorrow, and was switched off meanwhile", async ({ page, context }) => {
  await teach(page);
  await page.close();
  const later = await context.newPage();
  await later.clock.setFixedTime(Date.now() + 10 * 3_600_000);
  await visitMind(later);
  await command(later, "tick 1");
  await expect(later.locator("#steps")).toContainText("reboots");
  expect(await command(later, "weights")).toMatch(/25%.*\d\d\.\d+%.*TRICK_/);
  await expect.poll(async () => (await kept(later)).length).toBe(1);
});

test("two tabs never overwrite each other", async ({ page, context }) => {
  await teach(page);
  const other = await visit(await context.newPage());
  await press(other, "Pat");
  await command(page, "HIT");
  await expect.poll(async () => new Set((await kept(page)).map(({ files }) => files.join())).size).toBe(2);
});

test("if storage is refused, the page says so and offers the dog", async ({ page }, info) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await visit(page);
  await expect(page.locator("#notices")).toContainText("refused or full");
  const { name } = await downloaded(page, info.outputDir, () => page.locator("#notices").getByText("Download the dog").click());
  expect(kennel(info.outputDir, "dog", "show", name)).toContain("Rumble Child");
});
