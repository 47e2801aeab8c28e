// Paints series on a canvas. The work is bounded by the pixels, however much time is in view.

const TINTS = ["tint-0", "tint-1", "tint-2", "tint-3", "tint-4", "tint-5"];
const COLORS = ["ink", "muted", "line", "wash", "card", "accent", "now", "good", ...TINTS];
const AXIS_STEPS = [1, 2, 5, 10, 20, 30]
  .flatMap((count) => [count * SECOND, count * MINUTE])
  .concat([1, 2, 3, 6, 12].map((count) => count * HOUR))
  .sort((a, b) => a - b);

/** The style sheet's colors, as the present theme has them. */
function readPalette() {
  const probe = document.body.appendChild(html("span"));
  const read = (name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  };
  const palette = Object.fromEntries(COLORS.map(read));
  probe.remove();
  return palette;
}

/** Tints only tell neighbors apart: whatever has room is also named. */
function tintOf({ word, state, rank }) {
  return state === 0 || word === "off" || word === "paused" ? "line" : TINTS[rank % TINTS.length];
}

/** One frame of a canvas. It shows the ticks of `period`, right of `left`. */
class Painter {
  constructor(canvas, palette, period, left, time) {
    const { clientWidth, clientHeight } = canvas;
    canvas.width = clientWidth * devicePixelRatio;
    canvas.height = clientHeight * devicePixelRatio;
    this.pen = canvas.getContext("2d");
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
    this.pen.textBaseline = "middle";
    this.letterWidth = this.pen.measureText("0").width;
    this.palette = palette;
    this.height = clientHeight;
    this.scale = new Scale(period, [left, clientWidth - 1], time);
  }

  box(color, x, y, width, height) {
    this.pen.fillStyle = this.palette[color];
    this.pen.fillRect(x, y, width, height);
  }

  /** Writes as much of `text` as `room` allows, unless that is next to nothing. */
  text(color, text, x, y, room = Infinity) {
    const fits = Math.floor(room / this.letterWidth);
    if (text.length > fits && fits < 4) return;
    this.pen.fillStyle = this.palette[color];
    this.pen.fillText(text.length > fits ? `${text.slice(0, fits - 1)}…` : text, x, y + 0.5);
  }

  /** From here on, nothing is painted over the lanes' names. */
  clip() {
    const { left, right } = this.scale;
    this.pen.rect(left, 0, right - left + 1, this.height);
    this.pen.clip();
  }

  axis(height) {
    const { start, end, right, ratio } = this.scale;
    const least = 80 / ratio;
    const step = AXIS_STEPS.find((step) => step >= least) ?? Math.ceil(least / DAY) * DAY;
    for (let tick = Math.ceil(start / step) * step; tick <= end; tick += step) {
      const x = Math.round(this.scale.x(tick));
      const label = step >= DAY ? `day ${tick / DAY + 1}` : clock(tick).slice(0, -2);
      this.box("wash", x, height / 4, 1, this.height);
      if (x + label.length * this.letterWidth < right) this.text("muted", label, x + 3, height / 2);
    }
  }

  /** A bar for each word or state, and a thin line for a file that is not active. */
  bars(series, top, height) {
    this.scale.each(series, (from, to, value) => {
      if (!value) return;
      const [left, width] = this.#visible(from, to);
      if (value.active === false) return this.box("line", left, top + height / 2 - 1, width, 1);
      this.box(
        tintOf(value),
        left,
        top + 1,
        width > 3 ? width - 1 : Math.max(width, 1),
        height - 2,
      );
      this.text("ink", String(value.word ?? stateName(value)), left + 2, top + height / 2, width - 4);
    });
  }

  /** A stroke for each moment, with its name if that fits before the next. */
  marks(series, top, height, color, isNamed = true) {
    this.scale.each(series, (from, to, name) => {
      this.box(color, Math.round(from), top + 2, isNamed ? 2 : 1, height - 4);
      if (isNamed) this.text("ink", name, from + 5, top + height / 2, to - from - 7);
    });
  }

  /** A stroke with a head for each moment, which stands out from bars and from other strokes. */
  pins(series, top, height) {
    this.scale.each(series, (from) => {
      this.box("accent", Math.round(from) - 1, top, 2, height);
      this.box("accent", Math.round(from) - 3, top, 6, 4);
    });
  }

  /** A gauge from 0 to 100, or a value within its range. */
  curve(series, top, height) {
    const bottom = top + height - 2;
    const y = (value) => bottom - shareOf(value, series.range ?? [0, 100]) * (height - 5);
    const paths = this.scale.paths(series, y);
    this.box("line", this.scale.left, bottom, this.scale.right, 1);
    this.pen.lineWidth = 1.5;
    for (const [path, color] of [
      [paths.spread, "tint-0"],
      [paths.line, "accent"],
    ]) {
      this.pen.strokeStyle = this.palette[color];
      this.pen.stroke(new Path2D(path));
    }
  }

  /** Covers the times that the page leaves out, where they are wide enough to see. */
  gaps(top) {
    for (const [start, end] of record.gaps) {
      const [from, width] = this.#visible(this.scale.x(start), this.scale.x(end));
      if (width < 4) continue;
      this.box("wash", from, top, width, this.height);
      this.text("muted", "left out", from + 4, top + 10, width - 8);
    }
  }

  /** The left edge and the width, in whole pixels, of what is in view between two edges. */
  #visible(from, to) {
    const left = Math.round(Math.max(from, this.scale.left));
    return [left, Math.round(Math.min(to, this.scale.right)) - left];
  }
}
