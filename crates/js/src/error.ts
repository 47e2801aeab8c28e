import type { ErrorParts } from "./schema.js";

/** Bad input. The message is the one that the command prints, and the dog is as it was. */
export class KennelError extends Error {
  override readonly name = "KennelError";
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  readonly hint?: string;

  constructor({ text, file, line, column, hint }: Partial<ErrorParts>) {
    super(text);
    this.file = file ?? undefined;
    this.line = line ?? undefined;
    this.column = column ?? undefined;
    this.hint = hint ?? undefined;
  }
}

/** Calls the engine, which throws its errors as JSON. @internal */
export function call<T>(engine: () => T): T {
  try {
    return engine();
  } catch (thrown) {
    throw typeof thrown === "string" ? new KennelError(JSON.parse(thrown)) : thrown;
  }
}

/** The engine's glue trusts its caller, and would read anything else as nonsense. @internal */
export function text(value: unknown, what: string): string {
  if (typeof value === "string") return value;
  throw new KennelError({ text: `${what} must be a string, and this is ${typeof value}` });
}
