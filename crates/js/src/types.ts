/** Whole ticks of 0.1 s, or a time such as `"16ms"` or `"1h30m"`. */
export type Time = number | string;

/** Standing, sitting, lying, or on the station. */
export type Posture = "STD" | "SIT" | "SLP" | "STA";

export type Power = "running" | "paused" | "off";

type Numbers = Record<string, number>;

export interface SourceOptions {
  /** What messages and steps call a file in memory, or its pack's folder. */
  name?: string;
  /** Skip the lines of a dump that are not understood. */
  lenient?: boolean;
}

/** The command's flags of the same names. */
export interface RunOptions {
  seed?: number | bigint;
  /** `--set`, as in `{ joy: 80, "timers.timeout_ticks": 50 }`. */
  settings?: Record<string, number | string | boolean>;
  /** `--bind`, as in `{ "system(3)": "DONE" }`. */
  bindings?: Record<string, string>;
  levels?: "events" | "held";
  /** With false, the weights never move. */
  learning?: boolean;
  lenient?: boolean;
  /** Keep a log of all that the dog is told. */
  record?: boolean;
}

/** A pattern fired. */
export interface Transition {
  type: "transition";
  tick: number;
  event: string;
  fields: Numbers;
  file: string;
  from: number;
  to: number;
  from_name?: string;
  to_name?: string;
  action: string | null;
  ticks: number;
  lead_ticks: number;
  line: number;
  weight?: number;
  total?: number;
  roll?: number;
  forced?: true;
  held?: true;
  matched?: string;
  suppressed?: true;
  by?: string;
  needs?: Posture;
}

interface Played {
  file: string;
  action: string;
}

/** A record of the JSON trace. Later releases may add keys and types. */
export type Step =
  | Transition
  | ({ tick: number } & (
      | { type: "ignored"; event: string; power?: Power }
      | ({ type: "learn"; event: string; before: number; after: number } & Played)
      | ({ type: "no_lesson"; event: string } & Played)
      | ({ type: "action_begin"; ticks: number; body: boolean; waits_for_host: boolean } & Played)
      | ({ type: "action_end"; ending: "finished" | "cut" | "never-begun" } & Played)
      | { type: "posture_begin"; from: Posture; to: Posture; ticks: number }
      | { type: "posture"; from: Posture; to: Posture }
      | { type: "raised"; event: string }
      | { type: "mood"; changes: Numbers; gauges: Numbers }
      | { type: "mode"; from: string; to: string }
      | { type: "restart"; file: string; from: number; from_name?: string }
      | { type: "power"; to: Power; reboot: boolean }
      | { type: "evolve"; from: string; to: string; new_stage: boolean }
    ));

/** The action that a dog is playing, or is changing posture for. */
export interface Action extends Played {
  has_begun: boolean;
  ticks_left: number;
}

/** The `where` record. A bare file has none of the optional keys. */
export interface State {
  type: "where";
  tick: number;
  states: Numbers;
  events: number;
  timers: Record<string, Numbers>;
  levels: string[];
  posture: Posture;
  gauges: Numbers;
  playing: string | null;
  action: Action | null;
  next_deadline: number | null;
  model?: string;
  personality?: string;
  mode?: string;
  power?: Power;
  counters?: Numbers;
  quality_ticks?: number;
  experience?: number;
  real_seconds?: number;
  days?: number;
}

/** One arc of a choice, with the weight that its file gives and the one that it has now. */
export interface Weight {
  file: string;
  state: number;
  condition: string;
  action: string | null;
  goto: number;
  line: number;
  instinct: number;
  weight: number;
}
