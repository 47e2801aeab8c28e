// @ts-check
// Puts the page together as one file. `cargo xtask playroom` builds the engine first.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

/** The report's own views. They share one scope, and each uses only those before it. */
const VIEWS =
  "util record scale cursor painter timeline steps viewport neighborhood graph source explorer search plays";

/** @type {(file: string) => string} */
const read = (file) => readFileSync(file, "utf8");

/** @type {(entry: string, define?: Record<string, string>) => string} */
function bundle(entry, define = {}) {
  const options = { bundle: true, minify: true, write: false, target: "es2022", logLevel: "error" };
  return buildSync({ ...options, entryPoints: [entry], define }).outputFiles[0].text;
}

const views = VIEWS.split(" ").map((name) => read(`../report/assets/${name}.js`));
const exported = "record, readRecord, cursor, onDrag, Timeline, Explorer, startSteps, startSearch, startPlays";
writeFileSync("generated/views.js", `export function loadViews() {\n${views.join("\n")}\nreturn { ${exported} };\n}\n`);
writeFileSync("generated/views.d.ts", "export function loadViews(): unknown;\n");

const styles = ["page", "player", "graph"].map((name) => read(`../report/assets/${name}.css`));
const script = bundle("web/main.ts", { WORKER_SOURCE: JSON.stringify(bundle("web/worker.ts")) });
/** @type {Record<string, string>} */
const parts = {
  style: styles.join("") + bundle("web/styles/all.css"),
  room: read("web/room/room.svg"),
  views: read("../report/templates/views.html"),
  engine: gzipSync(readFileSync("generated/engine_bg.wasm"), { level: 9 }).toString("base64"),
  theme: read("../report/assets/theme.js"),
  script: script.replace(/<(?=\/script|!--)/gi, "\\x3c"),
};

const page = process.argv[2];
mkdirSync(path.dirname(page), { recursive: true });
writeFileSync(page, read("web/page.html").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]));
