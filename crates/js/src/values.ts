// JavaScript's values, as the engine takes them.
import { Event } from "./engine.js";
import { KennelError, text } from "./error.js";
import type { Fields, Mapping } from "./types.js";

const REMEMBERED_EVENTS = 256;
/** Reading a name costs more than playing its event. */
const events = new Map<string, Event>();

/** The pairs of an object or a Map. @internal */
export function entries<T>(mapping: Mapping<T>, what: string): [string, T][] {
  if (mapping instanceof Map) return Array.from(mapping, ([key, value]) => [text(key, "a key"), value]);
  if (isPlain(mapping)) return Object.entries(mapping);
  throw new KennelError({ text: `${what} must be a plain object or a Map` });
}

/** Any other object may have getters or inherited keys, which would go unread. */
function isPlain(given: unknown): boolean {
  if (typeof given !== "object" || given === null) return false;
  const prototype = Object.getPrototypeOf(given);
  // Another frame has an `Object` of its own.
  return prototype === null || Object.hasOwn(prototype, "isPrototypeOf");
}

/** Refuses what is no object of options, and any key but the `known` ones if those are given. @internal */
export function checked<T extends object>(options: T, example: string, known?: string[]): T {
  if (!isPlain(options)) throw new KennelError({ text: `the options must be an object, such as ${example}` });
  const stray = known && Object.keys(options).find((key) => !known.includes(key));
  if (stray) throw new KennelError({ text: `there is no option \`${stray}\`: choose from ${known.join(", ")}` });
  return options;
}

/** Left alone, JSON would drop a Map, refuse a BigInt, and turn NaN into null, which is no value. @internal */
export function json(given: object): string {
  return JSON.stringify(given, (_, value) => {
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Set) return [...value];
    return typeof value === "bigint" || (typeof value === "number" && !isFinite(value)) ? String(value) : value;
  });
}

/** Lends `use` the event of this name and these fields. @internal */
export function withEvent<T>(name: string, fields: Fields | undefined, use: (event: Event) => T): T {
  const known = fields === undefined ? events.get(name) : undefined;
  if (known) return use(known);
  const pairs = fields === undefined ? [] : entries(fields, "the fields");
  // The engine words the refusal of what is no number.
  const values = Float64Array.from(pairs, ([, value]) =>
    typeof value === "number" || typeof value === "boolean" ? +value : NaN,
  );
  const event = Event.read(text(name, "an event"), pairs.map(([key]) => key), values);
  const isKept = fields === undefined && events.size < REMEMBERED_EVENTS;
  if (isKept) events.set(name, event);
  try {
    return use(event);
  } finally {
    if (!isKept) event.free();
  }
}
