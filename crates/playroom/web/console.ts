// A prompt for every debugger command.

import type { Answer } from "./calls.ts";
import { attempt, download, element, html } from "./dom.ts";
import type { Session } from "./session.ts";

const MOST_LINES = 500;

export function print(emphasis: string, ...lines: string[]): void {
  const log = element("console-log");
  log.append(...lines.filter(Boolean).slice(-MOST_LINES).map((line) => html("div", { class: emphasis }, line)));
  while (log.childElementCount > MOST_LINES) log.firstChild?.remove();
  log.scrollTop = log.scrollHeight;
}

/** Stops the clock, carries out a command, and prints it with its answer. */
export async function run(session: Session, line: string): Promise<Answer> {
  session.isRunning = false;
  print("typed", `› ${line}`);
  const answer = await session.cancellable(() => session.command(line));
  print("problem", answer.messages);
  print("faint", ...answer.notes.map((note) => `note: ${note}`));
  for (const { emphasis, text } of answer.lines) print(emphasis === "notice" ? "problem" : emphasis, text);
  if (answer.file) download(answer.file.name, answer.file.text);
  return answer;
}

export function startConsole(session: Session): void {
  const input = element<HTMLInputElement>("console-input");
  const typed: string[] = [];
  let place = 0;
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") {
      const line = input.value.trim() || (typed.at(-1) ?? "help");
      if (line !== typed.at(-1)) typed.push(line);
      [input.value, place] = ["", typed.length];
      void attempt(() => run(session, line));
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      event.preventDefault();
      place = Math.max(0, Math.min(typed.length, place + (event.key === "ArrowUp" ? -1 : 1)));
      input.value = typed[place] ?? "";
    }
  });
  session.on("answer", ({ hit }) => hit && print("problem", hit));
}
