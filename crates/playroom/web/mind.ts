// Makes the report's views follow the live pet, and joins them to the debugger.

import type { ViewData } from "./calls.ts";
import { run, startConsole } from "./console.ts";
import { attempt, element, onClick, set } from "./dom.ts";
import { isShown } from "./panes.ts";
import type { Session } from "./session.ts";
import { SECOND } from "./time.ts";
import { type StateId, type Views, startViews } from "./views.ts";

/** The record is fetched at most this often, and less often if fetching it is slow. */
const REFRESH_MS = 400;
const GAUGES = ["joy", "battery"];

const filesKey = ({ files }: ViewData): string => JSON.stringify(files.map(({ name, source }) => [name, source]));

export async function startMind(session: Session): Promise<void> {
  startConsole(session);
  const data = await session.call("views", null);
  const layouts = await session.call("layouts", null);
  new Mind(session, startViews(data, layouts), filesKey(data), layouts).start();
}

class Mind {
  readonly #session: Session;
  readonly #views: Views;
  readonly #timeline: InstanceType<Views["Timeline"]>;
  readonly #explorer: InstanceType<Views["Explorer"]>;
  #files: string;
  #layouts: unknown[];
  #steps = "";
  #isStale = true;
  #isFetching = false;
  /** Whether the cursor is being moved to follow the pet, and not by the user. */
  #isFollowing = false;
  #isPressed = false;
  /** The command for where the user has put the cursor, while the one before it is under way. */
  #wanted: string[] | null = null;
  #isSeeking = false;

  constructor(session: Session, views: Views, files: string, layouts: unknown[]) {
    views.record.leastSpan = 90 * SECOND;
    [this.#session, this.#views, this.#files, this.#layouts] = [session, views, files, layouts];
    this.#timeline = new views.Timeline();
    this.#explorer = new views.Explorer();
  }

  start(): void {
    const [session, views, scrub] = [this.#session, this.#views, element<HTMLInputElement>("scrub")];
    views.startSteps();
    views.startSearch(this.#explorer);
    views.startPlays(this.#explorer, this.#timeline);
    this.#placeCursor();
    views.cursor.watch(() => this.#isFollowing || this.#seekToCursor());
    scrub.addEventListener("input", () => views.cursor.seek(scrub.valueAsNumber));
    session.on("answer", () => this.#changed());
    addEventListener("panechange", () => this.#changed());
    addEventListener("choicechange", () => this.#showTools());
    addEventListener("viewchange", () => this.#showTools());
    // Replacing what is under the pointer would swallow its click.
    element("pane-mind").addEventListener("pointerdown", () => (this.#isPressed = true));
    for (const kind of ["pointerup", "pointercancel"]) {
      addEventListener(kind, () => setTimeout(() => {
        this.#isPressed = false;
        void this.#fetch();
      }));
    }
    this.#startTools();
    this.#showGauges();
    this.#changed();
  }

  #startTools(): void {
    const session = this.#session;
    const withState = (act: (state: StateId) => unknown) => (): unknown => {
      const state = this.#explorer.chosen?.state;
      return state === undefined ? undefined : act(state);
    };
    onClick("step-back", () => run(session, "back"));
    onClick("step-forward", () => run(session, "next"));
    onClick("to-present", () => session.command("seek end"));
    onClick("why", () => run(session, "why"));
    onClick("break-here", withState((state) => this.#toggleBreakpoint(state)));
    onClick("find-way", withState((state) => run(session, `find state ${this.#place(state)}`)));
    onClick("force-arc", () => run(session, `force ${this.#chosenChoice().place + 1}`));
    element("source").addEventListener("click", (event) => {
      const number = (event.target as Element).closest(".line > .number");
      const line = Number(number?.textContent);
      const state = [...this.#explorer.shown.file.states.values()].find(({ lines }) => lines && lines[0] <= line && line <= lines[1]);
      if (!state) return;
      event.stopPropagation();
      void attempt(() => this.#toggleBreakpoint(state.id));
    }, { capture: true });
  }

  #place(state: StateId): string {
    const { file } = this.#explorer.shown;
    return `${file.name}:${file.states.get(state)?.name ?? state}`;
  }

  #breakpointOn(state: StateId): number | undefined {
    return this.#session.breakpoints.find(([, text]) => text === `state ${this.#place(state)}`)?.[0];
  }

  async #toggleBreakpoint(state: StateId): Promise<void> {
    const [number, wasRunning] = [this.#breakpointOn(state), this.#session.isRunning];
    await run(this.#session, number === undefined ? `break state ${this.#place(state)}` : `delete ${number}`);
    this.#session.isRunning = wasRunning;
  }

  /** How many arcs the chosen arc's pattern has, and its place among them. */
  #chosenChoice(): { count: number; place: number } {
    const { arcs } = this.#explorer.shown.file;
    const chosen = arcs[this.#explorer.chosen?.arc ?? -1];
    const siblings = arcs.filter(({ pattern, from }) => pattern === chosen?.pattern && from === chosen.from);
    return { count: siblings.length, place: siblings.findIndex((arc) => arc === chosen) };
  }

  #showTools(): void {
    const { shown, chosen } = this.#explorer;
    if (!shown) return;
    for (const id of ["break-here", "find-way"]) element<HTMLButtonElement>(id).disabled = chosen?.state === undefined;
    element<HTMLButtonElement>("force-arc").disabled = this.#chosenChoice().count < 2;
    element("source").querySelectorAll(".has-breakpoint").forEach((line) => line.classList.remove("has-breakpoint"));
    if (!this.#session.breakpoints.length) return;
    for (const { id, lines } of shown.file.states.values()) {
      if (lines && this.#breakpointOn(id) !== undefined) shown.listing.lineOf(lines[0])?.classList.add("has-breakpoint");
    }
  }

  #showGauges(): void {
    const { gauges } = this.#views.record;
    const usual = gauges.filter(({ name }) => GAUGES.includes(name));
    this.#timeline.showGauges(usual.length ? usual : gauges.slice(0, 2));
  }

  #changed(): void {
    if (!isShown("mind")) return;
    const { tick, end } = this.#session.scene;
    const scrub = set(element<HTMLInputElement>("scrub"), { max: Math.max(1, this.#views.record.end) });
    if (!this.#isSeeking) scrub.value = String(tick);
    element<HTMLButtonElement>("to-present").disabled = tick >= end;
    this.#isStale = true;
    void this.#fetch();
  }

  async #fetch(): Promise<void> {
    if (this.#isFetching || this.#isPressed || this.#isSeeking || !this.#isStale) return;
    [this.#isFetching, this.#isStale] = [true, false];
    const began = performance.now();
    await attempt(async () => {
      const data = await this.#session.call("views", null);
      const hasNewFiles = this.#files !== filesKey(data);
      if (hasNewFiles) this.#layouts = await this.#session.call("layouts", null);
      this.#isStale ||= this.#isPressed || this.#isSeeking;
      if (!this.#isPressed && !this.#isSeeking && this.#layouts.length === data.files.length) this.#take(data, hasNewFiles);
    });
    const rest = this.#session.isRunning ? Math.max(REFRESH_MS, 4 * (performance.now() - began)) : 0;
    setTimeout(() => {
      this.#isFetching = false;
      void this.#fetch();
    }, rest);
  }

  #take(data: ViewData, hasNewFiles: boolean): void {
    const { record, readRecord } = this.#views;
    Object.assign(record, readRecord({ ...data, layouts: this.#layouts }));
    const steps = JSON.stringify([record.steps.ticks.length, record.steps.ticks.at(-1), record.steps.values.at(-1)?.says]);
    record.version = steps;
    this.#files = filesKey(data);
    this.#isFollowing = true;
    this.#showGauges();
    if (hasNewFiles || steps !== this.#steps) this.#explorer.reload(hasNewFiles);
    this.#steps = steps;
    this.#placeCursor();
    this.#isFollowing = false;
    set(element<HTMLInputElement>("scrub"), { max: Math.max(1, record.end) }).value = String(this.#views.cursor.tick);
    this.#showTools();
  }

  /** The places in the list of steps of one tick's transitions. */
  #transitionsIn(tick: number): number[] {
    const { ticks, values } = this.#views.record.steps;
    const places = [];
    for (let at = ticks.indexOf(tick); ticks[at] === tick; at++) if (values[at]?.says[3]) places.push(at);
    return places;
  }

  #placeCursor(): void {
    const { tick, transitions_this_tick: count } = this.#session.scene;
    const places = this.#transitionsIn(tick);
    const place = count < places.length ? places[count - 1] : undefined;
    if (place === undefined) this.#views.cursor.seek(tick);
    else this.#views.cursor.seekStep(place);
  }

  /** Takes the pet to where the user has put the cursor. */
  #seekToCursor(): void {
    const { tick, step, isOnStep } = this.#views.cursor;
    const places = this.#transitionsIn(tick);
    const later = isOnStep && places.includes(step) ? places.filter((place) => place > step).length : 0;
    this.#session.isRunning = false;
    this.#wanted = [`seek ${tick}`, ...(later ? [`back ${later}`] : [])];
    if (this.#isSeeking) return;
    this.#isSeeking = true;
    void attempt(async () => {
      try {
        while (this.#wanted) {
          const lines = this.#wanted;
          this.#wanted = null;
          for (const line of lines) await this.#session.command(line);
        }
      } finally {
        this.#isSeeking = false;
      }
    });
  }
}
