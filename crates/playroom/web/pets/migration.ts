// Moves pets out of `localStorage`, where version 1 of the playroom's storage had them.

import type { Files, RunSpec } from "../calls.ts";
import { type KeptPet, newPet, unusedName } from "./pet.ts";
import type { Store } from "./store.ts";

const PREFIX = "kennel-playroom-1:";
/** Edits that did not run yet were kept below this. */
const WAITING = ".waiting/";

interface OldPet {
  title: string;
  savedAt: number;
  setup: Pick<RunSpec, "behavior" | "dog" | "pack" | "model" | "personality" | "seed"> & { lenient?: boolean };
  /** Each file's path, and its bytes as one character each. */
  files: [string, string][];
}

/** Returns the pets that could not be stored. They stay where they are, as does what cannot be read. */
export async function migrate(store: Store): Promise<KeptPet[]> {
  const left = [];
  for (const [key, text] of oldEntries()) {
    const converted = convert(key, text);
    if (!converted) continue;
    if (!(await store.read(converted.id))) {
      const pet = { ...converted, name: unusedName(converted.title, await store.list()) };
      if (!(await store.writeOther(pet)) || !isCopy(await store.read(pet.id), pet)) {
        left.push(pet);
        continue;
      }
    }
    // A page of the old version may have saved again meanwhile.
    if (localStorage.getItem(key) === text) localStorage.removeItem(key);
  }
  return left;
}

function oldEntries(): [key: string, text: string][] {
  try {
    return Object.entries<string>(localStorage).filter(([key]) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}

function convert(key: string, text: string): KeptPet | null {
  try {
    const { title, savedAt, setup, files }: OldPet = JSON.parse(text);
    const { behavior, dog, pack, model, personality, seed, lenient } = setup;
    const all = files.map(([path, bytes]) => [path, Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))] as const);
    const ran = new Map(all.filter(([path]) => !path.startsWith(WAITING) && path !== dog));
    const waiting = all.filter(([path]) => path.startsWith(WAITING)).map(([path, bytes]) => [path.slice(WAITING.length), bytes] as const);
    const dogBytes = all.find(([path]) => path === dog)?.[1];
    const spec: RunSpec = { behavior, dog, pack, model, personality, seed, flags: lenient ? [["lenient", null]] : [] };
    const snapshot = { spec, dog: dogBytes && new TextDecoder().decode(dogBytes), is_latest: Boolean(dogBytes) };
    const draft = { files: new Map([...ran, ...waiting]), moved: {} };
    return { ...newPet(snapshot, ran), id: `${key}:${savedAt}`, title, bornAt: savedAt, seenAt: savedAt, draft };
  } catch {
    return null;
  }
}

function isCopy(copy: KeptPet | null, pet: KeptPet): boolean {
  const areEqual = (one: Files, other: Files): boolean =>
    one.size === other.size && [...one].every(([path, bytes]) => other.has(path) && indexedDB.cmp(bytes, other.get(path)) === 0);
  return copy !== null && copy.snapshot.dog === pet.snapshot.dog && areEqual(copy.ran, pet.ran) && areEqual(copy.draft.files, pet.draft.files);
}
