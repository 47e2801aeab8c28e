// The lanes around the cursor, and the strip of the whole run behind the scrubber.

const AXIS_HEIGHT = 18;
/** Lanes share this height, within limits. */
const LANES = { height: 190, least: 18, most: 36 };
const GAUGE_HEIGHT = 28;
const SHORTEST_SPAN = 5 * SECOND;

/** A file's lane without the arcs that `continue`, so that each bar is one stay in a state. */
function entriesOf({ name, ticks, values, rows }) {
  const entries = new Series(name);
  values.forEach((value, at) => value?.continues || entries.add(ticks[at], value, rows[at]));
  return entries;
}

class Timeline {
  start = 0;
  span = 0;
  #canvas = byId("timeline");
  #palette = readPalette();
  #lanes = [];
  #scale;
  #plays = null;

  constructor() {
    this.span = this.#whole > 3 * MINUTE ? 90 * SECOND : this.#whole;
    onClick("narrow", () => this.zoom(1 / 2));
    onClick("widen", () => this.zoom(2));
    onClick("whole", () => this.zoom(Infinity));
    onDrag(this.#canvas, (x) => x >= this.#scale.left && cursor.seek(this.#scale.tickAt(x)));
    this.#canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#canvas.addEventListener("pointermove", (event) => this.#explain(event));
    addEventListener("themechange", () => {
      this.#palette = readPalette();
      this.#draw();
    });
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
    cursor.watch(() => this.#follow());
  }

  /** A run that goes on has room to grow into. */
  get #whole() {
    return Math.max(record.end, record.leastSpan ?? SHORTEST_SPAN);
  }

  /** Sets the gauges that have a lane. */
  showGauges(gauges) {
    const { events, lessons, personality, mode, posture, action, roles } = record;
    const ages = personality.values.length > 1 ? [personality] : [];
    this.#lanes = [
      { series: events, form: "marks", color: "ink" },
      { series: lessons, form: "marks", color: "good" },
      ...[...ages, mode, posture, action].map((series) => ({ series, form: "bars" })),
      ...roles.map((role) => ({ series: entriesOf(role), form: "bars", isFile: true })),
      ...gauges.map((series) => ({ series, form: "curve", height: GAUGE_HEIGHT })),
    ].filter(({ series }) => series.ticks.length);
    let bottom = AXIS_HEIGHT;
    for (const lane of this.#lanes) {
      lane.height ??= clamp(Math.floor(LANES.height / this.#lanes.length), LANES.least, LANES.most);
      lane.top = bottom;
      bottom += lane.height;
    }
    this.#canvas.style.height = `${bottom + 2}px`;
  }

  /** Marks the times of one action; with null, of none. */
  showPlays(plays) {
    this.#plays = plays;
    this.#draw();
  }

  /** Multiplies the time in view, and keeps one tick where it is. */
  zoom(factor, pivot = cursor.tick) {
    const along = clamp((pivot - this.start) / this.span, 0, 1);
    this.span = clamp(Math.round(this.span * factor), SHORTEST_SPAN, this.#whole);
    this.#scrollTo(pivot - along * this.span);
  }

  #scrollTo(start) {
    this.start = clamp(start, 0, this.#whole - this.span);
    this.#draw();
  }

  #follow() {
    const isInView = cursor.tick >= this.start && cursor.tick <= this.start + this.span;
    this.#scrollTo(isInView ? this.start : cursor.tick - this.span * 0.4);
  }

  #wheel(event) {
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (event.ctrlKey || event.metaKey)
      this.zoom(1.005 ** clamp(event.deltaY, -100, 100), this.#scale.tickAt(event.offsetX));
    else if (isSideways)
      this.#scrollTo(this.start + (event.deltaX / this.#canvas.clientWidth) * this.span);
    else return;
    event.preventDefault();
  }

  /** Names what is under the pointer, for the bars that are too short for their names. */
  #explain({ offsetX, offsetY }) {
    const series = this.#lanes.findLast(({ top }) => top <= offsetY)?.series;
    const at = series ? lastAtMost(series.ticks, this.#scale.tickAt(offsetX + 2)) : -1;
    const value = series?.values[at] ?? null;
    const inFile =
      value?.state === undefined ? null : `${record.files[value.file].name}, state ${stateName(value)}`;
    this.#canvas.title =
      value === null ? "" : `${clock(series.ticks[at])}  ${inFile ?? value.word ?? value}`;
  }

  #nameOf(series) {
    if (record.gauges.includes(series)) return `${series.name} ${series.atTick(cursor.tick)}`;
    if (series.range) return `${series.name} ${series.atCursor(cursor)}`;
    return record.files[series.atRow(cursor.row)?.file]?.name ?? series.name;
  }

  #draw() {
    const gutter = this.#canvas.clientWidth < 500 ? 84 : 104;
    const painter = new Painter(
      this.#canvas,
      this.#palette,
      [this.start, this.start + this.span],
      gutter,
    );
    this.#scale = painter.scale;
    for (const { series, top, height } of this.#lanes) {
      painter.text("muted", this.#nameOf(series), 0, top + height / 2, gutter - 4);
    }
    painter.clip();
    painter.axis(AXIS_HEIGHT);
    const paint = (lane) => painter[lane.form](lane.series, lane.top, lane.height, lane.color);
    this.#lanes.filter(({ form }) => form !== "curve").forEach(paint);
    const actions = this.#lanes.find(({ series }) => series === record.action);
    if (this.#plays && actions) painter.pins(this.#plays, actions.top, actions.height);
    painter.gaps(AXIS_HEIGHT);
    this.#lanes.filter(({ form }) => form === "curve").forEach(paint);
    painter.box("now", painter.scale.x(cursor.tick) - 1, 0, 2, painter.height);
    byId("span").textContent = duration(this.span);
    this.#drawOverview();
  }

  #drawOverview() {
    const painter = new Painter(byId("overview"), this.#palette, [0, record.end], 0, WAKING_TIME);
    const half = painter.height / 2;
    const files = this.#lanes.filter(({ isFile }) => isFile).map(({ series }) => series);
    const ages = [record.personality, record.mode, ...files].find(({ ticks }) => ticks.length > 1);
    painter.bars(ages ?? record.personality, 0, half + 1);
    painter.marks(record.events, half, half, "muted", false);
    if (this.#plays) painter.pins(this.#plays, 0, painter.height);
    const [from, to] = [this.start, this.start + this.span].map((tick) => painter.scale.x(tick));
    painter.pen.strokeStyle = this.#palette.ink;
    if (this.span < this.#whole) painter.pen.strokeRect(from, 0.5, to - from, painter.height - 1);
  }
}
