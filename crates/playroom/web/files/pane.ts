// The buttons that open and download files, and dropping files anywhere on the page.

import type { Files } from "../calls.ts";
import { attempt, element, onClick } from "../dom.ts";
import type { Downloads } from "./downloads.ts";
import type { Opener } from "./opening.ts";
import { readDropped, readFiles } from "./reading.ts";

/** Joins a button to a hidden file input. */
export function onPick(buttonId: string, inputId: string, act: (files: Files) => Promise<void>): void {
  const input = element<HTMLInputElement>(inputId);
  onClick(buttonId, () => input.click());
  input.addEventListener("change", () => void attempt(async () => {
    const picked = [...(input.files ?? [])];
    input.value = "";
    await act(await readFiles(picked));
  }));
}

export function startFiles(opener: Opener, downloads: Downloads): void {
  for (const kind of ["files", "folder"]) onPick(`open-${kind}`, `pick-${kind}`, (files) => opener.open(files));
  for (const kind of ["pet", "pack", "dog"] as const) onClick(`download-${kind}`, () => downloads[kind]());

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
