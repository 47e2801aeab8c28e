// From ticks to pixels and back.

/** Off for longer than this, a dog is put away rather than rebooted. */
const LONG_REST = 30 * MINUTE;
/** Long rests together take this share of the room that the rest of the run takes. */
const RESTS_SHARE = 0.1;

/** The piecewise linear map that takes each of the sorted numbers `from` to that of `to`. */
function through(from, to) {
  return (value) => {
    const at = clamp(lastAtMost(from, value), 0, from.length - 2);
    return to[at] + (value - from[at]) * ((to[at + 1] - to[at]) / (from[at + 1] - from[at]) || 0);
  };
}

/** Time that is plain, and time with the nights cut short, or they would be most of a life. */
const EVEN_TIME = { toPlace: (tick) => tick, toTick: (place) => place };
const WAKING_TIME = (() => {
  const { ticks, values } = record.mode;
  const periods = ticks.map((tick, at) => [tick, ticks[at + 1] ?? record.end]);
  const rests = periods.filter(
    ([from, to], at) => values[at]?.word === "off" && to - from > LONG_REST,
  );
  // A page with no play button follows a live run, whose rests are not known yet.
  if (!rests.length || !byId("play")) return EVEN_TIME;
  const waking = rests.reduce((time, [from, to]) => time - (to - from), record.end);
  const kept = clamp(Math.round((waking * RESTS_SHARE) / rests.length), SECOND, LONG_REST);
  const [knots, places] = [[0], [0]];
  for (const [from, to] of [...rests, [record.end + 1, record.end + 1 + kept]]) {
    const place = places.at(-1) + from - knots.at(-1);
    knots.push(from, to);
    places.push(place, place + kept);
  }
  return { toPlace: through(knots, places), toTick: through(places, knots) };
})();

/** How far up a range a number is, from 0 to 1. It works in halves, since a value can be as large as a number can. */
function shareOf(value, [low, high]) {
  return low === high ? 0.5 : clamp((value / 2 - low / 2) / (high / 2 - low / 2), 0, 1);
}

/** A stretch of time, laid out from `left` to `right`. */
class Scale {
  constructor([start, end], [left, right], time = EVEN_TIME) {
    Object.assign(this, { start, end, left, right, time });
    this.origin = time.toPlace(start);
    this.ratio = Math.max(right - left, 1) / Math.max(time.toPlace(end) - this.origin, 1);
  }

  x(tick) {
    return this.left + (this.time.toPlace(tick) - this.origin) * this.ratio;
  }

  tickAt(x) {
    return this.time.toTick(this.origin + (x - this.left) / this.ratio);
  }

  /** Calls `visit` with both edges of each value in view, and skips those that share a pixel. */
  each({ ticks, values }, visit) {
    for (let at = Math.max(0, lastAtMost(ticks, this.start - 1)); ticks[at] <= this.end;) {
      const from = this.x(ticks[at]);
      const next = Math.max(at + 1, lastAtMost(ticks, this.tickAt(Math.floor(from) + 1)));
      visit(from, this.x(ticks[next] ?? Math.max(record.end, 1)), values[at], at, next);
      at = next;
    }
  }

  /**
   * SVG path data for a series of numbers. Where several fall within one pixel, the `line` has
   * their mean, and `spread` a stroke from the least to the most.
   */
  paths({ ticks, values }, y) {
    let [line, spread] = ["", ""];
    this.each({ ticks, values }, (from, to, _, at, next) => {
      let [low, high, mean] = [Infinity, -Infinity, 0];
      for (let place = at; place < next; place++) {
        low = Math.min(low, values[place]);
        high = Math.max(high, values[place]);
        mean += values[place] / (next - at);
      }
      const [left, right] = [from, to].map((x) =>
        clamp(x, this.left - 1, this.right + 1).toFixed(1),
      );
      line += `${line ? "L" : "M"}${left} ${y(mean)}H${right}`;
      if (low < high) spread += `M${left} ${y(low)}V${y(high)}`;
    });
    return { line, spread };
  }
}
