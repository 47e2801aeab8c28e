// Text reaches the page only as text nodes, so nothing in a user's file is ever markup.

import { Cancelled } from "./engine.ts";

type Attributes = Record<string, string | number | boolean>;
type Child = Node | string;

export function element<Kind extends Element = HTMLElement>(id: string): Kind {
  const found = document.getElementById(id) as Kind | null;
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** Leaves alone an attribute that is as it should be, so that a room in which nothing moves is not painted again. */
export function set<Kind extends Element>(node: Kind, attributes: Attributes): Kind {
  for (const [name, value] of Object.entries(attributes)) if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
  return node;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]): HTMLElementTagNameMap[Tag] {
  const node = set(document.createElement(tag), attributes);
  node.append(...children);
  return node;
}

export function svg(tag: string, attributes: Attributes): SVGElement {
  return set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

export function button(label: string, act: () => unknown, attributes: Attributes = {}): HTMLButtonElement {
  const node = html("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", () => void attempt(act));
  return node;
}

export function onClick(id: string, act: () => unknown): void {
  element(id).addEventListener("click", () => void attempt(act));
}

/** Changes a node's text only if it differs, which spares the layout and screen readers. */
export function write(node: Element, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Shows a message over the page, in place of the last with this `topic`. */
export function notify(topic: string, text: string, ...buttons: HTMLElement[]): void {
  const notices = element("notices");
  notices.querySelector(`[data-topic="${topic}"]`)?.remove();
  if (!text) return;
  const close = button("×", () => notice.remove(), { "aria-label": "Dismiss" });
  const notice = html("div", { class: "notice", "data-topic": topic }, html(/^ +\S/m.test(text) ? "pre" : "p", {}, text), ...buttons, close);
  notices.append(notice);
}

/** Does what the user asked for, and shows the message if it fails. */
export async function attempt(act: () => unknown): Promise<void> {
  try {
    await act();
  } catch (error) {
    if (!(error instanceof Cancelled)) notify("error", error instanceof Error ? error.message : String(error));
  }
}

export function download(name: string, content: string | Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Runs `show` with `value` whenever that differs from last time. Replacing what is under the pointer would swallow its click. */
export function onChange<Value>(show: (value: Value) => void): (value: Value) => void {
  let shown: string | undefined;
  return (value) => {
    const key = JSON.stringify(value);
    if (key !== shown) show(value);
    shown = key;
  };
}
