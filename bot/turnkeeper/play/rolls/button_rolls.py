"""Fitting a roll into a button's id. One that is too long is stored, and the id names it."""

from collections.abc import Sequence

from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.store.queries import macros
from turnkeeper_rules.refusal import Refused

from .free_rolls import one_line

_ROOM_IN_A_BUTTON = 70  # Of an id's 100 characters. The rest may hold a number of 16 digits.
_KEPT = "@"


async def to_arguments(pipeline: Pipeline, user_id: int, texts: Sequence[str]) -> list[str]:
    """Return a button's argument for each roll: the text itself, or the name it is stored under."""
    unfit = [text for text in texts if not _fits_a_button(text)]
    names = await keep(pipeline, user_id, [one_line(each) for each in unfit]) if unfit else []
    kept = {text: _KEPT + name for text, name in zip(unfit, names, strict=True)}
    return [kept.get(text, text) for text in texts]


async def from_argument(pipeline: Pipeline, argument: str) -> str:
    is_kept = argument.startswith(_KEPT)
    return await find(pipeline, argument.removeprefix(_KEPT)) if is_kept else argument


async def keep(pipeline: Pipeline, user_id: int, texts: Sequence[str]) -> list[str]:
    """Store texts for buttons, and return their names."""

    async def work(connection: AsyncConnection) -> list[str]:
        return [await macros.keep_long(connection, user_id, text) for text in texts]

    return await pipeline.writer.write(work)


async def find(pipeline: Pipeline, name: str) -> str:
    async with pipeline.database.reading() as connection:
        text = await macros.find_long(connection, name)
    if text is None:
        raise Refused("What this button stood for is no longer kept. Type it again.")
    return text


def _fits_a_button(text: str) -> bool:
    plain = text.isascii() and text.isprintable() and ":" not in text
    return plain and len(text) <= _ROOM_IN_A_BUTTON and not text.startswith(_KEPT)
