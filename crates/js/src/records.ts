// Makes objects of the numbers that records.rs writes.
import { memory, word } from "./engine.js";
import type { Step } from "./types.js";

const [NUMBER, WORD, FLAG, NULL] = [0, 1, 2, 3];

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

export function readSteps(address: number): Step[] {
  look();
  const steps: Record<string, unknown>[] = [];
  const start = (address >>> 0) / Float64Array.BYTES_PER_ELEMENT;
  let step: Record<string, unknown> = {};
  for (let at = start + 1, end = start + numbers[start]; at < end; at += 3) {
    const key = wordAt(at);
    const tag = numbers[at + 1];
    const value = numbers[at + 2];
    if (key === "type") steps.push((step = { type: wordAt(at + 2) }));
    else if (tag === NUMBER) step[key] = value;
    else if (tag === WORD) step[key] = wordAt(at + 2);
    else if (tag === FLAG) step[key] = value !== 0;
    else if (tag === NULL) step[key] = null;
    else if (value === 0) step[key] = {};
    else {
      const pair = (_: unknown, n: number) => [wordAt(at + 3 + 2 * n), numbers[at + 4 + 2 * n]];
      step[key] = Object.fromEntries(Array.from({ length: value }, pair));
      at += 2 * value;
    }
  }
  return steps as unknown as Step[];
}
