// Makes the report's views follow the live pet, and the pet follow their cursor.

import type { Request } from "../calls.ts";
import type { Clock } from "../clock.ts";
import { attempt, element, onClick, set } from "../dom.ts";
import { isShown } from "../panes.ts";
import type { Keeper } from "../pets/keeper.ts";
import { SECOND } from "../time.ts";
import { Console } from "./console.ts";
import { startTools } from "./tools.ts";
import { type ViewData, type Views, startViews } from "./views.ts";

/** While the clock runs, the record is fetched at most this often, and less often if that is slow. */
const REFRESH_MS = 400;
/** A finger's click comes a little after it has been lifted. */
const CLICK_DELAY_MS = 300;
const GAUGES = ["joy", "battery"];
const MOST_VALUES = 4;

/** The run as the engine has recorded it. */
interface Recorded {
  data: ViewData;
  layouts: unknown[];
  /** Each changes when what it names does. */
  versions: { files: string; run: string; extent: string };
}

const runVersion = ({ generation, running }: Keeper): string => `${generation} ${running?.scene.revision}`;
const extentVersion = (keeper: Keeper): string => `${runVersion(keeper)} ${keeper.running?.scene.frontier}`;
const positionVersion = (keeper: Keeper): string => `${runVersion(keeper)} ${keeper.running?.scene.tick} ${keeper.running?.scene.transitions_so_far}`;

function fetchRecorded(keeper: Keeper, last: Recorded | null): Promise<Recorded | null> {
  return keeper.withSession(async (call) => {
    const data: ViewData = JSON.parse(await call("views", null));
    const files = JSON.stringify(data.files.map(({ name, source }) => [name, source]));
    const layouts = files === last?.versions.files ? last.layouts : JSON.parse(await call("layouts", null));
    return { data, layouts, versions: { files, run: runVersion(keeper), extent: extentVersion(keeper) } };
  });
}

export function startMind(keeper: Keeper, clock: Clock): void {
  const console = new Console(keeper, clock);
  let [mind, recorded]: [Mind | null, Recorded | null] = [null, null];
  let [isFetching, isPressed, release] = [false, false, 0];
  const follow = async (): Promise<void> => {
    if (!isShown("mind") || !keeper.running || isPressed) return;
    const isStale = recorded?.versions.extent !== extentVersion(keeper);
    element("pane-mind").ariaBusy = String(isStale && !clock.isRunning);
    if (!isStale) return mind?.showPosition();
    if (isFetching) return;
    isFetching = true;
    const began = performance.now();
    try {
      const fetched = await fetchRecorded(keeper, recorded);
      if (fetched && !isPressed) (mind ??= new Mind(keeper, clock, console, fetched)).show((recorded = fetched));
    } finally {
      const rest = clock.isRunning ? Math.max(REFRESH_MS, 4 * (performance.now() - began)) : 0;
      setTimeout(() => {
        isFetching = false;
        refresh();
      }, rest);
    }
  };
  const refresh = (): void => void attempt(follow);
  keeper.on("answer", refresh);
  addEventListener("panechange", refresh);
  // Replacing what is under the pointer would swallow its click.
  element("pane-mind").addEventListener("pointerdown", () => {
    clearTimeout(release);
    isPressed = true;
  });
  for (const [kind, delay] of [["pointerup", CLICK_DELAY_MS], ["pointercancel", 0], ["click", 0]] as const) {
    addEventListener(kind, () => {
      clearTimeout(release);
      release = window.setTimeout(() => {
        isPressed = false;
        refresh();
      }, delay);
    }, { capture: true });
  }
}

class Mind {
  readonly #keeper: Keeper;
  readonly #clock: Clock;
  readonly #views: Views;
  readonly #timeline: InstanceType<Views["Timeline"]>;
  readonly #explorer: InstanceType<Views["Explorer"]>;
  readonly #scrub = element<HTMLInputElement>("scrub");
  readonly #refreshTools: () => void;
  #files: string;
  /** Whether the cursor is being moved to follow the pet, and not by the user. */
  #isFollowing = false;
  /** Where the user has put the cursor, until the pet has been sent there. */
  #wanted: Request | null = null;
  #isSeeking = false;
  /** The step that was clicked. The dog stops only after whole moves, so its position cannot say which. */
  #clicked: { step: number; position: string } | null = null;

  constructor(keeper: Keeper, clock: Clock, console: Console, { data, layouts, versions }: Recorded) {
    const views = startViews(data, layouts);
    views.record.leastSpan = 90 * SECOND;
    [this.#keeper, this.#clock, this.#views, this.#files] = [keeper, clock, views, versions.files];
    [this.#timeline, this.#explorer] = [new views.Timeline(), new views.Explorer()];
    views.startSteps();
    views.startSearch(this.#explorer);
    views.startPlays(this.#explorer, this.#timeline);
    this.#refreshTools = startTools(keeper, console, views, this.#explorer);
    views.cursor.seek(0);
    views.cursor.watch(() => {
      this.#scrub.value = String(views.cursor.tick);
      if (!this.#isFollowing) this.#seekToCursor();
      this.#refreshTools();
    });
    this.#scrub.addEventListener("input", () => views.cursor.seek(this.#scrub.valueAsNumber));
    const overview = element("overview");
    views.onDrag(overview, (x) => views.cursor.seek((x / overview.clientWidth) * views.record.end));
    onClick("to-present", () => keeper.request({ kind: "now" }));
  }

  show({ data, layouts, versions }: Recorded): void {
    const { record, readRecord } = this.#views;
    const [before, hasNewFiles] = [record.version, versions.files !== this.#files];
    Object.assign(record, readRecord({ ...data, layouts }));
    [record.version, this.#files] = [`${versions.run} ${record.steps.ticks.length}`, versions.files];
    set(this.#scrub, { max: Math.max(1, record.end) });
    const usual = record.gauges.filter(({ name }) => GAUGES.includes(name));
    this.#timeline.showGauges([...(usual.length ? usual : record.gauges.slice(0, 2)), ...record.values.slice(0, MOST_VALUES)]);
    if (hasNewFiles || record.version !== before) this.#explorer.reload(hasNewFiles);
    this.showPosition();
  }

  showPosition(): void {
    const [scene, { cursor, record }] = [this.#keeper.running?.scene, this.#views];
    if (!scene) return;
    element<HTMLButtonElement>("to-present").disabled = !scene.is_behind;
    if (this.#isSeeking) return;
    const { ticks, values } = record.steps;
    const first = ticks.indexOf(scene.tick);
    const transitions = [];
    for (let at = first; ticks[at] === scene.tick; at++) if (values[at]?.says[3]) transitions.push(at);
    const latest = typeof scene.transitions_so_far === "number" && first >= 0 ? (transitions[scene.transitions_so_far - 1] ?? first - 1) : undefined;
    const step = this.#clicked?.position === positionVersion(this.#keeper) ? this.#clicked.step : latest;
    this.#isFollowing = true;
    if (step === undefined) cursor.seek(scene.tick);
    else cursor.seekStep(step);
    this.#isFollowing = false;
  }

  /** Takes the pet to where the user has put the cursor. Of a drag, only the latest place is sought. */
  #seekToCursor(): void {
    const [{ cursor, record }, keeper] = [this.#views, this.#keeper];
    const { tick, step, isOnStep } = cursor;
    this.#clock.isRunning = false;
    const request: Request = { kind: "seek", tick, step: isOnStep ? step - record.steps.ticks.indexOf(tick) + 1 : null };
    const seek = async (): Promise<void> => {
      while (this.#wanted) {
        const next = this.#wanted;
        this.#wanted = null;
        await keeper.request(next);
      }
      this.#clicked = cursor.isOnStep ? { step: cursor.step, position: positionVersion(keeper) } : null;
    };
    this.#wanted = request;
    if (this.#isSeeking) return;
    this.#isSeeking = true;
    void attempt(seek).then(() => {
      this.#isSeeking = false;
      this.showPosition();
    });
  }
}
