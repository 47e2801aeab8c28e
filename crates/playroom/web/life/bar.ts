import { html, write } from "../dom.ts";

/** A labelled bar whose length glides, so that a change can be seen. */
export class Bar {
  readonly root: HTMLElement;
  readonly #fill = html("i");
  readonly #mark = html("b", { title: "Its instinct", hidden: true });
  readonly #value = html("span", { class: "number" });

  constructor(label: string) {
    this.root = html("div", { class: "bar" }, html("span", { title: label }, label), html("span", { class: "track" }, this.#fill, this.#mark), this.#value);
  }

  show(percent: number, text: string, mark?: number): void {
    this.#fill.style.width = `${percent}%`;
    this.#mark.hidden = mark === undefined;
    this.#mark.style.left = `${mark}%`;
    write(this.#value, text);
  }
}
