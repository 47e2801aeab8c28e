// What the pet would grow into, and what each other path takes.

import type { Cue, Term } from "../calls.ts";
import type { Care } from "../care.ts";
import { attempt, element, html, onChange, write } from "../dom.ts";
import type { Keeper, Running } from "../pets/keeper.ts";
import { roughly } from "../time.ts";
import { Bar } from "./bar.ts";

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Its parts stay, so that its button can be pressed while the count runs. */
class TermRow {
  readonly root: HTMLElement;
  readonly #count = html("span");
  readonly #advice = html("span", { class: "hint" });

  constructor(button: HTMLElement | null) {
    this.root = html("li", {}, html("div", {}, this.#count, this.#advice), button ? html("div", { class: "controls" }, button) : "");
  }

  show({ is_met, meaning, count, target, advice }: Term): void {
    this.root.className = is_met ? "met" : "";
    write(this.#count, `${is_met ? "✓" : "✗"} ${capitalised(meaning)}: ${count}, needs ${target}`);
    write(this.#advice, is_met ? "" : `${capitalised(advice)}.`);
  }
}

export function followGrowth(keeper: Keeper, care: Care, refresh: () => void): (running: Running) => void {
  const bar = new Bar("This stage");
  element("stage-progress").append(bar.root);
  let [cues, rows]: [Cue[], TermRow[]] = [[], []];
  const findCues = onChange<unknown>(() => void attempt(async () => {
    cues = (await keeper.withSession((call) => call("cues", null))) ?? [];
    refresh();
  }));
  const listPaths = onChange<[title: string, events: (string | undefined)[]][]>((paths) => {
    const groups = paths.map(([title, events]) => [title, events.map((event) => new TermRow(event ? care.button(event) : null))] as const);
    rows = groups.flatMap(([, terms]) => terms);
    element("path-list").replaceChildren(...groups.flatMap(([title, terms]) => [html("h3", {}, `To become ${title}`), html("ul", {}, ...terms.map(({ root }) => root))]));
  });
  return ({ scene: { growth }, pet }) => {
    element("growth-card").hidden = !growth;
    if (!growth) return;
    const { next, fraction } = growth;
    bar.root.hidden = !next;
    bar.show(100 * fraction, `${Math.floor(100 * fraction)}%`);
    const needs = next && `After about ${roughly(next.play)} more of play${next.on > next.play ? `, and ${roughly(next.on)} switched on` : ""}`;
    write(element("becomes"), next ? `${needs}, it would grow into ${next.becomes}.` : "It is fully grown.");
    element("paths").hidden = !next?.paths.length;
    if (!next?.paths.length || !element<HTMLDetailsElement>("paths").open) return;
    findCues([keeper.pet?.id, pet.digest, pet.model, pet.personality]);
    listPaths(next.paths.map(({ title, terms }) => [title, terms.map(({ wants }) => cues.find(({ measure }) => measure === wants)?.event)]));
    next.paths.flatMap(({ terms }) => terms).forEach((term, at) => rows[at]?.show(term));
    write(element("path-basis"), `Otherwise it becomes ${next.otherwise}. This rule is ${next.basis}.`);
  };
}
