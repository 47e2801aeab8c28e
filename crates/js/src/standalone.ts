// The package without the built-in pack, for a page with a pet of its own.
export { Dog, type DogOptions, type LoadOptions } from "./dog.js";
export { KennelError } from "./error.js";
export type * from "./schema.js";
export { Behavior, Pack } from "./sources.js";
export type * from "./types.js";
