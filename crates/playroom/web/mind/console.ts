// A prompt for every debugger command, and what waits in the debugger: a force, a way, breakpoints.

import type { Answer, Request } from "../calls.ts";
import type { Clock } from "../clock.ts";
import { attempt, button, download, element, html, onChange } from "../dom.ts";
import { Cancelled, Refusal } from "../engine.ts";
import type { Keeper } from "../pets/keeper.ts";

const MOST_LINES = 500;

export class Console {
  readonly #keeper: Keeper;
  readonly #clock: Clock;
  readonly #log = element("console-log");
  /** How many of its own requests are under way. */
  #asked = 0;

  constructor(keeper: Keeper, clock: Clock) {
    [this.#keeper, this.#clock] = [keeper, clock];
    this.#startInput();
    const showWaiting = onChange<[force: string | null | undefined, breakpoints: [number, string, boolean][]]>(([force, breakpoints]) => {
      const chip = (text: string, label: string, request: Request, isOff = false): HTMLElement =>
        html("li", { class: isOff ? "off" : "" }, text, button("×", () => keeper.request(request), { "aria-label": label }));
      element("waiting").replaceChildren(
        ...(force ? [chip(`Forced, and yet to come: ${force}`, "Stop forcing it", { kind: "unforce" })] : []),
        ...breakpoints.map(([number, on, isEnabled]) => chip(`● ${on}`, `Delete breakpoint ${number}`, { kind: "delete", numbers: [number] }, !isEnabled)),
      );
    });
    const follow = (): void => {
      const scene = keeper.running?.scene;
      showWaiting([scene?.force, scene?.breakpoints.map(({ breakpoint: { number, on, enabled } }) => [number, on, enabled]) ?? []]);
    };
    keeper.on("answer", follow);
    follow();
    // What the clock and the room's buttons have to say. The console's own requests are printed by `run`.
    keeper.on("answer", (answer) => {
      if (!this.#asked && (answer.halt === "breakpoint" || (answer.warnings && !answer.pet))) this.#printAnswer(answer, null);
    });
    keeper.on("opened", () => this.#log.replaceChildren());
  }

  /** Carries out a request, and prints its answer under `heading`. Unless it `keepsTime`, the clock stops. */
  async run(heading: string, request: Request, keepsTime = false): Promise<void> {
    if (!keepsTime) this.#clock.isRunning = false;
    const top = this.#print("typed", `› ${heading}`);
    this.#log.ariaBusy = String(++this.#asked > 0);
    try {
      const answer = await this.#keeper.request(request);
      if (answer) this.#printAnswer(answer, top);
      if (answer?.file) download(answer.file.path, answer.file.text);
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Cancelled)) throw error;
      this.#print("problem", error.message);
    } finally {
      this.#log.ariaBusy = String(--this.#asked > 0);
    }
  }

  #printAnswer({ warnings, notes, lines, has_way }: Answer, heading: HTMLElement | null): void {
    const first = this.#print("problem", warnings.trim());
    this.#print("faint", ...notes.map((note) => `note: ${note}`));
    for (const { emphasis, text } of lines.slice(0, MOST_LINES - 10)) this.#print(emphasis === "notice" ? "problem" : emphasis, text);
    this.#log.querySelector("button")?.remove();
    const follow = has_way ? this.#log.appendChild(button("Follow this way", () => this.run("follow", { kind: "follow" }), { class: "primary" })) : null;
    // A long answer is read from its top.
    this.#log.scrollTop = follow ? this.#log.scrollHeight : ((heading ?? first)?.offsetTop ?? this.#log.scrollHeight);
  }

  /** Returns the first of the lines. */
  #print(emphasis: string, ...lines: string[]): HTMLElement | null {
    const nodes = lines.filter(Boolean).map((line) => html("div", { class: emphasis }, line));
    this.#log.append(...nodes);
    while (this.#log.childElementCount > MOST_LINES) this.#log.firstChild?.remove();
    this.#log.scrollTop = this.#log.scrollHeight;
    return nodes[0] ?? null;
  }

  #startInput(): void {
    const input = element<HTMLInputElement>("console-input");
    const typed: string[] = [];
    let place = 0;
    input.addEventListener("keydown", (event) => {
      if (event.key === "Enter") {
        // The debugger knows what an empty line repeats.
        const line = input.value.trim();
        if (line && line !== typed.at(-1)) typed.push(line);
        [input.value, place] = ["", typed.length];
        void attempt(() => this.run(line, { kind: "line", line }));
      } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
        event.preventDefault();
        place = Math.max(0, Math.min(typed.length, place + (event.key === "ArrowUp" ? -1 : 1)));
        input.value = typed[place] ?? "";
      }
    });
  }
}
