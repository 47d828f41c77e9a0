"""The spell slots that class levels come to."""

from math import ceil

from .classes import Levels

_BY_CASTER_LEVEL = (
    *("", "2", "3", "4/2", "4/3", "4/3/2", "4/3/3", "4/3/3/1", "4/3/3/2", "4/3/3/3/1", "4/3/3/3/2"),
    *("4/3/3/3/2/1", "4/3/3/3/2/1", "4/3/3/3/2/1/1", "4/3/3/3/2/1/1", "4/3/3/3/2/1/1/1"),
    *("4/3/3/3/2/1/1/1", "4/3/3/3/2/1/1/1/1", "4/3/3/3/3/1/1/1/1", "4/3/3/3/3/2/1/1/1"),
    "4/3/3/3/3/2/2/1/1",
)


def shared(levels: Levels) -> str:
    casters = [(cls.slots, n) for cls, n in levels if cls.slots and n >= cls.slots.start]
    return _BY_CASTER_LEVEL[
        sum(
            ceil(level / slots.share)
            if slots.rounds_up or len(casters) == 1
            else level // slots.share
            for slots, level in casters
        )
    ]


def of_pact(levels: Levels) -> str:
    return next((cls.pact_slots[level - 1] for cls, level in levels if cls.pact_slots), "")


def highest(levels: Levels) -> int:
    """Return the level of the best slot, or 0."""
    return max(text.count("/") + bool(text) for text in (shared(levels), of_pact(levels)))
