import type { PowerStep, Step, TransitionStep } from "./schema.js";

/** Whole ticks of 0.1 s, or a time such as `"16ms"` or `"1h30m"`. */
export type Time = number | string;

/** Such as `"STD"` (standing), `"SIT"` or `"SLP"` (lying). */
export type Posture = string;

export type Power = PowerStep["to"];

export type Transition = TransitionStep;

/** Values by name. */
export type Mapping<T> = Readonly<Record<string, T>> | Map<string, T>;

export type Fields = Mapping<number | boolean>;

/** An event, an event with its fields, or a time to let pass. */
export type Item = Time | readonly [string, Fields];

export interface SourceOptions {
  /** What messages and steps call a file in memory, or its pack's folder. */
  name?: string;
  /** Skip the lines of a dump that are not understood. */
  lenient?: boolean;
}

/** The command's flags of the same names. */
export interface RunOptions {
  /** Past 2^53, it must be a BigInt. */
  seed?: number | bigint;
  /** `--set`, as in `{ joy: 80, "timers.timeout_ticks": 50 }`. */
  settings?: Mapping<number | string | boolean>;
  /** `--bind`, as in `{ "system(3)": "DONE" }`. */
  bindings?: Mapping<string>;
  levels?: "events" | "held";
  /** With false, the weights never move. */
  learning?: boolean;
  lenient?: boolean;
  /** Keep a log of all that the dog is told. */
  record?: boolean;
  /** Calls return only steps of these types. */
  steps?: readonly Step["type"][];
}
