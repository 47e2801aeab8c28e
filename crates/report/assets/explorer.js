// Which file the graph and the source show, and what is marked in them.

const LEGEND =
  "Thicker is more used, and dashed was never taken. Drag to pan, ctrl-scroll to zoom, click for the source.";
/** How many steps back the file that last did something visible is looked for. */
const LOOK_BACK = 60;

class Explorer {
  viewport = new Viewport(byId("graph"), byId("stage"));
  /** The file on show, with its graph and its listing. */
  shown = null;
  #built = new Map();
  #follow = byId("follow");
  /** A button for each role, with the file that has it now. */
  #chips = record.roles.map((lane) => this.#chip(lane));

  constructor() {
    const options = record.files.map(({ index, name }) => html("option", { value: index }, name));
    fill(byId("file"), {}, options).addEventListener("change", ({ target }) =>
      this.pin(Number(target.value)),
    );
    byId("cast").hidden = byId("file").hidden = record.files.length < 2;
    this.#follow.addEventListener("change", () => this.#update());
    onClick("zoom-in", () => this.viewport.zoom(1.3));
    onClick("zoom-out", () => this.viewport.zoom(1 / 1.3));
    onClick("fit", () => this.viewport.fit());
    new ResizeObserver(() => {
      this.viewport.reset(this.shown.file.size);
      this.#update();
    }).observe(byId("graph").parentNode);
    cursor.watch(() => this.#update());
  }

  /** Stays with one file, whatever the cursor does. */
  pin(file) {
    this.#follow.checked = false;
    this.#show(file);
    this.#update();
  }

  /** Points at a `state` of a file, and perhaps at an `arc` or a `line` of it. */
  choose(file, target) {
    this.pin(file);
    const { graph, listing } = this.shown;
    const line = listing.mark("chosen", "chosen-arc", target);
    graph.mark("chosen", target.arc === undefined ? [target.state] : [], [target.arc]);
    this.#reveal([graph.boxOf(target)], listing.lineOf(target.line) ?? line);
  }

  #chip(lane) {
    const chip = byId("cast").appendChild(html("button"));
    chip.addEventListener("click", () => this.pin(lane.atRow(cursor.row).file));
    return chip;
  }

  #show(index) {
    if (this.shown?.file.index === index) return;
    const file = record.files[index];
    if (!this.#built.has(index)) {
      const graph = new Graph(file, (target) => this.choose(index, target));
      this.#built.set(index, { file, graph, listing: new Listing(file) });
    }
    this.shown = this.#built.get(index);
    byId("file").value = index;
    byId("stage").replaceChildren(this.shown.graph.root);
    byId("source").replaceChildren(this.shown.listing.root);
    byId("legend").textContent = file.omission ?? LEGEND;
    this.viewport.reset(file.size);
    dispatchEvent(new Event("filechange"));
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
    const { file, graph, listing } = this.shown;
    const now = cast.find((seat) => seat.file === file.index);
    const [state, arc] = [now?.state, now?.arc?.[1]];
    graph.mark("current", [state], [arc]);
    const line = listing.mark("current", "latest", { state, arc });
    listing.showWeights(cursor.tick);
    if (this.#follow.checked) {
      listing.mark("chosen", "chosen-arc", {});
      graph.mark("chosen", [], []);
      // The state comes last, in case there is no room for both.
      this.#reveal([graph.boxOf({ arc }), graph.boxOf({ state })], line);
    }
    byId("selection").textContent = `${file.name} ${describe(now, graph)}`;
    this.#updateChips();
  }

  #updateChips() {
    record.roles.forEach((lane, place) => {
      const [chip, now] = [this.#chips[place], lane.atRow(cursor.row)];
      chip.hidden = !now;
      if (!now) return;
      // Replacing what is under the pointer in every frame would swallow clicks.
      if (chip.dataset.key !== now.key)
        chip.replaceChildren(record.files[now.file].name, " ", html("b", {}, now.state));
      chip.dataset.key = now.key;
      chip.classList.toggle("inactive", !now.active);
      chip.setAttribute("aria-pressed", now.file === this.shown.file.index);
    });
  }

  #reveal(boxes, line) {
    for (const box of boxes.filter(Boolean)) this.viewport.reveal(box);
    const pane = byId("source");
    const depth = (line?.offsetTop - pane.scrollTop) / pane.clientHeight;
    if (depth < 0.1 || depth > 0.75) scrollPane(pane, line, 0.35);
  }
}

function describe(now, graph) {
  if (!now) return "is not one of the dog's files at this time";
  const remarks = [!now.active && "not active", !graph.boxOf({ state: now.state }) && "not drawn"];
  return [`is in state ${now.state}`, ...remarks].filter(Boolean).join(", ");
}
