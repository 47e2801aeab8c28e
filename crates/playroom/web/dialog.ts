// Questions that have to be answered before the page goes on.

import { button, html } from "./dom.ts";

/** Resolves to the label of the button that ended it, or to null. The first button is the one that Enter presses. */
function show(content: HTMLElement[], labels: string[], ...more: HTMLElement[]): Promise<string | null> {
  const buttons = labels.map((label, at) => html("button", { value: label, class: at ? "" : "primary" }, label));
  const cancel = button("Cancel", () => dialog.close());
  const dialog = html("dialog", {}, html("form", { method: "dialog" }, ...content, html("div", { class: "controls" }, ...more, ...buttons, cancel)));
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue || null);
    });
  });
}

/** `more` are buttons that leave the question open. */
export async function confirm(question: string, yes: string, ...more: HTMLElement[]): Promise<boolean> {
  return (await show([html("p", {}, question)], [yes], ...more)) !== null;
}

/** `check` says what is wrong with an answer, if anything is. */
export async function askText(question: string, value: string, yes: string, check: (text: string) => string = () => ""): Promise<string | null> {
  const input = html("input", { type: "text", value, required: true, autocapitalize: "off", spellcheck: false });
  const validate = (): void => input.setCustomValidity(input.value.trim() ? check(input.value.trim()) : "Type a name.");
  input.addEventListener("input", validate);
  validate();
  const answered = show([html("label", {}, question, input)], [yes]);
  input.select();
  return (await answered) && input.value.trim();
}
