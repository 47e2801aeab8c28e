// Finds states, events, actions and comments in all the files. Enter goes from one to the next.

/** Each match as what `Explorer.choose` takes. A number is a state, and anything else is text. */
function matchesIn(file, query) {
  const number = /^(?:state\s*)?(\d+)$/.exec(query)?.[1];
  if (number)
    return file.states.filter(({ id }) => id === Number(number)).map(({ id }) => ({ state: id }));
  const arcs = Object.entries(file.arcs);
  const states = file.states.filter(({ lines }) => lines).sort((a, b) => a.lines[0] - b.lines[0]);
  const lines = file.source.filter(([, text]) => text.toLowerCase().includes(query));
  return lines.map(([line]) => {
    const arc =
      arcs.find(([, arc]) => arc.line === line) ?? arcs.find(([, arc]) => arc.pattern === line);
    if (arc) return { state: arc[1].from, arc: Number(arc[0]), line };
    return { state: states.find(({ lines }) => lines[1] >= line)?.id, line };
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
    if (matches.length) explorer.choose(matches[place].file, matches[place]);
    const none = box.value.trim() ? "none" : "";
    byId("found").textContent = matches.length ? `${place + 1} of ${matches.length}` : none;
    highlight();
  };

  box.addEventListener("input", () => {
    const query = box.value.trim().toLowerCase();
    const inFile = (file) =>
      matchesIn(file, query).map((match) => ({ ...match, file: file.index }));
    matches = query ? record.files.flatMap(inFile) : [];
    goTo(
      Math.max(
        0,
        matches.findIndex(({ file }) => file === explorer.shown.file.index),
      ),
    );
  });
  box.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key === "Enter") goTo(place + (shiftKey ? -1 : 1));
    if (key === "Escape") box.blur();
  });
  addEventListener("filechange", highlight);
}
