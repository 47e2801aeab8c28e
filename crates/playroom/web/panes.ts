// The tabs beside the room. Each is built when it is first opened, so the first screen is quick.

import { button, element, html } from "./dom.ts";

interface Pane {
  tab: HTMLButtonElement;
  root: HTMLElement;
  start: (() => unknown) | null;
}

const panes = new Map<string, Pane>();

/** Adds a tab. Its content is the element `#pane-NAME`, which is made if the page has none. */
export function addPane(name: string, label: string, start: (root: HTMLElement) => unknown): void {
  const id = `pane-${name}`;
  const root = document.getElementById(id) ?? element("panes").appendChild(html("div", { id, class: "pane" }));
  const tab = button(label, () => showPane(name), { id: `tab-${name}`, "aria-controls": id, "aria-pressed": false });
  root.hidden = true;
  element("tabs").append(tab);
  panes.set(name, { tab, root, start: () => start(root) });
}

export async function showPane(name: string): Promise<void> {
  document.body.dataset.pane = name;
  for (const [other, { tab, root }] of panes) {
    tab.setAttribute("aria-pressed", String(other === name));
    root.hidden = other !== name;
  }
  const pane = panes.get(name);
  const start = pane?.start;
  if (pane) pane.start = null;
  await start?.();
  dispatchEvent(new Event("panechange"));
}

export function isShown(name: string): boolean {
  return document.body.dataset.pane === name;
}
