// Which file the graph and the source show, and what is marked in them.

const LEGEND =
  "Thicker is more used, and dashed was never taken. Drag to pan, ctrl-scroll to zoom, click for the source.";
/** How many steps back the file that last did something visible is looked for. */
const LOOK_BACK = 60;
/** With more states or arcs, a whole graph has its labels far from their states. */
const LARGE = { states: 60, arcs: 300 };

class Explorer {
  viewport = new Viewport(byId("graph"), byId("stage"));
  /** The file on show, with its graph and its listing. */
  shown = null;
  /** What a click or the search points at in that file, or null. */
  chosen = null;
  #built = new Map();
  #nearby = byId("nearby");
  #follow = byId("follow");
  /** A button for each role, with the file that has it now. */
  #chips;

  constructor() {
    this.#listFiles();
    byId("file").addEventListener("change", ({ target }) => this.pin(Number(target.value)));
    this.#follow.addEventListener("change", () => this.chooseNothing());
    this.#nearby.addEventListener("change", () => {
      this.shown.isNearby = this.#nearby.checked;
      this.#update();
      this.#center();
    });
    onClick("zoom-in", () => this.viewport.zoom(1.3));
    onClick("zoom-out", () => this.viewport.zoom(1 / 1.3));
    onClick("fit", () => this.viewport.fit());
    let room;
    new ResizeObserver(() => {
      // The card also changes size when its hints wrap, which is no reason to move the graph.
      const { clientWidth, clientHeight } = byId("graph");
      if (room === (room = `${clientWidth} ${clientHeight}`)) return;
      this.viewport.reset(this.shown.graph.layout.size);
      this.#center();
      this.#update();
    }).observe(byId("graph").parentNode);
    cursor.watch(() => this.#update());
  }

  /** Takes up a `record` that has changed. With the same files, the view stays as it is. */
  reload(hasNewFiles) {
    const { file, graph, isNearby } = this.shown;
    const [transform, top] = [this.viewport.save(), byId("source").scrollTop];
    const index = hasNewFiles ? record.files.findLastIndex(({ name }) => name === file.name) : file.index;
    this.#built.clear();
    this.shown = null;
    if (hasNewFiles) {
      this.#listFiles();
      this.chosen = null;
    }
    this.#show(Math.max(index, 0));
    if (!hasNewFiles) {
      this.shown.isNearby = this.#nearby.checked = isNearby;
      this.#draw(this.chosen ?? { state: graph.layout.focus });
      this.viewport.restore(transform);
      byId("source").scrollTop = top;
    }
    this.#update();
    dispatchEvent(new Event("recordchange"));
  }

  #listFiles() {
    const options = record.files.map(({ index, name }) => html("option", { value: index }, name));
    byId("file").replaceChildren(...options);
    byId("cast").replaceChildren();
    this.#chips = record.roles.map((_, place) => this.#chip(place));
    byId("cast").hidden = byId("file").hidden = record.files.length < 2;
  }

  /** Stays with one file, whatever the cursor does. */
  pin(file) {
    this.choose(file, null);
  }

  /** Points at a `state` of a file, and perhaps at an `arc` or a `line` of it. */
  choose(file, target) {
    this.#follow.checked = false;
    this.#show(file);
    this.#setChosen(target);
    if (target) this.#reveal([this.shown.graph.boxOf(target)], this.shown.listing.numberOf(target));
  }

  /** As `choose`, and puts it in the middle of the graph at a size that can be read. */
  zoomTo(file, target) {
    this.choose(file, target);
    this.#center();
  }

  chooseNothing() {
    this.#setChosen(null);
  }

  #setChosen(target) {
    this.chosen = target;
    if (target) this.shown.listing.turnTo(this.shown.listing.numberOf(target));
    this.#update();
    dispatchEvent(new Event("choicechange"));
  }

  /** The state of a neighborhood comes first, so that an arc at its edge does not push it out of view. */
  #center() {
    const { graph } = this.shown;
    const boxes = [{ state: graph.layout.focus }, this.chosen ?? {}].map((it) => graph.boxOf(it));
    const [first, second] = boxes.filter(Boolean);
    if (first) this.viewport.center(first);
    if (second) this.viewport.reveal(second);
  }

  #chip(place) {
    const chip = byId("cast").appendChild(html("button"));
    chip.addEventListener("click", () => this.pin(record.roles[place].atRow(cursor.row).file));
    return chip;
  }

  #show(index) {
    if (this.shown?.file.index === index) return;
    const file = record.files[index];
    if (!this.#built.has(index)) {
      const choose = (target) => this.choose(index, target);
      const listing = new Listing(file, choose, (line) => {
        this.#follow.checked = false;
        this.#update();
        this.#reveal([], line);
        dispatchEvent(new Event("viewchange"));
      });
      const isLarge = file.states.size > LARGE.states || file.arcs.length > LARGE.arcs;
      this.#built.set(index, { file, listing, choose, isNearby: isLarge || !file.layout });
    }
    this.shown = this.#built.get(index);
    byId("file").value = index;
    byId("source").replaceChildren(this.shown.listing.root);
    Object.assign(this.#nearby, { checked: this.shown.isNearby, disabled: !file.layout });
  }

  /** Puts the whole graph on the stage, or else the neighborhood of `state` with `arc` in it. */
  #draw({ state, arc }) {
    const { shown } = this;
    const { file, graph, choose } = shown;
    const focus = state ?? graph?.layout.focus ?? file.states.keys().next().value;
    if (!shown.isNearby) shown.graph = shown.whole ??= new Graph(file, file.layout, choose);
    else if (graph?.layout.focus !== focus || (arc !== undefined && !graph.hasArc(arc)))
      shown.graph = new Graph(file, layoutAround(file.states.get(focus), file.nameOf, arc), choose);
    if (shown.graph.root.isConnected) return;
    const hadFocus = byId("stage").contains(document.activeElement);
    byId("stage").replaceChildren(shown.graph.root);
    if (hadFocus)
      shown.graph.root.querySelector(`[data-state="${focus}"]`)?.focus({ preventScroll: true });
    byId("legend").textContent = legendOf(shown.graph);
    this.viewport.reset(shown.graph.layout.size);
    this.#center();
    dispatchEvent(new Event("viewchange"));
  }

  /** The file of the step at the cursor; between steps, the last that did something visible. */
  #leadingFile(cast) {
    const recent = record.steps.values.slice(Math.max(0, cursor.step - LOOK_BACK), cursor.step + 1);
    const isPresent = (index) => cast.some(({ file }) => file === index);
    const leads = ({ arc, says: [tone] }, place) =>
      isPresent(arc?.[0]) && (tone !== "faint" || (cursor.isOnStep && place === recent.length - 1));
    const busiest = cast.map(({ file }) => record.files[file]).sort((a, b) => b.uses - a.uses)[0];
    return recent.findLast(leads)?.arc[0] ?? busiest?.index ?? 0;
  }

  #update() {
    const { cast } = cursor;
    if (this.#follow.checked || !this.shown) this.#show(this.#leadingFile(cast));
    const { file, listing } = this.shown;
    const now = cast.find((seat) => seat.file === file.index);
    const [state, arc] = [now?.state, now?.arc?.[1]];
    const chosen = this.chosen ?? {};
    this.#draw(this.chosen ?? { state, arc });
    const { graph } = this.shown;
    const line = listing.numberOf({ state, arc });
    if (this.#follow.checked) listing.turnTo(line);
    graph.mark("current", [state], [arc]);
    graph.mark("chosen", chosen.arc === undefined ? [chosen.state] : [], [chosen.arc]);
    listing.mark("current", "latest", { state, arc });
    listing.mark("chosen", "chosen-arc", chosen);
    listing.showWeights(cursor);
    // The state comes last, in case there is no room for both.
    if (this.#follow.checked) this.#reveal([graph.boxOf({ arc }), graph.boxOf({ state })], line);
    byId("selection").textContent = `${file.name} ${describe(now)}`;
    this.#updateChips();
  }

  #updateChips() {
    record.roles.forEach((lane, place) => {
      const [chip, now] = [this.#chips[place], lane.atRow(cursor.row)];
      chip.hidden = !now;
      if (!now) return;
      // Replacing what is under the pointer in every frame would swallow clicks.
      if (chip.dataset.key !== now.key)
        chip.replaceChildren(record.files[now.file].name, " ", html("b", {}, stateName(now)));
      chip.dataset.key = now.key;
      chip.classList.toggle("inactive", !now.active);
      chip.setAttribute("aria-pressed", now.file === this.shown.file.index);
    });
  }

  #reveal(boxes, number) {
    const line = this.shown.listing.lineOf(number);
    for (const box of boxes.filter(Boolean)) this.viewport.reveal(box);
    const pane = byId("source");
    const depth = (line?.offsetTop - pane.scrollTop) / pane.clientHeight;
    if (depth < 0.1 || depth > 0.75) scrollPane(pane, line, 0.35);
  }
}

const stateName = ({ file, state }) => record.files[file].nameOf(state);

function describe(now) {
  if (!now) return "is not one of the dog's files at this time";
  return `is in state ${stateName(now)}${now.active ? "" : ", not active"}`;
}

function legendOf({ file, layout: { focus, hidden } }) {
  if (focus === undefined) return LEGEND;
  const more = ["lead here", "can follow"].map(
    (verb, side) => hidden[side] && `${grouped(hidden[side])} more ${verb}.`,
  );
  const what = `State ${file.nameOf(focus)} and its neighbors, of ${grouped(file.states.size)} states.`;
  return [what, ...more, "Click one to go there."].filter(Boolean).join(" ");
}
