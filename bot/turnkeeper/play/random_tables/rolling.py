"""Use cases: rolling on a random table."""

from collections.abc import Mapping
from functools import partial

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.queries import shelves
from turnkeeper.store.records import Monster, new_id
from turnkeeper_rules.core.memo import by_identity
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.random_tables import rolling
from turnkeeper_rules.core.random_tables.model import Library, RandomTable
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from . import library


async def roll(context: PlayContext, name: str, *, public: bool) -> None:
    random_table = await library.find(context, name)
    await _roll(context, random_table, await library.read(context), private=not public)


async def roll_for_gm(context: PlayContext, name: str) -> None:
    """Roll the table with exactly this name, for GMs alone, whoever the caller is.

    It never refuses: that would stop a player's command, and tell them about the table.
    """
    known = await library.read(context)
    try:
        if (random_table := known.get(fold(name))) is None:
            raise Refused("There is none of that name. Make it with /table save.")
        await _roll(context, random_table, known, private=True)
    except Refused as reason:
        context.announce(f"⚠️ The table {quote(name)} was not rolled. {reason}", gm_only=True)


async def _roll(
    context: PlayContext, random_table: RandomTable, known: Library, *, private: bool
) -> None:
    own = _names(await shelves.read(context.records, Monster))
    bestiary = [*own, *context.rules.samples, *context.rules.compendium(context.table.options)]
    bestiary += context.rules.former_names(context.table.options)
    rolling.roll(context.table, random_table, known, bestiary, id=new_id(), private=private)


@partial(by_identity, most=8)
def _names(shelf: Mapping[str, Monster]) -> list[str]:
    return sorted(monster.name for monster in shelf.values())
