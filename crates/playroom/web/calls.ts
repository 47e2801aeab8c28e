// The engine's types. They are generated from `src/`, where each is explained.

import type { Calls } from "../generated/types.js";

export type * from "../generated/types.js";

export type CallName = keyof Calls;
export type Argument<Name extends CallName> = Calls[Name][0];
export type Result<Name extends CallName> = Calls[Name][1];
export type Call = <Name extends CallName>(name: Name, argument: Argument<Name>) => Promise<Result<Name>>;
