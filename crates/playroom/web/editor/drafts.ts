// The files as the author sees them. The pet runs only the last good ones.

import type { Files } from "../calls.ts";
import type { Session } from "../session.ts";
import type { Difference } from "./calls.ts";

/** Where a pack that has no folder yet is put. */
export const OWN_PACK = "my-pack";
/** Edits that do not run yet are kept with the pet, in a folder that no reader looks into. */
const WAITING = ".waiting/";

export const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
export const isScenario = (path: string): boolean => /\.scenario$/i.test(path);

/** A workspace's files, with the edits that wait laid over them. */
export function withEdits(files: Files): Files {
  const all = [...files].sort(([a], [b]) => Number(a.startsWith(WAITING)) - Number(b.startsWith(WAITING)));
  return new Map(all.map(([path, bytes]) => [path.startsWith(WAITING) ? path.slice(WAITING.length) : path, bytes]));
}

export class Drafts {
  /** The folder of the pet's pack. A bare file has none. */
  pack: string | null = null;
  /** The paths of the files that run, the main one first. */
  running: string[] = [];
  readonly #session: Session;
  /** The built-in pack, while the pet runs that. It becomes the author's with the first edit. */
  #builtIn: Files = new Map();

  constructor(session: Session) {
    this.#session = session;
  }

  /** Finds out what the open pet runs. */
  async follow(): Promise<void> {
    const { pack, running } = await this.#session.call("sources", null);
    const isBuiltIn = pack === null && !this.#session.workspace.setup.behavior;
    const template = isBuiltIn ? await this.#session.call("template", "built-in") : [];
    const paths = [...this.#session.workspace.files.keys()];
    let copy = OWN_PACK;
    for (let number = 2; paths.some((path) => path.startsWith(`${copy}/`)); number++) copy = `${OWN_PACK}-${number}`;
    this.#builtIn = new Map(template.map(([path, text]) => [`${copy}/${path}`, encode(text)]));
    this.pack = isBuiltIn ? copy : pack;
    this.running = running.map((path) => (isBuiltIn ? path.replace(/^built-in/, copy) : path));
  }

  get files(): Files {
    return new Map([...withEdits(this.#session.workspace.files), ...this.#builtIn, ...this.#waiting()]);
  }

  get isWaiting(): boolean {
    return this.#waiting().size > 0;
  }

  write(path: string, bytes: Uint8Array): void {
    const { files } = this.#session.workspace;
    files.set(/\.(scenario|dog)$/i.test(path) ? path : WAITING + path, bytes);
    this.#session.touch();
  }

  /** Plays the session again with the edits. It fails, and changes nothing, if they have errors. */
  async run(): Promise<Difference | null> {
    const session = this.#session;
    const [{ workspace }, files, applied] = [session, this.files, this.#waiting()];
    const setup = this.#builtIn.size ? { ...workspace.setup, pack: this.pack ?? undefined } : workspace.setup;
    const answer = await session.cancellable(() => session.call("rerun", setup, files));
    if (workspace !== session.workspace) return null;
    // What was typed meanwhile goes on waiting.
    for (const [path, bytes] of [...this.#builtIn, ...applied]) {
      workspace.files.set(path, bytes);
      if (workspace.files.get(WAITING + path) === bytes) workspace.files.delete(WAITING + path);
    }
    [workspace.setup, this.#builtIn] = [setup, new Map()];
    session.show(answer);
    await session.refreshPet();
    if (answer.needs_restart) await session.cancellable(() => session.cancel());
    return answer.difference;
  }

  #waiting(): Files {
    return withEdits(new Map([...this.#session.workspace.files].filter(([path]) => path.startsWith(WAITING))));
  }
}
