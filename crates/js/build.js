// Makes dist/ from src/, once `cargo xtask npm` has put the engine in src/generated.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

// As text, the engine needs no fetch, no await and no help from a bundler.
const engine = readFileSync("src/generated/engine_bg.wasm").toString("base64");
writeFileSync("src/generated/bytes.d.ts", "export const BASE64: string;\n");
rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/generated", { recursive: true });
writeFileSync("dist/generated/bytes.js", `export const BASE64 = "${engine}";\n`);
copyFileSync("src/generated/engine.js", "dist/generated/engine.js");
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
