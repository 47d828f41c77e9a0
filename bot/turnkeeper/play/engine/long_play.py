"""Playing a use case that takes long, without holding the write lock or the event loop.

It is played ahead in a thread, on records that have only been read. A short transaction then saves
the result, provided that nothing it depended on has changed. Otherwise it is played again.
Meanwhile it holds its channel's lane, so that commands there keep their order.
"""

import asyncio
from collections.abc import Callable, Iterator
from inspect import iscoroutine

from turnkeeper_rules.refusal import Refused

from .context import PlayContext
from .outcome import Outcome

LongUseCase = Callable[[PlayContext], Iterator[None]]
"""A use case that needs no database, and yields as it goes."""

ATTEMPTS = 3

_CROWD_ON_A_MAP = 40
_LARGE_DOCUMENTS = 250_000
"""In characters. A command for everyone at such a table takes some tenths of a second."""


class Overtaken(Refused):
    def __init__(self) -> None:
        super().__init__("The table kept changing while that was worked out. Send it again.")


class NotHere(Exception):
    """The use case has to be played the other way: ahead, or else in the transaction."""


def is_large(context: PlayContext) -> bool:
    is_crowded = context.table.map is not None and len(context.characters) > _CROWD_ON_A_MAP
    return is_crowded or context.records.size > _LARGE_DOCUMENTS


def is_slow(context: PlayContext) -> bool:
    """Check for a large table, and a caller who is enrolled, since enrolling takes the database."""
    return is_large(context) and context.me is not None


async def in_a_thread(
    use_case: Callable[[PlayContext], object], ahead: PlayContext
) -> Outcome | None:
    """Play an ordinary use case ahead, unless it is async, and so needs the database."""
    returned = await asyncio.to_thread(use_case, ahead)
    if returned is None or isinstance(returned, Outcome):
        return returned
    if iscoroutine(returned):
        returned.close()
    raise NotHere


def take_over(
    ahead: PlayContext, elsewhere: set[str], outcome: Outcome | None, context: PlayContext
) -> Outcome | None:
    """Do what was played ahead. A fight in another channel may have gone on meanwhile."""
    still_elsewhere = elsewhere & {creature.id for creature in context.elsewhere}
    if not context.records.take_changes(ahead.records, unaffected_by=still_elsewhere):
        raise Overtaken
    context.table.events += ahead.table.events
    context.table.dice.faces += ahead.table.dice.faces
    return outcome
