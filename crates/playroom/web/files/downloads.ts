// What the playroom writes, in the forms that the command reads.

import type { Files } from "../calls.ts";
import { download, notify } from "../dom.ts";
import type { Keeper } from "../pets/keeper.ts";
import { hasWaitingEdits, numbered } from "../pets/pet.ts";
import { packUp, zip } from "./archive.ts";
import { type Workspace, baseName, encode } from "./workspace.ts";

/** A name that every system takes for a file. */
const fileName = (name: string): string => name.replace(/[^\p{L}\p{N}_-]+/gu, "-").replace(/^-|-$/g, "") || "pet";

async function downloadZip(name: string, files: Files): Promise<void> {
  download(`${name}.zip`, await zip(files));
}

/** Every pet, the open one as it is on screen. It needs neither the engine nor room in the storage. */
export async function downloadBackup(keeper: Keeper): Promise<void> {
  const stored = await Promise.all((await keeper.store.list()).map(({ id }) => keeper.store.read(id)));
  const pets = new Map([keeper.pet, ...keeper.unstored, ...stored, keeper.pet].flatMap((pet) => (pet ? [[pet.id, pet]] : [])));
  const [all, folders] = [new Map<string, Uint8Array>(), new Set<string>()];
  for (const pet of pets.values()) {
    const folder = numbered(fileName(pet.name), "-", (name) => !folders.has(name.toLowerCase()));
    folders.add(folder.toLowerCase());
    packUp(pet, pet.snapshot).forEach((bytes, path) => all.set(`${folder}/${path}`, bytes));
  }
  await downloadZip(`kennel-pets-${new Date().toLocaleDateString("sv")}`, all);
}

export class Downloads {
  readonly #keeper: Keeper;
  readonly #workspace: Workspace;
  /** What has been said of the open pet's edited weights. */
  readonly #overridden = new Set<string>();

  constructor(keeper: Keeper, workspace: Workspace) {
    [this.#keeper, this.#workspace] = [keeper, workspace];
    keeper.on("opened", () => {
      this.#overridden.clear();
      notify("download", "");
    });
    addEventListener("panechange", () => notify("download", ""));
    keeper.on("tried", (result) => result instanceof Error || result?.overridden.forEach((sentence) => this.#overridden.add(sentence)));
  }

  /** The files, the dog as the session found it and as it is, and the session. */
  async pet(): Promise<void> {
    const keeper = this.#keeper;
    await keeper.settle();
    const isFree = (name: string): boolean => ["log", "scenario", "dog"].every((extension) => !keeper.pet?.draft.files.has(`${name}.${extension}`));
    // The engine's answer and the pet are read in one turn, so that they belong together.
    const session = await keeper.withSession(async (call) => ({ transcript: await call("transcript", numbered("session", "-", isFree)), pet: keeper.pet }));
    const pet = session?.pet ?? keeper.pet;
    if (!pet) return;
    const [name, files] = [fileName(pet.name), packUp(pet, session?.transcript.snapshot ?? pet.snapshot)];
    session?.transcript.files.forEach(({ path, text }) => files.set(path, encode(text)));
    const now = `${numbered(name, "-", (other) => !files.has(`${other}.dog`))}.dog`;
    if (session && pet.snapshot.is_latest && pet.snapshot.dog) files.set(now, encode(pet.snapshot.dog));
    await downloadZip(name, files);
    this.#say([session && `To play this session again: ${session.transcript.command}`, this.#testCommand(), files.has(now) && `${now} is the pet as it is now.`, ...this.#overridden]);
  }

  /** The pack's folder with its scenarios and goldens, or the one bare file. */
  async pack(): Promise<void> {
    await this.#keeper.settle();
    const [{ pack, files }, { behavior }] = [this.#workspace, this.#keeper.spec];
    if (pack) await downloadZip(fileName(pack), new Map([...files].filter(([path]) => path.startsWith(`${pack}/`))));
    else if (behavior) download(baseName(behavior), new Uint8Array(files.get(behavior) ?? []));
    this.#say([pack && this.#testCommand()]);
  }

  async dog(): Promise<void> {
    await this.#keeper.settle();
    const { pet, spec } = this.#keeper;
    if (spec.behavior) throw new Error("A single behavior file runs with no dog around it, so there is no dog to save.");
    if (pet?.snapshot.spec.logs?.length) throw new Error("The dog can be saved once its log has been played to the end.");
    if (!pet?.snapshot.dog) throw new Error("This pet has never run, so it has no dog file yet.");
    const name = `${fileName(pet.name)}.dog`;
    download(name, pet.snapshot.dog);
    notify("download", spec.pack ? `Downloaded ${name}. To use it, keep its pack beside it, in the folder ${spec.pack}.` : "");
  }

  #testCommand(): string | false {
    const { isBuiltIn, pack } = this.#workspace;
    return !isBuiltIn && pack !== null && `To test it: kennel test ${/^[\w.-]+$/.test(pack) ? pack : JSON.stringify(pack)}`;
  }

  #say(sentences: (string | false | null)[]): void {
    const { pet, trouble, running } = this.#keeper;
    const hasErrors = trouble && pet && (hasWaitingEdits(pet) || !running);
    const warning = hasErrors && "It holds text with errors, as it is on screen. The command will refuse it until they are mended.";
    notify("download", [warning, ...sentences].filter(Boolean).join("\n"));
  }
}
