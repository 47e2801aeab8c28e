// A layout of one state: the arcs that enter it on the left, and those that leave it on the right.
// It has the form of a whole file's layout, and takes the sizes of its boxes from kennel's.
/* global usesOf */
/* exported layoutAround */

const LABEL_LINE_HEIGHT = 15;
const CHARACTER_WIDTH = 7.32;
const STATE_HEIGHT = 30;
const NEARBY = {
  edgesIn: 7,
  edgesOut: 12,
  lines: 12,
  characters: 48,
  gap: 36,
  spacing: 8,
  margin: 16,
};

/** @typedef {{ index: number, from: number, to: number, label: string, uses: number }} Arc */
/** @typedef {[x: number, y: number, width: number, height: number]} Rect */

/** @type {(name: number | string) => number} */
const nameWidth = (name) => Math.ceil(String(name).length * CHARACTER_WIDTH) + 32;
/** @type {(boxes: { width: number }[]) => number} */
const widest = (boxes) => Math.max(0, ...boxes.map(({ width }) => width));

/**
 * The arcs between two states, with the lines and the size of their label.
 * @param {Arc[]} arcs
 * @param {number} [wanted] An arc that must have a line of its own.
 */
function labelled(arcs, wanted) {
  const isLong = arcs.length > NEARBY.lines;
  const ordered = isLong
    ? arcs.toSorted((a, b) => (b.index === wanted) - (a.index === wanted))
    : arcs;
  const lines = ordered
    .slice(0, isLong ? NEARBY.lines - 1 : undefined)
    .map(({ label }) =>
      label.length > NEARBY.characters ? `${label.slice(0, NEARBY.characters)}…` : label,
    );
  if (isLong) lines.push(`… and ${arcs.length - lines.length} more`);
  return {
    from: arcs[0].from,
    to: arcs[0].to,
    arcs: ordered.map(({ index }) => index),
    lines,
    width: Math.ceil(Math.max(...lines.map(({ length }) => length)) * CHARACTER_WIDTH) + 8,
    height: lines.length * LABEL_LINE_HEIGHT + 4,
  };
}

/**
 * One side's edges, in the order of the file: that of the `wanted` arc and the most used, up to `most`.
 * @param {Arc[]} arcs
 * @param {"from" | "to"} end Which end of an arc is the neighbor.
 * @param {number} most
 * @param {(id: number) => number} stateWidth
 * @param {number} [wanted]
 */
function sideOf(arcs, end, most, stateWidth, wanted) {
  const groups = [
    ...Map.groupBy(
      arcs.filter(({ from, to }) => from !== to),
      (arc) => arc[end],
    ).values(),
  ];
  const rank = (group) =>
    group.some(({ index }) => index === wanted) ? Number.MAX_VALUE : usesOf(group);
  const kept = new Set(groups.toSorted((a, b) => rank(b) - rank(a)).slice(0, most));
  const edges = groups.filter((group) => kept.has(group)).map((group) => labelled(group, wanted));
  const rows = edges.map(({ height }) => Math.max(height, STATE_HEIGHT) + NEARBY.spacing);
  return {
    edges,
    rows,
    height: rows.reduce((sum, row) => sum + row, 0),
    labelWidth: widest(edges),
    stateWidth: Math.max(0, ...edges.map((edge) => stateWidth(edge[end]))),
    hidden: groups.length - edges.length,
  };
}

/** @type {(from: number[], to: number[]) => string} */
const curveTo = ([x1, y1], [x2, y2]) =>
  `C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;

/**
 * @param {{ id: number, entering: Arc[], leaving: Arc[] }} state
 * @param {(id: number) => number | string} nameOf
 * @param {number} [wanted] An arc that must be drawn, however many the state has.
 */
function layoutAround({ id, entering, leaving }, nameOf, wanted) {
  const stateWidth = (/** @type {number} */ id) => nameWidth(nameOf(id));
  const { gap, margin } = NEARBY;
  const before = sideOf(entering, "from", NEARBY.edgesIn, stateWidth, wanted);
  const after = sideOf(leaving, "to", NEARBY.edgesOut, stateWidth, wanted);
  const looping = leaving.filter(({ to }) => to === id);
  const loop = looping.length ? labelled(looping, wanted) : null;

  const reach = (side) => (side.edges.length ? side.stateWidth + side.labelWidth + 2 * gap : 0);
  const core = Math.max(stateWidth(id), loop?.width ?? 0) / 2;
  const below = Math.max(before.height, after.height, STATE_HEIGHT) / 2;
  const above = Math.max(below, loop ? loop.height + gap + STATE_HEIGHT / 2 : 0);
  const [x, y] = [margin + reach(before) + core, margin + above];

  const [states, edges] = [[], []];
  /** @type {(x: number, y: number, width: number, height: number) => Rect} */
  const around = (x, y, width, height) => [x - width / 2, y - height / 2, width, height];
  const addState = (id, x, y) =>
    states.push({ id, rect: around(x, y, stateWidth(id), STATE_HEIGHT) });
  const addEdge = ({ lines, width, height, ...edge }, x, y, path) => {
    const rect = around(x, y, width, height);
    const label = lines.map((text, line) => [
      rect[0] + 4,
      rect[1] + 13 + line * LABEL_LINE_HEIGHT,
      text,
    ]);
    edges.push({ ...edge, rect, label, path });
  };

  for (const [side, sign, end] of [
    [before, -1, "from"],
    [after, 1, "to"],
  ]) {
    const out = (distance) => x + sign * distance;
    let top = y - side.height / 2;
    side.edges.forEach((edge, place) => {
      const row = top + side.rows[place] / 2;
      top += side.rows[place];
      const start = core + 2 * gap + side.labelWidth;
      // From the state outward. The edges fan out along its side, so that their arrows stay apart.
      const port = y + ((row - y) / side.height) * (STATE_HEIGHT - 8);
      const points = [
        [out(stateWidth(id) / 2), port],
        [out(core), port],
        [out(core + gap), row],
        [out(start), row],
      ];
      if (sign < 0) points.reverse();
      const path = points
        .slice(1)
        .map((point, at) => curveTo(points[at], point))
        .join("");
      addEdge(edge, out(core + gap + edge.width / 2), row, `M${points[0].join(" ")}${path}`);
      addState(edge[end], out(start + stateWidth(edge[end]) / 2), row);
    });
  }
  if (loop) {
    const [top, label] = [y - STATE_HEIGHT / 2, y - STATE_HEIGHT / 2 - gap - loop.height / 2];
    addEdge(loop, x, label, `M${x - 10} ${top}V${label}H${x + 10}V${top}`);
  }
  addState(id, x, y);
  const size = [x + core + reach(after) + margin, y + below + margin];
  return { size, states, edges, focus: id, hidden: [before.hidden, after.hidden] };
}
