"""Read a table's speeds, as stat blocks print them."""

import re

from turnkeeper_rules.core.interface.cells import Reading
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.stats import Stat
from turnkeeper_rules.games.dummies.sheet import HIGHEST_SKILL

_FEET = r"([0-9]{1,3}) ?(?:ft|feet|['’′])"
_BY_TURN_AND_ROUND = re.compile(rf"{_FEET} ?\({_FEET}\)")
_FIRST = re.compile(rf"(?:walk:? ?)?{_FEET}")
_BARE = re.compile(r"[0-9]{1,3}")


def read(stat: Stat, cell: str, heading: str) -> Reading:
    """Read a speed in feet. Any other is left out, since most games' tables have such a column."""
    text = fold(cell)
    if found := _BY_TURN_AND_ROUND.match(text):
        return Reading({stat.name: int(found[2])}, ("The speed in brackets was taken",))
    if found := _FIRST.match(text):
        more = (
            ("Of several speeds, the first was taken",) if _BARE.search(text, found.end()) else ()
        )
        return Reading({stat.name: int(found[1])}, more)
    if _BARE.fullmatch(text) and (int(text) > HIGHEST_SKILL or "ft" in heading):
        return Reading({stat.name: int(text)})
    return Reading({}, ("A speed that is not plainly in feet was left out",))
