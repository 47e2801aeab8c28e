"""A robot whose motors take their own time.

The dog chooses what to do, the motors say when it is done, and the session is recorded, so that
`kennel replay robot.log --pack arm` repeats it exactly.

    python robot.py [LOG]
"""

import random
import sys
from pathlib import Path

from kennel_dog import Dog, Pack, Step

ARM = Path(__file__).with_name("arm")


class Motors:
    """Stands in for servos, which are sometimes quick and sometimes slow."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        self.ticks_left: int | None = None

    def start(self) -> None:
        self.ticks_left = self.random.randint(5, 40)

    def stop(self) -> None:
        self.ticks_left = None

    def have_arrived(self) -> bool:
        """Moves them on by a tick."""
        if self.ticks_left is None:
            return False
        self.ticks_left -= 1
        return self.ticks_left == 0


def drive(motors: Motors, steps: list[Step]) -> None:
    for step in steps:
        if step["type"] == "action_begin":
            print(f"{step['tick']:4} start {step['action']}")
            motors.start()
        elif step["type"] == "action_end":
            print(f"{step['tick']:4} {step['ending']} {step['action']}")
            motors.stop()


def main() -> None:
    dog, motors = Dog(Pack(ARM), record=True), Motors()
    for tick in range(1, 601):  # A real robot would sleep for 0.1 s in each round.
        drive(motors, dog.advance(1))
        if motors.have_arrived():
            drive(motors, dog.finish())
        if tick % 150 == 10:
            drive(motors, dog.send("REACH", x=tick / 100))
    Path(sys.argv[1] if len(sys.argv) > 1 else "robot.log").write_text(dog.log())


if __name__ == "__main__":
    main()
