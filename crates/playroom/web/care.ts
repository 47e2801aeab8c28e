// The buttons by which one looks after the pet. Each only sends an event.

import type { Control, Pet, Request } from "./calls.ts";
import type { Clock } from "./clock.ts";
import { button, element, html, onChange, write } from "./dom.ts";
import { isShown } from "./panes.ts";
import type { Keeper } from "./pets/keeper.ts";
import { BALL } from "./room/hands.ts";

/** What an AIBO has on the first screen. Any other pet has the first of its own events there, and a box for a word. */
const FIRST_OF_AIBO = ["PAT", "HIT", BALL, "ON_STATION", "SCMD_SIT", "SCMD_TRICK"];
const MOST_MAIN = 6;
const MOST_OTHERS = 200;

/** One event, or all those of a level. */
type Group = [Control, ...Control[]];

function groupsOf({ controls }: Pet): { main: Group[]; others: Group[] } {
  const groups = [...Map.groupBy(controls, ({ event, level }) => (level ? `level ${level}` : event)).values()] as Group[];
  const own = groups.filter(([{ is_own }]) => is_own).sort(([one], [other]) => Number(!one.teaches) - Number(!other.teaches));
  const usual = FIRST_OF_AIBO.flatMap((name) => groups.filter((group) => group.some(({ event }) => event === name)));
  const first = [...new Set([...own, ...usual, ...(groups.length <= MOST_MAIN || !(own.length + usual.length) ? groups : [])])].slice(0, MOST_MAIN);
  const main = [...new Set([...first, ...groups.filter(([{ takes_word }]) => takes_word).slice(0, 1)])];
  return { main, others: groups.filter((group) => !main.includes(group)).slice(0, MOST_OTHERS) };
}

/** What is typed goes between the event's parentheses, so it can hold none. */
const wordBox = ({ label }: Control): HTMLInputElement =>
  html("input", { type: "text", required: true, maxlength: 60, pattern: String.raw`\s*[^\(\)\s][^\(\)]*`, title: "Any word, without parentheses", placeholder: "any word", autocapitalize: "off", "aria-label": `${label}: which` });

export class Care {
  readonly #keeper: Keeper;
  readonly #clock: Clock;
  /** Each makes some button show which level holds. */
  #followers: (() => void)[] = [];

  constructor(keeper: Keeper, clock: Clock) {
    [this.#keeper, this.#clock] = [keeper, clock];
    const list = onChange<Control[] | undefined>(() => keeper.running && this.#list(keeper.running.pet));
    keeper.on("pet", () => list(keeper.running?.pet.controls));
    keeper.on("answer", () => this.#followers.forEach((follow) => follow()));
  }

  holds(event: string): boolean {
    return this.#keeper.running?.scene.levels.includes(event) ?? false;
  }

  /** It does nothing to a pet that has no button for the event. */
  async send(event: string, fields?: Record<string, number>, word?: string): Promise<void> {
    if (this.#control(event)) await this.#do({ kind: "send", event: word ? `${event}(${word})` : event, fields });
  }

  async press(ms: number): Promise<void> {
    if (this.#keeper.running?.pet.body.presses.length) await this.#do({ kind: "press", ms });
  }

  /** Makes a level hold, or ends it with the first other event of its group. */
  async setLevel(event: string, isWanted: boolean): Promise<void> {
    const level = this.#control(event)?.level;
    const other = this.#keeper.running?.pet.controls.find((control) => level && control.level === level && control.event !== event);
    if (this.holds(event) !== isWanted) await this.send(isWanted ? event : (other?.event ?? ""));
  }

  /** The button of an event, with a box for its word and for each of its fields. */
  button(event: string): HTMLElement | null {
    const control = this.#control(event);
    if (!control) return null;
    const inputs = control.fields.map((name) => html("input", { type: "number", step: "any", value: 1, name, "aria-label": `${control.label}: ${name}` }));
    const values = (): Record<string, number> => Object.fromEntries(inputs.filter((input) => input.value).map((input) => [input.name, input.valueAsNumber]));
    const word = control.takes_word ? wordBox(control) : null;
    const send = (): unknown => (word?.reportValidity() ?? true) && this.send(event, values(), word?.value.trim());
    const node = button(control.label, send, { title: event, class: control.teaches ?? "" });
    const boxes = word ? [word, ...inputs] : inputs;
    for (const box of boxes) box.addEventListener("keydown", ({ key, isComposing }) => key === "Enter" && !isComposing && node.click());
    return boxes.length ? html("span", { class: "joined" }, node, ...boxes.map((box) => html("label", {}, box.name, box))) : node;
  }

  /** Time goes on afterwards, unless the mind is being looked into. */
  #do(request: Request): Promise<void> {
    if (!isShown("mind")) this.#clock.isRunning = true;
    return this.#keeper.send(request);
  }

  #control(wanted: string): Control | undefined {
    return this.#keeper.running?.pet.controls.find(({ event }) => event === wanted);
  }

  #list(pet: Pet): void {
    this.#followers = [];
    const { main, others } = groupsOf(pet);
    const isInRoom = (group: Group): boolean => group.length === 2 && group.some(({ event }) => event === BALL || event === pet.body.dock);
    const make = (group: Group): HTMLElement[] => (isInRoom(group) ? [this.#toggle(group)] : this.#buttons(group));
    const section = (heading: string, groups: Group[]): HTMLElement[] => (groups.length ? [html("h3", {}, heading), html("div", { class: "controls" }, ...groups.flatMap(make))] : []);
    const { level = [], say = [], act = [] } = Object.groupBy(others, ([first]) => (first.level ? "level" : first.event.startsWith("SCMD_") ? "say" : "act"));
    element("main-controls").replaceChildren(...main.flatMap(make));
    element("more-controls").replaceChildren(...section("Say", say), ...section("Do", act), ...section("Around it", level));
    element("more").hidden = !others.length;
  }

  #buttons(group: Group): HTMLElement[] {
    const nodes = group.flatMap(({ event, level }) => {
      const node = this.button(event);
      const pressable = node?.querySelector("button") ?? node;
      if (level && pressable) this.#followers.push(() => pressable.setAttribute("aria-pressed", String(this.holds(event))));
      return node ?? [];
    });
    return group[0].level ? [html("span", { class: "joined", role: "group" }, ...nodes)] : nodes;
  }

  /** The room shows where the ball and the dog are, so one button will do for both events. */
  #toggle(group: Group): HTMLElement {
    const next = (): Control => group.find(({ event }) => !this.holds(event)) ?? group[0];
    const node = button(next().label, () => this.send(next().event));
    this.#followers.push(() => write(node, next().label));
    return node;
  }
}
