// Makes objects of the numbers that records.rs writes.
import { memory, take_warnings, types, word } from "./engine.js";
import type { Step } from "./schema.js";

const [RECORD, NUMBER, WORD, FLAG, NULL, JSON_TEXT] = [0, 1, 2, 3, 4, 5];
const TYPES: [string, string[]][] = JSON.parse(types());

const words: string[] = [];
let numbers = new Float64Array();

function wordAt(at: number): string {
  const place = numbers[at];
  if (words[place] === undefined) {
    words[place] = word(place);
    look();
  }
  return words[place];
}

/** A view is emptied when the memory grows. */
function look(): void {
  if (numbers.length === 0) numbers = new Float64Array(memory.buffer);
}

function warn(warning: string): void {
  if (typeof globalThis.process?.emitWarning === "function") process.emitWarning(warning.replace(/^warning: /, ""), "KennelWarning");
  else console.warn(warning);
}

export function readSteps(address: number): Step[] {
  look();
  const steps: Record<string, unknown>[] = [];
  const start = address >>> 3;
  const hasWarnings = numbers[start + 1] !== 0;
  let step: Record<string, unknown> = {};
  let keys: string[] = [];
  for (let at = start + 2, end = start + numbers[start]; at < end; at += 2) {
    const tag = numbers[at] & 7;
    const place = numbers[at] >> 3;
    const value = numbers[at + 1];
    if (tag === RECORD) {
      step = { type: TYPES[place][0], tick: value };
      keys = TYPES[place][1];
      steps.push(step);
    } else if (tag === NUMBER) step[keys[place]] = value;
    else if (tag === WORD) step[keys[place]] = wordAt(at + 1);
    else if (tag === FLAG) step[keys[place]] = value !== 0;
    else if (tag === NULL) step[keys[place]] = null;
    else if (tag === JSON_TEXT) step[keys[place]] = JSON.parse(wordAt(at + 1));
    else {
      step[keys[place]] = value === 0 ? {} : readNumbers(at + 2, value);
      at += 2 * value;
    }
  }
  if (hasWarnings) take_warnings().forEach(warn);
  return steps as unknown as Step[];
}

function readNumbers(at: number, length: number): Record<string, number> {
  return Object.fromEntries(Array.from({ length }, (_, n) => [wordAt(at + 2 * n), numbers[at + 2 * n + 1]]));
}
