// The types of the report's own views, which `build.js` wraps in one function.

import { loadViews } from "../../generated/views.js";
import { html } from "../dom.ts";

export type StateId = number;

/** What the report's `readRecord` takes, but for the layouts. */
export interface ViewData {
  timeline: unknown;
  samples: unknown;
  files: { name: string; source: string[] }[];
}

export interface ViewFile {
  name: string;
  states: Map<StateId, { id: StateId; lines: [number, number] | null }>;
  arcs: { index: number; pattern: number; from: StateId }[];
}

export interface Views {
  record: {
    end: number;
    version: string;
    leastSpan: number;
    gauges: { name: string }[];
    values: unknown[];
    steps: { ticks: number[]; values: { says: [tone: string, event: string, file: string, change: unknown, text: string] }[] };
  };
  readRecord(data: ViewData & { layouts: unknown[] }): object;
  cursor: {
    tick: number;
    step: number;
    isOnStep: boolean;
    watch(view: () => void): void;
    seek(tick: number): void;
    seekStep(step: number): void;
  };
  Timeline: new () => { showGauges(gauges: unknown[]): void };
  Explorer: new () => {
    shown: { file: ViewFile; listing: { lineOf(line: number): HTMLElement | undefined } };
    chosen: { state?: StateId; arc?: number } | null;
    reload(hasNewFiles: boolean): void;
  };
  onDrag(node: Element, act: (x: number) => void): void;
  startSteps(): void;
  startSearch(explorer: unknown): void;
  startPlays(explorer: unknown, timeline: unknown): void;
}

/** The views read their first record from the page, as they do in a report. */
export function startViews(data: ViewData, layouts: unknown[]): Views {
  const parts = Object.entries({ ...data, layouts });
  const nodes = parts.map(([name, part]) => html("div", { id: `${name}-data`, hidden: true }, JSON.stringify(part)));
  document.body.append(...nodes);
  const views = loadViews() as Views;
  nodes.forEach((node) => node.remove());
  return views;
}
