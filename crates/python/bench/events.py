"""`events.py kennel|transitions` times one event a call, for `cargo xtask bench peers`."""

import json
import logging
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

EVENTS = [line.split()[1] for line in Path("short.log").read_text().splitlines()]


def kennel() -> Callable[[], int]:
    from kennel_dog import Dog

    dog = Dog(behavior="b_1000", steps=["transition"])

    def loop() -> int:
        played = 0
        for event in EVENTS:
            played += len(dog.send(event))
        return played

    return loop


def transitions() -> Callable[[], int]:
    """It has no weighted arcs, so conditions test a roll that is drawn beforehand."""
    from transitions import Machine  # type: ignore[import-not-found, unused-ignore]

    class Pet:
        roll = played = 0
        trigger: Callable[[str], bool]

        def play(self) -> None:
            self.played += 1

    pet = Pet()
    rules = [
        {
            "trigger": event,
            "source": f"s{state}",
            "dest": f"s{target}",
            "after": "play",
            "conditions": None if bound == 100 else (lambda bound=bound: pet.roll < bound),
        }
        for state, event, arcs in json.loads(Path("machine.json").read_text())
        for bound, _, target in arcs
    ]
    Machine(
        pet,
        states=[f"s{state}" for state in range(1000)],
        initial="s0",
        transitions=rules,
        auto_transitions=False,
        ignore_invalid_triggers=True,
    )
    logging.disable(logging.CRITICAL)
    rolled = [(event, random.randrange(100)) for event in EVENTS]

    def loop() -> int:
        for event, pet.roll in rolled:
            pet.trigger(event)
        return pet.played

    return loop


loop = {"kennel": kennel, "transitions": transitions}[sys.argv[1]]()
start = time.process_time()
played = loop()
print(json.dumps({"seconds": time.process_time() - start, "transitions": played}))
