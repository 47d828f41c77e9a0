"""Each game's own commands: a module or package named by the game's key, which lists its `COGS`."""

import pkgutil
from collections.abc import Sequence
from importlib import import_module

from discord.ext import commands

COGS_BY_GAME: dict[str, Sequence[type[commands.Cog]]] = {
    each.name: import_module(f"{__name__}.{each.name}").COGS
    for each in pkgutil.iter_modules(__path__)
}
