import { Dog, Pack } from "kennel-dog";

const PETS = 300;
/** A tab that was hidden does not make up for all its time away. */
const LONGEST_FRAME_MS = 500;

const personalities = Pack.builtin().models["ers-210"];
const pets = Array.from({ length: PETS }, (_, seed) => {
  const personality = personalities[seed % personalities.length];
  const pet = {
    dog: new Dog({ model: "ers-210", personality, seed }),
    button: Object.assign(document.createElement("button"), { title: personality }),
  };
  pet.button.onclick = () => show(pet.button, pet.dog.send("PAT"));
  document.querySelector("#meadow")?.append(pet.button);
  return pet;
});

/**
 * @param {HTMLElement} button
 * @param {import("kennel-dog").Step[]} steps
 */
function show(button, steps) {
  for (const step of steps) {
    if (step.type === "action_begin" && step.body) button.textContent = step.action;
    if (step.type === "posture_begin" || step.type === "posture") button.dataset.posture = step.to;
    if (step.type === "learn") button.textContent = `${step.action} ${Math.round(step.after)}%`;
  }
}

document.querySelectorAll("[data-event]").forEach((control) => {
  const event = control.getAttribute("data-event") ?? "";
  control.addEventListener("click", () => pets.forEach((it) => show(it.button, it.dog.send(event))));
});

let before = performance.now();
requestAnimationFrame(function frame() {
  const now = performance.now();
  const time = `${Math.min(now - before, LONGEST_FRAME_MS).toFixed(3)}ms`;
  before = now;
  for (const { dog, button } of pets) show(button, dog.advance(time));
  document.querySelector("#clock")?.replaceChildren(`tick ${pets[0].dog.tick}`);
  requestAnimationFrame(frame);
});
