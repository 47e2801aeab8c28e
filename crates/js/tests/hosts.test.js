// The package among what JavaScript programs have: proxies, Maps, warnings, Windows and bundlers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";

import { buildSync } from "esbuild";
import { Behavior, Dog, Pack } from "kennel-dog";

const ARM = {
  "pack.toml": `format = 2\nname = "arm"\nstandalone = true\n[events]\nSONAR = { fields = ["cm"] }
    [actions]\nGRAB = { ticks = 10 }\n[personalities.arm]\nfiles = ["b_arm"]`,
  b_arm: "State 0:\n if SONAR then play GRAB; goto 1\nState 1:\n if DONE then goto 0\n",
};

/** Runs a module in a process of its own, and gives the JSON that it prints. @param {string} input */
function run(input) {
  const options = { input, cwd: import.meta.dirname, encoding: /** @type {const} */ ("utf8") };
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module"], options));
}

/** Wraps every object that is read through it, as Vue's `ref` does. @type {<T extends object>(target: T) => T} */
const reactive = (target) =>
  new Proxy(target, {
    get(object, key, receiver) {
      const value = Reflect.get(object, key, receiver);
      return typeof value === "object" && value !== null ? reactive(value) : value;
    },
  });

test("a dog and its pack work inside a Proxy", () => {
  const dog = reactive(new Dog({ pack: reactive(Pack.fromFiles(ARM)) }));
  assert.deepEqual(dog.send("SONAR"), new Dog({ pack: Pack.fromFiles(ARM) }).send("SONAR"));
  assert.deepEqual([dog.action?.action, dog.copy().tick, dog.posture], ["GRAB", 0, null]);
  dog.free();
  assert.throws(() => dog.tick, /freed/);
});

test("a Map will do for an object", () => {
  const pack = Pack.fromFiles(new Map(Object.entries(ARM)));
  const dog = new Dog({ pack, settings: new Map([["actions.GRAB.ticks", 7]]), record: true });
  dog.send("SONAR", new Map([["cm", 3]]));
  assert.equal(dog.action?.ticks_left, 7);
  assert.match(dog.log(), /\n0 SONAR cm=3\n/);
});

test("a dog outlives a pack or a behavior that is freed", () => {
  const [pack, behavior] = [Pack.fromFiles(ARM), new Behavior(ARM.b_arm)];
  const dogs = [new Dog({ pack }), new Dog({ behavior })];
  [pack, behavior, Pack.builtin()].forEach((files) => files.free());
  assert.deepEqual(dogs.map((dog) => dog.send("SONAR")[0].type), ["transition", "transition"]);
  assert.throws(() => new Dog({ pack }), /pack has been freed/);
  assert.throws(() => new Dog({ behavior }), /behavior has been freed/);
  assert.equal(new Dog().tick, 0);
});

test("a host can choose steps, send many events and skip", () => {
  const [one, many] = [new Dog({ seed: 3 }), new Dog({ seed: 3, steps: ["transition"] })];
  const steps = [one.advance(600), one.send("BALL", { size: 320 }), one.advance("2.5s"), one.send("PAT")].flat();
  const wanted = steps.filter((step) => step.type === "transition");
  assert.ok(wanted.length > 0 && wanted.length < steps.length);
  assert.deepEqual(many.sendAll([600, ["BALL", { size: 320 }], "2.5s", "PAT"]), wanted);
  one.advance("2h");
  many.skip("2h");
  assert.equal(many.save(), one.save());
});

test("a slip gets one warning", async () => {
  /** @type {string[]} */
  const warnings = [];
  process.on("warning", (warning) => warnings.push(`${warning.name}: ${warning.message}`));
  const dog = new Dog({ pack: Pack.fromFiles(ARM) });
  for (let round = 0; round < 2; round++) {
    dog.send("SONNAR");
    dog.send("SONAR", { cm: 1, cms: 2 });
  }
  await once(process, "warning");
  await new Promise(setImmediate);
  assert.equal(warnings.length, 2);
  assert.match(warnings[0], /^KennelWarning: unknown event `SONNAR`.*did you mean SONAR/s);
  assert.match(warnings[1], /SONAR has no field `cms`.*did you mean `cm`/s);
});

test("on Windows, a saved dog finds its folder", (context) => {
  const drive = mkdtempSync(path.join(tmpdir(), "kennel-drive-"));
  context.after(() => rmSync(drive, { recursive: true }));
  ["arm", "work"].forEach((folder) => mkdirSync(path.join(drive, folder)));
  Object.entries(ARM).forEach(([name, text]) => writeFileSync(path.join(drive, "arm", name), text));
  const steps = run(`
    import fs from "node:fs";
    import path from "node:path";
    const resolve = (written) => path.win32.resolve("C:/work", written);
    const here = (written) => path.join(${JSON.stringify(drive)}, ...resolve(written).split("\\\\").slice(1));
    const modules = {
      "node:path": { ...path.win32, resolve },
      "node:fs": {
        readFileSync: (written) => fs.readFileSync(here(written)),
        readdirSync: (written) => fs.readdirSync(here(written)),
        statSync: (written) => fs.statSync(here(written)),
        realpathSync: (written) => fs.statSync(here(written)) && resolve(written),
      },
    };
    process.getBuiltinModule = (name) => modules[name];
    const { Dog } = await import("kennel-dog");
    const saved = new Dog({ pack: "..\\\\arm" }).save();
    console.log(JSON.stringify([saved.includes("C:/arm"), Dog.load(saved).send("SONAR")]));`);
  assert.deepEqual(steps, [true, new Dog({ pack: Pack.fromFiles(ARM) }).send("SONAR")]);
});

test("a bundle with a pet of its own has no built-in pack", () => {
  const contents = `
    import { Dog, Pack } from "kennel-dog/standalone";
    const steps = new Dog({ pack: Pack.fromFiles(${JSON.stringify(ARM)}) }).sendAll(["SONAR", 20]);
    try { new Dog(); } catch (error) { console.log(JSON.stringify([steps, error.message])); }`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  const bundle = buildSync({ stdin, bundle: true, write: false, format: "esm" }).outputFiles[0].text;
  const [steps, refusal] = run(bundle);
  assert.deepEqual(steps, new Dog({ pack: Pack.fromFiles(ARM) }).sendAll(["SONAR", 20]));
  assert.match(refusal, /needs the built-in pack/);
});

test("an action comes with its data, and ends by its id", () => {
  const manifest = ARM["pack.toml"].replace("format = 2", "format = 3").replace("ticks = 10", "data = { cm = [2] }");
  const dog = new Dog({ pack: Pack.fromFiles({ ...ARM, "pack.toml": manifest }) });
  const begin = dog.send("SONAR").find((step) => step.type === "action_begin");
  assert.ok(begin);
  assert.deepEqual([begin.data, begin.tags, dog.finish(begin.id + 1)], [{ cm: [2] }, [], []]);
  const end = dog.finish(begin.id, { failed: true }).find((step) => step.type === "action_end");
  assert.equal(end?.ending, "failed");
});

test("what could be misread is refused, and any failure is one", () => {
  /** @type {any} */
  const dog = new Dog({ pack: Pack.fromFiles(ARM) });
  dog.send("SONAR");
  assert.throws(() => dog.finish(1, true), /such as { failed: true }/);
  assert.throws(() => dog.finish(1, { fail: true }), /no option `fail`/);
  assert.throws(() => dog.finish(true), /must be a number/);
  assert.throws(() => dog.send("SONAR", Object.create({ cm: 3 })), /plain object/);
  assert.equal(dog.finish(undefined, { failed: new Error("stall") })[0].ending, "failed");
});

test("frames of 1/30 s complete their tick", () => {
  const dog = new Dog({ pack: Pack.fromFiles(ARM) });
  dog.sendAll(Array(30).fill(`${1000 / 30}ms`));
  assert.equal(dog.tick, 10);
});
