// Keeps pets in IndexedDB. A pet and its files always go in one transaction.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

import { Emitter } from "../emitter.ts";
import type { Draft, KeptPet, PetSummary } from "./pet.ts";

type Head = Omit<KeptPet, "ran" | "draft"> & Pick<Draft, "moved">;

/** Both versions of a file. If they are one array, that is stored once. */
interface FileRow {
  id: string;
  path: string;
  draft?: Uint8Array;
  ran?: Uint8Array;
}

interface Schema extends DBSchema {
  pets: { key: string; value: Head };
  files: { key: [id: string, path: string]; value: FileRow };
}

const pathsOf = ({ ran, draft }: KeptPet): string[] => [...ran.keys(), ...draft.files.keys()];
const filesOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

export class Store extends Emitter<{ changed: null; failing: boolean }> {
  readonly #database: IDBPDatabase<Schema> | null;
  readonly #otherTabs = new BroadcastChannel("kennel-playroom-store");
  /** The pet as it was last read or written, and its paths that may not have reached the disk. */
  #last: { pet: KeptPet; unsure: Set<string> } | null = null;
  #writing = Promise.resolve(true);
  #isFailing = false;

  /** If the browser refuses, it gives a store that is empty, and whose writes fail. */
  static async open(): Promise<Store> {
    const connect = async (): Promise<IDBPDatabase<Schema>> =>
      openDB<Schema>("kennel-playroom", 1, {
        upgrade(database) {
          database.createObjectStore("pets", { keyPath: "id" });
          database.createObjectStore("files", { keyPath: ["id", "path"] });
        },
      });
    return new Store(await connect().catch(() => null));
  }

  private constructor(database: IDBPDatabase<Schema> | null) {
    super();
    this.#database = database;
    this.#otherTabs.onmessage = () => this.emit("changed", null);
  }

  /** The eldest first. */
  async list(): Promise<PetSummary[]> {
    const heads = (await this.#database?.getAll("pets").catch(() => null)) ?? [];
    return heads.sort((one, other) => one.bornAt - other.bornAt);
  }

  async read(id: string): Promise<KeptPet | null> {
    const transaction = this.#database?.transaction(["pets", "files"]);
    const [head, rows = []] = await Promise.all([transaction?.objectStore("pets").get(id), transaction?.objectStore("files").getAll(filesOf(id))]);
    if (!head) return null;
    const version = (key: "draft" | "ran"): Map<string, Uint8Array> => new Map(rows.flatMap((row) => (row[key] ? [[row.path, row[key]]] : [])));
    const { moved, ...rest } = head;
    return { ...rest, ran: version("ran"), draft: { files: version("draft"), moved } };
  }

  /** Says that the store holds just this, so that the next write of it need have only what changes. */
  startFrom(pet: KeptPet): void {
    this.#last = { pet, unsure: new Set() };
  }

  /** Commits before it returns, so the page may close at once. Resolves to whether the pet is stored. */
  write(pet: KeptPet): Promise<boolean> {
    const before = this.#last?.pet.id === pet.id ? this.#last : null;
    const differs = (path: string): boolean => pet.ran.get(path) !== before?.pet.ran.get(path) || pet.draft.files.get(path) !== before?.pet.draft.files.get(path);
    const unsure = new Set([...(before?.unsure ?? []), ...[...pathsOf(pet), ...pathsOf(before?.pet ?? pet)].filter(differs)]);
    this.#last = { pet, unsure };
    this.#writing = this.#put(pet, unsure).then(() => true, () => false).then((isStored) => {
      if (isStored) unsure.clear();
      if (isStored) this.#announce();
      if (this.#isFailing === isStored) this.emit("failing", (this.#isFailing = !isStored));
      return isStored;
    });
    return this.#writing;
  }

  /** Writes all of a pet that is not the open one. Resolves to whether it is stored. */
  async writeOther(pet: KeptPet): Promise<boolean> {
    const isStored = await this.#put(pet, new Set(pathsOf(pet))).then(() => true, () => false);
    this.#announce();
    return isStored;
  }

  /** Whether the latest write has succeeded, once that is known. */
  settled(): Promise<boolean> {
    return this.#writing;
  }

  get isFailing(): boolean {
    return this.#isFailing;
  }

  async remove(id: string): Promise<void> {
    const transaction = this.#database?.transaction(["pets", "files"], "readwrite");
    await Promise.all([transaction?.objectStore("pets").delete(id), transaction?.objectStore("files").delete(filesOf(id)), transaction?.done]);
    this.#announce();
  }

  async #put({ ran, draft, ...head }: KeptPet, paths: Set<string>): Promise<void> {
    if (!this.#database) throw new Error("storage is refused");
    const transaction = this.#database.transaction(["pets", "files"], "readwrite");
    const [files, requests] = [transaction.objectStore("files"), [transaction.done] as Promise<unknown>[]];
    try {
      requests.push(transaction.objectStore("pets").put({ ...head, moved: draft.moved }));
      for (const path of paths) {
        const row = { id: head.id, path, draft: draft.files.get(path), ran: ran.get(path) };
        requests.push((row.draft ?? row.ran) ? files.put(row) : files.delete([head.id, path]));
      }
      transaction.commit();
    } catch {
      transaction.abort();
    }
    await Promise.all(requests);
  }

  #announce(): void {
    this.#otherTabs.postMessage(null);
    this.emit("changed", null);
  }
}
