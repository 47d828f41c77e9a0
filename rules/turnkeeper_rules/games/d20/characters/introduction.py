"""What a new character is told of the stats that it did not give."""

from collections.abc import Iterator

from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20.sheet import D20Creature
from turnkeeper_rules.games.d20.terms import ABILITIES

from . import building
from .choosing import names_in


def lines(creature: D20Creature) -> list[str]:
    return [] if creature.sheet.given is None else [*_lines(creature)]


def _lines(creature: D20Creature) -> Iterator[str]:
    sheet, stats = creature.sheet, creature.sheet.stats
    scores = ", ".join(f"{name} {stats[name]}" for name in ABILITIES)
    yield f"{sheet.max_hp} HP, AC {sheet.ac}, {scores}."
    if "subclass" in stats:
        yield f"Subclass: {stats['subclass']}."
    for title in ("proficient", "expertise", "features", "spells"):
        if names := names_in(stats, title):
            yield f"{title.capitalize()}: {', '.join(names)}."
    if low := building.unmet(stats):
        yield f"By the book, mixing these classes takes {listing(low)}."
    yield "To choose otherwise, use /character choices."
