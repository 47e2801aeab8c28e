// The numbers that say how the dog holds itself. Lengths are in the dog's own units, with the floor
// at 0, and angles in degrees with the nose going up.

export type Posture = "STD" | "SIT" | "SLP" | "STA";

const STANDING = {
  /** The middle of the body: forward, up, and its tilt. */
  x: 0, y: 71, pitch: 0,
  /** In half turns: about the upright axis, and onto the back. */
  spin: 0, roll: 0,
  /** The whole dog, off the floor. */
  hop: 0,
  /** The head: forward, down, and its tilt. */
  reach: 0, neck: 0, head: 0,
  jaw: 0, ears: 0, tail: 0,
  /** The front paws and the hind feet: forward, and off the floor. */
  paw: 40, pawLift: 0, farPaw: 26, farPawLift: 0,
  foot: -42, footLift: 0, farFoot: -28, farFootLift: 0,
};

export type Pose = typeof STANDING;
export type Joint = keyof Pose;
/** What a motion adds to a posture. */
export type Offsets = Partial<Pose>;

export const JOINTS = Object.keys(STANDING) as Joint[];

const LYING: Pose = { ...STANDING, y: 28, paw: 88, farPaw: 92, foot: -4, farFoot: -14, neck: 6, tail: -25 };

export const POSTURES: Record<Posture | "fallen" | "carried", Pose> = {
  STD: STANDING,
  SIT: { ...STANDING, x: -6, y: 46, pitch: 34, reach: 10, paw: 34, farPaw: 46, foot: 6, farFoot: -2, tail: -40 },
  SLP: LYING,
  STA: LYING,
  fallen: { ...STANDING, y: 56, roll: 1, paw: 46, foot: -46 },
  carried: { ...STANDING, y: 73, hop: 70, pitch: 6, paw: 34, foot: -40, neck: 10, head: -12, ears: -10, tail: -55 },
};

export function add(pose: Pose, offsets: Offsets | undefined, share = 1): void {
  for (const joint in offsets) pose[joint as Joint] += (offsets[joint as Joint] ?? 0) * share;
}
