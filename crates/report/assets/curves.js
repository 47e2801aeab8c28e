// Small curves, one quantity to each, so that none is told from another by its color.

const PLOT = { width: 200, height: 40, margin: 2 };
const GAUGES_AT_FIRST = ["joy", "battery"];
const VALUES_AT_FIRST = 3;
const CHOICES_AT_FIRST = 6;
const CHOICES_AT_A_TIME = 24;

/** A series over a stretch of time, with a line for the cursor. A click moves the cursor. */
function plot(series, period, [low, high], baseline) {
  const { width, height, margin } = PLOT;
  const scale = new Scale(period, [0, width], WAKING_TIME);
  const y = (value) =>
    (height - margin - shareOf(value, [low, high]) * (height - 2 * margin)).toFixed(1);
  const { line, spread } = scale.paths(series, y);
  const needle = svg("path", { class: "needle", d: `M0 0V${height}` });
  const picture = svg(
    "svg",
    {
      class: "plot",
      viewBox: `0 0 ${width} ${height}`,
      preserveAspectRatio: "none",
      "aria-hidden": true,
    },
    svg("path", { class: "area", d: `${line}V${y(baseline)}H0z` }),
    svg("path", { class: "baseline", d: `M0 ${y(baseline)}H${width}` }),
    svg("path", { class: "spread", d: spread }),
    svg("path", { class: "curve", d: line }),
    needle,
  );
  const place = () => needle.setAttribute("transform", `translate(${scale.x(cursor.tick)})`);
  onDrag(picture, (x) => cursor.seek(scale.tickAt((x / picture.clientWidth) * width)));
  cursor.watch(place);
  place();
  return picture;
}

/** The value of a series at the cursor. */
function reading(series, unit = "") {
  const value = span("reading");
  const show = () => (value.textContent = series.atCursor(cursor) + unit);
  cursor.watch(show);
  show();
  return value;
}

function startGauges(timeline) {
  const picked = new Set(record.gauges.filter(({ name }) => GAUGES_AT_FIRST.includes(name)));
  if (!picked.size) record.gauges.slice(0, 2).forEach((gauge) => picked.add(gauge));
  record.values.slice(0, VALUES_AT_FIRST).forEach((value) => picked.add(value));
  const all = [...record.gauges, ...record.values];
  const showPicked = () => timeline.showGauges(all.filter((gauge) => picked.has(gauge)));
  for (const gauge of all) {
    const box = Object.assign(html("input", { type: "checkbox" }), { checked: picked.has(gauge) });
    box.addEventListener("change", () => {
      if (!picked.delete(gauge)) picked.add(gauge);
      showPicked();
    });
    const label = html("label", {}, box, gauge.name, reading(gauge));
    const curve = plot(gauge, [0, record.end], gauge.range ?? [0, 100], 0);
    const ends = gauge.range ? span("hint", gauge.range.join(" to ")) : "";
    byId(gauge.range ? "values" : "gauges").append(
      html("div", { class: "gauge" }, label, curve, ends),
    );
  }
  showPicked();
  for (const hint of document.querySelectorAll(".waking")) hint.hidden = WAKING_TIME === EVEN_TIME;
}

/** Each pattern with its arcs that moved, the one that moved furthest first. */
function trainedChoices() {
  const reach = ({ instinct, weight }) =>
    weight.values.reduce((most, value) => Math.max(most, Math.abs(value - instinct)), 0);
  const choices = record.files.flatMap((file) => {
    const moved = file.arcs.filter(({ weight }) => weight?.values.length > 1);
    const patterns = [
      ...Map.groupBy(moved, ({ pattern, condition }) => `${pattern} ${condition}`).values(),
    ];
    return patterns.map((arcs) => ({ file, arcs, reach: Math.max(...arcs.map(reach)) }));
  });
  return choices.sort((a, b) => b.reach - a.reach);
}

/** From when the dog first had a file until it last did. */
function timeOf(file) {
  const spans = record.roles.flatMap(({ ticks, values }) => {
    const isIt = (value) => value?.file === file.index;
    const first = values.findIndex(isIt);
    return first < 0 ? [] : [ticks[first], ticks[values.findLastIndex(isIt) + 1] ?? record.end];
  });
  return spans.length ? [Math.min(...spans), Math.max(...spans)] : [0, record.end];
}

function choiceCard({ file, arcs, reach }, explorer) {
  const [{ from, condition, index }] = arcs;
  const time = timeOf(file);
  const name = html(
    "button",
    { class: "link", title: "Show it in the graph" },
    `${file.name}, state ${file.nameOf(from)}`,
  );
  name.addEventListener("click", () => {
    explorer.zoomTo(file.index, { state: from, arc: index });
    byId("graph").scrollIntoView({ block: "center" });
  });
  const row = ({ text, instinct, weight }) => [
    html("code", { title: text }, text),
    plot(weight, time, [instinct - reach, instinct + reach], instinct),
    span(
      "number",
      `${instinct}% → `,
      html("b", {}, `${weight.values.at(-1)}%`),
      reading(weight, "%"),
    ),
  ];
  const axis = span(
    "axis",
    time.map((tick) => span("", duration(tick))),
  );
  const header = html("header", {}, name, html("code", {}, `if ${condition}`));
  return html("article", { class: "choice" }, header, arcs.flatMap(row), axis);
}

function startLearning(explorer) {
  const [waiting, list, more] = [trainedChoices(), byId("learning"), byId("more-learning")];
  const add = (count) => {
    list.append(...waiting.splice(0, count).map((choice) => choiceCard(choice, explorer)));
    more.hidden = !waiting.length;
    more.textContent = `Show more (${waiting.length} left)`;
  };
  if (!waiting.length)
    list.append(
      html(
        "p",
        { class: "hint" },
        "No weight moved. Praise or scolding soon after a choice moves one.",
      ),
    );
  onClick("more-learning", () => add(CHOICES_AT_A_TIME));
  add(CHOICES_AT_FIRST);
}
