// The buttons that open and download files, and dropping files anywhere on the page.

import { attempt, element, onClick } from "../dom.ts";
import type { Session } from "../session.ts";
import { type Keeper, downloadDog } from "../storage.ts";
import { downloadPack, downloadSession } from "./downloads.ts";
import { Opener } from "./opening.ts";
import { readDropped, readFiles } from "./reading.ts";

export function startFiles(session: Session, keeper: Keeper, edit: (path: string) => Promise<void>): void {
  const opener = new Opener(session, keeper, edit);
  for (const kind of ["files", "folder"]) {
    const input = element<HTMLInputElement>(`pick-${kind}`);
    onClick(`open-${kind}`, () => input.click());
    input.addEventListener("change", () => void attempt(async () => {
      const picked = [...(input.files ?? [])];
      input.value = "";
      await opener.open(await readFiles(picked));
    }));
  }
  for (const name of ["built-in", "cat", "starter"]) onClick(`start-${name}`, () => opener.template(name));

  onClick("download-pack", () => downloadPack(session));
  onClick("download-dog", () => downloadDog(session));
  onClick("download-log", () => downloadSession(session, "log"));
  onClick("download-scenario", () => downloadSession(session, "scenario"));

  const showTarget = (isShown: boolean): unknown => document.body.classList.toggle("dropping", isShown);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    showTarget(true);
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || showTarget(false));
  addEventListener("drop", (event) => {
    const transfer = event.dataTransfer;
    showTarget(false);
    if (!transfer?.types.includes("Files")) return;
    event.preventDefault();
    void attempt(async () => opener.open(await readDropped(transfer)));
  });
}
