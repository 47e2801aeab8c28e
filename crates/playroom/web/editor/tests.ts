// Runs the tests and matches sheets, on the text that is on screen, in an engine that Cancel can replace.

import type { Files } from "../calls.ts";
import { button, element, html, onClick } from "../dom.ts";
import { type Engine, Refusal } from "../engine.ts";
import { PET_FLAGS, logsAmong } from "../files/opening.ts";
import { onPick } from "../files/pane.ts";
import { type Workspace, encode } from "../files/workspace.ts";
import type { Keeper } from "../pets/keeper.ts";
import { numbered } from "../pets/pet.ts";

const heading = (text: string, hasPassed: boolean): HTMLElement => html("p", { class: hasPassed ? "passed" : "error" }, html("b", {}, text));

export function startTests(keeper: Keeper, workspace: Workspace, engine: Engine, edit: (path: string) => Promise<void>): void {
  const results = element("test-results");

  async function work(doing: string, run: () => Promise<HTMLElement[]>): Promise<void> {
    engine.restart();
    const waiting = html("p", {}, `${doing}… `, button("Cancel", () => engine.restart()));
    results.replaceChildren(waiting);
    try {
      results.replaceChildren(...(await run()));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      results.replaceChildren(html("pre", { class: "error" }, error.message));
    } finally {
      waiting.remove();
    }
  }

  async function test(bless: boolean): Promise<HTMLElement[]> {
    const [{ files, pack }, { spec }] = [workspace, keeper];
    const outside = [...files.keys()].filter((path) => /\.scenario$/i.test(path) && !path.startsWith(`${pack}/`));
    const report = await engine.call("test", { spec, files, paths: pack ? [pack, ...outside] : ["."], bless });
    const renewed = report.goldens.map(([path, text]) => [path, text === null ? undefined : encode(text)] as const);
    if (renewed.length) workspace.change(new Map(renewed), "renewing the goldens");
    const failed = report.results.filter(({ problem }) => problem).length;
    const rows = report.results.toSorted((one, other) => Number(!one.problem) - Number(!other.problem)).map(({ name, notes, problem }) => {
      const details = [...notes, problem ?? ""].join("\n").trim();
      return html("li", { class: problem ? "error" : "passed" }, `${problem ? "✗" : "✓"} ${name}`, details && html("pre", {}, details));
    });
    const summary = `${rows.length - failed} passed, ${failed} failed.${bless ? ` Goldens renewed: ${renewed.length}.` : ""}`;
    return [heading(summary, !failed), html("ul", {}, ...rows)];
  }

  /** The dog is fresh, as the command's is, and of the open pet's personality. */
  async function match(sheets: Files): Promise<HTMLElement[]> {
    const [{ pack, behavior, flags: own }, pet] = [keeper.spec, keeper.running?.pet];
    const flags = await engine.call("flags", element<HTMLInputElement>("match-options").value);
    const logs = logsAmong(await engine.call("kinds", sheets), flags);
    if (!logs.length) throw new Error("None of those files is a sheet.");
    const hasChoice = (pet?.models.flatMap(({ personalities }) => personalities).length ?? 0) > 1 && !flags.some(([name]) => name === "personality");
    const kind = hasChoice ? { model: pet?.models[1] && pet.model, personality: pet?.personality } : {};
    const spec = { pack, behavior, ...kind, logs, flags: own?.filter(([name]) => PET_FLAGS.includes(name)) };
    const { passes, lines, warnings, command } = await engine.call("explain", { spec, flags, files: new Map([...workspace.files, ...sheets]) });
    return [heading(lines[0] ?? "", passes), html("pre", {}, [...lines.slice(1), warnings].join("\n").trim()), html("p", { class: "hint" }, html("code", {}, command))];
  }

  async function keepScenario(): Promise<void> {
    // A scenario tests the author's own pack, so there has to be one.
    if (workspace.isBuiltIn) workspace.change(new Map());
    await keeper.settle();
    const folder = workspace.pack ? `${workspace.pack}/` : "";
    const path = await keeper.withSession(async (call) => {
      const name = numbered(`${folder}session`, "-", (other) => !workspace.files.has(`${other}.scenario`) && !workspace.files.has(`${other}.dog`));
      // The dog that the session began with is replaced as the pet lives on, so the scenario gets a copy.
      const dog = keeper.running?.replay.dog;
      const text = await call("scenario", { scenario: `${name}.scenario`, dog: dog && `${name}.dog` });
      workspace.change(new Map([[`${name}.scenario`, encode(text)], ...(dog ? [[`${name}.dog`, encode(dog)] as const] : [])]), "saving the session");
      return `${name}.scenario`;
    });
    if (!path) throw new Error("This pet does not run, so it has no session.");
    await edit(path);
  }

  let sheets: Files = new Map();
  onClick("run-tests", () => work("Running", () => test(false)));
  onClick("bless", () => work("Running", () => test(true)));
  onClick("keep-scenario", keepScenario);
  onPick("match-sheet", "sheets", (picked) => {
    [sheets, element("match-again").hidden] = [picked, false];
    return work("Matching", () => match(sheets));
  });
  onClick("match-again", () => work("Matching", () => match(sheets)));
  keeper.on("opened", () => {
    engine.restart();
    results.replaceChildren();
  });
}
