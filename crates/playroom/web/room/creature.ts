// The plain creature, for a pet that is no AIBO and has no pictures. It takes what it can from the dog's poses.

import { element, set } from "../dom.ts";
import { FACES, type Figure, type Look, type Point, foreshortened, place, text } from "./figure.ts";
import { POSTURES } from "./pose.ts";

const HEIGHT = 104;

export class Creature implements Figure {
  show({ pose, face, blink }: Look): Point {
    const { STD: standing } = POSTURES;
    // Where the dog would lower its body or its head, this squashes.
    const tall = Math.max(0.62, 1 + (pose.y - standing.y) / 220 - pose.neck / 420);
    const [wide, lean] = [foreshortened(pose.spin), -(pose.pitch * 0.2 + pose.head * 0.25)];
    place("creature", `scale(${wide.toFixed(3)} 1) translate(${text([pose.x, -pose.hop])}) rotate(${(180 * pose.roll).toFixed(1)} 0 ${(-HEIGHT * tall) / 2})`);
    place("creature-body", `skewX(${(-lean).toFixed(1)}) scale(${(1 / Math.sqrt(tall)).toFixed(3)} ${tall.toFixed(3)})`);
    place("sprout", `rotate(${(pose.tail * 0.5).toFixed(1)} 0 ${-HEIGHT})`);
    place("arm", `rotate(${Math.max(-150, -1.8 * pose.pawLift).toFixed(1)} 47 -44)`);
    place("creature-mouth", `translate(16 -46) scale(1 ${(1 + Math.max(0, pose.jaw) / 9).toFixed(2)})`);
    for (const [id, lift] of [["left-foot", pose.footLift], ["right-foot", pose.farFootLift]] as const) place(id, `translate(0 ${-Math.min(12, Math.max(0, lift)).toFixed(1)})`);
    for (const [id, x, side] of [["left-eye", 0, 1], ["right-eye", 32, -1]] as const) {
      set(element(id), { d: FACES[face === "off" ? "closed" : face][0], transform: `translate(${x} -64) scale(${side} ${blink})` });
    }
    return [wide * (pose.x + 20), -pose.hop - HEIGHT * tall + 35];
  }
}
