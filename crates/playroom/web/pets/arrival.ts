// Which pet a visit begins with, and what the page says when a pet is elsewhere, faulty or in danger.

import { confirm } from "../dialog.ts";
import { attempt, button, element, html, notify, onClick, write } from "../dom.ts";
import { downloadBackup } from "../files/downloads.ts";
import { showPane } from "../panes.ts";
import { whenFree } from "./holding.ts";
import { HeldElsewhere, type Keeper } from "./keeper.ts";
import { migrate } from "./migration.ts";
import { rename } from "./pane.ts";
import { type PetSummary, newPet, newSeed } from "./pet.ts";

/** Old enough to walk and to chase the ball, and young enough to grow. */
const FIRST_PERSONALITY = "rumble-child";

/** The pet of this tab outlives a reload here, whatever other tabs have opened since. */
const petOfTab = (): unknown => history.state?.pet;

export async function openFirstPet(keeper: Keeper): Promise<void> {
  const unstored = await migrate(keeper.store);
  const stored = await keeper.store.list();
  const latest = [...stored, ...unstored].sort((one, other) => other.seenAt - one.seenAt)[0];
  const first = stored.find(({ id }) => id === petOfTab()) ?? latest;
  keeper.unstored = unstored;
  if (!first || !stored.includes(first)) {
    await keeper.adopt(unstored.find((pet) => pet === first) ?? newPet({ spec: { personality: FIRST_PERSONALITY, seed: newSeed() } }));
    return;
  }
  try {
    await keeper.open(first);
  } catch (error) {
    if (!(error instanceof HeldElsewhere)) throw error;
    offerToTakeOver(keeper, first);
    // After a reload, the other tab is this one's former self, which is about to go.
    void whenFree(first.id).then(() => (keeper.pet ? undefined : keeper.open(first))).catch(() => {});
  }
}

function showInRoom(text: string, ...buttons: HTMLElement[]): void {
  element("absence").replaceChildren(html("p", {}, text), html("div", { class: "controls" }, ...buttons));
}

function offerToTakeOver(keeper: Keeper, pet: PetSummary): void {
  write(element("pet-name"), pet.name);
  write(element("pet-model"), "open in another tab");
  showInRoom(`${pet.name} is open in another tab.`, button("Take it over", () => keeper.open(pet, true), { class: "primary" }), button("Choose another pet", () => showPane("pets")));
}

export function watchOverPet(keeper: Keeper): void {
  const show = (): void => {
    const { pet, running } = keeper;
    document.body.dataset.pet = running ? "running" : pet ? "faulty" : "none";
    if (!pet) return;
    const model = running?.pet.models.find(({ name }) => name === running.pet.model)?.title ?? "one behavior file";
    write(element("pet-name"), pet.name);
    write(element("pet-model"), running ? `${running.pet.title} · ${model}` : "cannot run yet");
    document.title = `${pet.name} · kennel playroom`;
    if (!running) showInRoom(`${pet.name} cannot run until its files are mended.`, button("Show the error", () => showPane("edit"), { class: "primary" }));
  };
  for (const change of ["pet", "edited"] as const) keeper.on(change, show);
  keeper.on("opened", () => {
    if (keeper.pet) history.replaceState({ pet: keeper.pet.id }, "");
    if (keeper.pet && !keeper.running) void attempt(() => showPane("edit"));
  });
  keeper.on("lost", (pet) => offerToTakeOver(keeper, pet));
  keeper.on("busy", (isBusy) => notify("busy", isBusy ? "Working…" : "", button("Cancel", () => keeper.cancel())));
  onClick("pet-name", () => keeper.pet && rename(keeper, keeper.pet));

  const rescue = (): HTMLElement => button("Download everything", () => downloadBackup(keeper));
  keeper.store.on("failing", (isFailing) => notify("storage", isFailing ? "This browser's storage is refused or full, so what you do now will be gone when the page closes." : "", rescue()));
  keeper.mayDiscard = () => confirm(`${keeper.pet?.name} could not be stored. If you go on, what it has learned lately and your edits will be lost.`, "Go on and lose them", rescue());
  addEventListener("beforeunload", (event) => keeper.store.isFailing && event.preventDefault());
  // Some browsers ask the user, which makes sense only once the page has been used.
  addEventListener("click", () => void navigator.storage?.persist().catch(() => {}), { once: true });
}
