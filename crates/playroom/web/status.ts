// What the pet feels, learns and grows into.

import type { Choice, Growth, Scene } from "./calls.ts";
import { element, html, inWords, write } from "./dom.ts";
import { isShown } from "./panes.ts";
import type { Session } from "./session.ts";
import { roughly } from "./time.ts";

/** A labelled bar whose length glides, so that a change can be seen. */
class Bar {
  readonly root: HTMLElement;
  readonly #fill = html("i");
  readonly #value = html("span", { class: "number" });

  constructor(label: string, mark?: number) {
    const track = html("span", { class: "track" }, this.#fill);
    if (mark !== undefined) track.append(html("b", { style: `left: ${mark}%`, title: "Its instinct" }));
    this.root = html("div", { class: "bar" }, html("span", {}, label), track, this.#value);
  }

  show(percent: number, text: string): void {
    this.#fill.style.width = `${percent}%`;
    write(this.#value, text);
  }
}

function followGauges(): (scene: Scene) => void {
  let bars = new Map<string, Bar>();
  return ({ gauges }) => {
    const names = Object.keys(gauges);
    if (names.join() !== [...bars.keys()].join()) {
      bars = new Map(names.map((name) => [name, new Bar(inWords(name))]));
      element("mood").replaceChildren(...[...bars.values()].map(({ root }) => root));
    }
    element("mood-card").hidden = !names.length;
    for (const [name, value] of Object.entries(gauges)) bars.get(name)?.show(value, String(value));
  };
}

function followChoice(): (choice: Choice | null) => void {
  let [bars, shown]: [Bar[], string] = [[], ""];
  return (choice) => {
    const earner = choice?.arcs.find(({ earns }) => earns);
    write(element("praise"), earner ? `Praise now would teach “${inWords(earner.text)}”.` : "Praise now would teach nothing. Wait until it makes a choice.");
    element("choice").classList.toggle("past", !choice);
    if (!choice) return;
    const share = (key: "weight" | "instinct", value: number): number => (100 * value) / choice.arcs.reduce((sum, arc) => sum + arc[key], 0);
    if (shown !== (shown = JSON.stringify([choice.file, choice.id, choice.arcs.map(({ text }) => text)]))) {
      bars = choice.arcs.map(({ text, instinct }) => new Bar(inWords(text), share("instinct", instinct)));
      const source = html("p", { class: "hint" }, html("code", {}, `${choice.file}: if ${choice.condition}`));
      element("choice").replaceChildren(...bars.map(({ root }) => root), source);
    }
    choice.arcs.forEach(({ weight, instinct, earns }, at) => {
      const arrow = weight === instinct ? "" : weight > instinct ? "▲" : "▼";
      bars[at]?.show(share("weight", weight), `${arrow}${Math.round(share("weight", weight))}%`);
      bars[at]?.root.classList.toggle("earns", earns);
    });
  };
}

function followGrowth(session: Session): (growth: Growth | null) => void {
  const bar = new Bar("This stage");
  element("stage-progress").append(bar.root);
  let shown = "";
  const title = (name: string): string => session.pet.models.flatMap((it) => it.personalities).find((it) => it.name === name)?.title ?? name;
  return (growth) => {
    element("growth-card").hidden = !growth;
    if (!growth) return;
    const { left, next, fraction } = growth;
    bar.root.hidden = !left;
    bar.show(100 * fraction, `${Math.floor(100 * fraction)}%`);
    const needs = left && `After about ${roughly(left.play)} more of play${left.on > left.play ? `, and ${roughly(left.on)} switched on` : ""}`;
    write(element("becomes"), needs && next ? `${needs}, it would grow into ${title(next.becomes)}.` : "It is fully grown.");
    const candidates = next?.candidates ?? [];
    element("paths").hidden = !candidates.length;
    if (shown === (shown = JSON.stringify(candidates.map((it) => [it.personality, it.terms.map(({ met }) => met)])))) return;
    const paths = candidates.flatMap(({ personality, terms }) => [
      html("h3", {}, title(personality)),
      html("ul", {}, ...terms.map(({ met, meaning, advice, term }) => html("li", { class: met ? "met" : "", title: term }, met ? `✓ ${meaning}` : `✗ ${advice.text}`))),
    ]);
    const basis = html("p", { class: "hint" }, `Otherwise ${title(next?.otherwise ?? "")}. This rule is ${next?.basis}.`);
    element("path-list").replaceChildren(...paths, basis);
  };
}

export function startStatus(session: Session): void {
  const [gauges, choice, growth] = [followGauges(), followChoice(), followGrowth(session)];
  const show = (): void => {
    if (!isShown("life")) return;
    gauges(session.scene);
    choice(session.scene.choice);
    growth(session.scene.growth);
  };
  session.on("answer", show);
  session.on("opened", ({ isSamePet }) => isSamePet || element("choice").replaceChildren());
  addEventListener("panechange", show);
}
