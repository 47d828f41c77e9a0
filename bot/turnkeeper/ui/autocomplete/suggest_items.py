"""Command options that suggest items, and whom they come from."""

from typing import Any

from discord.app_commands import Transform

from turnkeeper.play.combat.items import PILE
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.gear import loot, pile
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing.names import fold, matches

from .suggest import Suggest, actor_of, actors


def _own(context: PlayContext, options: Any) -> list[str]:
    if fold(getattr(options, "as") or "") == PILE:
        return [each.name for each in context.table.pile]
    return [each.name for each in actor_of(context, options).items]


def _loose(context: PlayContext, options: Any) -> list[str]:
    table, fallen = context.table, _fallen(context, options)
    named = matches(getattr(options, "from") or "", fallen, lambda each: each.name)
    items = [] if named else pile.within_reach(table, actor_of(context, options))
    items += [item for each in named or fallen for item in pile.loot_of(table, each)]
    return [*(each.name for each in items), *([loot.ALL] if items else [])]


def _fallen(context: PlayContext, options: Any) -> list[AnyCreature]:
    return pile.helpless_near(context.table, actor_of(context, options))


ActorOrPile = Transform[str, Suggest(lambda ctx, o: [*actors(ctx, o), PILE], listed=True)]
Fallen = Transform[str, Suggest(lambda ctx, o: [each.name for each in _fallen(ctx, o)])]
LooseItems = Transform[str, Suggest(_loose, listed=True)]
OwnItems = Transform[str, Suggest(_own, listed=True)]
