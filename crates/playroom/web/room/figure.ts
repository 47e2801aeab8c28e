// What the drawings of a pet share.

import type { NamedAction } from "../calls.ts";
import { element, set } from "../dom.ts";
import type { Pose } from "./pose.ts";

export type Point = [x: number, y: number];

/** The light of one eye, drawn about its middle, and its color. Shape alone tells them apart. */
export const FACES = {
  calm: ["M0 -4.5V4.5M-.8 -4V4M.8 -4V4", "#7df0e2"],
  happy: ["M-5 3Q0 -7 5 3", "#b6f5a0"],
  love: ["M0 4L-4 -1Q-3 -5 0 -2Q3 -5 4 -1z", "#ff9cc2"],
  wide: ["M0 -5.5A5.5 5.5 0 1 0 0 5.5A5.5 5.5 0 1 0 0 -5.5", "#ffe58a"],
  sad: ["M-5 2L4 -3M1 -1V4", "#8fbcff"],
  angry: ["M-5 -4L5 1M0 -1V4", "#ff7d6b"],
  sleepy: ["M-5 0H5M0 0V3", "#7df0e2"],
  closed: ["M-5 1Q0 6 5 1", "#63b8b0"],
  dizzy: ["M-4 -4L4 4M4 -4L-4 4", "#ffe58a"],
  off: ["", "#000"],
} as const;

export type Face = keyof typeof FACES;

/** How the pet is at one moment. */
export interface Look {
  pose: Pose;
  face: Face;
  /** How far its eyes are open, up to 1. */
  blink: number;
  action: NamedAction | null;
}

export interface Figure {
  /** Returns where the head is, from the point of the floor below the pet. */
  show(look: Look): Point;
}

export const place = (id: string, transform: string): Element => set(element(id), { transform });
export const text = ([x, y]: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** The cosine of some half turns, but never so thin that the pet vanishes. */
export function foreshortened(halfTurns: number): number {
  const cosine = Math.cos(halfTurns * Math.PI);
  return (cosine < 0 ? -1 : 1) * (0.45 + 0.55 * Math.abs(cosine));
}

