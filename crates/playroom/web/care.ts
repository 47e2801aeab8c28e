// The buttons by which one looks after the pet. Each only sends an event.

import type { Pet, Scene } from "./calls.ts";
import { button, element, html, inWords, write } from "./dom.ts";
import type { Session } from "./session.ts";

interface Control {
  label: string;
  event: string;
  /** While the event's level holds: the label, and the event that ends it. */
  undo?: [label: string, event: string];
  /** Whether it is on the first screen. */
  isMain?: true;
}

const CONTROLS: Control[] = [
  { label: "Pat", event: "PAT", isMain: true },
  { label: "Scold", event: "HIT", isMain: true },
  { label: "Bring the ball", event: "BALL", undo: ["Take the ball", "BALL_LOST"], isMain: true },
  { label: "Put on the station", event: "ON_STATION", undo: ["Take off the station", "OFF_STATION"], isMain: true },
  { label: "Long pat", event: "LONGPAT" },
  { label: "Show blue", event: "FAV", undo: ["Hide blue", "FAV_LOST"] },
  { label: "Show orange", event: "UNFAV", undo: ["Hide orange", "UNFAV_LOST"] },
  { label: "Hold out a hand", event: "NEAR_OBJ", undo: ["Take the hand away", "NEAR_OBJ_LOST"] },
  { label: "Wave", event: "MOVE_OBJ" },
  { label: "Block its way", event: "OBSTACLE", undo: ["Clear its way", "SAFE"] },
  { label: "Clap", event: "LOUD" },
  { label: "Lift", event: "LIFT" },
  { label: "Tip over", event: "FALLDOWN_LEFT", undo: ["Set upright", "RISE"] },
  { label: "Pause button", event: "KEYSW_ON" },
  { label: "Reboot", event: "POWER_ON" },
];

const MAIN_COMMANDS = ["SCMD_SIT", "SCMD_TRICK"];
/** What comes from the dog's own timers and body, and from no person. */
const FROM_WITHIN = /^(DONE|TIMEOVER|INTERRUPTED|TOUCH|ST[AD]|SIT|SLP|ACT_O|ENERGY_|READY_CHARGE|POWER_|system\()|\*$/;
const FAMILIES: Record<string, string> = { PAT: "TOUCH", HIT: "TOUCH", LONGPAT: "TOUCH", FALLDOWN_LEFT: "FALLDOWN_*" };

/** The name that people know an event by. */
export function eventInWords(event: string): string {
  return event.startsWith("SCMD_") ? `“${inWords(event)}!”` : inWords(event);
}

export function holds(scene: Scene, event: string): boolean {
  const stem = event.startsWith("FALLDOWN_") ? "FALLDOWN_" : null;
  return scene.levels.some((level) => (stem ? level.startsWith(stem) : level === event));
}

/** Sends an event, and lets time pass if the pet was only paused at its present. */
export async function send(session: Session, event: string): Promise<void> {
  const { failed, messages } = await session.command(`send ${event}`);
  if (failed) throw new Error(messages);
  if (document.body.dataset.pane !== "mind") session.isRunning = true;
}

function controlsOf({ triggers }: Pet): { main: Control[]; commands: Control[]; others: Control[] } {
  // A dog that has a station is one of ours, whose body feels more than its files wait for.
  const isDog = triggers.includes("ON_STATION");
  const usual = CONTROLS.filter(({ event }) => isDog || triggers.includes(event) || triggers.includes(FAMILIES[event] ?? ""));
  const taken = usual.flatMap(({ event, undo }) => [event, undo?.[1]]);
  const rest = triggers.filter((event) => !taken.includes(event) && !FROM_WITHIN.test(event)).map((event): Control => ({ label: eventInWords(event), event }));
  const [commands, own] = [rest.filter(({ event }) => event.startsWith("SCMD_")), rest.filter(({ event }) => !event.startsWith("SCMD_"))];
  const main = [...usual.filter(({ isMain }) => isMain), ...(isDog ? commands.filter(({ event }) => MAIN_COMMANDS.includes(event)) : own.slice(0, 10))];
  const notMain = (control: Control): boolean => !main.includes(control);
  return { main, commands: commands.filter(notMain), others: [...usual, ...own].filter(notMain).slice(0, 200) };
}

export function startCare(session: Session): void {
  let toggles: [Control, HTMLElement][] = [];
  let listed = "";
  const now = ({ label, event, undo }: Control): [string, string] => (undo && holds(session.scene, event) ? undo : [label, event]);
  const make = (control: Control): HTMLElement => {
    const node = button(now(control)[0], () => send(session, now(control)[1]), { title: control.event });
    if (control.undo) toggles.push([control, node]);
    return node;
  };
  const group = (heading: string, controls: Control[]): HTMLElement[] =>
    controls.length ? [html("h3", {}, heading), html("div", { class: "controls" }, ...controls.map(make))] : [];

  session.on("pet", (pet) => {
    if (listed === (listed = pet.triggers.join())) return;
    const { main, commands, others } = controlsOf(pet);
    toggles = [];
    element("main-controls").replaceChildren(...main.map(make));
    element("more-controls").replaceChildren(...group("Say", commands), ...group("Do", others));
    element("more").hidden = !commands.length && !others.length;
  });
  session.on("answer", () => toggles.forEach(([control, node]) => write(node, now(control)[0])));
}
