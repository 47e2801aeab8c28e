// One file's state graph, or a part of it, at the places that a layout gives.

const THICKEST_EDGE = 5.5;
/** A thick line stops this far short, or it would blunt its arrowhead. */
const ARROW_TIP = 8;

const rectAt = ([x, y, width, height], attributes) =>
  svg("rect", { x, y, width, height, ...attributes });

class Graph {
  /** Each state with its element, by its number. */
  #states = new Map();
  /** Each arc's edge with its path, and its own line of the label, by its place in the file. */
  #arcs = new Map();

  /** `choose` is called with what a click points at: a `state`, and perhaps one `arc` of it. */
  constructor(file, layout, choose) {
    Object.assign(this, { file, layout, choose });
    const counted = layout.edges.map((edge) => ({
      ...edge,
      uses: usesOf(edge.arcs.map((arc) => file.arcs[arc])),
    }));
    this.mostUses = Math.max(1, ...counted.map(({ uses }) => uses));
    const edges = counted.sort((a, b) => a.uses - b.uses).map((edge) => this.#edge(edge));
    const states = layout.states.map(({ id, rect }) => {
      const { lines, leaving, entering } = file.states.get(id);
      return this.#state({ id, rect, lines }, usesOf(leaving) + usesOf(entering) > 0);
    });
    this.root = svg(
      "g",
      {},
      edges.map(([path]) => path),
      edges.map(([, label]) => label),
      states,
    );
  }

  /** Gives a class to these states and arcs, and to no others. */
  mark(name, states, arcs) {
    const ofArcs = arcs.map((arc) => this.#arcs.get(arc)).flatMap((arc) => [arc?.path, arc?.line]);
    markOnly(this.root, name, [...states.map((state) => this.#states.get(state)?.node), ...ofArcs]);
  }

  /** The box of an arc's label, or else of a state, if that is drawn. */
  boxOf({ state, arc }) {
    return (this.#arcs.get(arc)?.edge ?? this.#states.get(state)?.state)?.rect;
  }

  hasArc(arc) {
    return this.#arcs.has(arc);
  }

  #clickable(node, target) {
    node.addEventListener("click", () => this.choose(target));
    return node;
  }

  #state(state, isVisited) {
    const [x, y, width, height] = state.rect;
    const kind = `state${isVisited ? "" : " unvisited"}${state.lines ? "" : " undefined"}`;
    const title = `State ${this.file.nameOf(state.id)}${state.lines ? "" : ", which the file does not define"}`;
    const node = svg(
      "g",
      { class: kind, "data-state": state.id, tabindex: 0, role: "button" },
      svg("title", {}, title),
      rectAt([x - 4, y - 4, width + 8, height + 8], { class: "ring", rx: 13 }),
      rectAt(state.rect, { class: "box", rx: 9 }),
      svg("text", { x: x + width / 2, y: y + height / 2 }, this.file.nameOf(state.id)),
    );
    node.addEventListener(
      "keydown",
      ({ key }) => key === "Enter" && this.choose({ state: state.id }),
    );
    this.#states.set(state.id, { state, node });
    return this.#clickable(node, { state: state.id });
  }

  #edge(edge) {
    const thickness = 1 + (THICKEST_EDGE - 1) * Math.sqrt(edge.uses / this.mostUses);
    const unvisited = edge.uses ? "" : " unvisited";
    const path = svg(
      "path",
      { class: `edge${unvisited}`, d: edge.path, "stroke-width": thickness },
      svg("title", {}, `${[edge.from, edge.to].map(this.file.nameOf).join(" → ")}: ${times(edge.uses)}`),
    );
    if (edge.uses)
      path.setAttribute(
        "stroke-dasharray",
        `${path.getTotalLength() - ARROW_TIP} ${2 * ARROW_TIP}`,
      );
    // The last line of a long label stands for all the arcs that have none.
    const arcsOf = (place) =>
      edge.arcs.slice(place, place + 1 < edge.label.length ? place + 1 : undefined);
    const lines = edge.label.map((text, place) => {
      const line = this.#line(edge, text, arcsOf(place));
      for (const arc of arcsOf(place)) this.#arcs.set(arc, { edge, path, line });
      return line;
    });
    const label = svg(
      "g",
      { class: `label${unvisited}` },
      rectAt(edge.rect, { class: "box", rx: 4 }),
      lines,
    );
    return [this.#clickable(path, { state: edge.from, arc: edge.arcs[0] }), label];
  }

  #line(edge, [x, y, text], arcs) {
    const uses = arcs.reduce((sum, arc) => sum + this.file.arcs[arc].uses, 0);
    const [left, , width] = edge.rect;
    const band = (share, kind) =>
      rectAt([left + 1, y - 11.5, (width - 2) * share, LABEL_LINE_HEIGHT], { class: kind, rx: 2 });
    const line = svg(
      "g",
      { class: uses ? "arc" : "arc unvisited", "data-arc": arcs[0] },
      svg("title", {}, `${text}: ${times(uses)}`),
      band(uses / this.mostUses, "use"),
      band(1, "ring"),
      svg("text", { x, y }, text),
    );
    return this.#clickable(line, { state: edge.from, arc: arcs[0] });
  }
}
