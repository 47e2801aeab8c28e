// Runs against the installed package. KENNEL names the command, and PYTHON one that has kennel_dog.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

import { Behavior, Dog, KennelError, Pack } from "kennel-dog";

const TRICK = "if SCMD_GO then\n [50%] play BOW; goto 0\n [50%] play SPIN; goto 0\nif DONE then goto 0";
const ARM = {
  "pack.toml": `format = 2\nname = "arm"\nstandalone = true
    [actions]\nGRAB = { ticks = 10, host_timeout = "1m" }\n[personalities.arm]\nfiles = ["b_arm"]`,
  b_arm: "State 0:\n if BALL then play GRAB; goto 1\nState 1:\n if DONE then goto 0\n",
};

const scratch = mkdtempSync(path.join(tmpdir(), "kennel-js-"));
process.chdir(scratch);
after(() => rmSync(scratch, { recursive: true }));

/** @param {string} flags */
function replay(flags) {
  const call = `replay ${flags} --format json`.split(" ");
  const lines = execFileSync(process.env.KENNEL ?? "kennel", call, { encoding: "utf8" });
  return lines.trim().split("\n").slice(1, -1).map((line) => JSON.parse(line));
}

/** A session with everything that a host can do. @param {Dog} dog */
function play(dog) {
  return [
    dog.advance(600),
    dog.send("BALL", { size: 320, x: 0.25 }),
    dog.advance(3),
    dog.finish(),
    dog.send("SCMD_TRICK"),
    dog.advance("2.5s"),
    dog.send("TOUCH", { ms: 900 }),
    dog.advance("1m"),
  ].flat();
}

test("the command and Python give the same steps, across a save", () => {
  const dog = new Dog({ personality: "adult-2", seed: 9, record: true });
  writeFileSync("rex.dog", dog.save());
  const first = [...dog.set("joy", 80), ...play(dog)];
  assert.ok(first.some((step) => step.type === "learn"));
  writeFileSync("first.log", dog.log());
  assert.deepEqual(replay("first.log --dog rex.dog --save"), first);
  assert.deepEqual(Dog.load(readFileSync("rex.dog", "utf8")).weights(), dog.weights());

  writeFileSync("rex.dog", dog.save());
  const again = Dog.load(dog.save(), { record: true });
  const second = play(again);
  writeFileSync("second.log", again.log());
  assert.deepEqual(replay("second.log --dog rex.dog"), second);

  const script = `import json, kennel_dog
dog = kennel_dog.Dog.load(open("rex.dog").read())
print(json.dumps([dog.replay("second.log"), dog.save()]))`;
  const printed = execFileSync(process.env.PYTHON ?? "python3", ["-c", script], { encoding: "utf8" });
  assert.deepEqual(JSON.parse(printed), [second, again.save()]);
});

test("saving and loading changes no step", () => {
  const options = { personality: "adult-2", settings: { "timers.timeout_ticks": 7 } };
  const kept = new Dog(options);
  let reloaded = new Dog(options);
  for (let frame = 0; frame < 100; frame++) {
    const start = kept.tick;
    reloaded = Dog.load(reloaded.save());
    const steps = reloaded.advance("470ms").map((step) => ({ ...step, tick: start + step.tick }));
    assert.deepEqual(steps, kept.advance("470ms"));
  }
  assert.equal(reloaded.save(), kept.save());
});

test("a pack comes from a folder or from memory", () => {
  mkdirSync("arm");
  Object.entries(ARM).forEach(([name, text]) => writeFileSync(path.join("arm", name), text));
  const [inMemory, onDisk] = [Pack.fromFiles(ARM), Pack.open("arm")];
  assert.equal(inMemory.name, "arm");
  const dog = new Dog({ pack: onDisk, record: true });
  writeFileSync("arm.dog", dog.save());
  const steps = play(dog);
  assert.deepEqual(steps.flatMap((it) => (it.type === "action_end" ? [it.tick] : [])), [603]);
  assert.deepEqual(play(new Dog({ pack: inMemory })), steps);
  assert.deepEqual(play(Dog.load(readFileSync("arm.dog", "utf8"))), steps);
  writeFileSync("arm.log", dog.log());
  assert.deepEqual(replay("arm.log --dog arm.dog"), steps);

  const saved = new Dog({ pack: inMemory }).save();
  assert.throws(() => Dog.load(saved), /made in memory/);
  assert.deepEqual(play(Dog.load(saved, { pack: inMemory })), steps);
});

test("a bare file shows its action, learns, and can be copied", () => {
  const dog = new Dog({ behavior: new Behavior(TRICK, { name: "b_trick" }) });
  dog.send("SCMD_GO");
  for (let frame = 0; frame < 50; frame++) dog.advance("16ms");
  assert.deepEqual(dog.action, { action: "BOW", file: "b_trick", has_begun: true, ticks_left: 12, id: null });
  // @ts-expect-error The unit belongs in the text.
  assert.throws(() => dog.advance(5, "s"), /one time/);
  assert.deepEqual([dog.tick, dog.nextDeadline, dog.posture], [8, 20, "STD"]);
  const twin = dog.copy();
  dog.send("PAT");
  dog.set("fear", 30);
  assert.deepEqual([dog, twin].map((it) => it.weights()[0].weight), [55, 50]);
  assert.deepEqual([dog, twin].map((it) => it.state().gauges.fear), [30, 0]);
});

test("bad input throws, and the dog goes on", () => {
  const dog = new Dog({ personality: "adult-2", seed: 2n ** 64n - 1n });
  const twin = dog.copy();
  /** What only a caller without types could pass. @type {(value: unknown) => never} */
  const untyped = (value) => /** @type {never} */ (value);
  /** @type {[() => unknown, RegExp][]} */
  const calls = [
    [() => dog.advance(-1), /negative/],
    [() => dog.advance(NaN), /whole number of ticks/],
    [() => dog.advance(1e30), /limit of a year/],
    [() => dog.advance(untyped(null)), /a time is a number of ticks/],
    [() => dog.send(untyped(5)), /must be a string/],
    [() => dog.send("BALL", untyped({ size: "big" })), /`size` is not a finite number/],
    [() => dog.send("BALL", untyped(320)), /must be a plain object/],
    [() => dog.set("joyy", 1), /did you mean/],
    [() => new Dog({ personality: "adult2" }), /no personality `adult2`/],
    [() => new Dog(untyped({ sed: 1 })), /did you mean `seed`/],
    [() => new Dog({ seed: 2 ** 53 + 2 }), /give a BigInt/],
    [() => dog.sendAll(["PAT", 5, NaN]), /item 2/],
    [() => new Dog({ seed: NaN }), /`seed` is/],
    [() => new Dog({ pack: "nowhere" }), /cannot read nowhere/],
    [() => Dog.load("format = 1"), /no dog file/],
  ];
  for (const [call, message] of calls) {
    assert.throws(call, (error) => error instanceof KennelError && message.test(error.message));
  }
  assert.throws(() => new Behavior("\nif PAT then goto", { name: "b_bad" }), { file: "b_bad", line: 2 });
  assert.deepEqual(play(dog), play(twin));
  dog.free();
  dog.free();
  assert.throws(() => dog.advance(1), /freed/);
});

test("dogs that are dropped do not leak", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const sizes = [];
  for (let round = 0; round < 10; round++) {
    Array.from({ length: 2000 }, () => new Dog({ personality: "adult-2" }));
    collect();
    await setTimeout(20);
    sizes.push(process.memoryUsage().external);
  }
  // Leaked, the dogs of the last seven rounds would take some 50 MB.
  assert.ok(sizes[9] - sizes[2] < 15e6, String(sizes));
});
