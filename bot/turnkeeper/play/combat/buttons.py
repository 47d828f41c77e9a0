"""Use cases behind the tracker's buttons, which may be pressed twice, or months late."""

from dataclasses import replace

from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import choices, deeds, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.refusal import Refused

from .acting import ActionOptions, begin


def require_fight(context: PlayContext, encounter_id: str) -> None:
    if context.encounter is None or context.encounter.id != encounter_id:
        raise Refused("That fight is over, or has moved. /encounter show has the one that is here.")


def require_turn(context: PlayContext, token: str) -> None:
    if context.timer is None or context.timer.token != token:
        raise Refused("That turn is over. Use the newest message, or /encounter show.")


def require_overdue(context: PlayContext, token: str) -> None:
    require_turn(context, token)
    if context.timer and not context.timer.overdue:
        raise Refused("Nobody is overdue any more. /encounter show has the deadline.")


def able(context: PlayContext) -> list[AnyCreature]:
    """List the caller's creatures that may act: those who are up, then those who have readied."""
    return [*lookup.whose_turn(context), *_readied(context)]


def between_turns(context: PlayContext) -> list[AnyCreature]:
    """List the caller's other creatures that have something to do after another's turn."""
    table = context.table
    others = (c for c in table.fighters if context.controls(c) and not turns.may_act(table, c))
    return [
        creature
        for creature in others
        if table.rules.acts_between_turns(table, creature) and not turns.is_out(table, creature)
    ]


def actors(context: PlayContext, named: str = "") -> list[AnyCreature]:
    """List those whom the caller's press could be for, or just the one whose id it names."""
    if named:
        creature = lookup.by_id(context, named)
        if creature not in able(context) and creature not in between_turns(context):
            raise Refused(f"You cannot act as {creature.name} now. Use the newest message.")
        return [creature]
    mine = lookup.whose_turn(context) or _readied(context)
    if not mine:
        turns.require_up(context.table, lookup.actor(context, None))
    return mine


def spent(context: PlayContext) -> int:
    """Count the actions that the caller has used this turn, to tell one press from the next."""
    used = turns.begun_fight(context.table).spent
    return sum(used[each.id] for each in lookup.whose_turn(context))


def press_attack(
    context: PlayContext,
    token: str,
    spent_before: int,
    attacker_id: str,
    target_id: str,
    attack: Attack,
    options: ActionOptions,
) -> None:
    """Make the attack of the Attack button or its form, unless it has been made already."""
    require_turn(context, token)
    attacker, foe = lookup.by_id(context, attacker_id), lookup.by_id(context, target_id)
    if attacker not in actors(context) or spent(context) != spent_before:
        raise Refused("That attack has been made. Press Attack again for another.")
    if positions.are_on_map(context.table, attacker, foe):
        attack = replace(attack, distance=None)  # The form asked for it for others.
    choices.play(context.table, deeds.Strike(begin(context, [attacker], options), foe.id, attack))


def _readied(context: PlayContext) -> list[AnyCreature]:
    return [each for each in lookup.controlled(context) if turns.readied(context.table, each)]
