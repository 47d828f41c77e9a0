"""Use cases: a person's named rolls, and those that they made lately."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.store.connection.database import Unavailable
from turnkeeper.store.queries import macros
from turnkeeper_rules import dice
from turnkeeper_rules.core.parsing.names import hint
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.dice.parsing.variables import Names
from turnkeeper_rules.refusal import Refused

from . import free_rolls

MOST_MACROS = 100
LONGEST_RECENT = 100
"""No more can be suggested."""

_FRESH = 5


async def saved(pipeline: Pipeline, user_id: int) -> dict[str, str]:
    async with pipeline.database.reading() as connection:
        return await macros.saved(connection, user_id)


async def save(pipeline: Pipeline, caller: Caller, typed: str, text: str) -> tuple[str, str | None]:
    """Save a macro. Give the name that it is saved under, and the dice that it replaced."""
    dice.check_name(typed.strip())
    name, text, user_id = typed.strip().lower(), free_rolls.one_line(text), caller.user_id or 0

    async def work(connection: AsyncConnection) -> str | None:
        mine = await macros.saved(connection, user_id)
        if name not in mine and len(mine) >= MOST_MACROS:
            raise Refused(
                f"You have {MOST_MACROS} macros, the most allowed. /macro delete one first."
            )
        stats = await free_rolls.stats_here(pipeline, connection, caller)
        _require_readable(name, text, {**free_rolls.any_stats(), **stats, **mine, name: text})
        await macros.save(connection, user_id, name, text)
        return mine.get(name)

    return name, await pipeline.writer.write(work, lane=user_id)


async def delete(pipeline: Pipeline, user_id: int, typed: str) -> tuple[str, str]:
    """Delete a macro by its whole name, since there is no undo. Give its name and dice."""
    name = typed.strip().lower()

    async def work(connection: AsyncConnection) -> str:
        mine = await macros.saved(connection, user_id)
        if name not in mine:
            raise Refused(f"You have no macro called {quote(typed)}. {hint(typed, mine)}")
        await macros.delete(connection, user_id, name)
        return mine[name]

    return name, await pipeline.writer.write(work, lane=user_id)


async def saved_and_recent(pipeline: Pipeline, user_id: int) -> tuple[Mapping[str, str], list[str]]:
    """Someone's macros, and their recent rolls, newest first."""
    async with pipeline.database.reading() as connection:
        return await macros.saved(connection, user_id), await macros.recent(connection, user_id)


async def remember(pipeline: Pipeline, user_id: int, text: str) -> None:
    """Note a roll for suggestions. Most are among the last few already, and cost no write."""
    text = free_rolls.one_line(text)
    with suppress(Unavailable):
        async with pipeline.database.reading() as connection:
            fresh = (await macros.recent(connection, user_id))[:_FRESH]
        if text not in fresh and len(text) <= LONGEST_RECENT:
            work = partial(macros.remember, user_id=user_id, dice=text)
            await pipeline.writer.write(work, lane=user_id)


def _require_readable(name: str, text: str, names: Names) -> None:
    """Refuse a macro that cannot be rolled. Any new loop of macros runs through this one."""
    try:
        dice.check(name, names=names)
    except dice.DiceError:
        dice.check(text, names=names)  # Refused as it was typed, it comes with its readings.
        raise
