// From what the engine says that the dog does, to a pose for each frame.

import type { NamedAction, NewsItem, Scene } from "../calls.ts";
import type { Running } from "../pets/keeper.ts";
import type { Face, Look } from "./figure.ts";
import { type Motion, PRAISED, SCOLDED, motionOf } from "./motions.ts";
import { JOINTS, type Joint, POSTURES, type Pose, type Posture, add } from "./pose.ts";

/** How quickly a pose is reached, and how quickly the swings on top of it are, per second. */
const EASING = { pose: 7, swing: 22 };
const GESTURE_SECONDS = 1.6;
const STRIDE = 17;

/** The strongest feeling that shows, with the face that shows it. */
const FEELINGS: [gauge: string, least: number, word: string, Face][] = [
  ["anger", 45, "cross", "angry"],
  ["fear", 45, "afraid", "wide"],
  ["sadness", 35, "sad", "sad"],
  ["sleep", 85, "sleepy", "sleepy"],
  ["joy", 65, "happy", "happy"],
];

export const gauge = ({ gauges }: Scene, wanted: string): number | undefined => gauges.find(({ name }) => name === wanted)?.value;

export const hasFallen = ({ scene, pet }: Running): boolean => pet.body.falls.some((event) => scene.levels.includes(event));

export function feelingOf(scene: Scene): { word: string; face: Face } {
  const found = FEELINGS.find(([name, least]) => (gauge(scene, name) ?? 0) >= least);
  return { word: found?.[2] ?? "", face: found?.[3] ?? "calm" };
}

export class Animation {
  readonly pose: Pose = { ...POSTURES.STD };
  motion: Motion = {};
  /** Seconds since the motion began. */
  age = 0;
  #action: Scene["action"] = null;
  #gesture: { motion: Motion; left: number; action?: NamedAction } | null = null;
  #held: Pose = { ...POSTURES.STD };
  #swing = Object.fromEntries(JOINTS.map((joint) => [joint, 0])) as Pose;
  #time = 0;
  #gait = 0;

  follow({ action }: Scene, news: NewsItem[]): void {
    const [before, now] = [this.#action, action?.has_begun ? action : null];
    if (now?.action.name !== before?.action.name || (now && before && now.ticks_left > before.ticks_left)) {
      [this.motion, this.age] = [now ? motionOf(now.action.name, now.action.tags) : {}, 0];
    }
    this.#action = now;
    for (const item of news) {
      const isShown = item.kind === "gesture" && !item.action.tags.includes("signal") && this.#gesture?.motion !== SCOLDED;
      const motion = item.kind === "praised" ? PRAISED : item.kind === "scolded" ? SCOLDED : isShown && motionOf(item.action.name, item.action.tags);
      if (motion) this.#gesture = { motion, left: GESTURE_SECONDS, action: item.kind === "gesture" ? item.action : undefined };
    }
  }

  look(scene: Scene): Look {
    const face = scene.power === "off" ? "off" : (this.#gesture?.motion.face ?? this.motion.face ?? feelingOf(scene).face);
    const action = this.#gesture?.action?.picture ? this.#gesture.action : (this.#action?.action ?? null);
    return { pose: this.pose, face, blink: this.#time % 4.3 > 4.18 ? 0.15 : 1, action };
  }

  says(): string {
    return this.#gesture?.motion.says ?? this.motion.says ?? "";
  }

  /**
   * Moves on by `real` seconds, in which `lived` passed for the dog and it walked `distance`.
   * If it `isStill`, it takes each pose at once and does not swing.
   */
  move(running: Running, { real, lived, distance, isCarried, isStill }: { real: number; lived: number; distance: number; isCarried: boolean; isStill: boolean }): void {
    const { scene } = running;
    [this.age, this.#time] = [this.age + lived, this.#time + (isStill ? 0 : lived)];
    if (this.#gesture && (this.#gesture.left -= real) < 0) this.#gesture = null;
    const goal = this.#goal(running, isCarried, isStill || !lived);
    const swing = this.#swings(scene, distance, isStill);
    const share = (rate: number): number => (isStill ? 1 : 1 - Math.exp(-rate * real));
    // A whole turn is no turn, so the dog does not unwind.
    for (const joint of ["spin", "roll"] as const) this.#held[joint] += 2 * Math.round((goal[joint] - this.#held[joint]) / 2.001);
    for (const joint of JOINTS) {
      this.#held[joint] += (goal[joint] - this.#held[joint]) * share(this.motion.keys ? 2 * EASING.pose : EASING.pose);
      this.#swing[joint] += (swing[joint] - this.#swing[joint]) * share(EASING.swing);
      this.pose[joint] = this.#held[joint] + this.#swing[joint];
    }
  }

  #goal(running: Running, isCarried: boolean, isFrozen: boolean): Pose {
    const { scene, pet } = running;
    const { pose, keys, repeat, posture } = this.motion;
    if (isCarried) return { ...POSTURES.carried };
    if (hasFallen(running)) return { ...POSTURES.fallen };
    const held = (scene.posture ?? "STD") as Posture;
    const isFree = held === "STD" && !pet.names_postures;
    const goal = { ...POSTURES[scene.power === "off" && held !== "STA" ? "SLP" : isFree && posture ? posture : held] };
    if (scene.power === "off") add(goal, { neck: 44, reach: 14, tail: -30 });
    add(goal, pose);
    if (keys) {
      const length = keys.at(-1)?.[0] ?? 0;
      const age = isFrozen && this.age === 0 ? (keys[1]?.[0] ?? 0) : repeat ? this.age % length : Math.min(this.age, length);
      const next = Math.max(1, keys.findIndex(([second]) => second >= age));
      const [[start, from] = [0, {}], [end, to] = [1, {}]] = keys.slice(next - 1);
      add(goal, from, (end - age) / (end - start));
      add(goal, to, (age - start) / (end - start));
    }
    const low = Math.max(gauge(scene, "sadness") ?? 0, gauge(scene, "fear") ?? 0) / 100;
    add(goal, { ears: -14, tail: -50, neck: 8 }, low);
    // However a motion and a posture add up, the body and the head stay above the floor.
    goal.y = Math.max(goal.y, 28);
    goal.neck = Math.min(goal.neck, goal.y + 24);
    return goal;
  }

  #swings(scene: Scene, distance: number, isStill: boolean): Pose {
    const swing = Object.fromEntries(JOINTS.map((joint) => [joint, 0])) as Pose;
    if (isStill || scene.power !== "running") return swing;
    const joy = (gauge(scene, "joy") ?? 30) / 100;
    const always: Motion["waves"] = { y: [0.7, 0.4], tail: [this.motion.face === "closed" ? 0 : 16 * joy, joy > 0.6 ? 2.2 : 0.8] };
    const { tail, ears } = this.#gesture?.motion.waves ?? {};
    for (const [joint, wave] of Object.entries({ ...always, ...this.motion.waves, ...(tail && { tail }), ...(ears && { ears }) })) {
      const [size, rate, phase = 0] = wave;
      swing[joint as Joint] += size * Math.sin(2 * Math.PI * (rate * this.#time + phase));
    }
    if (!distance) return swing;
    // A foot on the floor goes back as fast as the dog goes forward.
    this.#gait += distance / STRIDE;
    for (const [leg, phase] of [["paw", 0], ["farFoot", 0], ["farPaw", Math.PI], ["foot", Math.PI]] as const) {
      swing[leg] += STRIDE * Math.sin(this.#gait + phase);
      swing[`${leg}Lift`] += 11 * Math.max(0, Math.cos(this.#gait + phase));
    }
    add(swing, { y: -3 + 1.5 * Math.cos(2 * this.#gait), ears: 9 * Math.sin(2 * this.#gait), head: 2 * Math.sin(2 * this.#gait) });
    return swing;
  }
}
