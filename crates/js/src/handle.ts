import { KennelError } from "./error.js";

/**
 * Something in the engine's memory. Only functions reach it: a Proxy, such as Vue's, cannot read a
 * private field, and would wrap a public one.
 *
 * @internal
 */
export interface Handle<T> {
  get: () => T;
  free: () => void;
}

/** @internal */
export function handle<T extends { free(): void }>(held: T | undefined, what: string): Handle<T> {
  return {
    get() {
      if (held === undefined) throw new KennelError({ text: `this ${what} has been freed` });
      return held;
    },
    free() {
      held?.free();
      held = undefined;
    },
  };
}
