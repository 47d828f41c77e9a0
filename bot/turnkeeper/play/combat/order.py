"""Use cases: delaying, readying, and the GM's changes to the order."""

from turnkeeper.play.engine import groups
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import choices, deeds, order, slots, turns
from turnkeeper_rules.core.model.state import AnyCreature

from .acting import begin_action


def delay(context: PlayContext, after: str, as_: str | None) -> None:
    group, leader = groups.actors(context, as_, with_hidden=True), _last_of(context, after)
    begin_action(context, group, None)
    order.delay(context.table, group, leader)


def ready(context: PlayContext, what: str, as_: str | None) -> None:
    group = groups.actors(context, as_)
    begin_action(context, group, None)
    choices.play(context.table, deeds.Ready(deeds.ids(group), what))


def move(context: PlayContext, name: str, after: str | None) -> None:
    context.require_gm("change the order")
    group = groups.fighters(context, name)
    order.move(context.table, group, None if after is None else _last_of(context, after))


def _last_of(context: PlayContext, typed: str) -> AnyCreature:
    fight = turns.begun_fight(context.table)
    return max(groups.fighters(context, typed), key=lambda each: slots.position(fight, each.id))
