// The editor: a file, its problems, and what each edit does to the session.

import type { Files } from "../calls.ts";
import { attempt, button, download, element, html, onClick, set } from "../dom.ts";
import { Cancelled, type Engine } from "../engine.ts";
import type { Session } from "../session.ts";
import { clockText } from "../time.ts";
import type { Difference, Problem, Questions, Range, StateHeading } from "./calls.ts";
import { CodeView, type Host } from "./code.ts";
import { Drafts, encode, isScenario } from "./drafts.ts";
import { startTests } from "./tests.ts";

/** How long typing must pause before the files are checked and run. */
const PAUSE_MS = 200;
const PROBLEMS_LISTED = 30;

const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export class EditorPane implements Host {
  readonly #session: Session;
  readonly #drafts: Drafts;
  /** An engine of its own, which can be replaced once it has met too many half-typed names. */
  readonly #engine: Engine;
  readonly #code = new CodeView(element("code"), this);
  readonly #fileList = element<HTMLSelectElement>("edit-file");
  readonly #stateList = element<HTMLSelectElement>("edit-state");
  #path = "";
  #paths: string[] = [];
  #timer = 0;
  /** Counts the changes, so that an answer about an older text can be dropped. */
  #version = 0;
  #checking = Promise.resolve();
  /** Settles once the pane shows the files of the pet that is open. */
  #following = Promise.resolve();

  constructor(session: Session) {
    [this.#session, this.#drafts, this.#engine] = [session, new Drafts(session), session.engine.another()];
  }

  async start(): Promise<void> {
    this.#fileList.addEventListener("change", () => void attempt(() => this.open(this.#fileList.value)));
    this.#stateList.addEventListener("change", () => {
      const from = Number(this.#stateList.value);
      this.#code.select({ from, to: from });
    });
    // The keyboard moves through a closed list one state at a time, so only a click or Enter leaves it.
    this.#stateList.addEventListener("keyup", ({ key }) => key === "Enter" && this.#code.focus());
    onClick("edit-format", () => this.#code.format());
    onClick("edit-new", () => this.#addFile());
    onClick("edit-download", () => download(baseName(this.#path), new Uint8Array(this.#drafts.files.get(this.#path) ?? [])));
    this.#session.on("opened", ({ isSamePet }) => isSamePet || void this.#follow());
    startTests(this.#session, this.#drafts, (path) => this.open(path));
    await this.#follow();
  }

  async open(path: string): Promise<void> {
    await this.#following;
    await this.#showFile(path);
  }

  ask<Name extends keyof Questions>(name: Name, position?: number): Promise<Questions[Name][1]> {
    const question = { path: this.#path, position, lenient: this.#session.workspace.setup.lenient };
    return this.#engine.call(name as keyof Questions, question, this.#sources(this.#path));
  }

  changed(text: string): void {
    this.#drafts.write(this.#path, encode(text));
    this.#check(PAUSE_MS);
  }

  showStates(states: StateHeading[]): void {
    this.#stateList.hidden = !states.length;
    const options = states.slice(0, 2000).map(({ name, comment, from }) => new Option(comment ? `${name}: ${comment}` : name, String(from)));
    const prompt = html("option", { disabled: true, selected: true }, "Go to state…");
    if (document.activeElement !== this.#stateList) this.#stateList.replaceChildren(prompt, ...options);
  }

  async goTo(path: string, place: Range | number): Promise<void> {
    if (path !== this.#path) await this.open(path);
    this.#code.select(typeof place === "number" ? this.#code.lineAt(place) : place);
    this.#code.focus();
  }

  /** The files but for the logs that are played, which can be large. */
  #sources(path: string): Files {
    const { logs = [] } = this.#session.workspace.setup;
    return new Map([...this.#drafts.files].filter(([other]) => other === path || !logs.includes(other)));
  }

  /** The pane is out of reach meanwhile: what was typed would be lost, or go to the last pet's file. */
  async #follow(): Promise<void> {
    const following = (this.#following = this.#following.then(() => attempt(() => this.#showPet())));
    set(element("pane-edit"), { "aria-busy": true });
    await following;
    set(element("pane-edit"), { "aria-busy": following !== this.#following });
  }

  async #showPet(): Promise<void> {
    await this.#drafts.follow();
    this.#code.reset();
    this.#say("Each edit plays this session again, and returns to the same moment.");
    const { files, running } = this.#drafts;
    await this.#showFile(running.find((path) => files.has(path)) ?? [...files.keys()][0] ?? "");
  }

  async #showFile(path: string): Promise<void> {
    const text = await this.#engine.call("editor.text", { path }, this.#sources(path));
    this.#path = path;
    this.#code.show(path, text);
    await this.#listFiles();
    this.#check(0);
  }

  async #listFiles(): Promise<void> {
    const files = this.#sources(this.#path);
    const paths = [...files.keys()].sort();
    const kinds = await this.#engine.call("kinds", paths, files);
    const group = (label: string, isIn: (path: string, kind?: string) => boolean): HTMLElement[] => {
      const members = paths.filter((path, at) => isIn(path, kinds[at]));
      const name = (path: string): string => path.replace(`${this.#drafts.pack}/`, "");
      return members.length ? [html("optgroup", { label }, ...members.map((path) => new Option(name(path), path)))] : [];
    };
    const { running } = this.#drafts;
    this.#paths = paths;
    this.#fileList.replaceChildren(
      ...group("Running now", (path) => running.includes(path)),
      ...group("Manifest", (_, kind) => kind === "manifest"),
      ...group("Scenarios", (_, kind) => kind === "scenario"),
      ...group("Other behavior files", (path, kind) => kind === "behavior" && !running.includes(path)),
    );
    this.#fileList.value = this.#path;
  }

  async #addFile(): Promise<void> {
    const name = prompt("Name the new file. A behavior file is b_NAME, and a test is NAME.scenario.", "my.scenario")?.trim();
    if (!name) return;
    if (!/^(b_[\w-]+|[\w-]+\.(scenario|toml))$/i.test(name)) throw new Error(`“${name}” is not b_NAME, NAME.scenario or NAME.toml.`);
    const { pack } = this.#drafts;
    const path = pack && !isScenario(name) ? `${pack}/${name}` : name;
    if (this.#paths.includes(path)) return this.open(path);
    const subject = pack ? `pack ${pack}` : `behavior ${this.#session.workspace.setup.behavior}`;
    const behavior = name.endsWith(".toml") ? "" : "State idle:\n    if TIMEOVER then stay\n";
    this.#drafts.write(path, encode(isScenario(name) ? `${subject}\n\nwait 10s\nexpect action\n` : behavior));
    await this.open(path);
  }

  #check(delay: number): void {
    const version = ++this.#version;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      this.#checking = this.#checking.then(() => attempt(() => this.#checkAndRun(version)));
    }, delay);
  }

  async #checkAndRun(version: number): Promise<void> {
    if (version !== this.#version) return;
    const { problems, needs_restart } = await this.ask("editor.problems");
    if (needs_restart) this.#engine.restart();
    if (version !== this.#version) return;
    this.#code.showProblems(problems);
    this.#listProblems(problems);
    if (!this.#drafts.isWaiting) return;
    const keepsRunning = "The last version without errors goes on running.";
    if (problems.some(({ is_error, path }) => is_error && !isScenario(path))) return this.#say(`✗ ${keepsRunning}`);
    try {
      const began = performance.now();
      this.#showDifference(await this.#drafts.run());
      element("edit-status").dataset.replayMs = String(Math.round(performance.now() - began));
    } catch (error) {
      if (!(error instanceof Cancelled)) this.#say(`✗ ${keepsRunning}`, html("pre", {}, (error as Error).message));
    }
  }

  #listProblems(problems: Problem[]): void {
    const rank = ({ is_error, path }: Problem): number => (is_error ? 0 : 2) + Number(path !== this.#path);
    const rows = problems.toSorted((a, b) => rank(a) - rank(b)).slice(0, PROBLEMS_LISTED).map((problem) => {
      const { path, line, is_error, message, hint } = problem;
      const place = button(`${baseName(path)}:${line}`, () => this.goTo(path, problem), { class: "link" });
      const text = html("span", {}, html("b", {}, is_error ? "Error: " : "Warning: "), message, html("span", { class: "hint" }, hint ? ` (${hint})` : ""));
      return html("li", { class: is_error ? "error" : "warning" }, place, text);
    });
    const more = problems.length - rows.length;
    element("problems").replaceChildren(...rows, ...(more ? [html("li", { class: "hint" }, `And ${more} more.`)] : []));
  }

  #showDifference(difference: Difference | null): void {
    const now = clockText(this.#session.scene.tick);
    if (!difference) return this.#say(`✓ Played again to ${now}. So far, nothing differs from before this edit.`);
    const { tick, before, after, place } = difference;
    const goThere = async (): Promise<void> => {
      this.#session.isRunning = false;
      await this.#session.command(`seek ${tick}`);
      if (place && this.#paths.includes(place[0])) await this.goTo(...place);
    };
    this.#say(
      `✓ Played again to ${now}. The runs first differ at ${clockText(tick)}.`,
      button("Go there", goThere),
      html("pre", {}, `before  ${before ?? "nothing"}\nnow     ${after ?? "nothing"}`),
    );
  }

  #say(text: string, ...more: HTMLElement[]): void {
    element("edit-status").replaceChildren(html("p", {}, text), ...more);
  }
}
