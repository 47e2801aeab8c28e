// Choosing a new dog, and going back to one that is kept.

import { button, element, html, notify, onClick } from "./dom.ts";
import type { Session } from "./session.ts";
import { START_DOG } from "./session.ts";
import { type Keeper, forget, keptPets } from "./storage.ts";
import { TICK_MS, roughly } from "./time.ts";

export const newSeed = (): number => Math.floor(Math.random() * 1_000_000);

export function startPets(session: Session, keeper: Keeper): void {
  const [models, personalities] = [element<HTMLSelectElement>("model"), element<HTMLSelectElement>("personality")];
  const listPersonalities = (): void => {
    const all = session.pet.models.find(({ name }) => name === models.value)?.personalities ?? [];
    personalities.replaceChildren(...all.map(({ name, title }) => new Option(title ?? name, name, false, name === session.scene.personality)));
  };
  const listModels = (): void => {
    element("adopt-form").hidden = !session.pet.models.length;
    models.replaceChildren(...session.pet.models.map(({ name, title }) => new Option(title, name, false, name === session.scene.model)));
    listPersonalities();
  };
  const listKept = (): void => {
    const rows = keptPets().filter(({ key }) => key !== keeper.key).map((pet) => {
      const open = async (): Promise<void> => {
        await keeper.save();
        await keeper.open(pet);
        listKept();
      };
      const remove = (): void => {
        if (confirm(`Delete ${pet.title} for good?`)) forget(pet);
        listKept();
      };
      const age = html("span", { class: "hint" }, `seen ${roughly((Date.now() - pet.savedAt) / TICK_MS)} ago`);
      return html("li", {}, html("b", {}, pet.title), age, button("Open", open), button("Delete", remove));
    });
    element("kept").replaceChildren(...(rows.length ? rows : [html("li", { class: "hint" }, "None but the one that is open.")]));
  };

  models.addEventListener("change", listPersonalities);
  onClick("adopt", async () => {
    await keeper.save();
    const { files, setup } = session.workspace;
    const others = [...files].filter(([path]) => path !== START_DOG && !setup.logs?.includes(path));
    const fresh = { pack: setup.pack, lenient: setup.lenient, model: models.value, personality: personalities.value, seed: newSeed() };
    notify("warnings", (await session.open({ files: new Map(others), setup: fresh })).messages);
    session.isRunning = true;
  });
  session.on("pet", listModels);
  session.on("opened", ({ isSamePet }) => isSamePet || listKept());
  addEventListener("panechange", listKept);
  listModels();
}
