// The choice that praise would teach, and all that the pet has learned.

import type { Choice, Odds } from "../calls.ts";
import { element, html, onChange, write } from "../dom.ts";
import type { Running } from "../pets/keeper.ts";
import { Bar } from "./bar.ts";

function showOdds(bar: Bar | undefined, { now, instinct, shut_by, earns }: Odds): void {
  const arrow = Math.abs(now - instinct) < 0.005 ? "" : now > instinct ? "▲" : "▼";
  bar?.show(now, shut_by ? "shut" : `${arrow}${Math.round(now)}%`, shut_by ? undefined : instinct);
  bar?.root.classList.toggle("earns", earns);
  bar?.root.classList.toggle("shut", Boolean(shut_by));
  bar?.root.setAttribute("title", shut_by ? `Open only if ${shut_by}` : "");
}

const sourceOf = (source: string): HTMLElement => html("p", { class: "hint" }, html("code", {}, source));

export function followLearning(): (running: Running) => void {
  let bars: Bar[] = [];
  const listArcs = onChange<[source: string, labels: string[]]>(([source, labels]) => {
    bars = labels.map((label) => new Bar(label));
    element("choice").replaceChildren(...bars.map(({ root }) => root), sourceOf(source));
  });
  const listLearned = onChange<Choice[]>((learned) => {
    const items = learned.map(({ source, word, arcs }) => {
      const rows = arcs.map((odds) => [new Bar(odds.label), odds] as const);
      rows.forEach(([bar, odds]) => showOdds(bar, odds));
      return html("li", {}, word ? html("h3", {}, `The word ${word}`) : "", sourceOf(source), ...rows.map(([bar]) => bar.root));
    });
    element("learned-list").replaceChildren(...(items.length ? items : [html("li", { class: "hint" }, "Nothing yet. Praise it just after it does something that you like.")]));
  });
  return ({ scene: { choice }, learned }) => {
    const earner = choice?.arcs.find(({ earns }) => earns);
    write(element("praise"), earner ? `Praise now would teach “${earner.label}”.` : "Praise now would teach nothing. Wait until it makes a choice.");
    listArcs([choice?.source ?? "", choice?.arcs.map(({ label }) => label) ?? []]);
    choice?.arcs.forEach((odds, at) => showOdds(bars[at], odds));
    const words = [...new Set(learned.flatMap(({ word }) => word ?? []))];
    write(element("words"), words.length ? `Words that it knows: ${words.join(", ")}` : "");
    write(element("learned-count"), `All that it has learned (${learned.length})`);
    if (element<HTMLDetailsElement>("learned").open) listLearned(learned);
  };
}
