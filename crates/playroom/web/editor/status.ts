// What stands under the editor: what the last edit did to the session, and the problems.

import type { Problem, Rerun } from "../calls.ts";
import type { Clock } from "../clock.ts";
import { button, element, html, write } from "../dom.ts";
import { Refusal } from "../engine.ts";
import { type Workspace, baseName } from "../files/workspace.ts";
import type { Keeper } from "../pets/keeper.ts";
import { adopt } from "../pets/pane.ts";
import { newSeed } from "../pets/pet.ts";
import { clockText } from "../time.ts";

const PROBLEMS_LISTED = 30;

/** Stands beside the tick of an edit that ran, which would else read as "all is well". */
const warningCount = html("b", { class: "warning" });

export function listProblems(problems: Problem[], shownPath: string, goTo: (problem: Problem) => unknown): void {
  const rank = ({ is_error, path }: Problem): number => (is_error ? 0 : 2) + Number(path !== shownPath);
  const rows = problems.toSorted((one, other) => rank(one) - rank(other)).slice(0, PROBLEMS_LISTED).map((problem) => {
    const { path, line, is_error, message, hint } = problem;
    const place = button(`${baseName(path)}:${line}`, () => goTo(problem), { class: "link" });
    const text = html("span", {}, html("b", {}, is_error ? "Error: " : "Warning: "), message, html("span", { class: "hint" }, hint ? ` (${hint})` : ""));
    return html("li", { class: is_error ? "error" : "warning" }, place, text);
  });
  const warnings = problems.filter(({ is_error, path }) => !is_error && path === shownPath).length;
  write(warningCount, warnings ? `This file has ${warnings === 1 ? "a warning" : `${warnings} warnings`}, below.` : "");
  const more = problems.length - rows.length;
  element("problems").replaceChildren(...rows, ...(more ? [html("li", { class: "hint" }, `And ${more} more.`)] : []));
}

export function startStatus(keeper: Keeper, clock: Clock, workspace: Workspace, goTo: (path: string, line: number) => Promise<void>): void {
  const say = (text: string, ...more: (HTMLElement | false)[]): void => element("edit-status").replaceChildren(html("p", {}, text), warningCount, ...more.filter((node) => node !== false));
  const startAfresh = (): HTMLElement => button("Start a new pet from these files", () => {
    const { pack, behavior, flags } = keeper.spec;
    return adopt(keeper, { spec: { pack, behavior, flags, seed: newSeed() } }, keeper.pet?.draft.files);
  });
  const showTrouble = (trouble: Error): void => {
    const isInFiles = trouble instanceof Refusal && trouble.problems.some(({ path, is_error }) => is_error && workspace.files.has(path));
    const heading = keeper.running ? "✗ The last version without errors goes on running." : "✗ It cannot run until this is mended.";
    // What is wrong elsewhere is with the dog, which a new pet would not have.
    say(heading, !isInFiles && startAfresh(), !isInFiles && html("pre", {}, trouble.message));
  };
  const showRerun = ({ answer, difference, overridden }: Rerun): void => {
    const played = `✓ Played again to ${clockText(answer.scene.tick)}.`;
    const warnings = [...overridden, answer.warnings.trim()].filter(Boolean).map((text) => html("pre", { class: "warning" }, text));
    const notes = overridden.length ? [...warnings, startAfresh()] : warnings;
    if (!difference) return say(`${played} So far, nothing differs from before this edit.`, ...notes);
    const { tick, before, after, place } = difference;
    const goThere = async (): Promise<void> => {
      clock.isRunning = false;
      await keeper.request({ kind: "seek", tick });
      if (place) await goTo(...place);
    };
    say(`${played} The runs first differ at ${clockText(tick)}.`, button("Go there", goThere), html("pre", {}, `before  ${before ?? "nothing"}\nnow     ${after ?? "nothing"}`), ...notes);
  };
  const greet = (): void => (keeper.trouble ? showTrouble(keeper.trouble) : say("Each edit plays this session again, and returns to the same moment."));
  keeper.on("opened", greet);
  keeper.on("tried", (result) => (result instanceof Error ? showTrouble(result) : result ? showRerun(result) : say("✓ It runs now.")));
  greet();
}
