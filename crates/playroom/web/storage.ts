// Keeps pets in the browser. Each page writes only under a key of its own, so two tabs cannot
// overwrite each other: a pet that is open in both becomes two.

import type { Keepsake, Setup } from "./calls.ts";
import { button, download, notify } from "./dom.ts";
import type { Session, Workspace } from "./session.ts";
import { TICK_MS } from "./time.ts";

export interface KeptPet {
  key: string;
  title: string;
  savedAt: number;
  setup: Setup;
  /** Each file's path, and its bytes as one character each. */
  files: [string, string][];
}

const PREFIX = "kennel-playroom-1:";
const SAVE_EVERY_MS = 3000;

const newKey = (): string => PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");

/** The most recent first. One that cannot be read is left where it is. */
export function keptPets(): KeptPet[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap(read).sort((a, b) => b.savedAt - a.savedAt);
  } catch {
    return [];
  }
}

function read(key: string): KeptPet[] {
  try {
    const pet: KeptPet = JSON.parse(localStorage.getItem(key) ?? "");
    return Array.isArray(pet.files) && pet.setup ? [{ ...pet, key }] : [];
  } catch {
    return [];
  }
}

export function forget({ key }: KeptPet): void {
  localStorage.removeItem(key);
}

export class Keeper {
  /** Where the open pet is kept. */
  key = newKey();
  readonly #session: Session;
  #isChanged = false;
  #hasWarned = false;
  /** What the open pet was loaded from. It goes once the pet is kept again, unless it has changed. */
  #origin: KeptPet | null = null;
  #kept: string | null = null;
  /** The pet as it was last kept, which goes with files that are edited while the past is shown. */
  #present: Keepsake | null = null;

  constructor(session: Session) {
    this.#session = session;
    session.on("opened", ({ isSamePet }) => {
      if (!isSamePet) [this.key, this.#origin, this.#kept, this.#present] = [newKey(), null, null, null];
    });
    for (const change of ["answer", "edited"] as const) session.on(change, () => (this.#isChanged = true));
    setInterval(() => this.#isChanged && void this.save(), SAVE_EVERY_MS);
    document.addEventListener("visibilitychange", () => this.#isChanged && void this.save());
    // Another tab has taken this pet up, and this one still has its own.
    addEventListener("storage", ({ key, newValue }) => key === this.key && !newValue && this.#write());
  }

  /** Opens a kept pet. The time since it was kept is time switched off. */
  async open(pet: KeptPet): Promise<void> {
    const bytes = (text: string): Uint8Array => Uint8Array.from(text, (it) => it.charCodeAt(0));
    const files = new Map(pet.files.map(([path, text]) => [path, bytes(text)]));
    const after = pet.setup.dog ? Math.max(1, Math.floor((Date.now() - pet.savedAt) / TICK_MS)) : undefined;
    const { messages } = await this.#session.open({ files, setup: { ...pet.setup, after } });
    notify("warnings", messages);
    this.#origin = pet;
    await this.save();
  }

  async save(): Promise<void> {
    const [session, key] = [this.#session, this.key];
    this.#isChanged = false;
    // A look at the past is no reason to forget the present.
    const isPast = session.scene.tick < session.scene.end && session.scene.log_end === null;
    const keepsake = isPast ? this.#present : await session.keepsake().catch(() => null);
    if (!keepsake || key !== this.key) return;
    this.#present = keepsake;
    const { files, setup }: Workspace = keepsake.dog ? session.continuing(keepsake.dog) : session.workspace;
    const text = (bytes: Uint8Array): string => Array.from(bytes, (it) => String.fromCharCode(it)).join("");
    const wanted = [...files].filter(([path]) => !setup.logs?.includes(path));
    const pet = { title: session.pet.title, savedAt: Date.now(), setup: { ...setup, logs: [] }, files: wanted.map(([path, bytes]) => [path, text(bytes)]) };
    this.#kept = JSON.stringify(pet);
    this.#write();
  }

  #write(): void {
    try {
      if (this.#kept) localStorage.setItem(this.key, this.#kept);
      const origin = this.#origin;
      if (origin && read(origin.key)[0]?.savedAt === origin.savedAt) forget(origin);
      this.#origin = null;
      if (this.#hasWarned) notify("storage", "");
      this.#hasWarned = false;
    } catch {
      if (this.#hasWarned) return;
      this.#hasWarned = true;
      const text = "This browser's storage is refused or full, so your pet will be gone when the page closes.";
      notify("storage", text, button("Download the dog", () => downloadDog(this.#session)));
    }
  }
}

export async function downloadDog(session: Session): Promise<void> {
  const { dog } = await session.keepsake();
  if (!dog) throw new Error("A single behavior file runs with no dog around it, so there is no dog to save.");
  download(`${session.scene.personality}.dog`, dog);
}
