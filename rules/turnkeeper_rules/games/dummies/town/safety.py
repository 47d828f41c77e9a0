"""Safe places, where time wears nothing and nobody goes hungry.

They are a campaign option, so that they are stored, undone and exported as any other is.
"""

from collections.abc import Iterable

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.options import Option, Value
from turnkeeper_rules.core.model.state import HOME
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable
from turnkeeper_rules.refusal import Refused

MOST_PLACES = 20
_NONE = "none"


class _Places(Option[str]):
    """Names, with commas between."""

    examples = (HOME, _NONE)

    def parse(self, text: str) -> str:
        typed = filter(str.strip, text.split(","))
        names = {key(name): clean(name, "place's name", limits.LABEL_LENGTH) for name in typed}
        names.pop(_NONE, None)
        if len(names) > MOST_PLACES:
            raise Refused(f"A campaign holds {MOST_PLACES} safe places. Mark one safe:False first.")
        return ", ".join(names.values()) or _NONE

    def show_to_players(self, value: Value) -> str:
        """The party may not have heard of a place yet."""
        return str(value) if value in self.examples else "places of the GM's"


SAFE_PLACES = _Places("safe_places", HOME, "Where time wears nothing and nobody goes hungry.")


def key(place: str) -> str:
    """Return what all the spellings of a place's name have in common."""
    return fold(place.replace(",", " ")).removeprefix("the ")


def listed(table: DummiesTable) -> list[str]:
    return [name for name in table.option(SAFE_PLACES).split(", ") if name != _NONE]


def marked(table: DummiesTable, place: str, *, safe: bool) -> str:
    """Return the option's value with a place put in or taken out."""
    others = [name for name in listed(table) if key(name) != key(place)]
    return SAFE_PLACES.parse(",".join([*others, place.replace(",", " ") if safe else ""]))


def is_safe_place(table: DummiesTable, place: str) -> bool:
    return key(place) in map(key, listed(table))


def is_safe(table: DummiesTable, creature: DummiesCreature) -> bool:
    """Check that a creature is at a safe place, and is not exploring, on a map or in a fight."""
    return not is_afield(table, creature) and is_safe_place(table, creature.sheet.place)


def is_afield(table: DummiesTable, creature: DummiesCreature) -> bool:
    is_on_map = creature.id in table.board.tokens
    return creature.sheet.exploring or is_on_map or table.has_joined(creature)


def set_exploring(table: DummiesTable, group: Iterable[DummiesCreature], *, to: bool) -> None:
    for creature in map(table.current, group):
        if creature.sheet.exploring != to:
            table.set_sheet(creature, replace(creature.sheet, exploring=to))
