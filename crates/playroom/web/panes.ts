// The tabs beside the room. Each is built when it is first opened, so the first screen is quick.

import { button, element } from "./dom.ts";

interface Pane {
  tab: HTMLButtonElement;
  root: HTMLElement;
  start?: () => unknown;
  started?: unknown;
}

const panes = new Map<string, Pane>();

/** Adds a tab. Its content is the element `#pane-NAME`. */
export function addPane(name: string, label: string, start?: () => unknown): void {
  const id = `pane-${name}`;
  const root = element(id);
  const tab = button(label, () => showPane(name), { id: `tab-${name}`, "aria-controls": id, "aria-pressed": false });
  root.hidden = true;
  element("tabs").append(tab);
  panes.set(name, { tab, root, start });
}

export async function showPane(name: string): Promise<void> {
  document.body.dataset.pane = name;
  for (const [other, { tab, root }] of panes) {
    tab.setAttribute("aria-pressed", String(other === name));
    root.hidden = other !== name;
  }
  const pane = panes.get(name);
  if (pane) await (pane.started ??= Promise.resolve(pane.start?.()));
  dispatchEvent(new Event("panechange"));
}

export function isShown(name: string): boolean {
  return document.body.dataset.pane === name;
}
