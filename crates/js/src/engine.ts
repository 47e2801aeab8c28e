// Starts the WebAssembly module as this one is imported.
import { initSync } from "./generated/engine.js";
import { PACKED, decompress } from "./generated/packed.js";

const text = atob(PACKED);
const bytes = new Uint8Array(text.length);
for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
export const { memory } = initSync({ module: decompress(bytes) });

export { Dog, Event, Source, supply_builtin_pack, take_warnings, types, word } from "./generated/engine.js";
