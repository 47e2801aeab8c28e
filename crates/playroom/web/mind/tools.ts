// The debugger's buttons, which act on what is chosen in the report's views.

import type { Request } from "../calls.ts";
import { attempt, element, onClick } from "../dom.ts";
import type { Keeper } from "../pets/keeper.ts";
import type { Console } from "./console.ts";
import type { StateId, Views } from "./views.ts";

type Explorer = InstanceType<Views["Explorer"]>;

/** Returns what brings the buttons and the breakpoints' dots up to date. */
export function startTools(keeper: Keeper, console: Console, { cursor, record }: Views, explorer: Explorer): () => void {
  const breakpointsAt = (line: number | undefined): number[] =>
    (keeper.running?.scene.breakpoints ?? [])
      .filter(({ lines }) => lines.some(([file, number]) => file === explorer.shown.file.name && number === line))
      .map(({ breakpoint }) => breakpoint.number);
  /** Deletes the breakpoints of a line, or else those of its state, or else sets one there. */
  const toggleBreakpoint = (state: StateId, line?: number): Promise<void> => {
    const { name: file, states } = explorer.shown.file;
    const numbers = breakpointsAt(line).length ? breakpointsAt(line) : breakpointsAt(states.get(state)?.lines?.[0]);
    return numbers.length ? console.run(`delete ${numbers.join(" ")}`, { kind: "delete", numbers }, true) : console.run("break", { kind: "break", file, state }, true);
  };
  const ask = async (heading: string, request: Request): Promise<void> => {
    await console.run(heading, request);
    element("console").scrollIntoView({ block: "nearest" });
  };
  const onState = (id: string, act: (state: StateId) => unknown): void => onClick(id, () => explorer.chosen?.state !== undefined && act(explorer.chosen.state));

  onClick("step-back", () => console.run("back", { kind: "back" }));
  onClick("step-forward", () => console.run("next", { kind: "next" }));
  onClick("why", () => {
    const [, event, file, change, text] = (cursor.isOnStep && record.steps.values[cursor.step]?.says) || [];
    return ask(["why", event, text].filter(Boolean).join("  "), { kind: "why", file: change ? file : null });
  });
  onState("break-here", toggleBreakpoint);
  onState("find-way", (state) => ask("find", { kind: "find", file: explorer.shown.file.name, state }));
  onClick("force-arc", () => console.run("force", { kind: "force", file: explorer.shown.file.name, arc: explorer.chosen?.arc ?? 0 }, true));
  element("source").addEventListener("click", (event) => {
    const line = Number((event.target as Element).closest(".line > .number")?.textContent);
    const state = [...explorer.shown.file.states.values()].find(({ lines }) => lines && lines[0] <= line && line <= lines[1]);
    if (!state) return;
    event.stopPropagation();
    void attempt(() => toggleBreakpoint(state.id, line));
  }, { capture: true });

  const refresh = (): void => {
    const { shown, chosen } = explorer;
    if (!shown) return;
    const arc = shown.file.arcs[chosen?.arc ?? -1];
    for (const id of ["break-here", "find-way"]) element<HTMLButtonElement>(id).disabled = chosen?.state === undefined;
    element<HTMLButtonElement>("force-arc").disabled = !shown.file.arcs.some((other) => other !== arc && other.pattern === arc?.pattern);
    element("source").querySelectorAll(".has-breakpoint").forEach((line) => line.classList.remove("has-breakpoint"));
    for (const [file, line] of keeper.running?.scene.breakpoints.flatMap(({ lines }) => lines) ?? []) {
      if (file === shown.file.name) shown.listing.lineOf(line)?.classList.add("has-breakpoint");
    }
  };
  for (const change of ["choicechange", "viewchange"]) addEventListener(change, refresh);
  return refresh;
}
