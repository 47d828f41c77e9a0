"""Command options that autocomplete the names of random tables, for GMs alone."""

from typing import Any

from discord.app_commands import Transform

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.random_tables import library

from .suggest import Suggest


async def _own(context: PlayContext, options: Any) -> list[str]:
    library.require_gm(context)
    return [each.random_table.name for each in (await library.saved(context)).values()]


TableName = Transform[str, Suggest(lambda context, _: library.names(context))]
OwnTableName = Transform[str, Suggest(_own)]
