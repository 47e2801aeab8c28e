// The open pet's files as their author sees them, and every way to change them.

import type { Files, TextFile } from "../calls.ts";
import type { Engine } from "../engine.ts";
import type { Keeper } from "../pets/keeper.ts";
import type { Draft } from "../pets/pet.ts";

/** Where a pack that has no folder yet is put. */
export const OWN_PACK = "my-pack";

/** For each path, its new bytes, or nothing to delete it. */
export type Changes = ReadonlyMap<string, Uint8Array | undefined>;

export const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const inFolder = (folder: string, files: TextFile[]): Files => new Map(files.map(({ path, text }) => [`${folder}/${path}`, encode(text)]));

export class Workspace {
  readonly #keeper: Keeper;
  readonly #engine: Engine;
  /** Shown as the files of a pet that runs the built-in pack. They become its own with the first change. */
  readonly #builtIn: Files;
  #undoable: { what: string; undo: () => unknown }[] = [];

  static async start(keeper: Keeper, engine: Engine): Promise<Workspace> {
    return new Workspace(keeper, engine.another(), inFolder(OWN_PACK, await engine.call("template", "built_in")));
  }

  private constructor(keeper: Keeper, engine: Engine, builtIn: Files) {
    [this.#keeper, this.#engine, this.#builtIn] = [keeper, engine, builtIn];
    keeper.on("opened", () => (this.#undoable = []));
  }

  get isBuiltIn(): boolean {
    const { pack, behavior } = this.#keeper.spec;
    return this.#keeper.pet !== null && !pack && !behavior;
  }

  /** The folder of the pet's pack. A bare file has none. */
  get pack(): string | null {
    return this.isBuiltIn ? OWN_PACK : (this.#keeper.spec.pack ?? null);
  }

  get files(): Files {
    const own = this.#keeper.pet?.draft.files ?? new Map();
    return this.isBuiltIn ? new Map([...this.#builtIn, ...own]) : own;
  }

  /** The paths of the files that run, the main one first. */
  get running(): string[] {
    return this.#keeper.running?.pet.running.map((path) => (this.#keeper.running?.pet.is_built_in ? path.replace(/^built-in/, OWN_PACK) : path)) ?? [];
  }

  /** What `undo` would take back. */
  get lastChange(): string | undefined {
    return this.#undoable.at(-1)?.what;
  }

  /** A change that is named `what` can be undone. Typing has the editor's own undo. */
  change(changes: Changes, what?: string, moved: Draft["moved"] = {}): void {
    const [before, files] = [this.files, new Map(this.files)];
    changes.forEach((bytes, path) => (bytes ? files.set(path, bytes) : files.delete(path)));
    const undo = (): void => this.change(new Map([...changes.keys()].map((path) => [path, before.get(path)])));
    if (what) this.#undoable.push({ what, undo });
    this.#keeper.edit({ files, moved: { ...this.#keeper.pet?.draft.moved, ...(this.isBuiltIn && { pack: OWN_PACK }), ...moved } });
  }

  /** Its golden, and the manifests and scenarios that mention it, follow the file. */
  async rename(from: string, to: string): Promise<void> {
    if (await this.#move(from, to)) this.#undoable.push({ what: `renaming ${baseName(from)}`, undo: () => this.#move(to, from) });
  }

  async undo(): Promise<void> {
    await this.#undoable.pop()?.undo();
  }

  /** Resolves to whether the pet is still the open one, and so the file was moved. */
  async #move(from: string, to: string): Promise<boolean> {
    const { pet } = this.#keeper;
    const mentions = await this.#engine.call("mentions", { files: this.files, path: from, new_name: baseName(to) });
    if (pet?.id !== this.#keeper.pet?.id) return false;
    if (pet?.draft !== this.#keeper.pet?.draft) return this.#move(from, to);
    const changes = new Map([[from, undefined], [to, this.files.get(from)], ...mentions.map(({ path, text }) => [path, encode(text)] as const)]);
    const [golden, renamed] = [from, to].map((path) => `${this.pack ? `${this.pack}/` : ""}goldens/${baseName(path).replace(/\.[^.]*$/, "").toLowerCase()}.golden`);
    if (golden && renamed && /^b_/i.test(baseName(from)) && !/\.(svg|png|gif|golden|scenario)$/i.test(from) && this.files.has(golden) && !this.files.has(renamed)) {
      changes.set(golden, undefined).set(renamed, this.files.get(golden));
    }
    this.change(changes, undefined, this.#keeper.spec.behavior === from ? { behavior: to } : {});
    return true;
  }
}
