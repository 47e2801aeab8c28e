// Finds states, events, actions and comments in all the files. Enter goes from one to the next.

/** Each match as what `Explorer.choose` takes. A number is a state, and anything else is text. */
function matchesIn(file, query) {
  const number = /^(?:state\s*)?(\d+)$/.exec(query)?.[1];
  if (number) return file.states.has(Number(number)) ? [{ state: Number(number) }] : [];
  const named = [...file.states.keys()].find((id) => query === `state ${file.nameOf(id)}`);
  if (named !== undefined) return [{ state: named }];
  const lines = file.source.flatMap((text, at) => (text.toLowerCase().includes(query) ? [at + 1] : []));
  if (!lines.length) return [];
  const arcs = Map.groupBy(file.arcs, ({ line }) => line);
  const patterns = Map.groupBy(file.arcs, ({ pattern }) => pattern);
  const states = [...file.states.values()].filter(({ lines }) => lines);
  const ends = states.sort((a, b) => a.lines[1] - b.lines[1]).map(({ lines }) => lines[1]);
  return lines.map((line) => {
    const arc = (arcs.get(line) ?? patterns.get(line))?.[0];
    if (arc) return { state: arc.from, arc: arc.index, line };
    return { state: states[lastAtMost(ends, line - 1) + 1]?.id, line };
  });
}

function startSearch(explorer) {
  const box = byId("search");
  let [matches, place] = [[], 0];

  const highlight = () => {
    const { file, graph, listing } = explorer.shown;
    const here = matches.filter((match) => match.file === file.index);
    const states = here.filter(({ arc }) => arc === undefined).map(({ state }) => state);
    graph.mark(
      "match",
      states,
      here.map(({ arc }) => arc),
    );
    markOnly(
      listing.root,
      "match",
      here.map(({ line }) => listing.lineOf(line)),
    );
  };
  const goTo = (wanted) => {
    place = (wanted + matches.length) % matches.length;
    if (matches.length) explorer.zoomTo(matches[place].file, matches[place]);
    else explorer.chooseNothing();
    count();
  };
  const count = () => {
    const none = box.value.trim() ? "none" : "";
    byId("found").textContent = matches.length ? `${place + 1} of ${matches.length}` : none;
    highlight();
  };
  const find = () => {
    const query = box.value.trim().toLowerCase();
    const inFile = (file) =>
      matchesIn(file, query).map((match) => ({ ...match, file: file.index }));
    matches = query ? record.files.flatMap(inFile) : [];
  };

  addEventListener("recordchange", () => {
    find();
    if (!(place < matches.length)) place = 0;
    count();
  });
  box.addEventListener("input", () => {
    find();
    goTo(
      Math.max(
        0,
        matches.findIndex(({ file }) => file === explorer.shown.file.index),
      ),
    );
  });
  box.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key === "Enter") goTo(place + (shiftKey ? -1 : 1));
  });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    [box.value, matches] = ["", []];
    goTo(0);
    box.blur();
  });
  addEventListener("viewchange", highlight);
}
