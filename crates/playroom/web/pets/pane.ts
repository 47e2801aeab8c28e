// The pets of this browser: the list, new ones, and which of them the page shows.

import type { Files, Model, Snapshot, Template } from "../calls.ts";
import { askText, confirm } from "../dialog.ts";
import { attempt, button, element, html, notify, onClick, write } from "../dom.ts";
import type { Engine } from "../engine.ts";
import { downloadBackup } from "../files/downloads.ts";
import { inFolder } from "../files/workspace.ts";
import { isShown } from "../panes.ts";
import { TICK_MS, roughly } from "../time.ts";
import { heldPets } from "./holding.ts";
import { HeldElsewhere, type Keeper } from "./keeper.ts";
import { type PetSummary, newPet, newSeed, unusedName } from "./pet.ts";

const TEMPLATE_FOLDERS: [Template, string][] = [["cat", "cat"], ["starter", "my-pet"]];

export async function rename(keeper: Keeper, pet: PetSummary): Promise<void> {
  const name = await askText("What is this pet called?", pet.name, "Rename");
  if (name) await keeper.rename(pet, name);
}

/** Asks what a new pet is to be called, and opens it. */
export async function adopt(keeper: Keeper, snapshot: Snapshot, files?: Files | Promise<Files>): Promise<void> {
  const name = await askText("What is the new pet called?", unusedName("", await keeper.store.list()), "Adopt");
  if (!name) return;
  notify("error", "");
  await keeper.adopt(newPet(snapshot, await files, name));
}

/** Opens a pet, or offers to take it from the tab that has it. */
async function open(keeper: Keeper, pet: PetSummary): Promise<void> {
  try {
    await keeper.open(pet);
  } catch (error) {
    if (!(error instanceof HeldElsewhere)) throw error;
    if (await confirm(error.message, "Take it over")) await keeper.open(pet, true);
  }
}

/** A row stays the same element for as long as its pet is kept, so that no click on it is dropped. */
class Row {
  readonly root: HTMLElement;
  readonly #name = html("b");
  readonly #about = html("span", { class: "hint" });
  readonly #forClosed: HTMLElement[];
  #pet: PetSummary;

  constructor(keeper: Keeper, pet: PetSummary) {
    this.#pet = pet;
    const remove = async (): Promise<void> => {
      if (await confirm(`Delete ${this.#pet.name} for good, with all that it has learned and its files?`, "Delete")) await keeper.remove(this.#pet);
    };
    const [opener, remover] = [button("Open", () => open(keeper, this.#pet)), button("Delete", remove)];
    this.#forClosed = [opener, remover];
    const buttons = html("div", { class: "controls" }, opener, button("Rename", () => rename(keeper, this.#pet)), remover);
    this.root = html("li", {}, html("div", {}, this.#name, this.#about), buttons);
  }

  show(pet: PetSummary, isOpen: boolean, isHeld: boolean): void {
    this.#pet = pet;
    const age = (Date.now() - pet.seenAt) / TICK_MS;
    const where = isOpen ? "here now" : isHeld ? "open in another tab" : `seen ${roughly(Math.max(age, 1))} ago`;
    write(this.#name, pet.name);
    write(this.#about, [pet.title, where].filter(Boolean).join(" · "));
    this.root.ariaCurrent = String(isOpen);
    this.#forClosed.forEach((node) => node.toggleAttribute("disabled", isOpen));
  }
}

function startList(keeper: Keeper): void {
  const rows = new Map<string, Row>();
  let latest = 0;
  const show = async (): Promise<void> => {
    if (!isShown("pets")) return;
    const [mine, stored, isHeld] = [++latest, await keeper.store.list(), await heldPets()];
    if (mine !== latest) return;
    const pets = new Map([...stored, ...(keeper.pet ? [keeper.pet] : [])].map((pet) => [pet.id, pet]));
    for (const [id, row] of rows) if (!pets.has(id) && rows.delete(id)) row.root.remove();
    for (const [id, pet] of pets) {
      const row = rows.get(id) ?? new Row(keeper, pet);
      if (!rows.has(id)) element("kept").append(row.root);
      rows.set(id, row);
      row.show(pet, id === keeper.pet?.id, isHeld(id));
    }
  };
  const refresh = (): void => void attempt(show);
  keeper.store.on("changed", refresh);
  for (const change of ["opened", "edited"] as const) keeper.on(change, refresh);
  for (const change of ["panechange", "focus"]) addEventListener(change, refresh);
}

async function startAdoption(keeper: Keeper, engine: Engine): Promise<void> {
  const kinds = element<HTMLSelectElement>("personality");
  for (const [template, pack] of TEMPLATE_FOLDERS) {
    onClick(`start-${template}`, () => adopt(keeper, { spec: { pack, seed: newSeed() } }, engine.call("template", template).then((files) => inFolder(pack, files))));
  }
  onClick("adopt", () => {
    const { model, isOwn } = kinds.selectedOptions[0]?.dataset ?? {};
    const { pack, flags } = isOwn ? keeper.spec : {};
    // A pack may be renamed, and so may its only personality.
    const choice = kinds.selectedOptions[0]?.parentElement?.childElementCount === 1 ? {} : { model: isOwn && keeper.running?.pet.models.length === 1 ? null : model, personality: kinds.value };
    return adopt(keeper, { spec: { pack, flags, ...choice, seed: newSeed() } }, isOwn ? keeper.pet?.draft.files : undefined);
  });

  const builtIn = await engine.call("models", null);
  let listed = "";
  const list = (): void => {
    const pet = keeper.running?.pet;
    const own = pet && !pet.is_built_in ? pet.models : [];
    if (listed === (listed = JSON.stringify(own))) return;
    const group = (isOwn: boolean) => ({ name, title, personalities }: Model): HTMLElement => {
      const options = personalities.map(([value, text]) => html("option", { value, "data-model": name, "data-is-own": isOwn ? "yes" : "" }, `${text} (${title})`));
      return html("optgroup", { label: isOwn ? `${title}, from the open pet's files` : title }, ...options);
    };
    kinds.replaceChildren(...builtIn.map(group(false)), ...own.map(group(true)));
  };
  keeper.on("pet", list);
  list();
}

export async function startPets(keeper: Keeper, engine: Engine): Promise<void> {
  onClick("back-up", () => downloadBackup(keeper));
  startList(keeper);
  await startAdoption(keeper, engine);
}
