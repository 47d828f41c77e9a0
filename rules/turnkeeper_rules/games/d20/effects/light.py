"""The light that a creature sheds, how far it sees without any, and attacks in the dark."""

import re
from collections.abc import Iterator

from turnkeeper_rules.core.effects import modifiers
from turnkeeper_rules.core.map import darkness
from turnkeeper_rules.core.model.lights import Light
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.games.d20.options import STYLE, is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

from . import bearing
from .bearing import Borne
from .conditions import is_flagged
from .facts import Situation
from .vocabulary import FIGHTS_UNSEEN, LIGHT, SENSE

_DEVILS_SIGHT = 120
_NOTED = re.compile(r"(?:darkvision|infravision|blindsight|truesight)\W{0,3}([0-9]{1,3})", re.I)
_BLIND = Borne(Condition("darkness"), modifiers.read("disadvantage on attacks"))
_BLIND_IN_OLD_SCHOOL = Borne(Condition("darkness"), modifiers.read("-4 attacks"))
_UNSEEN = Borne(Condition("unseen"), modifiers.read("advantage on attacks"))


def shed(table: D20Table, creature: D20Creature) -> Light:
    """A bright light gives dim light for as far again."""
    found = [*_ranges(creature, LIGHT, table.option(STYLE))]
    bright = max((feet for kind, feet in found if kind == "light"), default=0)
    dim = max((feet for kind, feet in found if kind == "dim light"), default=0)
    return Light(bright, max(dim, bright if is_old_school(table) else 2 * bright))


def darkvision(creature: D20Creature) -> int:
    """Any sense that needs no light counts. A pasted stat block has its own in a note."""
    sheet = creature.sheet
    return max(
        sheet.number("darkvision") or 0,
        _DEVILS_SIGHT * is_flagged(creature, "sees in darkness"),
        *map(int, _NOTED.findall(str(sheet.stats.get("note Senses", "")))),
        *(feet for _, feet in _ranges(creature, SENSE)),
        *(feet for kind, feet in _ranges(creature, LIGHT) if kind == "darkvision"),
    )


def on_attack(ours: Situation) -> list[Borne]:
    """List what darkness does to an attack roll."""
    table, attacker, target = ours[:3]
    if target is None or not darkness.falls(table):
        return []
    is_blind = darkness.hides(table, target, watcher=attacker)
    if is_old_school(table):
        return [_BLIND_IN_OLD_SCHOOL] if is_blind else []
    found = [_BLIND] if is_blind and not bearing.flagging(ours, FIGHTS_UNSEEN) else []
    return [*found, _UNSEEN] if darkness.hides(table, attacker, watcher=target) else found


def _ranges(
    creature: D20Creature, pattern: re.Pattern[str], style: str = ""
) -> Iterator[tuple[str, int]]:
    for _, modifier in bearing.every(creature, style):
        if found := pattern.fullmatch(modifier.to):
            yield found[1], int(found[2])
