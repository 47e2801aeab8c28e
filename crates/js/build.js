// Makes dist/ from src/, once `cargo xtask npm` has put the engine in src/generated.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";

import { compress, init } from "@bokuweb/zstd-wasm";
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
// because a server could not pack the text nearly as well. Zstandard finds the far repeats of
// generic code, which gzip cannot.
await init();
const packed = Buffer.from(compress(readFileSync(ENGINE), isOptimised ? 19 : 3)).toString("base64");
const contents = `export { decompress } from "fzstd"; export const PACKED = "${packed}";`;
buildSync({
  stdin: { contents, resolveDir: "." },
  banner: { js: `/*! decompress is from fzstd.\n\n${readFileSync("node_modules/fzstd/LICENSE", "utf8")} */` },
  bundle: true,
  format: "esm",
  outfile: "dist/generated/packed.js",
});
writeFileSync("src/generated/packed.d.ts", 'export { decompress } from "fzstd";\nexport const PACKED: string;\n');

// The built-in pack is a module of its own, which "kennel-dog/standalone" does not import.
const PACK = "../../behaviors/pack";
const files = readdirSync(PACK, { recursive: true, encoding: "utf8" })
  .filter((file) => statSync(path.join(PACK, file)).isFile())
  .sort()
  .map((file) => [file.replaceAll(path.sep, "/"), readFileSync(path.join(PACK, file), "utf8")]);
writeFileSync("dist/generated/builtin.js", `export const FILES = ${JSON.stringify(Object.fromEntries(files))};\n`);
writeFileSync("src/generated/builtin.d.ts", "export const FILES: Record<string, string>;\n");
node("node_modules/typescript/bin/tsc");
