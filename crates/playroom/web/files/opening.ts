// Makes a session of the files that the user opens. If that fails, the one that was open goes on.

import type { Files, Setup } from "../calls.ts";
import { element, notify } from "../dom.ts";
import type { FileKind } from "../editor/calls.ts";
import { OWN_PACK, encode } from "../editor/drafts.ts";
import { newSeed } from "../pets.ts";
import { START_DOG, type Session, type Workspace } from "../session.ts";
import type { Keeper } from "../storage.ts";
import { logOptions } from "./reading.ts";

/** The deepest folder that holds all these paths; empty if there is none. */
function commonFolder(paths: string[]): string {
  const parts = paths[0]?.split("/").slice(0, -1) ?? [];
  while (parts.length && !paths.every((path) => path.startsWith(`${parts.join("/")}/`))) parts.pop();
  return parts.join("/");
}

export class Opener {
  readonly #session: Session;
  readonly #keeper: Keeper;
  readonly #edit: (path: string) => Promise<void>;

  constructor(session: Session, keeper: Keeper, edit: (path: string) => Promise<void>) {
    [this.#session, this.#keeper, this.#edit] = [session, keeper, edit];
  }

  async template(name: string): Promise<void> {
    const [folder, files] = [name === "cat" ? name : OWN_PACK, name === "built-in" ? [] : await this.#session.call("template", name)];
    const setup = { pack: files.length ? folder : undefined, seed: newSeed() };
    await this.#begin({ files: new Map(files.map(([path, text]) => [`${folder}/${path}`, encode(text)])), setup });
  }

  async open(opened: Files): Promise<void> {
    if (!opened.size) throw new Error("There is no file in that.");
    const paths = [...opened.keys()];
    const kinds = await this.#session.cancellable(() => this.#session.call("kinds", paths, opened));
    const of = (...wanted: FileKind[]): string[] => paths.filter((_, at) => wanted.some((kind) => kind === kinds[at]));
    const [sources, [scenario]] = [of("manifest", "behavior"), of("scenario")];
    // Dogs and logs within a pack's folder belong to its scenarios.
    const isMeant = (path: string): boolean => !sources.length || !path.includes("/");
    const [dogs, logs] = [of("dog").filter(isMeant), of("log").filter((path) => isMeant(path) && !scenario)];
    const workspace = this.#withSources(opened, sources, dogs.length > 0 || of("manifest").length > 0);
    if (!sources.length && scenario) return this.#addScenarios(opened, scenario);

    const [dog] = dogs.includes(START_DOG) ? [START_DOG] : dogs;
    if (dogs.length > 1 && dog !== START_DOG) throw new Error("Open one dog at a time.");
    // A dog by itself finds its own pack, which may be among the files that are open.
    if (dog) workspace.setup = { dog, pack: sources.length ? workspace.setup.pack : undefined };
    const lenient = element<HTMLInputElement>("lenient").checked || workspace.setup.lenient;
    const seed = element<HTMLInputElement>("log-seed").valueAsNumber;
    Object.assign(workspace.setup, { logs, reading: logs.length ? logOptions() : [], lenient } satisfies Setup, logs.length && seed >= 0 ? { seed } : {});
    await this.#begin(workspace);
  }

  /** Behavior files replace what is open. Anything else joins it. */
  #withSources(opened: Files, sources: string[], needsPack: boolean): Workspace {
    const [first] = sources;
    if (!first) {
      const { files, setup } = this.#session.workspace;
      const kept = [...files].filter(([path]) => !setup.logs?.includes(path));
      return { files: new Map([...kept, ...opened]), setup: { ...setup } };
    }
    const folder = commonFolder(sources);
    if (folder) return { files: opened, setup: { pack: folder } };
    if (sources.length === 1 && !needsPack) return { files: opened, setup: { behavior: first } };
    const moves = (path: string): boolean => sources.includes(path) || path.includes("/") || path.endsWith(".scenario");
    return { files: new Map([...opened].map(([path, bytes]) => [moves(path) ? `${OWN_PACK}/${path}` : path, bytes])), setup: { pack: OWN_PACK } };
  }

  async #addScenarios(opened: Files, first: string): Promise<void> {
    const { files } = this.#session.workspace;
    const taken = [...opened.keys()].filter((path) => files.has(path));
    if (taken.length && !confirm(`Replace ${taken.join(", ")}?`)) return;
    await this.#session.call("editor.text", { path: first }, opened);
    opened.forEach((bytes, path) => files.set(path, bytes));
    this.#session.touch();
    await this.#edit(first);
  }

  async #begin(workspace: Workspace): Promise<void> {
    await this.#keeper.save();
    const { messages } = await this.#session.cancellable(() => this.#session.open(workspace));
    notify("error", "");
    notify("warnings", messages);
    this.#session.isRunning = true;
  }
}
