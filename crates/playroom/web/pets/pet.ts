// A pet as it is kept. These values are never changed in place, so that one which is being stored
// or opened cannot turn into another.

import type { Files, LateInput, RunSpec, Snapshot } from "../calls.ts";

/** The files as their author sees them, errors and all. */
export interface Draft {
  readonly files: Files;
  /** Where the pack or the bare file now is, if an edit has moved it. */
  readonly moved: Pick<RunSpec, "pack" | "behavior">;
}

export interface PetSummary {
  readonly id: string;
  readonly name: string;
  /** What it has grown into. */
  readonly title: string;
  readonly bornAt: number;
  readonly seenAt: number;
}

export interface KeptPet extends PetSummary {
  readonly snapshot: Snapshot;
  /** What has been done to it since the snapshot. */
  readonly inputs: readonly LateInput[];
  /** The files that belong to the snapshot: the last that ran. */
  readonly ran: Files;
  readonly draft: Draft;
}

const NAMES = ["Biscuit", "Pixel", "Mochi", "Sprocket", "Clover", "Widget", "Pepper", "Comet", "Noodle", "Bolt"];

export const newSeed = (): number => (crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) % 1_000_000;

/** Without a name, it is given one when it is adopted. */
export function newPet(snapshot: Snapshot, files: Files = new Map(), name = ""): KeptPet {
  const [id, now] = [crypto.getRandomValues(new Uint32Array(3)).join("-"), Date.now()];
  return { id, name, title: "", bornAt: now, seenAt: now, snapshot, inputs: [], ran: files, draft: { files, moved: {} } };
}

export function unusedName(wanted: string, others: readonly PetSummary[]): string {
  const isFree = (name: string): boolean => others.every((other) => other.name !== name);
  return numbered(wanted || (NAMES.find(isFree) ?? "Pet"), " ", isFree);
}

/** `name`, or else the first of `name 2`, `name 3` and so on that is free. */
export function numbered(name: string, separator: string, isFree: (name: string) => boolean): string {
  let found = name;
  for (let number = 2; !isFree(found); number++) found = `${name}${separator}${number}`;
  return found;
}

export function hasWaitingEdits({ ran, draft }: KeptPet): boolean {
  return ran.size !== draft.files.size || [...ran].some(([path, bytes]) => draft.files.get(path) !== bytes);
}
