// Makes objects of the numbers that records.rs writes.
import { memory, take_warnings, types, word } from "./engine.js";
import type { Step } from "./schema.js";

const [ABSENT, NUMBER, WORD, FLAG, NULL, JSON_TEXT] = [0, 1, 2, 3, 4, 5];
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
  for (let at = start + 2, end = start + numbers[start]; at < end; ) {
    const type = TYPES[numbers[at]];
    const step: Record<string, unknown> = { type: type[0], tick: numbers[at + 1] };
    at += 2;
    for (const key of type[1]) {
      const tag = numbers[at];
      const value = numbers[at + 1];
      at += 2;
      if (tag === ABSENT) continue;
      if (tag === NUMBER) step[key] = value;
      else if (tag === WORD) step[key] = wordAt(at - 1);
      else if (tag === FLAG) step[key] = value !== 0;
      else if (tag === NULL) step[key] = null;
      else if (tag === JSON_TEXT) step[key] = JSON.parse(wordAt(at - 1));
      else {
        step[key] = value === 0 ? {} : readNumbers(at, value);
        at += 2 * value;
      }
    }
    steps.push(step);
  }
  if (hasWarnings) take_warnings().forEach(warn);
  return steps as unknown as Step[];
}

function readNumbers(at: number, length: number): Record<string, number> {
  return Object.fromEntries(Array.from({ length }, (_, n) => [wordAt(at + 2 * n), numbers[at + 2 * n + 1]]));
}
