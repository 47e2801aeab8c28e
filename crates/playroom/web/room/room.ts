// Draws the room, frame by frame. Where things stand in it is only for the eye: the engine knows
// nothing of it, and it sends the engine nothing.

import type { Answer, Files, NewsItem, Pet } from "../calls.ts";
import type { Care } from "../care.ts";
import type { Clock } from "../clock.ts";
import { attempt, element, set, write } from "../dom.ts";
import type { Keeper, Running } from "../pets/keeper.ts";
import { Animation, feelingOf, gauge, hasFallen } from "./animation.ts";
import { Creature } from "./creature.ts";
import type { Figure } from "./figure.ts";
import { BALL, Hands, LIFT } from "./hands.ts";
import { Pictures } from "./pictures.ts";
import { RobotDog } from "./robot.ts";

const SCALE = 1.3;
const FLOOR = 420;
/** How far the dog and the ball go. However narrow the window, it shows the dog's head up to these. */
const WALLS = { left: 258, right: 542, ballLeft: 125, ballRight: 675 };
/** How high the dog's feet can be carried. */
const CEILING = 375;
const STATION = { x: 586, y: 338, scale: 0.98 };
const BASKET = { x: 150, y: 312 };
const BALL_RADIUS = 21;
/** From the middle of the dog to a ball that it can kick. */
const KICKING_DISTANCE = 108;
const NEWS_MS = 3500;
const LONGEST_FRAME_MS = 100;

const isDocked = ({ scene, pet }: Running): boolean => scene.levels.includes(pet.body.dock ?? "");
const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

class Room {
  readonly #clock: Clock;
  readonly #animation = new Animation();
  readonly #figures = { robot: new RobotDog(), creature: new Creature(), pictures: new Pictures() };
  #figure: Figure = this.#figures.robot;
  #pet: Pet | undefined;
  readonly #hands: Hands;
  /** `facing` is 1 or -1, and `turn` is on its way there. */
  readonly #dog = { x: 380, y: FLOOR, scale: SCALE, facing: 1, turn: 1, floorX: 380 };
  readonly #ball = { ...BASKET, speed: 0, angle: 0, isOut: false };
  readonly #props = [...document.querySelectorAll<SVGElement>(".prop")];
  #liftedUntil = 0;

  constructor(clock: Clock, hands: Hands) {
    [this.#clock, this.#hands] = [clock, hands];
  }

  /** Chooses what the pet is drawn as. */
  async dress(pet: Pet | undefined, files: Files = new Map()): Promise<void> {
    this.#pet = pet;
    await this.#figures.pictures.load(pet?.pictures ?? [], files);
    if (pet !== this.#pet) return;
    const kind = this.#figures.pictures.isEmpty ? (pet?.is_aibo ? "robot" : "creature") : "pictures";
    this.#figure = this.#figures[kind];
    set(element("dog"), { "data-figure": kind });
  }

  follow(running: Running, news: NewsItem[]): void {
    const { scene } = running;
    this.#animation.follow(scene, news);
    if (news.some((item) => item.kind === "event" && item.event === LIFT)) this.#liftedUntil = performance.now() + 2000;
    for (const prop of this.#props) prop.classList.toggle("shown", scene.levels.includes(prop.dataset.level ?? ""));
    const battery = gauge(scene, "battery") ?? 100;
    set(element("charge"), { width: (19 * battery) / 100, fill: battery < 20 ? "#ff7d6b" : "#b6f5a0" });
    set(element("bolt"), { fill: isDocked(running) ? "#ffcf5a" : "var(--joint)" });
    write(element("caption"), caption(running));
  }

  draw(running: Running, real: number): void {
    const [{ scene }, { isRunning, speed }] = [running, this.#clock];
    const [dog, hands, isStill] = [this.#dog, this.#hands, reducedMotion.matches];
    const lived = isRunning && scene.power === "running" ? real * Math.min(speed, 2.5) : 0;
    const isCarried = hands.dog !== null || performance.now() < this.#liftedUntil;
    const isOnStation = isDocked(running) && !hands.dog;
    const isAfoot = !isCarried && !isOnStation && !isStill && (scene.posture ?? "STD") === "STD" && !hasFallen(running) && hands.pressedAt === null;
    const ease = isStill ? 1 : 1 - Math.exp(-9 * real);

    const distance = isAfoot ? this.#walk(lived) : 0;
    if (hands.dog) dog.floorX = clamp(hands.dog.x, WALLS.left, WALLS.right);
    const goal = isOnStation ? STATION : { x: dog.floorX, y: hands.dog ? clamp(hands.dog.y + 180, CEILING, FLOOR + 60) : FLOOR, scale: SCALE };
    for (const key of ["x", "y", "scale"] as const) dog[key] += (goal[key] - dog[key]) * ease;
    dog.turn += ((isOnStation ? -1 : dog.facing) - dog.turn) * ease;
    const age = this.#animation.age;
    this.#animation.move(running, { real, lived, distance: distance / SCALE, isCarried, isStill });
    this.#moveBall(scene.levels.includes(BALL), { real, lived, ease, age });

    const { pose } = this.#animation;
    const wide = (dog.turn < 0 ? -1 : 1) * Math.max(0.45, Math.abs(dog.turn)) * dog.scale;
    set(element("dog"), { transform: `translate(${dog.x} ${dog.y}) scale(${wide} ${dog.scale})` });
    set(element("shadow"), { cx: dog.x + 10 * dog.turn, cy: isOnStation ? dog.y : FLOOR + 1, rx: isOnStation ? 0 : Math.max(30, 96 - pose.hop / 2) });
    const [headX, headY] = this.#figure.show(this.#animation.look(scene));
    const says = set(element("says"), { x: clamp(dog.x + wide * (headX + 34), 170, 630), y: Math.max(70, dog.y + dog.scale * (headY - 60)) });
    write(says, hands.pressSoFar() || this.#animation.says());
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

  #moveBall(isOut: boolean, { real, lived, ease, age }: Record<"real" | "lived" | "ease" | "age", number>): void {
    const [ball, dog, held, { kick }] = [this.#ball, this.#dog, this.#hands.ball, this.#animation.motion];
    const wasOut = ball.isOut;
    ball.isOut = isOut;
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

function caption(running: Running): string {
  const { scene, pet } = running;
  if (scene.power === "off") return "Switched off";
  if (scene.power === "paused") return "Stopped by its pause button";
  const battery = gauge(scene, "battery") ?? 100;
  const charge = isDocked(running) ? `charging, ${battery}%` : battery < 20 && "battery low";
  return [scene.action?.action.label, feelingOf(scene).word, pet.body.has_battery && charge].filter(Boolean).join(" · ");
}

/** There is one place for the latest event and one for the latest lesson, so that neither covers anything. */
function startNews(keeper: Keeper): void {
  const timers = new Map<string, number>();
  const show = (id: string, kind: string, text: string): void => {
    write(set(element(id), { class: kind }), text);
    clearTimeout(timers.get(id));
    timers.set(id, window.setTimeout(() => write(element(id), ""), kind === "grown" ? 3 * NEWS_MS : NEWS_MS));
  };
  keeper.on("answer", ({ news }) => {
    for (const item of news) {
      if (item.kind === "event") show("heard", keeper.running?.pet.controls.find(({ event }) => event === item.event)?.teaches ?? "", item.text);
      else if (item.kind !== "gesture") show("lesson", item.kind, item.text);
    }
  });
  keeper.on("opened", () => ["heard", "lesson"].forEach((id) => write(element(id), "")));
}

/** A pet's room has only the things that mean something to it. */
function showThings({ pet: { body, controls } }: Running): void {
  const has = (wanted: string): boolean => controls.some(({ event }) => event === wanted);
  const things = { station: body.dock, battery: body.has_battery, ball: has(BALL), basket: has(BALL), "basket-front": has(BALL) };
  for (const [id, isThere] of Object.entries(things)) element(id).style.display = isThere ? "" : "none";
  const [first, second] = body.presses;
  const press = second ? "Press its head: a short press scolds it, and one of a second or so is a pat." : first && `A press on its head is “${first[1]}”.`;
  const drags = [has(BALL) && "the ball", (has(LIFT) || body.dock) && "the pet"].filter(Boolean).join(" or ");
  write(element("how"), [press, drags && `You can drag ${drags}.`].filter(Boolean).join(" "));
  for (const id of ["head", "own-figure"]) set(element(id), { "aria-label": second ? "Its head. Hold space briefly to scold it, or for a second to pat it." : `Its head. ${press ?? ""}` });
}

export function startRoom(keeper: Keeper, clock: Clock, care: Care): void {
  const room = new Room(clock, new Hands(keeper, care));
  startNews(keeper);
  keeper.on("answer", ({ news }: Answer) => keeper.running && room.follow(keeper.running, news));
  keeper.on("opened", () => element("dog").removeAttribute("data-figure"));
  keeper.on("pet", () => {
    void attempt(() => room.dress(keeper.running?.pet, keeper.pet?.ran));
    if (keeper.running) showThings(keeper.running);
  });
  let [then, frame, pause] = [performance.now(), 0, 0];
  const draw = (now: number): void => {
    if (keeper.running) room.draw(keeper.running, clamp(now - then, 0, LONGEST_FRAME_MS) / 1000);
    [then, frame] = [now, 0];
    // With reduced motion, little changes between one answer or touch and the next.
    if (reducedMotion.matches) pause = window.setTimeout(drawSoon, LONGEST_FRAME_MS);
    else drawSoon();
  };
  const drawSoon = (): void => {
    clearTimeout(pause);
    frame ||= requestAnimationFrame(draw);
  };
  keeper.on("answer", drawSoon);
  for (const kind of ["pointermove", "pointerup"]) element("room").addEventListener(kind, drawSoon);
  drawSoon();
}
