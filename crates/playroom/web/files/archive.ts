// Zip archives, and the file by which a pet in one is known again.

import { BlobReader, Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter, configure } from "@zip.js/zip.js/lib/zip-core-native.js";

import type { Files, LateInput, Snapshot } from "../calls.ts";
import { type KeptPet, newPet } from "../pets/pet.ts";
import { baseName, encode } from "./workspace.ts";

configure({ useWebWorkers: false });

const PET_FILE = "playroom.json";
const FORMAT = 1;

/** What `playroom.json` holds. Its paths start from its own folder. */
interface PetFile {
  format: number;
  name: string;
  title: string;
  seenAt: number;
  /** Its dog is a file of its own, so that the command can read it. */
  snapshot: Snapshot;
  inputs: readonly LateInput[];
  files: string[];
}

export async function zip(files: Files): Promise<Uint8Array<ArrayBuffer>> {
  const writer = new ZipWriter(new Uint8ArrayWriter());
  for (const [path, bytes] of files) await writer.add(path, new Uint8ArrayReader(bytes));
  return writer.close();
}

export interface Entry {
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
}

export async function unzip(archive: Blob): Promise<Entry[]> {
  const entries = await new ZipReader(new BlobReader(archive)).getEntries();
  return entries.flatMap((entry) => {
    // Some tools of Windows write backslashes.
    const parts = entry.filename.normalize().split(/[\\/]/);
    if (entry.directory || !parts.at(-1)) return [];
    const path = parts.filter((part) => !/^\.{0,2}$/.test(part)).join("/");
    return [{ path, size: entry.uncompressedSize, read: () => entry.getData(new Uint8ArrayWriter(), { checkSignature: true }) }];
  });
}

/** A pet's files as they are on screen, with the dog that `snapshot` starts from. */
export function packUp(pet: KeptPet, { dog, ...snapshot }: Snapshot): Map<string, Uint8Array> {
  const { name, title, seenAt, draft } = pet;
  const spec = { ...snapshot.spec, ...draft.moved };
  const inputs = snapshot.is_latest ? pet.inputs : [];
  const about: PetFile = { format: FORMAT, name, title, seenAt, snapshot: { ...snapshot, spec }, inputs, files: [...draft.files.keys()] };
  const files = new Map(draft.files).set(PET_FILE, encode(`${JSON.stringify(about, null, 1)}\n`));
  return dog && spec.dog ? files.set(spec.dog, encode(dog)) : files;
}

/** The pets that `packUp` has put among these files. A file that was added to a pet's pack since comes along. */
export function unpackPets(all: Files): KeptPet[] {
  return [...all].filter(([path]) => baseName(path) === PET_FILE).map(([path, bytes], place) => {
    const folder = path.slice(0, -PET_FILE.length);
    const { name, title, seenAt, snapshot, inputs, files } = readPetFile(path, bytes);
    const within = [...all].filter(([other]) => other.startsWith(folder)).map(([other, content]) => [other.slice(folder.length), content] as const);
    const isOwn = (other: string): boolean => files.includes(other) || other.startsWith(`${snapshot.spec.pack}/`);
    const dog = within.find(([other]) => other === snapshot.spec.dog)?.[1];
    const pet = newPet({ ...snapshot, dog: dog && new TextDecoder().decode(dog) }, new Map(within.filter(([other]) => isOwn(other))), name);
    // Pets are listed by birth, so these keep the order of the archive.
    return { ...pet, title, seenAt, inputs, bornAt: pet.bornAt + place };
  });
}

function readPetFile(path: string, bytes: Uint8Array): PetFile {
  let about: PetFile | undefined;
  try {
    about = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // It is refused below, like any other damage.
  }
  if (about && about.format > FORMAT) throw new Error(`${path} was written by a newer playroom. Open it with that.`);
  const isWhole = about?.snapshot?.spec && [about.files, about.inputs].every(Array.isArray) && typeof about.name === "string" && Number.isInteger(about.seenAt);
  if (!about || !isWhole) throw new Error(`${path} is damaged. Without it, the pack and the dog beside it can still be opened.`);
  return about;
}
