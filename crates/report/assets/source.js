// One file's text, with each arc's instinct, its weight at the cursor, and its uses.

const COLUMNS = ["instinct", "learned", "taken"];
/** A longer file is shown a part at a time, since a browser takes seconds to lay out more. */
const LINES_AT_A_TIME = 8000;

class Listing {
  root = html("div");
  /** Each line's element, by its number. */
  #lines = new Map();
  /** The arcs whose weight is not always their instinct, each with the cell that shows it. */
  #learners = [];
  #arcsByLine;
  #part = null;

  /** `choose` is called with the arc of a line that is clicked, and `refresh` after turning to another part. */
  constructor(file, choose, refresh) {
    Object.assign(this, { file, choose, refresh });
    this.#arcsByLine = Map.groupBy(file.arcs, ({ line }) => line);
    this.turnTo(1);
  }

  /** Shows the part of the file that has a line. */
  turnTo(line) {
    const part = Math.floor((line - 1) / LINES_AT_A_TIME);
    if (!(part >= 0) || part === this.#part) return;
    [this.#part, this.#lines, this.#learners] = [part, new Map(), []];
    const [before, { source }] = [part * LINES_AT_A_TIME, this.file];
    const lines = source.slice(before, before + LINES_AT_A_TIME);
    const after = source.length - before - lines.length;
    this.root.replaceChildren(
      html("div", { class: "line heading" }, html("code"), this.#figures(COLUMNS)),
      before ? this.#turner(`${grouped(before)} earlier lines`, before) : "",
      html("div", {}, lines.map((text, at) => this.#line(before + at + 1, text))),
      after ? this.#turner(`${grouped(after)} later lines`, before + lines.length + 1) : "",
    );
  }

  /** The number of the line that stands for a `line`, an `arc` or a `state`. */
  numberOf({ state, arc, line }) {
    return line ?? this.file.arcs[arc]?.line ?? this.file.states.get(state)?.lines?.[0];
  }

  /** Gives a class to the lines of a state, and `arcName` to that of one arc. */
  mark(name, arcName, { state, arc }) {
    const [first, last] = this.file.states.get(state)?.lines ?? [1, 0];
    const lines = Array.from({ length: last - first + 1 }, (_, at) => this.#lines.get(first + at));
    markOnly(this.root, name, lines);
    markOnly(this.root, arcName, [this.#lines.get(this.file.arcs[arc]?.line)]);
  }

  lineOf(number) {
    return this.#lines.get(number);
  }

  showWeights(cursor) {
    for (const [{ weight, instinct }, cell] of this.#learners) {
      const learned = weight.atCursor(cursor);
      cell.textContent =
        learned === instinct ? "–" : `${learned > instinct ? "▲" : "▼"}${learned}%`;
    }
  }

  #turner(text, line) {
    const button = html("button", { class: "turner" }, text);
    button.addEventListener("click", () => {
      this.turnTo(line);
      this.refresh(line);
    });
    return button;
  }

  #figures(texts) {
    return span(
      "weights",
      COLUMNS.map((column, place) => span(column, texts[place])),
    );
  }

  #line(number, text) {
    const arcs = this.#arcsByLine.get(number) ?? [];
    const comment = text.includes("//") ? text.indexOf("//") : text.length;
    // What wraps hangs below the start of its line.
    const style = `--indent: ${Math.min(text.search(/\S|$/), 16) + 2}ch`;
    const code = html(
      "code",
      { style },
      text.slice(0, comment),
      span("comment", text.slice(comment)),
    );
    const figures = arcs.map((arc) => {
      const cells = this.#figures([`${arc.instinct}%`, "–", times(arc.uses)]);
      if (arc.weight) this.#learners.push([arc, cells.children[1]]);
      return cells;
    });
    const line = html(
      "div",
      { class: arcs.length ? "line has-arc" : "line" },
      span("number", number),
      code,
      span("arcs", figures),
    );
    if (arcs.length)
      line.addEventListener("click", () => this.choose({ state: arcs[0].from, arc: arcs[0].index }));
    this.#lines.set(number, line);
    return line;
  }
}
