// `events.js kennel|xstate` gives the CPU time of one event a call, for `cargo xtask bench peers`.
import { readFileSync } from "node:fs";

const events = readFileSync("short.log", "latin1").trim().split("\n").map((line) => line.split(" ")[1]);
let transitions = 0;

async function kennel() {
  const { Dog } = await import("kennel-dog");
  const dog = new Dog({ behavior: "b_1000", steps: ["transition"] });
  return () => {
    for (const event of events) transitions += dog.send(event).length;
  };
}

/** It has no weighted arcs, so guards test a roll that is drawn beforehand. */
async function xstate() {
  const { createActor, createMachine } = await import(process.argv[2]);
  /** @type {[number, string, number[][]][]} */
  const patterns = JSON.parse(readFileSync("machine.json", "utf8"));
  /** @type {Record<string, { on: Record<string, object> }>} */
  const states = {};
  for (const [state, event, arcs] of patterns) {
    (states[`s${state}`] ??= { on: {} }).on[event] = arcs.map(([bound, , target]) => ({
      target: `s${target}`,
      actions: "play",
      guard: bound === 100 ? undefined : (/** @type {{ event: { roll: number } }} */ it) => it.event.roll < bound,
    }));
  }
  const actions = { play: () => transitions++ };
  const actor = createActor(createMachine({ initial: "s0", states }, { actions })).start();
  const rolled = events.map((type) => ({ type, roll: Math.random() * 100 }));
  return () => {
    for (const event of rolled) actor.send(event);
  };
}

const loop = await (process.argv[2] === "kennel" ? kennel() : xstate());
const start = process.cpuUsage();
loop();
const { user, system } = process.cpuUsage(start);
console.log(JSON.stringify({ seconds: (user + system) / 1e6, transitions }));
