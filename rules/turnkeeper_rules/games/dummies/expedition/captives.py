"""Captives: beaten foes who outlive their fight. A captive is a monster that is in no fight."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.gear import pile
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.core.parsing.names import numbered, sort_key
from turnkeeper_rules.games.dummies.gear import bodies, natural
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable
from turnkeeper_rules.refusal import Refused

from .events import CaptivesReleased, CaptivesTaken

_MARK = " (captive)"


def held(table: DummiesTable) -> list[DummiesCreature]:
    captives = filter(table.is_captive, table.creatures.values())
    return sorted(captives, key=lambda each: sort_key(each.name.removesuffix(_MARK)))


def take(table: DummiesTable) -> Collection[str]:
    """Keep the foes who are beaten and alive, if a person of the party stands. Return their ids."""
    seen = [each for each in table.fighters if not each.hidden and not natural.is_beast(each)]
    captor = next((c for c in seen if c.side == PARTY and not turns.is_beaten(table, c)), None)
    if captor is None:
        return ()
    beaten = [each for each in pile.fallen_foes(table) if not each.has(DEAD)]
    if beaten and (excess := len(held(table)) + len(beaten) - limits.CAPTIVES) > 0:
        raise Refused(
            f"The party can hold {limits.CAPTIVES} captives, and this makes {excess} too many. "
            "First let some go, with /party release or /encounter remove."
        )
    ids = [each.id for each in beaten]
    for id in ids:
        foe = table.creatures[id]
        sheet = replace(foe.sheet, clock=captor.sheet.clock)
        table.put(replace(foe, name=_name(table, foe), sheet=sheet))
    if ids:
        table.record(CaptivesTaken(tuple(table.ref(table.creatures[id]) for id in ids)))
    return ids


def release(table: DummiesTable, captives: Sequence[DummiesCreature]) -> None:
    """Let captives go. They leave any gear, and one who has died leaves a body."""
    if not captives:
        raise Refused("The party holds no captives.")
    if free := next((each for each in captives if not table.is_captive(each)), None):
        raise Refused(f"{free.name} is not a captive. /party show lists those who are.")
    table.record(CaptivesReleased(tuple(map(table.ref, captives))))
    for each in captives:
        if not each.has(DEAD):
            bodies.let_go_of(table, each)
        left = [*filter(None, [bodies.left_by(table, each)]), *pile.loot_of(table, each)]
        pile.add(table, left, each.sheet.place)
        positions.remove(table, each)
        del table.creatures[each.id]


def _name(table: DummiesTable, foe: DummiesCreature) -> str:
    """Mark a captive's name, so that the next fight's monsters are not mistaken for it."""
    if _MARK in foe.name:
        return foe.name
    name = foe.name[: limits.NAME_LENGTH - len(f"{_MARK} 999")].rstrip() + _MARK
    return numbered(name, 1, (each.name for each in table.everyone))[0]
