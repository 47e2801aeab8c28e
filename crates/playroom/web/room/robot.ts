// Puts the drawing of the robot dog into a pose.

import { element, set, svg } from "../dom.ts";
import { FACES, type Face, type Figure, type Look, type Point, foreshortened, place, text } from "./figure.ts";

const BONE = 28;
const ANKLE = 8;
/** How high the middle of the body is when the dog lies on its back. */
const BACK_HEIGHT = 28;

const radians = (degrees: number): number => (degrees * Math.PI) / 180;

class Leg {
  readonly #parts: Record<"edge" | "shell" | "paw" | "knee" | "hip", SVGElement>;

  constructor(parent: Element, side: "near" | "far") {
    const make = (tag: string, attributes: Record<string, string | number>, within: Element): SVGElement => within.appendChild(svg(tag, attributes));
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
    for (const path of [edge, shell]) set(path, { d: `M${text(hip)}L${text(knee)}L${text(foot)}` });
    set(paw, { transform: `translate(${text(foot)})` });
    set(this.#parts.knee, { transform: `translate(${text(knee)})` });
    set(this.#parts.hip, { transform: `translate(${text(hip)})` });
  }
}

export class RobotDog implements Figure {
  readonly #legs = {
    farFoot: new Leg(element("far-legs"), "far"),
    farPaw: new Leg(element("far-legs"), "far"),
    foot: new Leg(element("near-legs"), "near"),
    // In front of the head, so that it can cover the eyes.
    paw: new Leg(element("figure"), "near"),
  };
  #face: Face | null = null;

  show({ pose, face, blink }: Look): Point {
    const onBack = Math.sin((pose.roll * Math.PI) / 2) ** 2;
    const [sin, cos] = [Math.sin(radians(pose.pitch)), Math.cos(radians(pose.pitch))];
    // The figure's origin is the middle of the body.
    const onBody = (x: number, y: number): Point => [x * cos + y * sin, y * cos - x * sin];
    const height = pose.y + onBack * (BACK_HEIGHT - pose.y) + pose.hop;
    const [wide, tall] = [foreshortened(pose.spin), foreshortened(pose.roll)];
    place("figure", `scale(${wide.toFixed(3)} 1) translate(${text([pose.x, -height])}) scale(1 ${tall.toFixed(3)})`);
    place("trunk", `rotate(${-pose.pitch})`);
    place("tail", `translate(${text(onBody(-52, -12))}) rotate(${Math.max(pose.tail - pose.pitch - 45 * onBack, -76)})`);

    const [collar, rest] = [onBody(36, -8), onBody(52, -45)];
    const head: Point = [rest[0] + pose.reach + 16 * onBack, rest[1] + pose.neck + 60 * onBack];
    for (const id of ["neck", "neck-edge"]) set(element(id), { d: `M${text(collar)}L${text(head)}` });
    place("head", `translate(${text(head)}) rotate(${-pose.head})`);
    place("jaw", `translate(16 8) rotate(${Math.max(0, pose.jaw)})`);
    place("near-ear", `translate(-17 -36) rotate(${pose.ears + pose.head / 2})`);
    place("far-ear", `translate(25 -42) rotate(${-pose.ears * 0.8 - 12})`);

    for (const name of ["paw", "farPaw", "foot", "farFoot"] as const) {
      const isFront = name === "paw" || name === "farPaw";
      const goal: Point = [pose[name] - pose.x, pose.y - ANKLE - Math.max(0, pose[`${name}Lift`])];
      this.#legs[name].reach(onBody(isFront ? 34 : -34, 9), goal, isFront ? -1 : 1);
    }

    if (face !== this.#face) {
      this.#face = face;
      for (const id of ["near-eye", "far-eye"]) set(element(id), { d: FACES[face][0] });
      element("eyes").style.setProperty("--glow", FACES[face][1]);
    }
    place("near-eye", `translate(5 -19) scale(1 ${blink})`);
    place("far-eye", `translate(24 -19) scale(-1 ${blink})`);
    return [wide * (pose.x + head[0]), tall * head[1] - height];
  }
}
