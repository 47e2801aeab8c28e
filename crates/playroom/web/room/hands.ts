// What a finger, a mouse or a key does to the things in the room. Each only sends an event.

import type { Care } from "../care.ts";
import { attempt, element } from "../dom.ts";
import type { Keeper } from "../pets/keeper.ts";
import { hasFallen } from "./animation.ts";

/** The events that the drawing has a picture for. A pet that lacks one lacks the picture. */
export const [BALL, LIFT] = ["BALL", "LIFT"];

/** A press that moves further than this, in the room's units, is a drag. */
const SLACK = 12;
/** A dog that is held keeps feeling that it is. */
const LIFT_EVERY_MS = 3000;

export class Hands {
  /** When the press on the head began. */
  pressedAt: number | null = null;
  /** Where the ball, or the dog, is being held. */
  ball: DOMPoint | null = null;
  dog: DOMPoint | null = null;
  readonly #keeper: Keeper;
  readonly #care: Care;

  constructor(keeper: Keeper, care: Care) {
    [this.#keeper, this.#care] = [keeper, care];
    // Nothing says where the head of a picture is, so all of it takes both a press and a drag.
    for (const id of ["head", "own-figure"]) this.#takePresses(element(id));
    // On a phone, a long press would open a menu.
    element("room").addEventListener("contextmenu", (event) => (event as PointerEvent).pointerType !== "mouse" && event.preventDefault());
    const dock = (): string => keeper.running?.pet.body.dock ?? "";
    const lift = (): void => void attempt(() => care.send(LIFT));
    let lifting: ReturnType<typeof setInterval> | undefined;
    const carry: Drag = {
      move: (point) => {
        this.pressedAt = null;
        if (!this.dog) {
          this.#set(dock(), false);
          lift();
          lifting = setInterval(lift, LIFT_EVERY_MS);
        }
        this.dog = point;
      },
      drop: (point) => {
        clearInterval(lifting);
        this.dog = null;
        if (!point || !keeper.running) return;
        if (hasFallen(keeper.running)) keeper.running.pet.body.falls.forEach((fall) => this.#set(fall, false));
        if (point.x > 520 && point.y > 250) this.#set(dock(), true);
      },
    };
    for (const id of ["trunk", "own-figure"]) onDrag(element(id), carry);
    onDrag(element("ball"), {
      move: (point) => (this.ball = point),
      drop: (point) => {
        this.ball = null;
        this.#set(BALL, point ? point.x >= 200 || point.y >= 370 : !care.holds(BALL));
      },
    });
    element("basket").addEventListener("click", () => this.#set(BALL, !care.holds(BALL)));
    element("station").addEventListener("click", () => this.#set(dock(), !care.holds(dock())));
  }

  /** What the press on the head would be if it ended now. */
  pressSoFar(): string {
    const ms = this.pressedAt === null ? -1 : performance.now() - this.pressedAt;
    return this.#keeper.running?.pet.body.presses.findLast(([from]) => from <= ms)?.[1] ?? "";
  }

  #takePresses(head: HTMLElement): void {
    const release = ({ timeStamp }: Event): void => {
      const { pressedAt } = this;
      if (pressedAt !== null) void attempt(() => this.#care.press(Math.max(0, Math.round(timeStamp - pressedAt))));
      this.pressedAt = null;
    };
    head.addEventListener("pointerdown", (event) => {
      head.setPointerCapture(event.pointerId);
      this.pressedAt = event.timeStamp;
    });
    head.addEventListener("keydown", (event) => {
      if (event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      this.pressedAt ??= event.timeStamp;
    });
    head.addEventListener("pointerup", release);
    head.addEventListener("keyup", release);
    for (const kind of ["pointercancel", "blur"]) head.addEventListener(kind, () => (this.pressedAt = null));
  }

  #set(level: string, isWanted: boolean): void {
    void attempt(() => this.#care.setLevel(level, isWanted));
  }
}

interface Drag {
  move(point: DOMPoint): void;
  /** It gets no point if the thing was only clicked. */
  drop(point: DOMPoint | null): void;
}

function onDrag(node: HTMLElement, act: Drag): void {
  const place = ({ clientX, clientY }: PointerEvent): DOMPoint =>
    new DOMPoint(clientX, clientY).matrixTransform(element<SVGSVGElement>("room").getScreenCTM()?.inverse());
  let [start, last]: (DOMPoint | null)[] = [null, null];
  node.addEventListener("pointerdown", (event) => {
    node.setPointerCapture(event.pointerId);
    [start, last] = [place(event), null];
  });
  node.addEventListener("pointermove", (event) => {
    const point = place(event);
    if (start && (last || Math.hypot(point.x - start.x, point.y - start.y) > SLACK)) act.move((last = point));
  });
  const end = (isCancelled: boolean): void => {
    if (start && (last || !isCancelled)) act.drop(last ?? null);
    start = null;
  };
  node.addEventListener("pointerup", () => end(false));
  node.addEventListener("pointercancel", () => end(true));
}
