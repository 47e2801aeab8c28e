// Small helpers. Text reaches the page only as text nodes, so nothing in a user's file is ever markup.

const SECOND = 10;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const byId = (id) => document.getElementById(id);
const onClick = (id, act) => byId(id).addEventListener("click", act);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const grouped = (number) => number.toLocaleString("en-US");
const times = (count) => (count ? `${grouped(count)}×` : "never");

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("graph").namespaceURI, tag), attributes, children);
const span = (kind, ...children) => html("span", { class: kind }, ...children);

/** Takes a class from whatever has it below `root`, and gives it to `nodes`. */
function markOnly(root, name, nodes) {
  for (const node of root.querySelectorAll(`.${name}`)) node.classList.remove(name);
  for (const node of nodes) node?.classList.add(name);
}

/** Scrolls a pane, and not the page, so that `node` stands at a fraction of its height. */
function scrollPane(pane, node, fraction) {
  pane.scrollTop = node.offsetTop - pane.clientHeight * fraction;
}

/** The place of the last of some sorted numbers that is at most `limit`, or -1. */
function lastAtMost(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** `HH:MM:SS.f`, as in kennel's traces. */
function clock(tick) {
  const part = (unit, wrap) => String(Math.floor(tick / unit) % wrap).padStart(2, "0");
  return `${part(HOUR, Infinity)}:${part(MINUTE, 60)}:${part(SECOND, 60)}.${tick % SECOND}`;
}

/** A length of time, in its two largest units. */
function duration(ticks) {
  const units = [
    [DAY, "d"],
    [HOUR, "h"],
    [MINUTE, "m"],
    [SECOND, "s"],
  ];
  const first = units.findIndex(([unit]) => ticks >= unit);
  if (first < 0) return `${ticks / SECOND}s`;
  const [[large, name], [small, smallName] = [Infinity]] = units.slice(first);
  const rest = Math.floor((ticks % large) / small);
  return `${Math.floor(ticks / large)}${name}${rest ? rest + smallName : ""}`;
}

/** A finger that moves less than this is tapping. */
const TAP_SLACK = 10;

/** Whether a finger has set off sideways. Otherwise it may have come to scroll the page. */
const isSideways = ([right, down]) => Math.abs(right) > Math.max(TAP_SLACK, Math.abs(down));

/** Calls `act` with how far along an element the pointer is, in pixels, while it is held down. */
function onDrag(node, act) {
  const report = (event) => act(event.clientX - node.getBoundingClientRect().left);
  let [start, isDragging] = [null, false];
  const travel = ({ clientX, clientY }) => [clientX - start.clientX, clientY - start.clientY];
  node.addEventListener("pointerdown", (event) => {
    node.setPointerCapture(event.pointerId);
    [start, isDragging] = [event, event.pointerType !== "touch"];
    if (isDragging) report(event);
  });
  node.addEventListener("pointermove", (event) => {
    if (!node.hasPointerCapture(event.pointerId)) return;
    isDragging ||= isSideways(travel(event));
    if (isDragging) report(event);
  });
  node.addEventListener("pointerup", (event) => {
    if (!node.hasPointerCapture(event.pointerId)) return;
    if (isDragging || Math.hypot(...travel(event)) < TAP_SLACK) report(event);
  });
}
