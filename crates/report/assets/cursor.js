// The one moment of the run that every view shows.

class Cursor {
  tick = 0;
  /** The last row of the journal that has happened. One tick can have many. */
  row = 0;
  /** Whether it was put on one step, rather than on a time. */
  isOnStep = false;
  #views = [];

  /** Calls `view` after every move. */
  watch(view) {
    this.#views.push(view);
  }

  /** The place of the latest step in `record.steps`, or -1. */
  get step() {
    return lastAtMost(record.steps.rows, this.row);
  }

  /** Each file that the dog has now, with its state and the arc that led there. */
  get cast() {
    return record.roles.map((lane) => lane.atRow(this.row)).filter(Boolean);
  }

  /**
   * Goes to the end of a tick. From one that the page leaves out, it goes on to the next it has,
   * or with -1 back to the last.
   */
  seek(wanted, direction = 1) {
    const tick = clamp(Math.round(wanted), 0, record.end);
    const gap = record.gaps.findLast(([start]) => start < tick);
    const kept = tick < gap?.[1] ? gap[direction < 0 ? 0 : 1] : tick;
    this.#move(kept, lastAtMost(record.ticks, kept), false);
  }

  /** Goes to just after a step; with -1, to before the first. */
  seekStep(wanted) {
    const { rows, ticks } = record.steps;
    const step = Math.max(wanted, -1);
    if (step >= rows.length) return this.seek(record.end);
    const tick = ticks[step] ?? 0;
    const beforeNext = (rows[step + 1] ?? Infinity) - 1;
    this.#move(tick, Math.min(beforeNext, lastAtMost(record.ticks, tick)), step >= 0);
  }

  /** Goes to the next step, or with -1 to the one before. */
  moveBySteps(direction) {
    const isPastStep = this.tick > (record.steps.ticks[this.step] ?? 0);
    this.seekStep(this.step + (direction < 0 && isPastStep ? 0 : direction));
  }

  /** Goes to the next event of the log, or with -1 to the one before. */
  moveByEvents(direction) {
    const { ticks } = record.events;
    const place =
      direction < 0 ? lastAtMost(ticks, this.tick - 1) : lastAtMost(ticks, this.tick) + 1;
    this.seek(ticks[place] ?? direction * Infinity);
  }

  #move(tick, row, isOnStep) {
    Object.assign(this, { tick, row, isOnStep });
    for (const view of this.#views) view();
  }
}

const cursor = new Cursor();
