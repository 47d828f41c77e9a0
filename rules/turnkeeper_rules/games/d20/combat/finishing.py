"""Keeping down a fallen foe that would regenerate, when the bot plays a creature."""

from collections.abc import Collection
from contextlib import suppress

from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.actions.model import Action, Deal
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from . import vitality


def finish_off(table: D20Table, creature: D20Creature, may_spend: bool) -> bool:
    """Use the cheapest action that would stop one from rising. Return whether there was any."""
    foes = (foe for foe in table.fighters if foe.side != creature.side and not foe.hidden)
    for foe in filter(vitality.will_rise, foes):
        trait, tactics = vitality.regeneration(foe), table.rules.require_tactics()
        fitting = [
            ploy
            for ploy in tactics.ploys(table, creature)
            if (may_spend or not ploy.is_limited) and tactics.can_use(table, creature, ploy)
            if trait and _deals(library.find(creature, ploy.name).action, trait.stopped_by)
        ]
        for ploy in sorted(fitting, key=lambda ploy: ploy.is_limited):
            with suppress(Refused), table.attempt():
                tactics.use(table, creature, [foe], Attack(weapon=ploy.name))
                return True
    return False


def _deals(action: Action, types: Collection[str]) -> bool:
    deals = (step for step in action.every_step if isinstance(step, Deal))
    return any(part.type in types for deal in deals for part in deal.parts)
