// Makes a pet of the files that the user opens. The one that was open stays in the browser.

import type { FileKind, Files, RunSpec, SortedFile } from "../calls.ts";
import { confirm } from "../dialog.ts";
import { element, notify } from "../dom.ts";
import { type Engine, Refusal } from "../engine.ts";
import type { Keeper } from "../pets/keeper.ts";
import { type KeptPet, newPet } from "../pets/pet.ts";
import { unpackPets } from "./archive.ts";
import { OWN_PACK, type Workspace, baseName } from "./workspace.ts";

type Flags = NonNullable<RunSpec["flags"]>;

/** The flags that belong to a pet, and not to the reading of one log. */
export const PET_FLAGS = ["lenient", "levels", "bind", "set"];
const LEFT_OUT_SHOWN = 5;

const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
const isIn = (folder: string, path: string): boolean => path.startsWith(`${folder}/`);
const moved = (files: Files, move: (path: string) => string): Files => new Map([...files].map(([path, bytes]) => [move(path), bytes]));
const pathsOf = (sorted: SortedFile[], ...kinds: FileKind[]): string[] => sorted.filter(({ kind }) => kinds.includes(kind)).map(({ path }) => path);

/** The deepest folder that holds all these paths; empty if there is none. */
function commonFolder(paths: string[]): string {
  let folder = folderOf(paths[0] ?? "");
  while (folder && !paths.every((path) => isIn(folder, path))) folder = folderOf(folder);
  return folder;
}

/** The logs among some files. A rosbag2 recording goes by its folder, and a file that a flag names is no log. */
export function logsAmong(sorted: SortedFile[], flags: Flags): string[] {
  const isForFlag = (path: string): boolean => flags.some(([, value]) => value === path);
  const logs = [...pathsOf(sorted, "log"), ...new Set(pathsOf(sorted, "bag_part").map((path) => folderOf(path) || "."))].filter((path) => !isForFlag(path));
  // A log may be called anything, and its reader says what is wrong with one that is none.
  const isAllUnknown = sorted.every(({ path, kind }) => kind === "other" || isForFlag(path));
  return isAllUnknown ? pathsOf(sorted, "other").filter((path) => !isForFlag(path)) : logs;
}

export class Opener {
  readonly #keeper: Keeper;
  readonly #engine: Engine;
  readonly #workspace: Workspace;
  readonly #edit: (path: string) => Promise<void>;

  constructor(keeper: Keeper, engine: Engine, workspace: Workspace, edit: (path: string) => Promise<void>) {
    [this.#keeper, this.#engine, this.#workspace, this.#edit] = [keeper, engine, workspace, edit];
  }

  async open(opened: Files): Promise<void> {
    if (!opened.size) throw new Error("There is no file in that.");
    for (const topic of ["error", "opening"]) notify(topic, "");
    if ([...opened.keys()].every((path) => /\.(jpe?g|webp|avif|heic|bmp|tiff?)$/i.test(path))) throw new Error("A pet's picture has to be an SVG, a PNG or a GIF. Save it as one of those.");
    const [first, ...others] = unpackPets(opened);
    if (first) return this.#restore(first, others);
    const flags = await this.#engine.call("flags", element<HTMLInputElement>("log-options").value);
    if (element<HTMLInputElement>("lenient").checked) flags.push(["lenient", null]);
    const sorted = await this.#engine.call("kinds", opened);
    if (pathsOf(sorted, "manifest", "behavior").length) return this.#openSources(opened, sorted, flags);
    const [addition] = [...pathsOf(sorted, "scenario"), ...(pathsOf(sorted, "dog", "log", "bag_part").length ? [] : pathsOf(sorted, "picture"))];
    return addition ? this.#addToPack(opened, sorted, addition) : this.#joinOpenPet(opened, sorted, flags);
  }

  async #restore(first: KeptPet, others: KeptPet[]): Promise<void> {
    if (!(await this.#keeper.adopt(first))) return;
    for (const pet of others) await this.#keeper.add(pet);
    if (others.length) notify("opening", `${others.length + 1} pets are back. The others are under Pets.`);
  }

  /** Behavior files make a new pet, which opens even if they are faulty. */
  async #openSources(opened: Files, found: SortedFile[], flags: Flags): Promise<void> {
    const sources = pathsOf(found, "manifest", "behavior");
    const [manifest, ...moreManifests] = pathsOf(found, "manifest");
    const folder = manifest && !moreManifests.length ? folderOf(manifest) : commonFolder(sources);
    const isBare = !folder && sources.length === 1 && !manifest && !pathsOf(found, "dog").length;
    const pack = isBare ? undefined : baseName(folder) || OWN_PACK;
    // The pack's folder comes to the top. Loose files make one, but for the dog and the logs that are to run.
    const runsLoose = (path: string): boolean => !path.includes("/") && pathsOf(found, "dog", "log").includes(path);
    const above = folderOf(folder);
    const move = (path: string): string => {
      if (!folder) return isBare || runsLoose(path) || flags.some(([, value]) => value === path) ? path : `${pack}/${path}`;
      return above && isIn(above, path) ? path.slice(above.length + 1) : path;
    };
    const sorted = found.map((file) => ({ ...file, path: move(file.path) }));
    const meant = sorted.filter(({ path, kind, is_named }) => !(pack && isIn(pack, path)) && !is_named && kind !== "other");
    const spec = { pack, behavior: isBare ? sources[0] : undefined, flags };
    const pet = await this.#petOf(moved(opened, move), sorted, meant, spec);
    await this.#keeper.adopt({ ...pet, name: pet.name || (pack ?? spec.behavior ?? "") });
  }

  /** A dog or a log makes a new pet too, with the files of the open one. If either is faulty, nothing changes. */
  async #joinOpenPet(picked: Files, found: SortedFile[], flags: Flags): Promise<void> {
    // What was in one folder or archive comes to the top, unless that is a recording.
    const top = pathsOf(found, "bag_part").length ? folderOf(commonFolder([...picked.keys()])) : commonFolder([...picked.keys()]);
    const move = (path: string): string => (top ? path.slice(top.length + 1) : path);
    const [opened, sorted] = [moved(picked, move), found.map((file) => ({ ...file, path: move(file.path) }))];
    await this.#keeper.settle();
    const [keeper, hasDog] = [this.#keeper, pathsOf(sorted, "dog").length > 0];
    const { pet: open, spec: { pack, ...session } } = keeper;
    const own = (session.flags ?? []).filter(([name]) => PET_FLAGS.includes(name));
    const newcomer = await this.#petOf(opened, sorted, sorted, hasDog ? { flags } : { ...session, pack, flags: [...own, ...flags] });
    const { snapshot } = newcomer;
    if (!hasDog && !snapshot.spec.logs?.length) throw new Error("There is nothing in that which kennel reads.");
    const beside = (files: Files = new Map()): Files => new Map([...[...files].filter(([path]) => !session.logs?.includes(path)), ...newcomer.ran]);
    const withOpenFiles = { ...newcomer, ran: beside(open?.draft.files), draft: { files: beside(open?.draft.files), moved: {} } };
    if (!hasDog) {
      const name = `${open?.name.split(" with ")[0] ?? "A pet"} with ${snapshot.spec.logs?.map(baseName).join(", ")}`;
      await keeper.adopt({ ...withOpenFiles, name, snapshot: { ...snapshot, dog: (keeper.running?.replay ?? open?.snapshot)?.dog } }, true);
      return;
    }
    try {
      await keeper.adopt(newcomer, true);
    } catch (error) {
      // A dog that does not find its own pack may belong to the one that is open.
      if (!(error instanceof Refusal) || !pack) throw error;
      await keeper.adopt({ ...withOpenFiles, snapshot: { ...snapshot, spec: { ...snapshot.spec, pack } } }, true);
    }
  }

  /** A pet that runs the dog and the logs among `meant`, and has only the files that kennel reads. */
  async #petOf(opened: Files, sorted: SortedFile[], meant: SortedFile[], spec: RunSpec): Promise<KeptPet> {
    const flags = spec.flags ?? [];
    const [dogs, logs] = [pathsOf(meant, "dog"), logsAmong(meant, flags)];
    const dog = dogs.length > 1 ? dogs.find((path) => path === "start.dog") : dogs[0];
    if (dogs.length && !dog) throw new Error("Open one dog at a time.");
    const isRead = ({ path, kind, is_named }: SortedFile): boolean =>
      is_named || !["log", "bag_part", "picture", "other"].includes(kind) || logs.some((log) => log === path || (log === folderOf(path) && kind === "bag_part") || log === ".") || flags.some(([, value]) => value === path);
    const leftOut = sorted.filter((file) => !isRead(file)).map(({ path }) => path);
    const more = leftOut.length > LEFT_OUT_SHOWN ? ` and ${leftOut.length - LEFT_OUT_SHOWN} more` : "";
    if (leftOut.length) notify("opening", `Left out, since this pet does not read them: ${leftOut.slice(0, LEFT_OUT_SHOWN).map(baseName).join(", ")}${more}.`);
    const text = dog && (await this.#engine.call("text", { spec: {}, files: opened, path: dog, position: 0 }));
    // A saved dog's generator goes on, and a log that was saved from it names the seed of its birth.
    const seed = (dog ?? spec.dog) ? null : (meant.find(({ path }) => logs.includes(path))?.seed ?? spec.seed);
    const files = new Map([...opened].filter(([path]) => path !== dog && !leftOut.includes(path)));
    return newPet({ spec: { ...spec, dog: dog ?? spec.dog, logs, seed }, dog: text }, files, dog && baseName(dog).replace(/\.\w+$/, ""));
  }

  /** Scenarios go where `kennel test` finds them, and a picture where the manifest looks for one of its name. */
  async #addToPack(opened: Files, sorted: SortedFile[], first: string): Promise<void> {
    const [{ pack, files }, top, id] = [this.#workspace, commonFolder([...opened.keys()]), this.#keeper.pet?.id];
    if (!id) throw new Error("Open a pet first.");
    const pictures = pathsOf(sorted, "picture");
    if (!pack && pictures.includes(first)) throw new Error("A single behavior file has no manifest that could name a picture.");
    const wanted = this.#keeper.running?.pet.pictures.map(({ path }) => path).filter((path) => isIn(pack ?? "", path)) ?? [];
    const move = (path: string): string => {
      const inPack = `${pack ? `${pack}/` : ""}${top && !pictures.includes(path) ? path.slice(top.length + 1) : path}`;
      const namesakes = wanted.filter((other) => baseName(other) === baseName(path));
      return namesakes.length === 1 && namesakes[0] ? namesakes[0] : inPack;
    };
    const read = sorted.filter(({ kind, is_named }) => is_named || ["scenario", "golden", "picture"].includes(kind));
    const added = moved(new Map([...opened].filter(([path]) => read.some((file) => file.path === path))), move);
    const taken = [...added.keys()].filter((path) => files.has(path));
    if (!pictures.includes(first)) await this.#engine.call("text", { spec: {}, files: opened, path: first, position: 0 });
    if ((taken.length && !(await confirm(`Replace ${taken.join(", ")}?`, "Replace"))) || id !== this.#keeper.pet?.id) return;
    this.#workspace.change(added, `adding ${added.size > 1 ? `${added.size} files` : baseName(first)}`);
    const unnamed = pictures.map(move).find((path) => !wanted.includes(path))?.slice(`${pack}/`.length);
    if (unnamed) notify("opening", `Nothing shows ${unnamed} yet. In pack.toml, write picture = "${unnamed}" at the top, for rest, or give an action data.picture = "${unnamed}".`);
    await this.#edit(move(first));
  }
}
