// Starts the WebAssembly module as this one is imported.
import { BASE64 } from "./generated/bytes.js";
import { initSync } from "./generated/engine.js";

const text = atob(BASE64);
const bytes = new Uint8Array(text.length);
for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
export const { memory } = initSync({ module: bytes });

export { Dog, Source, word } from "./generated/engine.js";
