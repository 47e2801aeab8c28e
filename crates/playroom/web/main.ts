// Starts the engine, opens the pet that was here last, and joins the parts of the page to it.

import { startCare } from "./care.ts";
import { attempt, button, element, notify, onClick, set, write } from "./dom.ts";
import { EditorPane } from "./editor/pane.ts";
import { Engine } from "./engine.ts";
import { startFiles } from "./files/pane.ts";
import { startMind } from "./mind.ts";
import { addPane, showPane } from "./panes.ts";
import { newSeed, startPets } from "./pets.ts";
import { startRoom } from "./room/room.ts";
import { Session } from "./session.ts";
import { startStatus } from "./status.ts";
import { Keeper, keptPets } from "./storage.ts";
import { clockText } from "./time.ts";

/** Old enough to walk and to chase the ball, and young enough to grow. */
const FIRST_PERSONALITY = "rumble-child";

function startClock(session: Session): void {
  onClick("run", () => (session.isRunning = !session.isRunning));
  const speed = element<HTMLSelectElement>("pace");
  speed.addEventListener("change", () => (session.speed = Number(speed.value)));
  session.on("running", (isRunning) => {
    set(element("run"), { "aria-label": isRunning ? "Pause" : "Go on", "data-running": isRunning });
  });
  session.on("answer", ({ scene }) => write(element("time"), clockText(scene.tick)));
  session.on("pet", ({ title, models }) => {
    write(element("pet-name"), title);
    write(element("pet-model"), models.find(({ name }) => name === session.scene.model)?.title ?? "one behavior file");
  });
  session.on("busy", (isBusy) => notify("busy", isBusy ? "Working…" : "", button("Cancel", () => session.cancel())));
}

async function main(): Promise<void> {
  const packed = element("engine");
  const session = new Session(await Engine.load(packed.textContent ?? ""));
  packed.remove();
  const keeper = new Keeper(session);
  startClock(session);
  startCare(session);
  startStatus(session);
  startRoom(session);

  const [last] = keptPets();
  if (last) await attempt(() => keeper.open(last));
  if (!session.workspace) await session.open({ files: new Map(), setup: { personality: FIRST_PERSONALITY, seed: newSeed() } });

  addPane("life", "Life", () => {});
  addPane("mind", "Mind", () => startMind(session));
  let editor: EditorPane | undefined;
  addPane("edit", "Edit", () => (editor = new EditorPane(session)).start());
  addPane("files", "Files", () => {});
  startFiles(session, keeper, (path) => showPane("edit").then(() => editor?.open(path)));
  addPane("pets", "Pets", () => startPets(session, keeper));
  await showPane("life");
  session.isRunning = true;
  document.body.dataset.alive = String(Math.round(performance.now()));
}

void attempt(main);
