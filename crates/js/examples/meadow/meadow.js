import { Dog, Pack } from "kennel-dog";

const PETS = 300;
/** A tab that was hidden does not make up for all its time away. */
const LONGEST_FRAME_MS = 500;

const read = async (/** @type {string} */ name) => [name, await (await fetch(`pet/${name}`)).text()];
const pack = Pack.fromFiles(Object.fromEntries(await Promise.all(["pack.toml", "b_rambler"].map(read))));

const pets = Array.from({ length: PETS }, (_, seed) => {
  const pet = { dog: new Dog({ pack, seed }), button: document.createElement("button") };
  const { width, height } = pet.dog.state().values ?? {};
  pet.dog.set("x", Math.random() * width);
  pet.dog.set("y", Math.random() * height);
  place(pet);
  pet.button.ariaLabel = `Pat pet ${seed + 1}`;
  pet.button.onclick = () => show(pet, pet.dog.send("PAT"));
  document.querySelector("#meadow")?.append(pet.button);
  return pet;
});

/** @typedef {{ dog: Dog, button: HTMLElement }} Pet */

/** @param {Pet} pet */
function place({ dog, button }) {
  const { x, y, dx, width, height } = dog.state().values ?? {};
  Object.assign(button.style, { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });
  button.classList.toggle("faces-right", dx > 0);
}

/**
 * @param {Pet} pet
 * @param {import("kennel-dog").Step[]} steps
 */
function show(pet, steps) {
  for (const step of steps) {
    if (step.type === "learn") pet.button.textContent = `♥ ${Math.round(step.after)}%`;
    if (step.type !== "action_begin") continue;
    pet.button.dataset.action = step.action;
    pet.button.textContent = String(step.data?.says ?? "");
    place(pet);
  }
}

document.querySelector("#trick")?.addEventListener("click", () => {
  for (const pet of pets) show(pet, pet.dog.send("TRICK"));
});

let before = performance.now();
requestAnimationFrame(function frame() {
  const now = performance.now();
  const time = `${Math.min(now - before, LONGEST_FRAME_MS).toFixed(3)}ms`;
  before = now;
  for (const pet of pets) show(pet, pet.dog.advance(time));
  document.querySelector("#clock")?.replaceChildren(`tick ${pets[0].dog.tick}`);
  requestAnimationFrame(frame);
});
