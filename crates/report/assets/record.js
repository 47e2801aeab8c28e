// What the engine recorded, unpacked for looking up. Nothing here works out what a dog would do.

/** Reads what `Packed` in embed.rs writes. */
function unpack(text) {
  const digits = new Uint8Array(128);
  [..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"].forEach(
    (digit, value) => (digits[digit.charCodeAt(0)] = value),
  );
  const numbers = new Float64Array(text.length);
  let count = 0;
  for (let at = 0, scale = 1; at < text.length; at++) {
    const digit = digits[text.charCodeAt(at)];
    numbers[count] += (digit % 32) * scale;
    scale = digit < 32 ? 1 : scale * 32;
    if (digit < 32) count++;
  }
  return numbers.subarray(0, count);
}

/** Values over time, each of which holds until the next. Those of the journal also have rows. */
class Series {
  ticks = [];
  rows = [];
  values = [];

  constructor(name) {
    this.name = name;
  }

  add(tick, value, row) {
    this.ticks.push(tick);
    this.values.push(value);
    if (row !== undefined) this.rows.push(row);
  }

  /** Before the first value, that one. */
  atTick(tick) {
    return this.values[Math.max(0, lastAtMost(this.ticks, tick))];
  }

  /** As `atTick`, but without what comes later in the cursor's own tick. */
  atCursor({ tick, row }) {
    let at = lastAtMost(this.ticks, tick);
    while (this.rows[at] > row) at--;
    return this.values[Math.max(0, at)];
  }

  atRow(row) {
    return this.values[lastAtMost(this.rows, row)] ?? null;
  }
}

/** Gives what a lane shows a `key` to compare, its `rank` by first appearance, and its step's `arc`. */
function annotate(notes, laneCount) {
  const ranks = Array.from({ length: laneCount }, () => new Map());
  for (const { sets = [], arc, says, continues } of notes) {
    for (const [lane, value] of sets.filter(([, value]) => value)) {
      const name = value.word ?? value.state;
      if (!ranks[lane].has(name)) ranks[lane].set(name, ranks[lane].size);
      Object.assign(value, { key: JSON.stringify(value), rank: ranks[lane].get(name), arc });
      Object.assign(value, { isFromStep: Boolean(says), continues });
    }
  }
}

function readJournal({ end, lanes: names, rows, notes, gaps }) {
  const lanes = names.map((name) => new Series(name));
  const [events, lessons, steps] = ["events", "lessons", "steps"].map((name) => new Series(name));
  annotate(notes, lanes.length);
  const numbers = unpack(rows);
  const ticks = new Float64Array(numbers.length / 2);
  // A life has half a million rows, so what each note does is worked out once.
  const effects = notes.map(({ event, says, sets = [] }, place) => [
    ...(event ? [{ series: events, value: event }] : []),
    ...(says ? [{ series: steps, value: notes[place] }] : []),
    ...(says?.[0] === "lesson" ? [{ series: lessons, value: says[4] }] : []),
    // Each stretch repeats what the lanes show, in case the one before it is left out.
    ...sets.map(([lane, value]) => ({ series: lanes[lane], value, mayRepeat: !says })),
  ]);
  for (let row = 0, tick = 0; row < ticks.length; row++) {
    ticks[row] = tick += numbers[2 * row];
    for (const { series, value, mayRepeat } of effects[numbers[2 * row + 1]]) {
      if (!mayRepeat || series.values.at(-1)?.key !== value?.key) series.add(tick, value, row);
    }
  }
  const [personality, mode, posture, action, ...roles] = lanes;
  return { end, gaps, ticks, events, lessons, steps, personality, mode, posture, action, roles };
}

function readGauges({ names, changes }) {
  const gauges = names.map((name) => new Series(name));
  const numbers = unpack(changes);
  for (let at = 0, tick = 0; at < numbers.length;) {
    tick += numbers[at++];
    for (const gauge of gauges) {
      const code = numbers[at++];
      const change = code % 2 ? -(code + 1) / 2 : code / 2;
      if (change || !gauge.values.length) gauge.add(tick, (gauge.values.at(-1) ?? 0) + change);
    }
  }
  return gauges;
}

/** `rowTicks` has the tick of each row of the journal. */
function readWeight(learned, rowTicks) {
  const weight = new Series();
  for (const [tick, rowInTick, value] of learned) {
    const [first, last] = [lastAtMost(rowTicks, tick - 1) + 1, lastAtMost(rowTicks, tick)];
    weight.add(tick, value, Math.min(first + rowInTick, last));
  }
  return weight;
}

/** A pet's value, with the `range` that its curve is drawn in. The last digits of a sum of decimals are noise. */
function readValue({ name, changes }, rowTicks) {
  const rounded = changes.map(([tick, row, value]) => [tick, row, Number(value.toPrecision(15))]);
  const series = readWeight(rounded, rowTicks);
  const ends = [Math.min, Math.max].map((pick) => series.values.reduce((a, b) => pick(a, b)));
  return Object.assign(series, { name, range: ends });
}

const usesOf = (arcs) => arcs.reduce((sum, { uses }) => sum + uses, 0);

/** Reads what `FileView` in files.rs writes. `layout` is null if the file is too large for one. */
function readFile({ name, source, names, trained, ...packed }, index, layout, rowTicks) {
  const states = new Map(
    packed.states.map(([id, lines]) => [id, { id, lines, leaving: [], entering: [] }]),
  );
  const arcs = packed.arcs.map(([from, to, line, pattern, label, action, instinct, uses], at) => {
    const arc = { index: at, from, to, line, pattern, label, action, instinct, uses };
    if (trained[at]) {
      const { condition, text, learned } = trained[at];
      Object.assign(arc, { condition, text, weight: readWeight(learned, rowTicks) });
    }
    states.get(from).leaving.push(arc);
    states.get(to).entering.push(arc);
    return arc;
  });
  const nameOf = (id) => names[id] ?? id;
  return { name, index, source, nameOf, states, arcs, layout, uses: usesOf(arcs) };
}

function readRecord({ timeline, samples, files, layouts }) {
  const journal = readJournal(timeline);
  return {
    ...journal,
    version: "",
    gauges: readGauges(samples),
    values: samples.values.map((value) => readValue(value, journal.ticks)),
    files: files.map((file, index) => readFile(file, index, layouts[index], journal.ticks)),
  };
}

const embedded = (name) => JSON.parse(byId(`${name}-data`).textContent);
const record = readRecord({
  timeline: embedded("timeline"),
  samples: embedded("samples"),
  files: embedded("files"),
  layouts: embedded("layouts"),
});
