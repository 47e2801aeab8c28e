"""A robot dog with a sonar, a tilt sensor and slow motors.

Every decision is in the pack `rover`. This host only reports what the sensors read, runs the
motors as each action's `data` says, and tells when they are done. The session is recorded, so that
`kennel replay robot.log --pack rover` repeats it exactly.

    python robot.py [LOG]
"""

import random
import sys
from pathlib import Path
from typing import Any

from kennel_dog import Dog, Pack, Step

ROVER = Path(__file__).with_name("rover")


class Robot:
    """Stands in for the hardware, whose motors are slow and now and then stall."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        self.wall_cm = 100
        self.lean = 0
        self.action = 0
        self.motion: dict[str, Any] = {}
        self.ticks_left = 0

    def drive(self, steps: list[Step]) -> None:
        for step in steps:
            if step["type"] == "action_begin" and step["body"]:
                print(f"{step['tick']:4} start {step['action']}")
                self.action, self.motion = step["id"], step.get("data", {})
                self.ticks_left = self.random.randint(5, 30)
            elif step["type"] == "action_end":
                print(f"{step['tick']:4} {step['ending']} {step['action']}")

    def move(self) -> tuple[int, bool] | None:
        """Runs the motors for a tick. If they stop, gives the id and whether they stalled."""
        self.wall_cm -= self.motion.get("cm_per_tick", 0)
        self.ticks_left -= 1
        if self.ticks_left != 0:
            return None
        motion, self.motion = self.motion, {}
        has_stalled = self.random.random() < 0.2
        if motion.get("turns") and not has_stalled:
            self.wall_cm = self.random.randint(60, 200)
        if motion.get("rights") and not has_stalled:
            self.lean = 0
        return self.action, has_stalled


def main() -> None:
    dog, robot = Dog(Pack(ROVER), record=True), Robot()
    for tick in range(1, 601):  # A real robot would sleep for 0.1 s in each round.
        robot.drive(dog.advance(1))
        stopped = robot.move()
        if tick == 300:
            robot.lean = 80  # Someone knocks it over.
        robot.drive(dog.send("SONAR", cm=robot.wall_cm))
        robot.drive(dog.send("TILT", degrees=robot.lean))
        if stopped:  # If a reading has just cut that action, this ends no other.
            action, has_stalled = stopped
            robot.drive(dog.finish(action, failed=has_stalled))
    Path(sys.argv[1] if len(sys.argv) > 1 else "robot.log").write_text(dog.log())


if __name__ == "__main__":
    main()
