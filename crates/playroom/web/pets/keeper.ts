// The one owner of the open pet. Whatever touches the engine's session, or changes which pet is
// open, waits for its turn. Whatever the user does is stored first, before anything is waited for.

import type { Answer, Call, Choice, Pet, Request, Rerun, RunSpec, Scene, Snapshot } from "../calls.ts";
import { Emitter } from "../emitter.ts";
import { type Engine, Refusal } from "../engine.ts";
import { type Hold, hold } from "./holding.ts";
import { type Draft, type KeptPet, type PetSummary, hasWaitingEdits, unusedName } from "./pet.ts";
import type { Store } from "./store.ts";

/** How long typing must pause before the files are run. */
const TYPING_PAUSE_MS = 200;
/** A call that takes longer than this can be cancelled. */
const PATIENCE_MS = 600;

/** What is known of a pet that runs. */
export interface Running {
  scene: Scene;
  pet: Pet;
  learned: Choice[];
  /** The way back to the last moment at which anything but time changed. */
  replay: Snapshot;
}

interface Events {
  /** Another pet is open, or none. */
  opened: null;
  /** The pet has begun or ceased to run, has other files, or has grown. */
  pet: null;
  answer: Answer;
  /** Its name or its draft has changed. */
  edited: null;
  /** The draft has been tried. */
  tried: Rerun | Error | null;
  /** Another tab has taken this pet over. */
  lost: PetSummary;
  /** A call is taking long, or is over. */
  busy: boolean;
}

/** Another tab holds a pet. */
export class HeldElsewhere extends Error {
  constructor(name: string) {
    super(`${name} is open in another tab.`);
  }
}

export class Keeper extends Emitter<Events> {
  /** Asked before a pet that could not be stored is closed. */
  mayDiscard: () => Promise<boolean> = async () => false;
  /** Pets of the old storage for which this one had no room. A backup has them too. */
  unstored: KeptPet[] = [];
  readonly store: Store;
  readonly #engine: Engine;
  #pet: KeptPet | null = null;
  #hold: Hold | null = null;
  #running: Running | null = null;
  #trouble: Error | null = null;
  #generation = 0;
  #queue: Promise<unknown> = Promise.resolve();
  #turns = 0;
  #typing = 0;
  /** The tick of the stored snapshot. */
  #savedTick = 0;
  /** The draft that was last tried, so that one with errors is not tried again and again. */
  #tried: Draft | null = null;
  #hasLostSession = false;

  constructor(engine: Engine, store: Store) {
    super();
    [this.#engine, this.store] = [engine, store];
  }

  get pet(): KeptPet | null {
    return this.#pet;
  }

  get running(): Running | null {
    return this.#running;
  }

  /** Why the open pet does not run, or its draft does not. */
  get trouble(): Error | null {
    return this.#trouble;
  }

  /** Changes whenever the session's files or its start do. */
  get generation(): number {
    return this.#generation;
  }

  get isIdle(): boolean {
    return this.#turns === 0;
  }

  /** What the draft runs as, from the start of this session. */
  get spec(): RunSpec {
    const stored = this.#pet?.snapshot.spec;
    return { ...(this.#running?.replay.spec ?? stored), pack: stored?.pack, ...this.#pet?.draft.moved };
  }

  /** Opens a stored pet. The time since it was last seen is time switched off. */
  open({ id, name }: PetSummary, takesOver = false): Promise<void> {
    return this.#turn(async () => {
      if (id === this.#pet?.id || !(await this.#mayLeave())) return;
      const held = await this.#takeHold(id, takesOver);
      if (!held) throw new HeldElsewhere(name);
      const pet = await this.store.read(id).catch(() => null);
      if (pet) return this.#switchTo(pet, held, await this.#wake(pet, true), true);
      await held.release();
      throw new Error(`${name} is no longer in this browser.`);
    });
  }

  /** Opens a new pet. If it `mustRun` and does not, the one that was open stays. Resolves to whether it opened. */
  adopt(newcomer: KeptPet, mustRun = false): Promise<boolean> {
    return this.#turn(async () => {
      if (!(await this.#mayLeave())) return false;
      const pet = { ...newcomer, name: unusedName(newcomer.name, await this.store.list()) };
      const woken = await this.#wake(pet, Boolean(pet.snapshot.is_latest));
      if (mustRun && woken instanceof Error) throw woken;
      await this.#switchTo(pet, await this.#takeHold(pet.id, true), woken, false);
      return true;
    });
  }

  /** Stores a new pet, and leaves it closed. */
  add(newcomer: KeptPet): Promise<void> {
    return this.#turn(async () => {
      const pet = { ...newcomer, name: unusedName(newcomer.name, await this.store.list()) };
      if (!(await this.store.writeOther(pet))) throw new Error(`There is no room in this browser for ${pet.name}.`);
    });
  }

  rename(summary: PetSummary, name: string): Promise<void> {
    if (summary.id !== this.#pet?.id) return this.#withClosed(summary, (pet) => this.store.writeOther({ ...pet, name }));
    this.#keep({ name });
    this.emit("edited", null);
    return Promise.resolve();
  }

  /** Only a closed pet can be removed. */
  remove(summary: PetSummary): Promise<void> {
    return this.#withClosed(summary, ({ id }) => this.store.remove(id));
  }

  /** Gives null if no pet runs, or another by the time that its turn comes. */
  request(request: Request): Promise<Answer | null> {
    return this.withSession((call) => call("request", request).then((answer) => this.#take(answer)));
  }

  /** As `request`, for something that the pet feels: if the page closes first, it is done on the next visit. */
  async send(request: Request): Promise<void> {
    const scene = this.#running?.scene;
    if (!this.#pet || !scene) return;
    const input = { after: Math.max(0, scene.tick - this.#savedTick), request };
    if (scene.tick >= scene.frontier) this.#keep({ inputs: [...this.#pet.inputs, input] });
    await this.withSession(async (call) => {
      const answer = await call("request", request).finally(() => {
        this.#pet &&= { ...this.#pet, inputs: this.#pet.inputs.filter((other) => other !== input) };
      });
      this.#take(answer);
    });
  }

  /** Gives `work` the engine for one turn, if the pet that is open now runs then, and has not been closed in between. */
  withSession<Value>(work: (call: Call) => Promise<Value>): Promise<Value | null> {
    const held = this.#hold;
    return this.#turn(async () => (this.#running && this.#hold === held ? work(this.#call) : null));
  }

  /** Stores the draft, and runs it once typing has paused. */
  edit(draft: Draft): void {
    this.#keep({ draft });
    this.emit("edited", null);
    clearTimeout(this.#typing);
    this.#typing = window.setTimeout(() => void this.settle().catch(reportError), TYPING_PAUSE_MS);
  }

  /** Runs the edits that wait, and stores the time that has passed. */
  settle(): Promise<void> {
    return this.#turn(async () => {
      await this.#tryDraft();
      await this.#saveTime();
    });
  }

  /** Ends the call that is under way, and returns to just before it. */
  cancel(): void {
    this.#engine.restart();
  }

  #turn<Value>(work: () => Promise<Value>): Promise<Value> {
    this.#turns++;
    const done = this.#queue.then(work).finally(() => this.#recover()).finally(() => this.#turns--);
    this.#queue = done.catch(() => {});
    return done;
  }

  readonly #call: Call = async (name, argument) => {
    let isSlow = false;
    const timer = setTimeout(() => this.emit("busy", (isSlow = true)), PATIENCE_MS);
    try {
      const result = await this.#engine.call(name, argument);
      if (name === "open") this.#hasLostSession = false;
      return result;
    } catch (error) {
      this.#hasLostSession ||= !(error instanceof Refusal);
      throw error;
    } finally {
      clearTimeout(timer);
      if (isSlow) this.emit("busy", false);
    }
  };

  /** Gives a new worker the session that the last one had. */
  async #recover(): Promise<void> {
    const [pet, running] = [this.#pet, this.#running];
    if (!this.#hasLostSession || !pet || !running) return;
    try {
      const [{ tick }, answer] = [running.scene, await this.#call("open", { snapshot: running.replay, files: pet.ran })];
      const moved = answer.scene.tick < tick ? await this.#call("request", { kind: "seek", tick }) : answer;
      this.#take({ ...moved, pet: answer.pet, lines: [], warnings: "" });
    } catch (error) {
      [this.#running, this.#trouble] = [null, error as Error];
      this.emit("pet", null);
    }
  }

  async #wake({ snapshot, ran, inputs, seenAt }: KeptPet, wasAway: boolean): Promise<Answer | Error> {
    const away_ms = wasAway ? Math.max(0, Date.now() - seenAt) : null;
    return this.#call("open", { snapshot, files: ran, inputs: [...inputs], away_ms }).catch((error: Error) => error);
  }

  async #mayLeave(): Promise<boolean> {
    await this.#saveTime();
    return !this.#pet || (await this.store.settled()) || (await this.store.write(this.#pet)) || this.mayDiscard();
  }

  /** The engine has already been given the pet, so nothing may be waited for until the page has it too. */
  async #switchTo(pet: KeptPet, held: Hold | null, woken: Answer | Error, isStored: boolean): Promise<void> {
    const earlier = this.#hold;
    [this.#pet, this.#hold, this.#running, this.#trouble] = [pet, held, null, woken instanceof Error ? woken : null];
    if (isStored) this.store.startFrom(pet);
    if (woken instanceof Error) this.#keep({});
    else this.#take(woken, { inputs: [] }, true);
    this.emit("opened", null);
    this.emit("pet", null);
    if (!(woken instanceof Error)) this.emit("answer", woken);
    await earlier?.release();
    await this.#tryDraft();
  }

  /** A pet can be taken away while it is still being opened. */
  #takeHold(id: string, takesOver: boolean): Promise<Hold | null> {
    return hold(id, takesOver, () => (this.#pet?.id === id ? this.#lose(id) : void this.#turn(async () => this.#lose(id))));
  }

  #lose(id: string): void {
    const pet = this.#pet;
    if (pet?.id !== id) return;
    void this.#hold?.release();
    [this.#pet, this.#hold, this.#running, this.#trouble] = [null, null, null, null];
    this.emit("opened", null);
    this.emit("pet", null);
    this.emit("lost", pet);
  }

  #withClosed({ id, name }: PetSummary, work: (pet: KeptPet) => Promise<unknown>): Promise<void> {
    return this.#turn(async () => {
      const held = id === this.#pet?.id ? null : await hold(id, false);
      if (!held) throw new HeldElsewhere(name);
      try {
        const pet = await this.store.read(id);
        if (pet) await work(pet);
      } finally {
        await held.release();
      }
    });
  }

  async #tryDraft(): Promise<void> {
    const pet = this.#pet;
    if (!pet || pet.draft === this.#tried) return;
    this.#tried = pet.draft;
    if (!hasWaitingEdits(pet) && !(this.#running && this.#trouble)) return;
    const [{ files }, spec, inputs] = [pet.draft, this.spec, [...pet.inputs]];
    try {
      const rerun = this.#running && (await this.#call("rerun", { spec, files }));
      const answer = rerun?.answer ?? (await this.#call("open", { snapshot: { ...pet.snapshot, spec }, files, inputs, away_ms: pet.snapshot.is_latest ? 0 : null }));
      this.#trouble = null;
      this.#take(answer, rerun ? { ran: files } : { ran: files, inputs: [] });
      this.emit("tried", rerun);
      if (rerun?.needs_restart) this.#engine.restart();
      this.#hasLostSession ||= Boolean(rerun?.needs_restart);
    } catch (error) {
      if (!this.#pet) return;
      this.#trouble = error as Error;
      this.emit("tried", this.#trouble);
    }
  }

  async #saveTime(): Promise<void> {
    await this.#recover();
    const scene = this.#running?.scene;
    if (!scene || scene.is_behind || scene.frontier === this.#savedTick) return;
    this.#take(await this.#call("request", { kind: "clock", ticks: 0, is_fast: false, wants_save: true }));
  }

  /** Stores an answer, together with `changes`, and then lets the page follow it. */
  #take(answer: Answer, changes: Partial<KeptPet> = {}, isQuiet = false): Answer {
    const known = this.#running;
    const [pet, learned, replay] = [answer.pet ?? known?.pet, answer.learned ?? known?.learned, answer.replay ?? known?.replay];
    if (!this.#pet || !pet || !learned || !replay) return answer;
    this.#running = { scene: answer.scene, pet, learned, replay };
    if (answer.pet) this.#generation++;
    if (answer.saved) {
      this.#savedTick = answer.scene.frontier;
      const title = answer.scene.is_behind && this.#pet.title ? this.#pet.title : pet.title;
      this.#keep({ ...changes, snapshot: answer.saved, title, seenAt: Date.now() });
    }
    if (isQuiet) return answer;
    if (answer.pet) this.emit("pet", null);
    this.emit("answer", answer);
    return answer;
  }

  #keep(changes: Partial<KeptPet>): void {
    if (this.#pet) void this.store.write((this.#pet = { ...this.#pet, ...changes }));
  }
}
