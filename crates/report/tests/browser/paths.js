import path from "node:path";
import { fileURLToPath } from "node:url";

/** The top of the checkout. */
export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
const TARGET = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
/** Each test has a folder below this one, with its pages and screenshots. */
export const OUTPUT = path.join(TARGET, "browser");
/** The binary under test. */
export const KENNEL = process.env.KENNEL ?? path.join(TARGET, "debug", "kennel");
