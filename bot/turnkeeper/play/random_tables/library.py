"""A campaign's random tables: those that the GM saved, and its game's samples."""

from collections.abc import Mapping
from functools import cache
from operator import attrgetter

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.queries import shelves
from turnkeeper.store.records import SavedTable
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.parsing.names import fold, pick
from turnkeeper_rules.core.random_tables.model import Library, RandomTable
from turnkeeper_rules.core.random_tables.reading import text
from turnkeeper_rules.refusal import Refused


def require_gm(context: PlayContext) -> None:
    context.require_gm("use the random tables")


async def names(context: PlayContext) -> list[str]:
    """List the tables, for a GM."""
    require_gm(context)
    return [each.name for each in (await read(context)).values()]


async def find(context: PlayContext, typed: str) -> RandomTable:
    """Find the table that a GM means by a name, or by the start of one."""
    require_gm(context)
    if not (known := await read(context)):
        raise Refused("There are no random tables yet. Make one with /table save or /table import.")
    return pick(typed, known.values(), "table", attrgetter("name"))


async def read(context: PlayContext) -> Library:
    """Return the campaign's own tables, then the samples that they leave. It checks no rights."""
    own = {key: each.random_table for key, each in (await saved(context)).items()}
    return own | {key: each for key, each in samples(context.rules).items() if key not in own}


async def saved(context: PlayContext) -> Mapping[str, SavedTable]:
    """Return the records of the campaign's own tables, by folded name. It checks no rights."""
    return await shelves.read(context.records, SavedTable)


@cache
def samples(rules: AnyRuleset) -> Library:
    return {fold(name): text.parse(name, rows).table for name, rows in rules.sample_tables.items()}
