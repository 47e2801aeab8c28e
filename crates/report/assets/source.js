// One file's text, with each arc's instinct, its weight at the cursor, and its uses.

const COLUMNS = ["instinct", "learned", "taken"];

class Listing {
  /** Each line's element, by its number. */
  #lines = new Map();
  /** The arcs whose weight is not always their instinct, each with the cell that shows it. */
  #learners = [];

  constructor(file) {
    this.file = file;
    const arcs = Map.groupBy(Object.values(file.arcs), ({ line }) => line);
    const heading = html("div", { class: "line heading" }, html("code"), this.#figures(COLUMNS));
    this.root = html(
      "div",
      {},
      heading,
      file.source.map((line) => this.#line(line, arcs.get(line[0]))),
    );
  }

  /** Gives a class to the lines of a state, and `arcName` to that of one arc. Returns the line to show. */
  mark(name, arcName, { state, arc }) {
    const [first, last] = this.file.states.find(({ id }) => id === state)?.lines ?? [];
    const lines = [...this.#lines].filter(([number]) => number >= first && number <= last);
    const ofArc = this.#lines.get(this.file.arcs[arc]?.line);
    markOnly(
      this.root,
      name,
      lines.map(([, line]) => line),
    );
    markOnly(this.root, arcName, [ofArc]);
    return ofArc ?? lines[0]?.[1];
  }

  lineOf(number) {
    return this.#lines.get(number);
  }

  showWeights(tick) {
    for (const [{ weight, instinct }, cell] of this.#learners) {
      const learned = weight.atTick(tick);
      cell.textContent =
        learned === instinct ? "–" : `${learned > instinct ? "▲" : "▼"}${learned}%`;
    }
  }

  #figures(texts) {
    return span(
      "weights",
      COLUMNS.map((column, place) => span(column, texts[place])),
    );
  }

  #line([number, text], arcs = []) {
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
      if (arc.learned) this.#learners.push([arc, cells.children[1]]);
      return cells;
    });
    const follows = this.#lines.has(number - 1) || !this.#lines.size;
    const line = html(
      "div",
      { class: follows ? "line" : "line skips" },
      span("number", number),
      code,
      span("arcs", figures),
    );
    this.#lines.set(number, line);
    return line;
  }
}
