// Turns real time into ticks for the open pet, and runs the bar at the top of the page.

import { attempt, element, notify, onClick, set, write } from "./dom.ts";
import type { Keeper } from "./pets/keeper.ts";
import { TICK_MS, clockText } from "./time.ts";

const FRAME_MS = 50;
/** Time that a busy page has missed beyond this is not made up. */
const LONGEST_FRAME_MS = 500;
const SAVE_EVERY_MS = 1000;

export class Clock {
  readonly #keeper: Keeper;
  readonly #pace = element<HTMLSelectElement>("pace");
  #isRunning = false;
  #then = performance.now();
  #savedAt = 0;
  /** The ticks that have passed, and have yet to be played. */
  #owed = 0;

  constructor(keeper: Keeper) {
    this.#keeper = keeper;
    onClick("run", () => (this.isRunning = !this.#isRunning));
    setInterval(() => this.#pass(), FRAME_MS);
    keeper.on("opened", () => (this.isRunning = true));
    keeper.on("answer", ({ scene, halt, news }) => {
      write(element("time"), clockText(scene.tick));
      if (halt) this.isRunning = false;
      if (halt === "end_of_log") notify("clock", "The log ends here, so the clock has stopped.");
      if (halt !== "grown") return;
      this.#pace.value = "1";
      notify("clock", `${news.findLast((item) => item.kind === "grown")?.text ?? "It has grown"}, so the clock has stopped.`);
    });
    let hiddenAt = Date.now();
    document.addEventListener("visibilitychange", () => {
      const away_ms = Math.max(0, Date.now() - hiddenAt);
      hiddenAt = Date.now();
      if (this.#isRunning) void attempt(() => (document.hidden ? keeper.settle() : keeper.request({ kind: "return", away_ms })));
    });
  }

  /** How many times as fast as real time it runs. */
  get speed(): number {
    return Number(this.#pace.value);
  }

  get isRunning(): boolean {
    return this.#isRunning;
  }

  set isRunning(isRunning: boolean) {
    if (this.#isRunning && !isRunning) void attempt(() => this.#keeper.settle());
    if (isRunning) notify("clock", "");
    this.#isRunning = isRunning;
    set(element("run"), { "aria-label": isRunning ? "Pause" : "Go on", "data-running": isRunning });
  }

  #pass(): void {
    const now = performance.now();
    if (!this.#isRunning || document.hidden || !this.#keeper.running) [this.#then, this.#owed] = [now, 0];
    if (!this.#keeper.isIdle) return;
    this.#owed += (Math.min(now - this.#then, LONGEST_FRAME_MS) / TICK_MS) * this.speed;
    this.#then = now;
    const [ticks, wants_save] = [Math.floor(this.#owed), now - this.#savedAt >= SAVE_EVERY_MS];
    if (!ticks) return;
    this.#owed -= ticks;
    if (wants_save) this.#savedAt = now;
    void attempt(() => this.#keeper.request({ kind: "clock", ticks, is_fast: this.speed > 1, wants_save }).catch((error: Error) => {
      this.isRunning = false;
      throw error;
    }));
  }
}
