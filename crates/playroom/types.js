// @ts-check
// Writes the TypeScript types of the engine's calls, from the schema of a build with the feature `schema`.

import { readFileSync, writeFileSync } from "node:fs";

import { compile } from "json-schema-to-typescript";

import { initSync, schema } from "./generated/engine.js";

initSync({ module: readFileSync("generated/engine_bg.wasm") });
const options = { additionalProperties: false, bannerComment: "// Generated from crates/playroom/src by types.js." };
writeFileSync("generated/types.d.ts", await compile(JSON.parse(schema()), "Calls", options));
