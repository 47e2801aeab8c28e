// What a finger, a mouse or a key does to the things in the room. Each only sends an event.

import { holds, send } from "../care.ts";
import { attempt, element } from "../dom.ts";
import type { Session } from "../session.ts";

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
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
    this.#startHead();
    let lifting: ReturnType<typeof setInterval> | undefined;
    onDrag(element("trunk"), {
      move: (point) => {
        if (!this.dog) {
          this.#set("ON_STATION", "OFF_STATION", false);
          this.#send("LIFT");
          lifting = setInterval(() => this.#send("LIFT"), LIFT_EVERY_MS);
        }
        this.dog = point;
      },
      drop: (point) => {
        clearInterval(lifting);
        this.dog = null;
        if (point && point.x > 520 && point.y > 250) this.#send("ON_STATION");
        else if (point && holds(session.scene, "FALLDOWN_")) this.#send("RISE");
      },
    });
    onDrag(element("ball"), {
      move: (point) => (this.ball = point),
      drop: (point) => {
        this.ball = null;
        const isInBasket = point && point.x < 200 && point.y < 370;
        this.#set("BALL", "BALL_LOST", point ? !isInBasket : !holds(session.scene, "BALL"));
      },
    });
    element("basket").addEventListener("click", () => this.#set("BALL", "BALL_LOST", !holds(session.scene, "BALL")));
    element("station").addEventListener("click", () => this.#set("ON_STATION", "OFF_STATION", !holds(session.scene, "ON_STATION")));
  }

  /** What the press on the head would be if it ended now. */
  pressSoFar(): string {
    if (this.pressedAt === null) return "";
    const [ms, { click_ms, hit_ms, pat_ms }] = [performance.now() - this.pressedAt, this.#session.pet.touch];
    return ms < click_ms ? "click" : ms < hit_ms ? "scold…" : ms < pat_ms ? "pat ♥" : "long pat ♥♥";
  }

  #startHead(): void {
    const head = element("head");
    const release = ({ timeStamp }: Event): void => {
      if (this.pressedAt !== null) this.#send(`TOUCH ms=${Math.round(timeStamp - this.pressedAt)}`);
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
    // On a phone, a long press would open a menu.
    element("room").addEventListener("contextmenu", (event) => this.pressedAt !== null && event.preventDefault());
  }

  #set(on: string, off: string, isWanted: boolean): void {
    if (holds(this.#session.scene, on) !== isWanted) this.#send(isWanted ? on : off);
  }

  #send(event: string): void {
    void attempt(() => send(this.#session, event));
  }
}

/** `drop` gets no point if the thing was only clicked. */
function onDrag(node: HTMLElement, act: { move(point: DOMPoint): void; drop(point: DOMPoint | null): void }): void {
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
  node.addEventListener("lostpointercapture", () => {
    start = null;
    act.drop(last ?? null);
  });
}
