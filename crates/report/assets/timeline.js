// The lanes around the cursor, and the strip of the whole run behind the scrubber.

const AXIS_HEIGHT = 18;
const LANE_HEIGHT = 18;
const GAUGE_HEIGHT = 28;
const SHORTEST_SPAN = 5 * SECOND;

class Timeline {
  start = 0;
  span = 0;
  #whole = Math.max(record.end, SHORTEST_SPAN);
  #canvas = byId("timeline");
  #palette = readPalette();
  #lanes = [];

  constructor() {
    this.span = this.#whole > 3 * MINUTE ? 90 * SECOND : this.#whole;
    onClick("narrow", () => this.zoom(1 / 2));
    onClick("widen", () => this.zoom(2));
    onClick("whole", () => this.zoom(Infinity));
    onDrag(this.#canvas, (x) => x >= this.#gutter && cursor.seek(this.#tickAt(x)));
    this.#canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#canvas.addEventListener("pointermove", (event) => this.#explain(event));
    addEventListener("themechange", () => {
      this.#palette = readPalette();
      this.#draw();
    });
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
    cursor.watch(() => this.#follow());
  }

  /** Sets the gauges that have a lane. */
  showGauges(gauges) {
    const { events, lessons, personality, mode, posture, action, roles } = record;
    const lane = (paint, height) => (series) => ({ series, paint, height });
    const marks = (color) => lane((painter, ...place) => painter.marks(...place, color), LANE_HEIGHT);
    const bars = lane((painter, ...place) => painter.bars(...place), LANE_HEIGHT);
    const curve = lane((painter, ...place) => painter.curve(...place), GAUGE_HEIGHT);
    const words = [...(personality.values.length > 1 ? [personality] : []), mode, posture];
    const lanes = [marks("ink")(events), marks("good")(lessons), ...[...words, action, ...roles].map(bars)];
    this.#lanes = [...lanes, ...gauges.map(curve)].filter(({ series }) => series.ticks.length);
    const bottom = this.#lanes.reduce((top, lane) => (lane.top = top) + lane.height, AXIS_HEIGHT);
    this.#canvas.style.height = `${bottom + 2}px`;
  }

  /** Multiplies the time in view, and keeps one tick where it is. */
  zoom(factor, pivot = cursor.tick) {
    const along = clamp((pivot - this.start) / this.span, 0, 1);
    this.span = clamp(Math.round(this.span * factor), SHORTEST_SPAN, this.#whole);
    this.#scrollTo(pivot - along * this.span);
  }

  get #gutter() {
    return this.#canvas.clientWidth < 500 ? 84 : 104;
  }

  #tickAt(x) {
    return this.start + ((x - this.#gutter) / (this.#canvas.clientWidth - this.#gutter)) * this.span;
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
    if (event.ctrlKey || event.metaKey) this.zoom(1.005 ** clamp(event.deltaY, -100, 100), this.#tickAt(event.offsetX));
    else if (isSideways) this.#scrollTo(this.start + (event.deltaX / this.#canvas.clientWidth) * this.span);
    else return;
    event.preventDefault();
  }

  /** Names what is under the pointer, for the bars that are too short for their names. */
  #explain({ offsetX, offsetY }) {
    const series = this.#lanes.findLast(({ top }) => top <= offsetY)?.series;
    const at = series ? lastAtMost(series.ticks, this.#tickAt(offsetX + 2)) : -1;
    const value = series?.values[at] ?? null;
    const inFile = value?.state === undefined ? null : `${record.files[value.file].name}, state ${value.state}`;
    this.#canvas.title = value === null ? "" : `${clock(series.ticks[at])}  ${inFile ?? value.word ?? value}`;
  }

  #nameOf(series) {
    if (record.gauges.includes(series)) return `${series.name} ${series.atTick(cursor.tick)}`;
    return record.files[series.atRow(cursor.row)?.file]?.name ?? series.name;
  }

  #draw() {
    const { start, span } = this;
    const painter = new Painter(this.#canvas, this.#palette, { start, span, left: this.#gutter });
    for (const { series, top, height } of this.#lanes) {
      painter.text("muted", this.#nameOf(series), 0, top + height / 2, this.#gutter - 4);
    }
    painter.clip();
    painter.axis(AXIS_HEIGHT);
    const paint = ({ series, top, height, paint }) => paint(painter, series, top, height);
    const isGauge = ({ series }) => record.gauges.includes(series);
    this.#lanes.filter((lane) => !isGauge(lane)).forEach(paint);
    painter.gaps(AXIS_HEIGHT);
    this.#lanes.filter(isGauge).forEach(paint);
    painter.box("now", painter.x(cursor.tick) - 1, 0, 2, painter.height);
    byId("span").textContent = duration(span);
    this.#drawOverview();
  }

  #drawOverview() {
    const painter = new Painter(byId("overview"), this.#palette, { start: 0, span: Math.max(record.end, 1), left: 0 });
    const half = painter.height / 2;
    const ages = [record.personality, record.mode, record.action].find(({ ticks }) => ticks.length > 1);
    painter.bars(ages ?? record.personality, 0, half + 1);
    painter.marks(record.events, half, half, "muted", false);
    const [from, to] = [painter.x(this.start), painter.x(this.start + this.span)];
    painter.pen.strokeStyle = this.#palette.ink;
    if (this.span < this.#whole) painter.pen.strokeRect(from, 0.5, to - from, painter.height - 1);
  }
}
