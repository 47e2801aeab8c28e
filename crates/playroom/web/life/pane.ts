// What the pet feels, learns and grows into.

import type { Care } from "../care.ts";
import { element, html, onChange, write } from "../dom.ts";
import { isShown } from "../panes.ts";
import type { Keeper, Running } from "../pets/keeper.ts";
import { Bar } from "./bar.ts";
import { followGrowth } from "./growth.ts";
import { followLearning } from "./learning.ts";

function followGauges(): (running: Running) => void {
  let bars: Bar[] = [];
  const list = onChange<string[]>((labels) => {
    bars = labels.map((label) => new Bar(label));
    element("mood").replaceChildren(...bars.map(({ root }) => root));
    element("mood-card").hidden = !labels.length;
  });
  return ({ scene: { gauges } }) => {
    list(gauges.map(({ label }) => label));
    gauges.forEach(({ value }, at) => bars[at]?.show(value, String(value)));
  };
}

function followValues(): (running: Running) => void {
  let cells: HTMLElement[] = [];
  const list = onChange<string[]>((names) => {
    cells = names.map(() => html("dd", { class: "number" }));
    element("value-list").replaceChildren(...cells.flatMap((cell, at) => [html("dt", {}, names[at] ?? ""), cell]));
    element("values-card").hidden = !names.length;
  });
  return ({ scene: { values } }) => {
    list(values.map(([name]) => name));
    // The last digits of a sum of decimals are noise.
    cells.forEach((cell, at) => write(cell, String(Number(values[at]?.[1].toPrecision(15)))));
  };
}

export function startLife(keeper: Keeper, care: Care): void {
  const show = (): void => {
    const { running } = keeper;
    if (running && isShown("life")) cards.forEach((follow) => follow(running));
  };
  const cards = [followLearning(), followGrowth(keeper, care, show), followGauges(), followValues()];
  keeper.on("answer", show);
  addEventListener("panechange", show);
  element("pane-life").addEventListener("toggle", show, { capture: true });
}
