// Starts the engine, joins the parts of the page to the keeper, and opens the pet that was here last.

import { Care } from "./care.ts";
import { Clock } from "./clock.ts";
import { attempt, element, notify } from "./dom.ts";
import { EditorPane } from "./editor/pane.ts";
import { Engine } from "./engine.ts";
import { Downloads } from "./files/downloads.ts";
import { Opener } from "./files/opening.ts";
import { startFiles } from "./files/pane.ts";
import { Workspace } from "./files/workspace.ts";
import { startLife } from "./life/pane.ts";
import { startMind } from "./mind/pane.ts";
import { addPane, showPane } from "./panes.ts";
import { openFirstPet, watchOverPet } from "./pets/arrival.ts";
import { Keeper } from "./pets/keeper.ts";
import { startPets } from "./pets/pane.ts";
import { Store } from "./pets/store.ts";
import { startRoom } from "./room/room.ts";

async function main(): Promise<void> {
  const packed = element("engine");
  const [engine, store] = await Promise.all([Engine.load(packed.textContent ?? ""), Store.open()]);
  packed.remove();
  const keeper = new Keeper(engine, store);
  const workspace = await Workspace.start(keeper, engine);
  // What needs no running pet is asked of another worker, so that it waits for no long command.
  const helper = engine.another();
  const clock = new Clock(keeper);
  const care = new Care(keeper, clock);
  watchOverPet(keeper);
  startRoom(keeper, clock, care);
  startLife(keeper, care);

  let editor: EditorPane | undefined;
  addPane("life", "Life");
  addPane("mind", "Mind", () => startMind(keeper, clock));
  addPane("edit", "Edit", () => (editor = new EditorPane(keeper, clock, workspace, engine)).start());
  addPane("files", "Files");
  addPane("pets", "Pets", () => startPets(keeper, helper));
  const edit = (path: string): Promise<void> => showPane("edit").then(() => editor?.open(path));
  startFiles(new Opener(keeper, helper, workspace, edit), new Downloads(keeper, workspace));
  let isNew = false;
  keeper.on("opened", () => {
    notify("warnings", "");
    isNew = true;
  });
  // The editor says what holds of the edited files.
  keeper.on("tried", (result) => result && !(result instanceof Error) && notify("warnings", ""));
  keeper.on("answer", ({ warnings }) => {
    if (isNew) notify("warnings", warnings.trim());
    isNew = false;
  });

  await showPane("life");
  await attempt(() => openFirstPet(keeper));
  document.body.dataset.alive = String(Math.round(performance.now()));
}

void attempt(main);
