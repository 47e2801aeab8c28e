// Runs scenarios and matches sheets, in an engine that Cancel can replace.

import { attempt, button, element, html, onClick } from "../dom.ts";
import type { Engine } from "../engine.ts";
import { logOptions, readFiles } from "../files/reading.ts";
import type { Session } from "../session.ts";
import { clockText } from "../time.ts";
import type { Verdict } from "./calls.ts";
import { type Drafts, encode, isScenario } from "./drafts.ts";

function inWords({ exact, observations, log_likelihood, least_likely, first_failure }: Verdict): [string, ...string[]] {
  const bound = exact ? [] : ["So many runs fit that only the likeliest were followed."];
  const list = (heading: string, lines: string[]): string[] => (lines.length ? [heading, ...lines.map((line) => `  ${line}`)] : []);
  if (!first_failure) {
    return [
      `✓ These files could have done that. Observations explained: ${observations}.`,
      `The log likelihood is ${exact ? "" : "at least "}${log_likelihood?.toFixed(3)}.`,
      ...bound,
      ...list("The least likely observations:", least_likely.map((it) => `${(100 * it.probability).toPrecision(2)}%  ${it.action}  ${it.file}:${it.line}`)),
    ];
  }
  const { file, line, tick, action, states, arcs } = first_failure;
  return [
    `✗ ${exact ? "Nothing explains" : "Nothing was found that explains"} ${action ?? "the silence"} at ${clockText(tick)}${file ? `, in ${file}:${line}` : ""}.`,
    ...bound,
    ...list("The dog could have been in:", states.map((it) => `${it.file} state ${it.name ?? it.state}`)),
    ...list("It could have played:", arcs.map((it) => `${it.action}, if ${it.condition}  ${it.source}:${it.line}`)),
  ];
}

export function startTests(session: Session, drafts: Drafts, edit: (path: string) => Promise<void>): void {
  const results = element("test-results");
  let engine: Engine | undefined;

  async function work(doing: string, run: (engine: Engine) => Promise<HTMLElement[]>): Promise<void> {
    engine?.restart();
    engine ??= session.engine.another();
    const waiting = html("p", {}, `${doing}… `, button("Cancel", () => engine?.restart()));
    results.replaceChildren(waiting);
    try {
      results.replaceChildren(...(await run(engine)));
    } finally {
      waiting.remove();
    }
  }

  onClick("run-tests", () => work("Running", async (engine) => {
    const { files } = drafts;
    const paths = [...files.keys()].filter(isScenario).sort();
    if (!paths.length) return [html("p", {}, "There are no scenarios yet. Save this session as one, or make a new file.")];
    const outcomes = await engine.call("test", paths, files);
    const failed = outcomes.filter(({ problem }) => problem).length;
    const rows = outcomes.toSorted((a, b) => Number(!a.problem) - Number(!b.problem)).map(({ name, notes, problem }) => {
      const details = [...notes, problem ?? ""].join("\n").trim();
      return html("li", { class: problem ? "error" : "passed" }, `${problem ? "✗" : "✓"} ${name}`, details && html("pre", {}, details));
    });
    return [html("p", {}, html("b", {}, `${outcomes.length - failed} passed, ${failed} failed.`)), html("ul", {}, ...rows)];
  }));

  onClick("keep-scenario", async () => {
    const { files, setup } = session.workspace;
    let number = 1;
    while (files.has(`session-${number}.scenario`)) number++;
    const name = `session-${number}`;
    const { file, messages } = await session.cancellable(() => session.command(`save ${name}.scenario`));
    if (!file) throw new Error(messages);
    // The dog that the session began with is replaced as the pet lives on, so the scenario gets a copy.
    const dog = files.get(setup.dog ?? "");
    if (dog) drafts.write(`${name}.dog`, dog);
    drafts.write(file.name, encode(dog ? file.text.replace(/^dog .*$/m, `dog ${name}.dog`) : file.text));
    await edit(file.name);
  });

  const sheets = element<HTMLInputElement>("sheets");
  onClick("match-sheet", () => sheets.click());
  sheets.addEventListener("change", () => void attempt(() => work("Matching", async (engine) => {
    const logs = await readFiles([...(sheets.files ?? [])]);
    sheets.value = "";
    const { files, setup } = session.workspace;
    const question = { setup: { ...setup, logs: [...logs.keys()], reading: logOptions() }, by_order: element<HTMLSelectElement>("timing").value === "order" };
    const { verdict, warnings } = await engine.call("match", question, new Map([...files, ...logs]));
    const [heading, ...details] = inWords(verdict);
    return [html("p", { class: verdict.consistent ? "passed" : "error" }, html("b", {}, heading)), html("pre", {}, [...details, warnings].join("\n"))];
  })));

  session.on("opened", ({ isSamePet }) => isSamePet || results.replaceChildren());
}
