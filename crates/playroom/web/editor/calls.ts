// What the editor asks of the engine. Positions count UTF-16 code units, as CodeMirror does.

export interface Question {
  path: string;
  position?: number;
  lenient?: boolean;
}

export interface Range {
  from: number;
  to: number;
}

export interface Problem extends Range {
  path: string;
  line: number;
  is_error: boolean;
  message: string;
  hint: string | null;
}

export interface StateHeading {
  name: string;
  comment: string;
  from: number;
}

export interface Difference {
  tick: number;
  before: string | null;
  after: string | null;
  place: [path: string, line: number] | null;
}

export type FileKind = "dog" | "manifest" | "scenario" | "behavior" | "log";

/** The questions about one file. */
export interface Questions {
  "editor.text": [Question, string];
  "editor.outline": [Question, { tokens: (Range & { role: string })[]; states: StateHeading[] }];
  "editor.problems": [Question, { problems: Problem[]; needs_restart: boolean }];
  "editor.complete": [Question, { from: number; options: { label: string; role: string; about: string }[] }];
  "editor.hover": [Question, (Range & { about: string; source: string }) | null];
  "editor.definition": [Question, (Range & { path: string }) | null];
  "editor.format": [Question, string];
}

/** As `kennel match --format json` prints it. */
export interface Verdict {
  consistent: boolean;
  exact: boolean;
  observations: number;
  log_likelihood: number | null;
  least_likely: { file: string; line: number; action: string; probability: number }[];
  first_failure: {
    file: string | null;
    line: number | null;
    tick: number;
    action: string | null;
    states: { file: string; state: number; name?: string }[];
    arcs: { action: string; condition: string; source: string; line: number }[];
  } | null;
}

/** The calls that need no open pet. */
export interface EditorCalls extends Questions {
  kinds: [paths: string[], FileKind[]];
  template: [name: string, [path: string, text: string][]];
  test: [paths: string[], { name: string; notes: string[]; problem: string | null }[]];
}
