// Runs the engine, so that no long call can hold up the page.

import { expose } from "comlink";

import { Playroom, initSync } from "../generated/engine.js";
import type { CallName } from "./calls.ts";

let playroom: Playroom;

const api = {
  start(module: WebAssembly.Module): void {
    initSync({ module });
    playroom = new Playroom();
  },
  call: (name: CallName, argument: unknown): unknown => playroom[name](argument),
};

export type WorkerApi = typeof api;

expose(api);
