// Runs the engine, so that no long call can hold up the page.

import { expose } from "comlink";

import { Playroom, initSync } from "../generated/engine.js";
import type { CallName } from "./calls.ts";

let playroom: Playroom;

/** To TypeScript an optional key may be undefined, but serde gives a default only to one that is absent. */
function withoutUndefined(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutUndefined);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value as object).flatMap(([key, part]) => (part === undefined ? [] : [[key, withoutUndefined(part)]])));
}

const api = {
  start(module: WebAssembly.Module): void {
    initSync({ module });
    playroom = new Playroom();
  },
  call: (name: CallName, argument: unknown): unknown => playroom[name](withoutUndefined(argument)),
};

export type WorkerApi = typeof api;

expose(api);
