"""The brain of a robot or game pet.

>>> dog = Dog(personality="adult-2", seed=9)
>>> steps = dog.advance(600)
>>> steps = dog.send("BALL", size=320)
>>> dog = Dog.load(dog.save())
"""

from ._dog import Dog, replay
from ._error import KennelError, KennelWarning
from ._native import VERSION as __version__
from ._records import Action, State, Step, Weight
from ._sources import Behavior, Pack

__all__ = [
    "Action",
    "Behavior",
    "Dog",
    "KennelError",
    "KennelWarning",
    "Pack",
    "State",
    "Step",
    "Weight",
    "__version__",
    "replay",
]
