import { disk } from "./disk.js";
import * as engine from "./engine.js";
import { KennelError, call, text } from "./error.js";
import { type Handle, handle } from "./handle.js";
import { readSteps } from "./records.js";
import type { Action, State, Step, Weight } from "./schema.js";
import { Behavior, Pack } from "./sources.js";
import type { Fields, Item, Posture, RunOptions, Time } from "./types.js";
import { checked, json, withEvent } from "./values.js";

export interface DogOptions extends RunOptions {
  /** A pack, or its folder. The default is the built-in one. */
  pack?: Pack | string;
  /** One file to run bare, or its path. */
  behavior?: Behavior | string;
  model?: string;
  /** The default is a newborn. */
  personality?: string;
}

export interface LoadOptions extends RunOptions {
  /** In place of the dog's own pack, which it finds unless that was in memory. */
  pack?: Pack | string;
  /** It was off for this long, and now reboots. */
  after?: Time;
}

function optionsAsJson(options: RunOptions): string {
  if (typeof options.seed === "number" && options.seed > Number.MAX_SAFE_INTEGER) {
    throw new KennelError({ text: `the seed ${options.seed} may have lost digits: past 2^53, give a BigInt` });
  }
  return json(options);
}

/** Lends `use` what the user gave, or else what `open` gives, which is then freed. */
function lend(given: unknown, open: () => Pack | Behavior, use: (source: engine.Source) => engine.Dog): engine.Dog {
  const files = given instanceof Pack || given instanceof Behavior ? given : open();
  try {
    return call(() => use(files.source.get()));
  } finally {
    if (files !== given) files.free();
  }
}

/** As the engine takes a time: its ticks, or else its text. */
function ticksOrText(time: Time, more: unknown[]): [number, string | undefined] {
  if (more.length > 0) throw new KennelError({ text: 'this takes one time, with any unit in its text: "5s"' });
  if (typeof time === "number") return [time, undefined];
  if (typeof time === "string") return [0, time];
  throw new KennelError({ text: `a time is a number of ticks, or text such as "16ms", and this is ${typeof time}` });
}

function steps(move: () => number): Step[] {
  return readSteps(call(move));
}

/**
 * A pet that moves only when it is told to. Each call returns the steps that it caused.
 *
 * Its memory is freed some time after it is dropped, or at once by `free`.
 */
export class Dog {
  /** @internal */
  private readonly dog: Handle<engine.Dog>;

  constructor(options: DogOptions = {}) {
    if (options instanceof engine.Dog) {
      this.dog = handle(options, "dog");
      return;
    }
    const { pack, behavior, ...rest } = checked(options, "{ pack }");
    const { lenient } = rest;
    if (pack !== undefined && behavior !== undefined) {
      throw new KennelError({ text: "a dog runs either a pack or one behavior, and this has both" });
    }
    const open = () => {
      if (behavior !== undefined) return Behavior.open(behavior as string, { lenient });
      return pack === undefined ? Pack.builtin() : Pack.open(pack as string, { lenient });
    };
    const dog = lend(behavior ?? pack, open, (source) => engine.Dog.new(source, optionsAsJson(rest)));
    this.dog = handle(dog, "dog");
  }

  /**
   * The dog of a dog file's text. Its ticks count from where it was saved. It has the options that
   * it was made with, but for `steps` and `record`. Those given here hold for this run.
   */
  static load(saved: string, given: LoadOptions = {}): Dog {
    text(saved, "the text of a dog file");
    const { pack, ...rest } = checked(given, "{ pack }");
    const options = optionsAsJson(rest);
    const open = () => Pack.open(pack as string, { lenient: rest.lenient });
    const dog =
      pack === undefined
        ? call(() => engine.Dog.load(disk, saved, options))
        : lend(pack, open, (source) => engine.Dog.load_into(disk, saved, source, options));
    return new Dog(dog as DogOptions);
  }

  /**
   * Runs to the end of the tick that is this much later. What is left over from whole ticks counts
   * in the next call, so frames of any length add up.
   */
  advance(time: Time = 1, ...more: never[]): Step[] {
    return steps(() => this.dog.get().advance(...ticksOrText(time, more)));
  }

  /** Lives through that time as `advance` does, but keeps none of its steps. */
  skip(time: Time, ...more: never[]): void {
    call(() => this.dog.get().skip(...ticksOrText(time, more)));
  }

  /** Delivers an event in the present tick. */
  send<F extends Record<keyof F, number | boolean>>(event: string, fields?: Fields | F): Step[] {
    return steps(() => withEvent(event, fields as Fields | undefined, (read) => this.dog.get().send(read)));
  }

  /** Delivers events and lets time pass, as in `["PAT", "2s", ["BALL", { size: 320 }]]`. */
  sendAll(items: readonly Item[]): Step[] {
    if (!Array.isArray(items)) throw new KennelError({ text: "`sendAll` takes an array" });
    // As text, a number that is not finite would be the name of an event.
    const written = json(items.map((item) => (typeof item === "number" && !isFinite(item) ? null : item)));
    return steps(() => this.dog.get().send_all(written));
  }

  /** Ends the action of this `id`, or else the present one, as if its time had run out. */
  finish(id?: number, options: { failed?: boolean } = {}): Step[] {
    const { failed } = checked(options, "{ failed: true }", ["failed"]);
    if (id != null && typeof id !== "number") {
      throw new KennelError({ text: `the id of an action must be a number, and this is ${typeof id}` });
    }
    return steps(() => this.dog.get().finish(id, Boolean(failed)));
  }

  /** Sets a gauge, as in `set("joy", 80)`, or a state, as in `set("state", "b_mode:10")`. */
  set(key: string, value: number | string): Step[] {
    const written = String(value);
    return steps(() => this.dog.get().set(text(key, "a key"), written));
  }

  /** The text of its dog file, which the command and the Python package read too. */
  save(): string {
    return call(() => this.dog.get().save());
  }

  /** All that a dog made with `record: true` has been told, as a log. */
  log(): string {
    return call(() => this.dog.get().log());
  }

  /** A complete, independent copy, for looking ahead or for undo. */
  copy(): Dog {
    return new Dog(this.dog.get().copy() as DogOptions);
  }

  /** All that it is now, but for its weights. */
  state(): State {
    return JSON.parse(this.dog.get().state());
  }

  /** Every arc of a choice, in the order of the files. */
  weights(): Weight[] {
    return JSON.parse(this.dog.get().weights());
  }

  /** The present tick. */
  get tick(): number {
    return this.dog.get().tick();
  }

  /** The next tick in which something happens by itself; null if only an event can move it. */
  get nextDeadline(): number | null {
    return this.dog.get().next_deadline() ?? null;
  }

  /** Null for a pet without postures. */
  get posture(): Posture | null {
    return this.dog.get().posture() ?? null;
  }

  /** The present action, with its time left. */
  get action(): Action | null {
    return JSON.parse(this.dog.get().action());
  }

  /** What the command would print as it loads this dog. */
  get warnings(): string[] {
    return this.dog.get().warnings();
  }

  /** Frees its memory now. It can no longer be used. */
  free(): void {
    this.dog.free();
  }
}
