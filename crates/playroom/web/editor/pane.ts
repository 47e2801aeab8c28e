// The editor: a file of the workspace, and its problems.

import type { FileKind, Files, Result, OutlineItem } from "../calls.ts";
import type { Clock } from "../clock.ts";
import { askText } from "../dialog.ts";
import { attempt, download, element, html, onClick, write } from "../dom.ts";
import { type Engine, Refusal } from "../engine.ts";
import { type Workspace, baseName, encode } from "../files/workspace.ts";
import type { Keeper } from "../pets/keeper.ts";
import { loadImage } from "../room/pictures.ts";
import { CodeView, type Host, type QuestionName, type Range } from "./code.ts";
import { listProblems, startStatus } from "./status.ts";
import { startTests } from "./tests.ts";

/** How long typing must pause before the files are checked. */
const PAUSE_MS = 200;
const STATES_LISTED = 2000;
const SOURCES: FileKind[] = ["behavior", "manifest", "settings", "scenario"];
const GROUPS: [label: string, ...FileKind[]][] = [
  ["Manifest", "manifest", "settings"],
  ["Scenarios", "scenario"],
  ["Other behavior files", "behavior"],
  ["Pictures", "picture"],
  ["Goldens", "golden"],
  ["Dogs, logs and others", "dog", "log", "bag_part", "other"],
];

export class EditorPane implements Host {
  readonly #keeper: Keeper;
  readonly #workspace: Workspace;
  /** An engine of its own, which can be replaced once it has met too many half-typed names. */
  readonly #engine: Engine;
  readonly #code = new CodeView(element("code"), this);
  readonly #fileList = element<HTMLSelectElement>("edit-file");
  readonly #stateList = element<HTMLSelectElement>("edit-state");
  /** The file on show, and its bytes as the editor has them. */
  #path = "";
  #bytes: Uint8Array | undefined;
  #kinds = new Map<string, FileKind>();
  #listed = "";
  #timer = 0;
  /** Counts the changes, so that an answer about an older text can be dropped. */
  #version = 0;
  #showing = Promise.resolve();

  constructor(keeper: Keeper, clock: Clock, workspace: Workspace, engine: Engine) {
    [this.#keeper, this.#workspace, this.#engine] = [keeper, workspace, engine.another()];
    startStatus(keeper, clock, workspace, (path, line) => this.goTo(path, line));
    startTests(keeper, workspace, engine.another(), (path) => this.open(path));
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
    onClick("edit-rename", () => this.#renameFile());
    onClick("edit-delete", () => this.#workspace.change(new Map([[this.#path, undefined]]), `deleting ${baseName(this.#path)}`));
    onClick("edit-undo", () => this.#undo());
    onClick("edit-download", () => download(baseName(this.#path), new Uint8Array(this.#workspace.files.get(this.#path) ?? [])));
    this.#keeper.on("opened", () => void attempt(() => this.#showPet()));
    this.#keeper.on("edited", () => this.#followFiles());
    this.#keeper.on("pet", () => this.#listFiles());
    this.#keeper.on("tried", () => this.#check(0));
    await this.#showPet();
  }

  /** Shows a file, or the main one if that is gone. The pane takes no input meanwhile, which would go to the wrong file. */
  open(path: string): Promise<void> {
    const pane = element("editor");
    const showing = this.#showing.then(() => this.#showFile(path)).finally(() => (pane.inert = this.#showing !== settled));
    const settled: Promise<void> = (this.#showing = showing.catch(() => {}));
    pane.inert = true;
    return showing;
  }

  ask<Name extends QuestionName | "text">(name: Name, position = 0, path = this.#path): Promise<Result<Name>> {
    return this.#engine.call<QuestionName | "text">(name, { spec: this.#keeper.spec, files: this.#sources(path), path, position }) as Promise<Result<Name>>;
  }

  changed(text: string): void {
    this.#bytes = encode(text);
    this.#workspace.change(new Map([[this.#path, this.#bytes]]));
  }

  showStates(states: OutlineItem[]): void {
    this.#stateList.hidden = !states.length;
    const options = states.slice(0, STATES_LISTED).map(({ name, comment, from }) => new Option(comment ? `${name}: ${comment}` : name, String(from)));
    const prompt = html("option", { disabled: true, selected: true }, "Go to state…");
    if (document.activeElement !== this.#stateList) this.#stateList.replaceChildren(prompt, ...options);
  }

  async goTo(path: string, place: Range | number): Promise<void> {
    if (path !== this.#path) await this.open(path);
    if (path !== this.#path) return;
    this.#code.select(typeof place === "number" ? this.#code.lineAt(place) : place);
    this.#code.focus();
  }

  /** The files but for the logs that are played, which can be large. */
  #sources(path: string): Files {
    const { logs = [] } = this.#keeper.spec;
    return new Map([...this.#workspace.files].filter(([other]) => other === path || !logs.some((log) => other === log || other.startsWith(`${log}/`))));
  }

  /** A pet that cannot run opens at its first error. */
  async #showPet(): Promise<void> {
    this.#code.reset();
    [this.#path, this.#bytes, this.#kinds] = ["", undefined, new Map()];
    listProblems([], "", () => {});
    const { trouble } = this.#keeper;
    const error = trouble instanceof Refusal ? trouble.problems.find(({ path, is_error }) => is_error && this.#workspace.files.has(path)) : undefined;
    await (error ? this.goTo(error.path, error) : this.open(""));
  }

  async #showFile(wanted: string): Promise<void> {
    const id = this.#keeper.pet?.id;
    await this.#sortFiles();
    const { files, running } = this.#workspace;
    const sources = [...files.keys()].filter((other) => this.#isSource(other)).sort();
    const path = [wanted, ...running, ...sources, ...files.keys()].find((other) => files.has(other)) ?? "";
    const text = path && (await this.ask("text", 0, path).catch((error: Error) => error));
    const image = this.#kinds.get(path) === "picture" ? await loadImage(path, files.get(path)).catch(() => null) : null;
    if (id !== this.#keeper.pet?.id) return;
    if (files.get(path) !== this.#workspace.files.get(path)) return this.#showFile(path);
    const isEditable = typeof text === "string" && this.#isSource(path);
    [this.#path, this.#bytes] = [path, files.get(path)];
    this.#code.show(path, typeof text === "string" ? text : text.message, isEditable);
    element("picture-on-show").replaceChildren(...(image ? [Object.assign(image, { alt: path })] : []));
    if (!isEditable) this.showStates([]);
    element<HTMLButtonElement>("edit-format").disabled = !isEditable;
    for (const name of ["rename", "delete", "download"]) element<HTMLButtonElement>(`edit-${name}`).disabled = !path;
    this.#listFiles();
    this.#check(0);
  }

  /** A file that a manifest or the command line names as a dump is one, however faulty. */
  #isSource(path: string): boolean {
    const kind = this.#kinds.get(path) ?? "other";
    return SOURCES.includes(kind) || path === this.#keeper.spec.behavior || (kind === "other" && !this.#keeper.spec.logs?.includes(path));
  }

  async #sortFiles(): Promise<void> {
    const { files } = this.#workspace;
    if (files.size === this.#kinds.size && [...files.keys()].every((path) => this.#kinds.has(path))) return;
    this.#kinds = new Map((await this.#engine.call("kinds", files)).map(({ path, kind }) => [path, kind]));
  }

  /** Keeps up with a change of the workspace, whether it was typed or not. */
  #followFiles(): void {
    const { files, lastChange } = this.#workspace;
    const hasOtherFiles = files.size !== this.#kinds.size || [...files.keys()].some((path) => !this.#kinds.has(path));
    if (hasOtherFiles || files.get(this.#path) !== this.#bytes) void attempt(() => this.open(this.#path));
    this.#showUndo(lastChange);
    this.#check(PAUSE_MS);
  }

  #showUndo(change: string | undefined): void {
    element("edit-undo").hidden = !change;
    write(element("edit-undo"), `Undo ${change}`);
  }

  #listFiles(): void {
    const { pack, running, files, lastChange } = this.#workspace;
    const paths = [...files.keys()].sort();
    const others = (kinds: FileKind[]): string[] => paths.filter((path) => kinds.includes(this.#kinds.get(path) ?? "other") && !running.includes(path));
    const groups = [["Running now", paths.filter((path) => running.includes(path))] as const, ...GROUPS.map(([label, ...kinds]) => [label, others(kinds)] as const)];
    const option = (path: string): HTMLElement => new Option(path.startsWith(`${pack}/`) ? path.slice(`${pack}/`.length) : path, path);
    if (this.#listed !== (this.#listed = JSON.stringify(groups))) {
      this.#fileList.replaceChildren(...groups.filter(([, members]) => members.length).map(([label, members]) => html("optgroup", { label }, ...members.map(option))));
    }
    this.#fileList.value = this.#path;
    this.#showUndo(lastChange);
  }

  /** Asks for the name of a file in `folder`, and gives its path. */
  async #askPath(question: string, value: string, yes: string, folder: string, ending = ""): Promise<string | null> {
    const id = this.#keeper.pet?.id;
    const isTaken = (path: string): boolean => [...this.#workspace.files.keys()].some((other) => other.toLowerCase() === path.toLowerCase());
    const check = (name: string): string => {
      if (!/^[\p{L}\p{N}_][\p{L}\p{N}_. -]*$/u.test(name)) return "Use letters, digits, _, - and dots.";
      if (!name.toLowerCase().endsWith(ending.toLowerCase())) return `Keep its ending, ${ending}.`;
      return isTaken(folder + name) ? "There is a file of that name." : "";
    };
    const name = await askText(question, value, yes, check);
    return name && id === this.#keeper.pet?.id ? folder + name : null;
  }

  async #addFile(): Promise<void> {
    const { pack } = this.#workspace;
    const path = await this.#askPath("Name the new file. A behavior file is b_NAME, and a test is NAME.scenario.", "b_new", "Add", pack ? `${pack}/` : "");
    if (!path) return;
    const scenario = `${pack ? "pack ." : `behavior ${this.#keeper.spec.behavior}`}\n\nwait 10s\nexpect action\n`;
    const text = /\.scenario$/i.test(path) ? scenario : /^b_/i.test(baseName(path)) ? "State idle:\n    if TIMEOVER then stay\n" : "";
    this.#workspace.change(new Map([[path, encode(text)]]), `adding ${baseName(path)}`);
    await this.goTo(path, 1);
  }

  async #renameFile(): Promise<void> {
    const [from, name] = [this.#path, baseName(this.#path)];
    const ending = this.#kinds.get(from) === "picture" ? name.slice(name.lastIndexOf(".")) : "";
    const to = await this.#askPath(`What is ${name} to be called?`, name, "Rename", from.slice(0, -name.length), ending);
    if (!to) return;
    await this.#workspace.rename(from, to);
    await this.open(to);
  }

  /** Shows the file that comes back, if one does. */
  async #undo(): Promise<void> {
    const before = this.#workspace.files;
    await this.#workspace.undo();
    await this.open([...this.#workspace.files.keys()].find((path) => !before.has(path)) ?? this.#path);
  }

  #check(delay: number): void {
    const version = ++this.#version;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => void attempt(async () => {
      const canBeChecked = this.#isSource(this.#path) && this.#workspace.files.has(this.#path);
      const found = canBeChecked ? await this.ask("problems").catch(() => null) : null;
      if (found?.needs_restart) void this.#showing.then(() => this.#engine.restart());
      if (version !== this.#version) return;
      // The check of one file may not reach what keeps the pet from running.
      const { trouble } = this.#keeper;
      const problems = found?.problems ?? [];
      const refused = trouble instanceof Refusal && !problems.some(({ is_error }) => is_error) ? trouble.problems : [];
      const all = [...refused.filter(({ is_error, path }) => is_error && this.#workspace.files.has(path)), ...problems];
      if (canBeChecked) this.#code.showProblems(all);
      listProblems(all, this.#path, (problem) => this.goTo(problem.path, problem));
    }), delay);
  }
}
