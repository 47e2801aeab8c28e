// How each action looks. This is all data: the first motion that fits the action, by the words of its name or
// by one of its tags, is used, and else a general one.

import type { Face } from "./figure.ts";
import type { Joint, Offsets, Posture } from "./pose.ts";

export interface Motion {
  /** Each a whole word of the action's name, or several in a row. */
  words?: string[];
  tags?: string[];
  /** For a pet whose actions name no postures. */
  posture?: Posture;
  pose?: Offsets;
  /** Swings, each with its size, its beats a second, and its head start in beats. */
  waves?: Partial<Record<Joint, [size: number, rate: number, phase?: number]>>;
  /** Poses to pass through, each at its second. The last is held, unless they `repeat`. */
  keys?: [second: number, Offsets][];
  repeat?: true;
  /** Walking pace, in units a second. Backwards if negative. */
  pace?: number;
  /** Whether it faces the ball, and makes for it if it walks. */
  seeksBall?: true;
  /** When it strikes the ball, and how hard. */
  kick?: [second: number, speed: number];
  face?: Face;
  /** Shown beside its head. */
  says?: string;
}

const WAG: Motion["waves"] = { tail: [28, 3.5] };
const BOW: Offsets = { y: -17, pitch: -24, paw: 34, farPaw: 40, head: 8, neck: -8, tail: 30 };
const HEAD_DOWN: Offsets = { y: -6, pitch: -12, neck: 56, reach: 14, head: -32 };
const ASLEEP: Offsets = { neck: 44, reach: 14, head: -6, ears: -8, tail: -30 };
const PAWS_UP: Offsets = { pitch: 30, tail: 40, x: -8, y: 4, reach: 14, paw: 4, farPaw: -2, pawLift: 58, farPawLift: 64 };
const ON_BACK: Offsets = { roll: 1, y: 28, paw: -42, farPaw: -50, foot: -40, farFoot: -16 };
const PADDLE: Motion["waves"] = { paw: [14, 2], farPaw: [14, 2, 0.5], foot: [14, 2, 0.3], farFoot: [14, 2, 0.8] };
const KICK: Motion["keys"] = [[0, {}], [0.9, { paw: -20, pawLift: 16, x: -5, neck: 8, head: -18 }], [1.15, { paw: 48, pawLift: 26, x: 10, pitch: 6 }], [2, { head: 6 }]];

export const GENERAL: Motion = { waves: { head: [7, 0.6], ears: [10, 1.2], tail: [14, 1.5], x: [2, 0.6] } };

export const MOTIONS: Motion[] = [
  { words: ["headstand"], face: "happy", waves: { foot: [9, 1.4], farFoot: [9, 1.4, 0.5] }, keys: [[0, {}], [0.9, { pitch: -72, x: 22, y: 22, neck: -14, reach: 16, head: 6, foot: 26, farFoot: 50, footLift: 158, farFootLift: 162, paw: -8, farPaw: 14 }]] },
  { words: ["high five"], face: "happy", waves: WAG, keys: [[0, {}], [0.7, { paw: 20, pawLift: 58, head: 10 }], [1.2, { paw: 52, pawLift: 72, pitch: 6, head: 14, reach: -10, neck: -4 }]] },
  { words: ["peekaboo", "hide face", "wash face"], face: "happy", repeat: true, keys: [[0, { neck: 6 }], [0.5, { paw: 12, pawLift: 96, farPaw: 22, farPawLift: 88, neck: 24, head: -10 }], [1.4, { paw: 12, pawLift: 96, farPaw: 22, farPawLift: 88, neck: 24, head: -10 }], [1.7, { paw: 36, pawLift: 44, farPaw: 20, farPawLift: 40, ears: 50, head: 8 }], [2.4, { neck: 6 }]] },
  { words: ["play dead"], face: "dizzy", keys: [[0, {}], [0.9, { ...ON_BACK, y: 42, jaw: 16 }]] },
  { words: ["roll over"], face: "happy", keys: [[0, {}], [1.2, ON_BACK], [1.8, ON_BACK], [3, { roll: 2 }]] },
  { words: ["roll on", "show belly"], face: "happy", pose: ON_BACK, waves: { ...PADDLE, ...WAG } },
  { words: ["spin", "chase tail", "circle"], face: "happy", repeat: true, waves: { ...WAG, pawLift: [5, 3], footLift: [5, 3, 0.5] }, keys: [[0, {}], [0.7, { spin: 1, hop: 6 }], [1.4, { spin: 2 }]] },
  { words: ["beg", "await applause"], posture: "SIT", face: "wide", pose: { ...PAWS_UP, head: 10 }, waves: { pawLift: [6, 2], farPawLift: [6, 2, 0.5], ...WAG } },
  { words: ["wave", "bat the", "swat"], posture: "SIT", face: "happy", pose: { paw: 38, pawLift: 66, reach: -8, head: 8 }, waves: { pawLift: [14, 2.2], paw: [6, 2.2, 0.25] } },
  { words: ["give paw", "offer paw", "offer other paw", "tap paw"], posture: "SIT", face: "happy", pose: { paw: 42, pawLift: 40, head: 6 }, waves: { pawLift: [5, 1.5], ...WAG } },
  { words: ["bow", "stretch", "crouch"], face: "happy", pose: BOW, waves: WAG },
  { words: ["dance", "jig", "show std", "celebrate", "swagger"], face: "happy", says: "♪", waves: { x: [9, 1], y: [5, 2], pitch: [9, 1], head: [14, 1, 0.25], ears: [30, 2], pawLift: [18, 1], farPawLift: [18, 1, 0.5], ...WAG } },
  { words: ["miss kick", "trip over"], seeksBall: true, face: "wide", says: "?", keys: [...KICK.slice(0, 3), [1.7, { ...BOW, neck: 16 }]] },
  { words: ["head ball", "pounce on"], seeksBall: true, kick: [1.15, 330], keys: [[0, {}], [0.9, { ...HEAD_DOWN, x: -12 }], [1.2, { ...HEAD_DOWN, x: 20, head: 10 }], [2, {}]] },
  { words: ["chase ball", "dribble", "walk to ball", "stalk ball"], seeksBall: true, pace: 70, pose: { neck: 8, head: -8 }, waves: WAG },
  { words: ["scratch"], posture: "SIT", face: "happy", pose: { foot: 6, footLift: 56, neck: 18, reach: -8, head: -14 }, waves: { footLift: [9, 5], ears: [16, 5] } },
  { words: ["dig", "knead", "sharpen", "kick dirt"], pose: { y: -7, pitch: -13, neck: 14, head: -20, paw: 8, farPaw: 22 }, waves: { paw: [16, 3], farPaw: [16, 3, 0.5], pawLift: [10, 3, 0.25], farPawLift: [10, 3, 0.75], ...WAG } },
  { words: ["sniff floor", "sniff trail", "sniff bowl", "inspect", "investigate"], pose: HEAD_DOWN, pace: 14, waves: { head: [4, 4] } },
  { words: ["eat", "drink", "nibble", "gobble", "peck"], face: "happy", pose: HEAD_DOWN, waves: { jaw: [14, 2.5], neck: [3, 2.5] } },
  { words: ["chew", "gnaw", "suckle", "pant", "mouth"], pose: { neck: 12, head: -12, jaw: 8 }, waves: { jaw: [9, 2.5], head: [3, 2.5] } },
  { words: ["hop", "jump", "pounce", "leap", "boo"], face: "happy", repeat: true, waves: WAG, keys: [[0, {}], [0.3, { y: -16 }], [0.55, { hop: 40, pitch: 14, ears: 60, paw: 14, pawLift: 14, foot: -10 }], [0.85, { y: -8, ears: 20 }], [1.2, {}]] },
  { words: ["dash", "trot", "run", "zoom", "zoomies", "chase"], pace: 130, face: "happy", pose: { ears: 35, jaw: 8 } },
  { words: ["creep", "stalk", "sneak", "prowl"], pace: 22, pose: { y: -22, neck: 14, tail: -25 } },
  { words: ["back away"], pace: -32, pose: { x: -5, neck: 8, tail: -45 } },
  { words: ["push ups"], pose: { y: -16 }, waves: { y: [16, 0.8] } },
  { words: ["shake", "wriggle", "wobble", "rock"], face: "happy", waves: { pitch: [5, 3], head: [12, 3, 0.3], ears: [35, 3], x: [3, 3] } },
  { words: ["thump tail", "flick tail"], face: "happy", waves: WAG },
  { words: ["yawn"], face: "closed", keys: [[0, {}], [1.2, { jaw: 36, head: 26, ears: 12 }], [2.2, { jaw: 36, head: 26 }], [3, {}]] },
  { words: ["howl", "sing", "hum"], face: "closed", says: "♪", pose: { head: 36, jaw: 14, neck: -3 }, waves: { jaw: [8, 0.9], head: [4, 0.5] } },
  { words: ["bark", "woof", "yip", "speak", "meow", "call", "alarm"], says: "!", pose: { head: 10, jaw: 10, ears: 15 }, waves: { jaw: [16, 2], head: [5, 2], x: [3, 2] } },
  { words: ["hiss", "growl", "snarl", "arch back"], face: "angry", says: "#!", pose: { y: 3, pitch: -8, neck: 12, jaw: 18, ears: 45, tail: 40 }, waves: { x: [1.2, 9] } },
  { words: ["purr", "nuzzle", "lean on", "lick hand", "rub"], face: "love", says: "♥", pose: { reach: 8, head: 12 }, waves: { head: [9, 0.8], reach: [5, 0.8], ...WAG } },
  { words: ["look around", "survey", "search", "look both", "glance"], pose: { ears: 20 }, waves: { head: [16, 0.35], neck: [5, 0.35, 0.5] } },
  { words: ["go limp", "cut motors", "cool down"], face: "closed", pose: { neck: 14, head: -16, tail: -40 } },
  { words: ["sleep", "nap", "doze", "snooze", "dream", "snore", "roost"], posture: "SLP", face: "closed", says: "z z", pose: ASLEEP, waves: { y: [1.6, 0.25] } },

  { tags: ["kick"], seeksBall: true, kick: [1.1, 420], keys: KICK, face: "happy" },
  { tags: ["sleep"], posture: "SLP", face: "closed", says: "z z", pose: ASLEEP, waves: { y: [1.6, 0.25] } },
  { tags: ["struggle", "getup"], face: "dizzy", waves: { ...PADDLE, pitch: [7, 1] } },
  { tags: ["help", "hungry"], face: "sad", says: "!", pose: { head: 14, jaw: 8 }, waves: { jaw: [12, 1.2] } },
  { tags: ["stumble"], pace: 26, face: "dizzy", waves: { pitch: [9, 1.1], head: [10, 0.8] } },
  { tags: ["slow"], pace: 22 },
  { tags: ["walk"], pace: 50 },
  { tags: ["soccer"], seeksBall: true, face: "wide", pose: { neck: 8, head: -12, ears: 25 }, waves: WAG },
  { tags: ["sad"], face: "sad", pose: { neck: 22, head: -20, ears: -14, tail: -60 }, waves: { neck: [2, 0.4] } },
  { tags: ["scared"], face: "wide", pose: { x: -7, neck: 18, reach: -6, ears: -14, tail: -75 }, waves: { x: [1.6, 10] } },
  { tags: ["tantrum"], face: "angry", says: "#!", pose: { neck: 8, ears: 30 }, waves: { pawLift: [14, 2.6], farPawLift: [14, 2.6, 0.5], head: [8, 2.6], jaw: [10, 1.3] } },
  { tags: ["dislike", "disobey"], face: "angry", pose: { head: 22, reach: -10, x: -4 }, waves: { head: [8, 1.5] } },
  { tags: ["puzzled"], face: "wide", says: "?", pose: { head: 18, ears: 28 }, waves: { head: [7, 0.4] } },
  { tags: ["beg"], face: "wide", pose: { head: 12, paw: 14, pawLift: 16 }, waves: { pawLift: [10, 1.4], ...WAG } },
  { tags: ["greet", "like"], face: "love", says: "♥", pose: { head: 10, jaw: 10 }, waves: { ...WAG, ears: [22, 2], x: [2.5, 1.75] } },
  { tags: ["groom"], posture: "SIT", face: "closed", pose: { paw: 28, pawLift: 54, neck: 20, head: -22 }, waves: { head: [7, 1.8], jaw: [8, 1.8] } },
  { tags: ["rest"], posture: "SLP", face: "sleepy", pose: { neck: 20, reach: 8 }, waves: { y: [1.2, 0.3], tail: [10, 0.4] } },
  { tags: ["brave", "notice", "wake"], face: "wide", pose: { ears: 45, neck: -5, head: 6, tail: 20 } },
  { tags: ["perform", "trick"], face: "happy", pose: { head: 14, paw: 22, pawLift: 26 }, waves: { ...WAG, y: [2, 1] } },
  { tags: ["mischief", "play"], face: "happy", waves: { ...WAG, x: [5, 1.1], pitch: [5, 1.1], head: [9, 1.1, 0.3], pawLift: [12, 1.1], ears: [20, 2.2] } },
  { tags: ["sound"], says: "♪", pose: { head: 10, jaw: 7 }, waves: { jaw: [10, 2] } },
  { tags: ["avoid"], pace: -18, pose: { head: 8 } },
  { tags: ["explore"], pose: { ears: 18 }, waves: { head: [12, 0.4], reach: [4, 0.8], tail: [12, 1] } },
  { tags: ["idle", "station", "obey"], waves: { head: [5, 0.3], tail: [10, 0.6] } },

  // Names that say enough where an action has no tags.
  { words: ["walk", "wander", "stroll", "march", "patrol", "go", "come"], pace: 50 },
  { words: ["wag", "greet", "joy", "happy"], face: "happy", waves: WAG },
  { words: ["kick"], seeksBall: true, kick: [1.1, 420], keys: KICK },
  { words: ["groom", "wash", "lick"], posture: "SIT", face: "closed", pose: { paw: 28, pawLift: 54, neck: 20, head: -22 }, waves: { head: [7, 1.8] } },
  { words: ["sit"], posture: "SIT" },
  { words: ["lie", "loaf", "rest", "down", "slp"], posture: "SLP" },
];

/** How it takes a lesson. */
export const PRAISED: Motion = { face: "love", says: "♥", waves: { ...WAG, ears: [22, 2] } };
export const SCOLDED: Motion = { face: "sad", says: "…", waves: { tail: [0, 1], ears: [3, 1] } };

export function motionOf(action: string, tags: string[]): Motion {
  const name = ` ${action.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase().match(/\p{L}+/gu)?.join(" ")} `;
  const has = (word: string): boolean => name.includes(` ${word} `) || name.includes(` ${word}s `);
  return MOTIONS.find((motion) => motion.words?.some(has) ?? motion.tags?.some((tag) => tags.includes(tag))) ?? GENERAL;
}
