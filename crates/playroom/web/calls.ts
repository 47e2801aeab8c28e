// What the engine can be asked, and what it answers. `src/lib.rs` is the other side.

import type { Difference, EditorCalls, Verdict } from "./editor/calls.ts";

/** What runs. Each key is the `kennel` flag of the same name, and each path is among the files. */
export interface Setup {
  behavior?: string;
  dog?: string;
  pack?: string;
  model?: string;
  personality?: string;
  seed?: number;
  after?: number;
  lenient?: boolean;
  logs?: string[];
  reading?: [flag: string, value: string][];
}

export type Files = Map<string, Uint8Array>;

export type Posture = "STD" | "SIT" | "SLP" | "STA";

export interface News {
  kind: "event" | "lesson" | "growth" | "gesture";
  text: string;
  tags?: string[];
}

export interface Choice {
  id: number;
  file: string;
  condition: string;
  arcs: { text: string; instinct: number; weight: number; earns: boolean }[];
}

export interface Term {
  term: string;
  met: boolean;
  meaning: string;
  advice: { text: string };
}

export interface Growth {
  stage: string;
  fraction: number;
  left: { on: number; play: number; days: number | null } | null;
  next: {
    becomes: string;
    basis: string;
    otherwise: string;
    candidates: { personality: string; terms: Term[] }[];
  } | null;
}

/** The debugger's `where` record, and what else a frame needs. */
export interface Scene {
  tick: number;
  /** How far the session has been played. */
  end: number;
  log_end: number | null;
  transitions_this_tick: number;
  model?: string;
  personality?: string;
  mode?: string;
  power?: "running" | "paused" | "off";
  posture: Posture;
  /** Whether the pet's actions need postures. If not, its motions choose them. */
  names_postures: boolean;
  levels: string[];
  gauges: Record<string, number>;
  action: { action: string; has_begun: boolean; ticks_left: number; tags: string[] } | null;
  news: News[];
  choice: Choice | null;
  growth: Growth | null;
}

export interface Answer {
  scene: Scene;
  breakpoints: [number: number, text: string][];
  lines: { text: string; emphasis: string }[];
  notes: string[];
  /** Errors and warnings, as the command prints them. */
  messages: string;
  failed?: true;
  /** Says which breakpoint stopped the clock. */
  hit?: string;
  /** What `save` has made. */
  file?: { name: string; text: string };
}

export interface Pet {
  title: string;
  pack: string | null;
  models: { name: string; title: string; personalities: { name: string; title: string | null }[] }[];
  triggers: string[];
  touch: { click_ms: number; hit_ms: number; pat_ms: number };
}

export interface Keepsake {
  /** The dog file. A bare file has none. */
  dog: string | null;
  /** The debugger's commands that lead from the start to the present. */
  moves: string[];
  /** The command that replays `session.log`. */
  replay: string;
}

/** What the report's `readRecord` takes, but for the layouts. */
export interface ViewData {
  timeline: unknown;
  samples: unknown;
  files: { name: string; source: string[] }[];
}

/** Each call's argument and result. */
export interface Calls extends EditorCalls {
  open: [Setup, Answer];
  advance: [ticks: number, Answer];
  command: [line: string, Answer];
  rerun: [Setup, Answer & { difference: Difference | null; needs_restart: boolean }];
  sources: [null, { pack: string | null; running: string[] }];
  match: [{ setup: Setup; by_order: boolean }, { verdict: Verdict; warnings: string }];
  pet: [null, Pet];
  keepsake: [null, Keepsake];
  views: [null, ViewData];
  layouts: [null, unknown[]];
}

export type Request =
  | { module: WebAssembly.Module }
  | { id: number; name: keyof Calls; argument: unknown; files?: Files };

export type Response = { id: number; json: string } | { id: number; error: string; isFatal: boolean };
