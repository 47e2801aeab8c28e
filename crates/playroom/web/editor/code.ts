// CodeMirror, with every answer about the text coming from the engine.

import { type CompletionContext, type CompletionResult, acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewlineKeepIndent } from "@codemirror/commands";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, type Tooltip, highlightActiveLine, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";

import type { Problem, Result, OutlineItem } from "../calls.ts";
import { attempt, html } from "../dom.ts";

export interface Range {
  from: number;
  to: number;
}

export type QuestionName = "outline" | "problems" | "complete" | "hover" | "definition" | "format";

/** What the view needs from the pane around it. */
export interface Host {
  ask<Name extends QuestionName>(name: Name, position?: number): Promise<Result<Name>>;
  changed(text: string): void;
  showStates(states: OutlineItem[]): void;
  goTo(path: string, place: Range): Promise<void>;
}

const setTokens = StateEffect.define<DecorationSet>();

/** Until the engine has answered, the last tokens move with the text. */
const tokens = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(setTokens))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

const readOnly = (path: string): Extension => [lineNumbers(), EditorState.readOnly.of(true), EditorView.contentAttributes.of({ "aria-label": path })];

export class CodeView {
  readonly #view: EditorView;
  readonly #host: Host;
  /** The other files that were shown, each with its selection and its undo history. */
  readonly #states = new Map<string, EditorState>();
  #path = "";
  #isHighlighting = false;
  #isStale = false;

  constructor(parent: HTMLElement, host: Host) {
    this.#host = host;
    this.#view = new EditorView({ parent });
  }

  /** A file that is not `isSource`, such as a golden or a log, can only be read. */
  show(path: string, text: string, isSource: boolean): void {
    this.#states.set(this.#path, this.#view.state);
    const kept = this.#states.get(path);
    this.#path = path;
    this.#view.setState(kept?.doc.toString() === text ? kept : EditorState.create({ doc: text, extensions: isSource ? this.#extensions(path) : readOnly(path) }));
    this.select(this.#view.state.selection.main);
    this.#highlight();
  }

  /** Shows nothing, and forgets the histories. */
  reset(): void {
    this.show("", "", false);
    this.#states.clear();
  }

  select({ from, to }: Range): void {
    const [anchor, head] = [this.#within(from), this.#within(to)];
    this.#view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: anchor ? "center" : "nearest" }) });
  }

  focus(): void {
    this.#view.focus();
  }

  lineAt(number: number): Range {
    const { doc } = this.#view.state;
    return doc.line(Math.min(number, doc.lines));
  }

  showProblems(problems: Problem[]): void {
    const diagnostics = problems.filter(({ path }) => path === this.#path).map(({ from, to, is_error, message, hint }) => ({
      from: this.#within(from),
      to: this.#within(to),
      severity: is_error ? ("error" as const) : ("warning" as const),
      message: hint ? `${message}\n${hint}` : message,
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  /** Replaces only the stretch that differs, so that the cursor stays where it can. */
  async format(): Promise<void> {
    const { doc } = this.#view.state;
    const [old, tidy] = [doc.toString(), await this.#host.ask("format")];
    if (doc !== this.#view.state.doc || old === tidy) return;
    let [from, end] = [0, 0];
    while (old[from] === tidy[from]) from++;
    while (end < Math.min(old.length, tidy.length) - from && old.at(-1 - end) === tidy.at(-1 - end)) end++;
    const line = doc.lineAt(this.#view.state.selection.main.head).number;
    this.#view.dispatch({ changes: { from, to: old.length - end, insert: tidy.slice(from, tidy.length - end) } });
    this.#view.dispatch({ selection: { anchor: this.lineAt(line).to } });
  }

  #within(position: number): number {
    return Math.min(position, this.#view.state.doc.length);
  }

  #extensions(path: string): Extension {
    const act = (work: () => unknown) => (): boolean => {
      void attempt(work);
      return true;
    };
    return [
      lineNumbers(),
      lintGutter(),
      highlightActiveLine(),
      history(),
      search({ top: true }),
      tokens,
      autocompletion({ override: [(context) => this.#complete(context)], icons: false }),
      hoverTooltip((_, position) => this.#hover(position), { hideOnChange: true }),
      // Tab is taken only while a completion is offered, so the keyboard can always leave.
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "Enter", run: insertNewlineKeepIndent },
        { key: "F12", run: act(() => this.#goToDefinition(this.#view.state.selection.main.head)) },
        { key: "Shift-Alt-f", run: act(() => this.format()) },
        ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": path }),
      EditorView.domEventHandlers({
        mousedown: (event, view) => {
          const position = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
          return position !== null && act(() => this.#goToDefinition(position))();
        },
        // A dropped file is opened by the page, and not pasted.
        drop: (event) => Boolean(event.dataTransfer?.files.length),
      }),
      EditorView.updateListener.of(({ docChanged, viewportChanged, state }) => {
        if (docChanged) this.#host.changed(state.doc.toString());
        if (docChanged || viewportChanged) this.#highlight();
      }),
    ];
  }

  /** Keeps one question under way, however fast the typing. */
  #highlight(): void {
    if (this.#view.state.readOnly) return;
    this.#isStale = true;
    if (this.#isHighlighting) return;
    [this.#isHighlighting, this.#isStale] = [true, false];
    const { doc } = this.#view.state;
    void attempt(async () => {
      const outline = await this.#host.ask("outline", this.#view.viewport.from).catch(() => null);
      if (!outline || doc !== this.#view.state.doc) return;
      const marks = outline.tokens.map(({ from, to, role }) => Decoration.mark({ class: `word-${role}` }).range(from, to));
      this.#view.dispatch({ effects: setTokens.of(Decoration.set(marks)) });
      this.#host.showStates(outline.states);
    }).then(() => {
      this.#isHighlighting = false;
      if (this.#isStale) this.#highlight();
    });
  }

  async #complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/[\p{L}_/]$|[\p{L}_][\w-]*$/u)) return null;
    const found = await this.#host.ask("complete", context.pos).catch(() => null);
    if (!found?.options.length) return null;
    const options = found.options.map(({ label, role, about }, place) => ({ label, detail: role, info: about || undefined, boost: -place / 100 }));
    // With the word complete, Enter should begin a line.
    const typed = context.state.sliceDoc(found.from, context.pos);
    const isDone = !context.explicit && options.some(({ label }) => label === typed);
    return isDone ? null : { from: found.from, options };
  }

  async #hover(position: number): Promise<Tooltip | null> {
    const found = await this.#host.ask("hover", position).catch(() => null);
    if (!found) return null;
    const parts = [found.about && html("p", {}, found.about), found.source && html("pre", {}, found.source)];
    return { pos: found.from, end: found.to, above: true, create: () => ({ dom: html("div", { class: "meaning" }, ...parts) }) };
  }

  async #goToDefinition(position: number): Promise<void> {
    const place = await this.#host.ask("definition", position);
    if (place) await this.#host.goTo(place.path, place);
  }
}
