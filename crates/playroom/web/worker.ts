// Runs the engine, so that no long call can hold up the page.

import { Playroom, initSync } from "../generated/engine.js";
import type { Request, Response } from "./calls.ts";

let playroom: Playroom;

onmessage = ({ data }: MessageEvent<Request>): void => {
  if ("module" in data) {
    initSync({ module: data.module });
    playroom = new Playroom();
    return;
  }
  const { id, name, argument, files } = data;
  try {
    files?.forEach((bytes, path) => playroom.stage(path, bytes));
    postMessage({ id, json: playroom.call(name, JSON.stringify(argument)) } satisfies Response);
  } catch (error) {
    // The engine's own messages are strings. Anything else has left it in pieces.
    postMessage({ id, error: String(error), isFatal: typeof error !== "string" } satisfies Response);
  }
};
