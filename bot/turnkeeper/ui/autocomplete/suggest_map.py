"""Options that name something on the map."""

from contextlib import suppress
from typing import Any

from discord.app_commands import Transform

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.map import maps, saving
from turnkeeper_rules.core.map import doors, fog
from turnkeeper_rules.refusal import Refused

from .suggest import Suggest, actor_of


def _others(context: PlayContext, options: Any) -> list[str]:
    """Those whose squares are known, foes first."""
    others = [each for each, _ in fog.located(context.table, context.viewer)]
    with suppress(Refused):
        mover = actor_of(context, options)
        others = [each for each in others if each.id != mover.id]
        others.sort(key=lambda each: each.side == mover.side)
    return [each.name for each in others]


def _doors(context: PlayContext, options: Any) -> list[str]:
    """The known doors, first those next to whoever would act."""
    known, near = doors.listed(fog.known(context.table, context.viewer)), []
    with suppress(Refused):
        near = doors.beside(context.table, context.viewer, actor_of(context, options))
    return [str(each) for each in (*near, *known)]


Destination = Transform[str, Suggest(_others)]
MapName = Transform[str, Suggest(lambda context, _: maps.named(context))]
SavedMapName = Transform[str, Suggest(lambda context, _: saving.within_reach(context))]
DoorName = Transform[str, Suggest(_doors)]
