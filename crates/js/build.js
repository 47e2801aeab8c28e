// Makes dist/ from src/, once `cargo xtask npm` has put the engine in src/generated.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";

import { deflateAsync } from "@gfx/zopfli";
import { buildSync } from "esbuild";

const ENGINE = "src/generated/engine_bg.wasm";
/** @param {string[]} script */
const node = (...script) => execFileSync(process.execPath, script, { stdio: "inherit" });

const isOptimised = !process.argv.includes("--debug");
// Long functions that are inlined pack worse.
const SMALLEST = ["-Oz", "--one-caller-inline-max-function-size=20"];
if (isOptimised) node("node_modules/binaryen/bin/wasm-opt", ...SMALLEST, ENGINE, "-o", ENGINE);

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/generated", { recursive: true });
copyFileSync("src/generated/engine.js", "dist/generated/engine.js");

// As text, the engine needs no fetch, no await and no help from a bundler. It is packed first,
// because a server could not pack the text nearly as well.
const engine = readFileSync(ENGINE);
const deflated = isOptimised ? await deflateAsync(engine, { numiterations: 5 }) : deflateRawSync(engine);
const packed = Buffer.from(deflated).toString("base64");
const contents = `export { inflateSync } from "fflate"; export const PACKED = "${packed}";`;
buildSync({
  stdin: { contents, resolveDir: "." },
  banner: { js: `/*! inflateSync is from fflate.\n\n${readFileSync("node_modules/fflate/LICENSE", "utf8")} */` },
  bundle: true,
  format: "esm",
  outfile: "dist/generated/packed.js",
});
writeFileSync("src/generated/packed.d.ts", 'export { inflateSync } from "fflate";\nexport const PACKED: string;\n');
node("node_modules/typescript/bin/tsc");
