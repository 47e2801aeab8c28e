// Puts the drawing of the dog into a pose.

import { element, set } from "../dom.ts";
import type { Pose } from "./pose.ts";

type Point = [x: number, y: number];

/** The light of one eye, drawn about its middle, and its color. Shape alone tells them apart. */
const FACES = {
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

const BONE = 28;
const ANKLE = 8;
/** How high the middle of the body is when the dog lies on its back. */
const BACK_HEIGHT = 28;

const radians = (degrees: number): number => (degrees * Math.PI) / 180;
const text = ([x, y]: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** The cosine of some half turns, but never so thin that the dog vanishes. */
function foreshortened(halfTurns: number): number {
  const cosine = Math.cos(halfTurns * Math.PI);
  return (cosine < 0 ? -1 : 1) * (0.45 + 0.55 * Math.abs(cosine));
}

class Leg {
  readonly #parts: Record<"edge" | "shell" | "paw" | "knee" | "hip", SVGElement>;

  constructor(parent: Element, side: "near" | "far") {
    const make = (tag: string, attributes: Record<string, string | number>, within: Element): SVGElement =>
      within.appendChild(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes));
    const root = make("g", { class: `leg ${side}`, "pointer-events": "none" }, parent);
    this.#parts = {
      edge: make("path", { class: "casing" }, root),
      shell: make("path", { class: "shell" }, root),
      paw: make("rect", { class: "paw", x: -10, y: -6, width: 25, height: 14, rx: 7 }, root),
      knee: make("circle", { class: "knee", r: 3.6 }, root),
      hip: make("circle", { class: "hip", r: 11 }, root),
    };
  }

  /** Reaches from `hip` toward `goal`, with the knee to the front (1) or the back (-1). */
  reach(hip: Point, goal: Point, bend: 1 | -1): void {
    const [dx, dy] = [goal[0] - hip[0], goal[1] - hip[1]];
    const [angle, length] = [Math.atan2(dy, dx), Math.min(Math.hypot(dx, dy), 2 * BONE)];
    const along = (turn: number, distance: number): Point => [hip[0] + distance * Math.cos(turn), hip[1] + distance * Math.sin(turn)];
    const [knee, foot] = [along(angle - bend * Math.acos(length / (2 * BONE)), BONE), along(angle, length)];
    const { edge, shell, paw } = this.#parts;
    for (const path of [edge, shell]) path.setAttribute("d", `M${text(hip)}L${text(knee)}L${text(foot)}`);
    paw.setAttribute("transform", `translate(${text(foot)})`);
    this.#parts.knee.setAttribute("transform", `translate(${text(knee)})`);
    this.#parts.hip.setAttribute("transform", `translate(${text(hip)})`);
  }
}

export class Figure {
  readonly #legs = {
    farFoot: new Leg(element("far-legs"), "far"),
    farPaw: new Leg(element("far-legs"), "far"),
    foot: new Leg(element("near-legs"), "near"),
    // In front of the head, so that it can cover the eyes.
    paw: new Leg(element("figure"), "near"),
  };
  readonly #nodes = new Map<string, Element>();
  #face: Face | null = null;

  /** Returns where the head is, from the point of the floor below the dog. */
  show(pose: Pose, face: Face, blink: number): Point {
    const onBack = Math.sin((pose.roll * Math.PI) / 2) ** 2;
    const [sin, cos] = [Math.sin(radians(pose.pitch)), Math.cos(radians(pose.pitch))];
    // The figure's origin is the middle of the body.
    const onBody = (x: number, y: number): Point => [x * cos + y * sin, y * cos - x * sin];
    const height = pose.y + onBack * (BACK_HEIGHT - pose.y) + pose.hop;
    const [wide, tall] = [foreshortened(pose.spin), foreshortened(pose.roll)];
    this.#place("figure", `scale(${wide.toFixed(3)} 1) translate(${text([pose.x, -height])}) scale(1 ${tall.toFixed(3)})`);
    this.#place("trunk", `rotate(${-pose.pitch})`);
    this.#place("tail", `translate(${text(onBody(-52, -12))}) rotate(${Math.max(pose.tail - pose.pitch - 45 * onBack, -76)})`);

    const [collar, rest] = [onBody(36, -8), onBody(52, -45)];
    const head: Point = [rest[0] + pose.reach + 16 * onBack, rest[1] + pose.neck + 60 * onBack];
    for (const id of ["neck", "neck-edge"]) this.#node(id).setAttribute("d", `M${text(collar)}L${text(head)}`);
    this.#place("head", `translate(${text(head)}) rotate(${-pose.head})`);
    this.#place("jaw", `translate(16 8) rotate(${Math.max(0, pose.jaw)})`);
    this.#place("near-ear", `translate(-17 -36) rotate(${pose.ears + pose.head / 2})`);
    this.#place("far-ear", `translate(25 -42) rotate(${-pose.ears * 0.8 - 12})`);

    for (const name of ["paw", "farPaw", "foot", "farFoot"] as const) {
      const isFront = name === "paw" || name === "farPaw";
      const goal: Point = [pose[name] - pose.x, pose.y - ANKLE - Math.max(0, pose[`${name}Lift`])];
      this.#legs[name].reach(onBody(isFront ? 34 : -34, 9), goal, isFront ? -1 : 1);
    }

    if (face !== this.#face) {
      this.#face = face;
      for (const id of ["near-eye", "far-eye"]) this.#node(id).setAttribute("d", FACES[face][0]);
      element("eyes").style.setProperty("--glow", FACES[face][1]);
    }
    this.#place("near-eye", `translate(5 -19) scale(1 ${blink})`);
    this.#place("far-eye", `translate(24 -19) scale(-1 ${blink})`);
    return [wide * (pose.x + head[0]), tall * head[1] - height];
  }

  #node(id: string): Element {
    return this.#nodes.get(id) ?? this.#nodes.set(id, element(id)).get(id)!;
  }

  #place(id: string, transform: string): void {
    this.#node(id).setAttribute("transform", transform);
  }
}
