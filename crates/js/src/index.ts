export { Dog, type DogOptions, type LoadOptions } from "./dog.js";
export { KennelError } from "./error.js";
export { Behavior, Pack } from "./sources.js";
export type * from "./types.js";
