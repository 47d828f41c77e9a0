"""Keeping what `lately` reads, and acting on it as a turn ends.

Nothing is kept for a creature that has no use for it.
"""

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.combat import economy
from turnkeeper_rules.games.d20.sheet import MOST_LATELY, D20Creature, D20Table

from . import facts, lately, nearby
from .conditions import flags, is_flagged
from .facts import Situation
from .vocabulary import ENDS_WHEN_IDLE, NEVER_IDLE


def note_attack(now: Situation, name: str, *, is_hit: bool) -> None:
    table, attacker, target = now[:3]
    if not (target and table.in_combat(attacker)):
        return
    own = library.of(attacker)
    if own.mentions(facts.HAS_ATTACKED):
        hits = [lately.HIT_WITH + name] if is_hit and own.mentions(lately.HIT_WITH) else []
        for mark in (lately.ATTACKED + target.name, lately.ATTACKED_WITH + name, *hits):
            economy.use_once(table, attacker, economy.this_turn(table, mark))
    if is_hit and library.of(target).mentions(facts.HIT_BY_THEM):
        economy.use_once(table, target, economy.this_turn(table, lately.HIT_BY + attacker.name))
    if target.side != attacker.side:
        note_fighting(table, attacker)
    if not positions.is_on_map(table, target) and facts.hold(["if melee"], now):
        for ally in nearby.featured_allies(table, attacker):
            if library.of(ally).mentions(facts.ENGAGED):
                _note(table, ally, lately.opening_on(target))


def note_fighting(table: D20Table, creature: D20Creature) -> None:
    if table.in_combat(creature) and library.of(creature).mentions(ENDS_WHEN_IDLE):
        _note(table, creature, lately.FOUGHT)


def end_turn(table: D20Table, creature: D20Creature) -> None:
    creature = table.current(creature)
    idle = [held for held in creature.conditions if flags(creature, held, ENDS_WHEN_IDLE)]
    if idle and lately.FOUGHT not in creature.sheet.lately and not is_flagged(creature, NEVER_IDLE):
        for condition in idle:
            conditions.end(table, creature, condition)
    if creature.sheet.lately:
        table.set_sheet(creature, replace(table.current(creature).sheet, lately=()))


def _note(table: D20Table, creature: D20Creature, what: str) -> None:
    sheet = table.current(creature).sheet
    if what not in sheet.lately:
        table.set_sheet(creature, replace(sheet, lately=(*sheet.lately, what)[-MOST_LATELY:]))
