// Draws the room, frame by frame. Where things stand in it is only for the eye: the engine knows
// nothing of it, and it sends the engine nothing.

import type { News, Scene } from "../calls.ts";
import { eventInWords, holds } from "../care.ts";
import { element, html, inWords, set, write } from "../dom.ts";
import type { Session } from "../session.ts";
import { Animation, feelingOf } from "./animation.ts";
import { Figure } from "./figure.ts";
import { Hands } from "./hands.ts";

const SCALE = 1.3;
const FLOOR = 420;
/** How far the dog and the ball go. A narrow window shows little more than this. */
const WALLS = { left: 230, right: 570, ballLeft: 125, ballRight: 675 };
const STATION = { x: 586, y: 338, scale: 0.98 };
const BASKET = { x: 150, y: 312 };
const BALL_RADIUS = 21;
/** From the middle of the dog to a ball that it can kick. */
const KICKING_DISTANCE = 108;
const THINGS = { station: "ON_STATION", how: "ON_STATION", ball: "BALL", basket: "BALL", "basket-front": "BALL" };
const NEWS_MS = 3500;

const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

class Room {
  readonly #session: Session;
  readonly #animation = new Animation();
  readonly #figure = new Figure();
  readonly #hands: Hands;
  /** `facing` is 1 or -1, and `turn` is on its way there. */
  readonly #dog = { x: 380, y: FLOOR, scale: SCALE, facing: 1, turn: 1, floorX: 380 };
  readonly #ball = { ...BASKET, speed: 0, angle: 0, isOut: false };
  readonly #props = [...document.querySelectorAll<SVGElement>(".prop")];
  #liftedUntil = 0;

  constructor(session: Session) {
    this.#session = session;
    this.#hands = new Hands(session);
  }

  follow(scene: Scene): void {
    this.#animation.follow(scene);
    if (scene.news.some(({ kind, text }) => kind === "event" && text === "LIFT")) this.#liftedUntil = performance.now() + 2000;
    for (const prop of this.#props) prop.classList.toggle("shown", holds(scene, prop.dataset.level ?? ""));
    const battery = scene.gauges.battery ?? 100;
    set(element("charge"), { width: (19 * battery) / 100, fill: battery < 20 ? "#ff7d6b" : "#b6f5a0" });
    set(element("bolt"), { fill: holds(scene, "ON_STATION") ? "#ffcf5a" : "var(--joint)" });
    write(element("caption"), caption(scene));
    if (this.#session.speed <= 4) scene.news.forEach(announce);
    else scene.news.filter(({ kind }) => kind === "growth" || kind === "lesson").forEach(announce);
  }

  draw(real: number): void {
    const { scene, isRunning, speed } = this.#session;
    const [dog, hands, isStill] = [this.#dog, this.#hands, reducedMotion.matches];
    const lived = isRunning && (scene.power ?? "running") === "running" ? real * Math.min(speed, 2.5) : 0;
    const isCarried = hands.dog !== null || performance.now() < this.#liftedUntil;
    const isDocked = holds(scene, "ON_STATION") && !hands.dog;
    const isAfoot = !isCarried && !isDocked && !isStill && scene.posture === "STD" && !holds(scene, "FALLDOWN_") && hands.pressedAt === null;
    const ease = isStill ? 1 : 1 - Math.exp(-9 * real);

    const distance = isAfoot ? this.#walk(lived) : 0;
    if (hands.dog) dog.floorX = clamp(hands.dog.x, WALLS.left, WALLS.right);
    const goal = isDocked ? STATION : { x: dog.floorX, y: hands.dog ? clamp(hands.dog.y + 180, 300, FLOOR + 80) : FLOOR, scale: SCALE };
    for (const key of ["x", "y", "scale"] as const) dog[key] += (goal[key] - dog[key]) * ease;
    dog.turn += ((isDocked ? -1 : dog.facing) - dog.turn) * ease;
    const age = this.#animation.age;
    this.#animation.move(scene, { real, lived, distance: distance / SCALE, isCarried, isStill });
    this.#moveBall(scene, { real, lived, ease, age });

    const { pose } = this.#animation;
    const wide = (dog.turn < 0 ? -1 : 1) * Math.max(0.45, Math.abs(dog.turn)) * dog.scale;
    set(element("dog"), { transform: `translate(${dog.x} ${dog.y}) scale(${wide} ${dog.scale})` });
    set(element("shadow"), { cx: dog.x + 10 * dog.turn, cy: isDocked ? dog.y : FLOOR + 1, rx: isDocked ? 0 : Math.max(30, 96 - pose.hop / 2) });
    const [headX, headY] = this.#figure.show(pose, this.#animation.face(scene), this.#animation.blink());
    const says = set(element("says"), { x: dog.x + wide * (headX + 34), y: dog.y + dog.scale * (headY - 60) });
    write(says, hands.pressSoFar() || this.#animation.says());
    const ahead = `translate(${dog.x + dog.turn * 178} ${FLOOR}) scale(${dog.turn < 0 ? -1 : 1} 1)`;
    for (const prop of this.#props) if (prop.classList.contains("shown")) prop.setAttribute("transform", ahead);
  }

  /** Returns how far it went forward. */
  #walk(seconds: number): number {
    const [dog, ball, { pace = 0, seeksBall, kick }] = [this.#dog, this.#ball, this.#animation.motion];
    let step = pace * seconds;
    if (seeksBall && ball.isOut) {
      const ahead = ball.x - dog.floorX;
      if (Math.abs(ahead) > 30) dog.facing = Math.sign(ahead);
      const gap = Math.abs(ahead) - KICKING_DISTANCE;
      // Before a kick it hurries the last of the way, or steps back from a ball that is too near.
      const reach = kick && this.#animation.age < kick[0] ? 190 * seconds : step;
      step = clamp(gap, -reach, reach);
    } else if (pace > 0 && (dog.facing > 0 ? dog.floorX >= WALLS.right - 40 : dog.floorX <= WALLS.left + 10)) {
      dog.facing *= -1;
    }
    const before = dog.floorX;
    dog.floorX = clamp(before + dog.facing * step, WALLS.left, WALLS.right);
    return (dog.floorX - before) * dog.facing;
  }

  #moveBall(scene: Scene, { real, lived, ease, age }: Record<"real" | "lived" | "ease" | "age", number>): void {
    const [ball, dog, held, { kick }] = [this.#ball, this.#dog, this.#hands.ball, this.#animation.motion];
    const wasOut = ball.isOut;
    ball.isOut = holds(scene, "BALL");
    if (held) {
      Object.assign(ball, { x: clamp(held.x, WALLS.ballLeft, WALLS.ballRight), y: Math.min(held.y, FLOOR), speed: 0 });
    } else if (ball.isOut) {
      if (!wasOut && Math.abs(ball.x - BASKET.x) < 5) {
        if (reducedMotion.matches) ball.x = dog.floorX + dog.facing * KICKING_DISTANCE;
        else ball.speed = dog.floorX < 400 ? 720 : 150;
      }
      const isInReach = Math.abs(ball.x - dog.floorX) < KICKING_DISTANCE + 40;
      if (kick && age < kick[0] && this.#animation.age >= kick[0] && isInReach && !reducedMotion.matches) ball.speed = dog.facing * kick[1] * 1.6;
      const seconds = lived || real;
      ball.x += ball.speed * seconds;
      ball.angle += (ball.speed * seconds * 180) / (Math.PI * BALL_RADIUS);
      ball.speed *= Math.exp(-1.5 * seconds);
      if (ball.x !== (ball.x = clamp(ball.x, WALLS.ballLeft, WALLS.ballRight))) ball.speed *= -0.8;
      ball.y += (FLOOR - BALL_RADIUS + 8 - ball.y) * ease;
    } else {
      ball.x += (BASKET.x - ball.x) * ease;
      ball.y += (BASKET.y - ball.y) * ease;
    }
    set(element("ball"), { transform: `translate(${ball.x} ${ball.y})` });
    set(element("ball-skin"), { transform: `rotate(${ball.angle % 360})` });
  }
}

function caption(scene: Scene): string {
  if (scene.power === "off") return "Switched off";
  if (scene.power === "paused") return "Stopped by its pause button";
  const battery = scene.gauges.battery ?? 100;
  const charge = holds(scene, "ON_STATION") ? `charging, ${battery}%` : battery < 20 ? "battery low" : "";
  return [scene.action && inWords(scene.action.action), feelingOf(scene).word, charge].filter(Boolean).join(" · ");
}

function announce({ kind, text }: News): void {
  if (kind === "gesture") return;
  const list = element("news");
  const words = kind === "event" ? eventInWords(text) : text.replace(/[A-Z][A-Z0-9_]{2,}/g, (name) => `“${inWords(name)}”`).replace("->", "→");
  const item = list.appendChild(html("p", { class: kind }, kind === "event" ? words : `It ${words}`));
  if (list.childElementCount > 3) list.firstChild?.remove();
  setTimeout(() => item.remove(), kind === "growth" ? 3 * NEWS_MS : NEWS_MS);
}

export function startRoom(session: Session): void {
  const room = new Room(session);
  session.on("answer", ({ scene }) => room.follow(scene));
  session.on("pet", ({ triggers }) => {
    // Another pet's room has only the things that mean something to it.
    for (const [id, event] of Object.entries(THINGS)) element(id).style.display = triggers.includes(event) ? "" : "none";
  });
  let then = performance.now();
  const frame = (now: number): void => {
    if (session.pet) room.draw(clamp(now - then, 0, 100) / 1000);
    then = now;
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}
