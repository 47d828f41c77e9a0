"""Who is with whom: those at one place whose clocks agree."""

from collections.abc import Iterable

from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.games.dummies.time.events import length_of

from .sheet import DummiesCreature

LEEWAY = 60
"""The minutes by which clocks may differ, so that picking a lock alone parts nobody."""


def is_of_the_party(creature: DummiesCreature) -> bool:
    return not (creature.is_monster or creature.hidden or creature.has(DEAD))


def why_apart(one: DummiesCreature, other: DummiesCreature) -> str | None:
    """Return what keeps two creatures from meeting, and what would bring them together."""
    if one.sheet.place != other.sheet.place:
        # Either may have gone there in a private channel, so neither place is named.
        return (
            f"{one.name} and {other.name} are in different places. /party show says where, "
            "and the GM brings them together with /travel."
        )
    behind, ahead = sorted((one, other), key=lambda creature: creature.sheet.clock)
    minutes = ahead.sheet.clock - behind.sheet.clock
    # No time is kept for captives and the dead.
    if minutes > LEEWAY and is_of_the_party(one) and is_of_the_party(other):
        return (
            f"{behind.name} is {length_of(minutes, in_days=True)} behind {ahead.name}. "
            f"The GM lets that time go by for {behind.name} with /time pass."
        )
    return None


def camps(creatures: Iterable[DummiesCreature]) -> list[list[DummiesCreature]]:
    """Divide creatures into those who are together."""
    found: list[list[DummiesCreature]] = []
    for creature in creatures:
        if camp := next((camp for camp in found if not why_apart(camp[0], creature)), None):
            camp.append(creature)
        else:
            found.append([creature])
    return found
