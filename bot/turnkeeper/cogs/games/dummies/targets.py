"""Whom and what this game's commands can name."""

from typing import Any

from discord.app_commands import Transform

from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.proposals.actions import ids
from turnkeeper.ui.autocomplete.suggest import Suggest, actor_of
from turnkeeper_rules.core.combat.naming import is_one_family
from turnkeeper_rules.core.gear import pile
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.core.parsing.names import family, fold, matches
from turnkeeper_rules.games.dummies.expedition import captives, places
from turnkeeper_rules.games.dummies.gear import bodies
from turnkeeper_rules.games.dummies.ruleset import Dummies
from turnkeeper_rules.games.dummies.sheet import DummiesCreature
from turnkeeper_rules.games.dummies.time import clock
from turnkeeper_rules.refusal import Refused


def group(context: PlayContext, who: str | None) -> tuple[str, ...]:
    """Find the ids of those for whom time is to move on."""
    context.require_rules(Dummies)
    free = clock.in_no_fight(context.table)
    named = context.onlookers(free) if who is None else _listed(context, who)
    return ids(clock.gather(context.table, named))


def tested(context: PlayContext, typed: str) -> list[DummiesCreature]:
    """Find who checks Morale: a creature, a side, or a family such as `Bandit`."""
    table, found = context.table, matches(typed, lookup.present(context), lambda each: each.name)
    if [fold(each.name) for each in found] == [fold(typed)]:
        return found
    if side := [each for each in table.fighters if fold(each.side) == fold(typed)]:
        return side
    if fold(typed) == PARTY and clock.party(table):
        return clock.party(table)
    return found if is_one_family(found) else groups.targets(context, typed)


def _listed(context: PlayContext, who: str) -> list[DummiesCreature]:
    if not who.strip(", "):
        raise Refused("“who” names nobody. List characters with commas, or leave it out for all.")
    return groups.find(context, who, clock.in_no_fight(context.table), lookup.target)


def _draggable(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(Dummies)
    me = actor_of(context, options)
    fallen = [each.name for each in bodies.lying_near(context.table, me)]
    return [*fallen, *(each.name for each in pile.within_reach(context.table, me))]


def _free(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(Dummies)
    context.require_gm("see where everyone is")
    free = clock.in_no_fight(context.table)
    there = places.apart(free)
    return [*(there if len(there) > 1 else ()), *(each.name for each in free)]


def _places(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(Dummies)
    context.require_gm("see where everyone is")
    return places.known(context.table)


def _captives(context: PlayContext, options: Any) -> list[str]:
    return [each.name for each in captives.held(context.table)]


def _testable(context: PlayContext, options: Any) -> list[str]:
    sides = [each.side for each in context.table.fighters if context.viewer.sees(each)]
    names = [each.name for each in lookup.present(context)]
    return [*sides, *map(family, names), *names]


Captives = Transform[str, Suggest(_captives, listed=True)]
Place = Transform[str, Suggest(_places)]
Draggable = Transform[str, Suggest(_draggable, listed=True)]
Group = Transform[str, Suggest(_free, listed=True)]
Tested = Transform[str, Suggest(_testable)]
