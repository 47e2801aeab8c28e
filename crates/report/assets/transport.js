// Play, step and scrub: the bar at the top, the keys, and the time in the page's address.

/** Playing skips a silence that would take longer than this to watch. */
const LONGEST_WAIT_SECONDS = 4;

class Transport {
  /** The pending animation frame, while it plays. */
  #frame = null;
  #bookmarking;
  /** Whether the focus was last moved by a click, rather than by Tab. */
  #wasClicked = false;

  constructor(timeline) {
    const scrub = byId("scrub");
    scrub.max = Math.ceil(WAKING_TIME.toPlace(record.end));
    scrub.addEventListener("input", () => cursor.seek(WAKING_TIME.toTick(scrub.valueAsNumber)));
    const overview = byId("overview");
    onDrag(overview, (x) =>
      cursor.seek(WAKING_TIME.toTick(clamp(x / overview.clientWidth, 0, 1) * scrub.max)),
    );
    if (WAKING_TIME !== EVEN_TIME) scrub.title = "Long times switched off are drawn short.";
    onClick("play", () => this.#toggle());
    onClick("back", () => this.#step(-1));
    onClick("forward", () => this.#step(1));
    addEventListener("keydown", (event) => this.#press(event, timeline));
    addEventListener("pointerdown", () => (this.#wasClicked = true));
    addEventListener("hashchange", () => this.openBookmark());
    cursor.watch(() => this.#show());
  }

  /** Goes to the tick of `#t=1234`, to its second step with `&step=2`, or else to the start. */
  openBookmark() {
    // The page itself writes ticks with commas, so people copy them so.
    const address = location.hash.replace(/,|%2C/gi, "");
    const [tick, place] = /^#t=(\d+)(?:&step=(\d+))?$/.exec(address)?.slice(1).map(Number) ?? [0, 0];
    const step = lastAtMost(record.steps.ticks, tick - 1) + place;
    if ((record.steps.ticks[step] ?? (step < 0 ? 0 : null)) === tick) cursor.seekStep(step);
    else cursor.seek(tick);
  }

  #bookmark() {
    const { tick, step, isOnStep } = cursor;
    const place = step - lastAtMost(record.steps.ticks, tick - 1);
    const needsStep = isOnStep || record.steps.ticks[step + 1] === tick;
    return needsStep ? `#t=${tick}&step=${place}` : `#t=${tick}`;
  }

  #show() {
    const { tick } = cursor;
    const day = record.end > 2 * DAY ? `day ${Math.floor(tick / DAY) + 1}, ` : "";
    byId("clock").textContent = clock(tick);
    byId("tick").textContent = `${day}tick ${grouped(tick)}`;
    byId("scrub").value = WAKING_TIME.toPlace(tick);
    byId("scrub").setAttribute("aria-valuetext", clock(tick));
    // Browsers limit how often a page may change its address.
    clearTimeout(this.#bookmarking);
    if (location.protocol === "about:" || !(tick || cursor.isOnStep || location.hash)) return;
    this.#bookmarking = setTimeout(() => history.replaceState(null, "", this.#bookmark()), 500);
  }

  #press(event, timeline) {
    const { key, shiftKey, target } = event;
    if (key === "Tab") this.#wasClicked = false;
    // Space presses a control only for someone who came to it by keyboard.
    const isForControl =
      key === " "
        ? !this.#wasClicked && target.matches("button, input[type=checkbox], select, summary")
        : target.matches("select");
    const isTyping = target.matches("input[type=search]");
    if (isTyping || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === " " && this.#wasClicked) target.blur();
    const move = (direction) => (shiftKey ? cursor.moveByEvents(direction) : this.#step(direction));
    const act = {
      " ": () => this.#toggle(),
      ArrowLeft: () => move(-1),
      ArrowRight: () => move(1),
      ",": () => cursor.seek(cursor.tick - timeline.span / 4, -1),
      ".": () => cursor.seek(cursor.tick + timeline.span / 4),
      Home: () => cursor.seekStep(-1),
      End: () => cursor.seek(record.end),
      "+": () => timeline.zoom(1 / 2),
      "=": () => timeline.zoom(1 / 2),
      "-": () => timeline.zoom(2),
      "/": () => byId("search").focus(),
    }[key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  #step(direction) {
    if (this.#frame !== null) this.#toggle();
    cursor.moveBySteps(direction);
  }

  #toggle() {
    const starts = this.#frame === null;
    byId("play").setAttribute("aria-pressed", starts);
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    if (!starts) return;
    if (cursor.tick >= record.end) cursor.seekStep(-1);
    this.#play(performance.now(), 0);
  }

  /** `owed` is the part of a tick that earlier frames have left over. */
  #play(then, owed) {
    this.#frame = requestAnimationFrame((now) => {
      const ticksPerSecond = byId("speed").value * SECOND;
      const due = owed + (clamp(now - then, 0, 250) / 1000) * ticksPerSecond;
      const next = record.ticks[cursor.row + 1] ?? record.end;
      const afterSilence = next - cursor.tick > LONGEST_WAIT_SECONDS * ticksPerSecond;
      if (due >= 1)
        cursor.seek(afterSilence ? next - ticksPerSecond : cursor.tick + Math.floor(due));
      if (cursor.tick >= record.end) this.#toggle();
      else this.#play(now, due % 1);
    });
  }
}
