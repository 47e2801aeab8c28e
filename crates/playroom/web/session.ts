import type { Answer, Calls, Files, Keepsake, Pet, Scene, Setup } from "./calls.ts";
import { Cancelled, type Engine } from "./engine.ts";
import { HOUR, MINUTE, TICK_MS } from "./time.ts";

/** All that a session starts from. */
export interface Workspace {
  files: Files;
  setup: Setup;
}

interface Events {
  /** The engine has answered, so the scene may have changed. */
  answer: Answer;
  /** A session has begun. It `isSamePet` if it only goes on from the last. */
  opened: { isSamePet: boolean };
  /** The pet has other files, or has grown. */
  pet: Pet;
  /** A file of the workspace has changed. */
  edited: null;
  /** The clock was started or stopped. */
  running: boolean;
  /** A call is taking long, or is over. */
  busy: boolean;
}

/** The file of the dog with which a session began. */
export const START_DOG = "start.dog";
/** After this long, a new session goes on from the dog as it is, so that none grows without bound. */
const LONGEST_SESSION = HOUR;
/** A page that is hidden for this long counts as switched off. */
const SHORTEST_ABSENCE = 10 * MINUTE;
const FRAME_MS = 50;
const PATIENCE_MS = 400;

/** The one pet that is open, and its clock. Every part of the page goes through it. */
export class Session {
  workspace!: Workspace;
  scene!: Scene;
  pet!: Pet;
  breakpoints: Answer["breakpoints"] = [];
  /** How many times as fast as real time it runs. */
  speed = 1;
  readonly engine: Engine;
  readonly #listeners: { [Name in keyof Events]: ((detail: Events[Name]) => void)[] } = {
    answer: [], opened: [], pet: [], edited: [], running: [], busy: [],
  };
  #isRunning = false;
  #calls = 0;
  /** The way back to the present, should the engine have to be replaced. */
  #moves: string[] = [];

  constructor(engine: Engine) {
    this.engine = engine;
    engine.onBreakdown = () => void this.#restore();
    let [then, owed] = [performance.now(), 0];
    setInterval(() => {
      const now = performance.now();
      if (!this.#isRunning || document.hidden) then = now;
      if (this.#calls || then === now) return;
      owed += (Math.min(now - then, 500) / TICK_MS) * this.speed;
      then = now;
      if (owed >= 1) void this.#pass(Math.floor(owed));
      owed %= 1;
    }, FRAME_MS);
    let hiddenAt = Date.now();
    document.addEventListener("visibilitychange", () => {
      const away = Math.floor((Date.now() - hiddenAt) / TICK_MS);
      hiddenAt = Date.now();
      if (!document.hidden && away >= SHORTEST_ABSENCE && this.#canGoOn()) void this.#goOn(away);
    });
  }

  on<Name extends keyof Events>(name: Name, listener: (detail: Events[Name]) => void): void {
    this.#listeners[name].push(listener);
  }

  get isRunning(): boolean {
    return this.#isRunning;
  }

  set isRunning(isRunning: boolean) {
    this.#isRunning = isRunning;
    this.#emit("running", isRunning);
  }

  /** Begins a session. If that fails with the engine's message, the one that was open goes on. */
  async open(workspace: Workspace, isSamePet = false): Promise<Answer> {
    const answer = await this.call("open", workspace.setup, workspace.files);
    [this.workspace, this.scene, this.#moves] = [workspace, answer.scene, []];
    await this.refreshPet();
    this.#emit("opened", { isSamePet });
    return this.show(answer);
  }

  /** Carries out a debugger command that is known to be quick. */
  async command(line: string): Promise<Answer> {
    return this.show(await this.call("command", line));
  }

  /** Runs work that may take long, so that `cancel` can return to just before it. */
  async cancellable<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.keepsake();
    return work();
  }

  async cancel(): Promise<void> {
    this.engine.restart();
    await this.#restore();
  }

  async keepsake(): Promise<Keepsake> {
    const keepsake = await this.call("keepsake", null);
    this.#moves = keepsake.moves;
    return keepsake;
  }

  /** The workspace that goes on from a saved dog, which was off for `after` ticks. */
  continuing(dog: string, after?: number): Workspace {
    const { files, setup } = this.workspace;
    const kept = [...files].filter(([path]) => !setup.logs?.includes(path) && path !== setup.dog);
    return {
      files: new Map([...kept, [START_DOG, new TextEncoder().encode(dog)]]),
      setup: { pack: setup.pack, lenient: setup.lenient, dog: START_DOG, after },
    };
  }

  /** Any call of the engine. The clock waits for it. */
  async call<Name extends keyof Calls>(name: Name, argument: Calls[Name][0], files?: Files): Promise<Calls[Name][1]> {
    this.#calls++;
    let isSlow = false;
    const timer = setTimeout(() => this.#emit("busy", (isSlow = true)), PATIENCE_MS);
    try {
      return await this.engine.call(name, argument, files);
    } finally {
      clearTimeout(timer);
      this.#calls--;
      if (isSlow) this.#emit("busy", false);
    }
  }

  /** Makes the page follow an answer. */
  show(answer: Answer): Answer {
    const hasGrown = answer.scene.personality !== this.scene.personality;
    [this.scene, this.breakpoints] = [answer.scene, answer.breakpoints];
    if (hasGrown) void this.refreshPet();
    if (answer.hit) this.isRunning = false;
    this.#emit("answer", answer);
    return answer;
  }

  /** Call it after changing a file of the workspace, so that the change is kept. */
  touch(): void {
    this.#emit("edited", null);
  }

  /** Call it when the pet's files have changed. */
  async refreshPet(): Promise<void> {
    this.pet = await this.call("pet", null);
    this.#emit("pet", this.pet);
  }

  async #pass(ticks: number): Promise<void> {
    try {
      const { tick, log_end: logEnd } = this.scene;
      const reachesLogEnd = logEnd !== null && tick < logEnd && tick + ticks >= logEnd;
      if (reachesLogEnd) this.isRunning = false;
      this.show(await this.call("advance", reachesLogEnd ? logEnd - tick : ticks));
      if (this.scene.tick >= LONGEST_SESSION && this.#canGoOn()) await this.#goOn();
    } catch (error) {
      this.isRunning = false;
      if (!(error instanceof Cancelled)) throw error;
    }
  }

  /** Whether a new session would lose nothing but the way back. */
  #canGoOn(): boolean {
    const { tick, end, personality } = this.scene;
    return this.#isRunning && personality !== undefined && tick >= end;
  }

  async #goOn(after?: number): Promise<void> {
    const [{ dog }, breakpoints] = [await this.keepsake(), this.breakpoints];
    if (!dog) return;
    await this.open(this.continuing(dog, after), true);
    for (const [, text] of breakpoints) await this.command(`break ${text}`);
  }

  async #restore(): Promise<void> {
    const { workspace, scene, breakpoints } = this;
    // The moves hold a log's events too, which would then come twice.
    const moves = workspace.setup.logs?.length ? [`seek ${scene.tick}`] : this.#moves;
    const lines = [...moves, ...breakpoints.map(([, text]) => `break ${text}`), "where"];
    const opened = this.open(workspace, true);
    const answers = lines.map((line) => this.call("command", line));
    await opened;
    (await Promise.all(answers)).slice(-1).forEach((answer) => this.show(answer));
  }

  #emit<Name extends keyof Events>(name: Name, detail: Events[Name]): void {
    this.#listeners[name].forEach((listener) => listener(detail));
  }
}
