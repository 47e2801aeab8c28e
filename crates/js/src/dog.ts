import { disk } from "./disk.js";
import * as engine from "./engine.js";
import { KennelError, call, text } from "./error.js";
import { readSteps } from "./records.js";
import { Behavior, Pack } from "./sources.js";
import type { Action, Posture, RunOptions, State, Step, Time, Weight } from "./types.js";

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

/** JSON has no room for a large seed, and would turn NaN into null, which means no value at all. */
function json(options: object): string {
  const isOdd = (it: unknown) => typeof it === "bigint" || (typeof it === "number" && !isFinite(it));
  return JSON.stringify(options, (_, value) => (isOdd(value) ? String(value) : value));
}

function packOf(pack: Pack | string, { lenient }: RunOptions): engine.Source {
  return (pack instanceof Pack ? pack : Pack.open(pack, { lenient })).source;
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
  #dog: engine.Dog | undefined;

  constructor(options: DogOptions = {}) {
    if (options instanceof engine.Dog) {
      this.#dog = options;
      return;
    }
    const { pack, behavior, ...rest } = options;
    if (pack !== undefined && behavior !== undefined) {
      throw new KennelError({ text: "a dog runs either a pack or one behavior, and this has both" });
    }
    const source =
      behavior === undefined
        ? packOf(pack ?? Pack.builtin(), rest)
        : (behavior instanceof Behavior ? behavior : Behavior.open(behavior, rest)).source;
    this.#dog = call(() => engine.Dog.new(source, json(rest)));
  }

  /**
   * The dog of a dog file's text. Its ticks count from where it was saved. It has the options that
   * it was made with, and those given here hold for this run.
   */
  static load(saved: string, { pack, ...rest }: LoadOptions = {}): Dog {
    text(saved, "a saved dog");
    const load = () =>
      pack === undefined
        ? engine.Dog.load(disk, saved, json(rest))
        : engine.Dog.load_with(disk, saved, packOf(pack, rest), json(rest));
    return new Dog(call(load) as DogOptions);
  }

  get #alive(): engine.Dog {
    if (this.#dog === undefined) throw new KennelError({ text: "this dog has been freed" });
    return this.#dog;
  }

  /**
   * Runs to the end of the tick that is this much later. What is left over from whole ticks counts
   * in the next call, so frames of any length add up.
   */
  advance(time: Time = 1): Step[] {
    if (typeof time === "number") return steps(() => this.#alive.advance(time));
    return steps(() => this.#alive.advance_by_text(text(time, "a time that is no number")));
  }

  /** Delivers an event in the present tick. */
  send(event: string, fields?: Record<string, number | boolean>): Step[] {
    text(event, "an event");
    if (fields === undefined) return steps(() => this.#alive.send(event));
    if (typeof fields !== "object" || fields === null || Symbol.iterator in fields) {
      throw new KennelError({ text: "the fields must be an object, such as { size: 320 }" });
    }
    // The engine words the refusal of what is no number.
    const number = (it: unknown) => (typeof it === "number" || typeof it === "boolean" ? +it : NaN);
    const [keys, values] = [Object.keys(fields), Float64Array.from(Object.values(fields), number)];
    return steps(() => this.#alive.send_with(event, keys, values));
  }

  /** Ends the present action now, as if its time had run out. */
  finish(): Step[] {
    return steps(() => this.#alive.finish());
  }

  /** Sets a gauge, as in `set("joy", 80)`, or a state, as in `set("state", "b_mode:10")`. */
  set(key: string, value: number | string): Step[] {
    const written = String(value);
    return steps(() => this.#alive.set(text(key, "a key"), written));
  }

  /** The text of its dog file, which the command and the Python package read too. */
  save(): string {
    return call(() => this.#alive.save());
  }

  /** All that a dog made with `record: true` has been told, as a log. */
  log(): string {
    return call(() => this.#alive.log());
  }

  /** A complete, independent copy, for looking ahead or for undo. */
  copy(): Dog {
    return new Dog(this.#alive.copy() as DogOptions);
  }

  /** All that it is now, but for its weights. */
  state(): State {
    return JSON.parse(this.#alive.state());
  }

  /** Every arc of a choice, in the order of the files. */
  weights(): Weight[] {
    return JSON.parse(this.#alive.weights());
  }

  /** The present tick. */
  get tick(): number {
    return this.#alive.tick();
  }

  /** The next tick in which something happens by itself; null if only an event can move it. */
  get nextDeadline(): number | null {
    return this.#alive.next_deadline() ?? null;
  }

  get posture(): Posture {
    return this.#alive.posture() as Posture;
  }

  /** The present action, with its time left. */
  get action(): Action | null {
    return JSON.parse(this.#alive.action());
  }

  /** What the command would print as it loads this dog. */
  get warnings(): string[] {
    return this.#alive.warnings();
  }

  /** Frees its memory now. It can no longer be used. */
  free(): void {
    this.#dog?.free();
    this.#dog = undefined;
  }
}
