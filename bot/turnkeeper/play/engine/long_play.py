"""Playing a use case that takes long, without holding the write lock or the event loop.

It is played ahead in a thread, on records that have only been read. A short transaction then saves
the result, provided that nothing it depended on has changed. Otherwise it is played again.
Meanwhile it holds its channel's lane, so that commands there keep their order.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from inspect import iscoroutine

from turnkeeper.store.connection.writer import Ticket
from turnkeeper_rules.refusal import Refused

from . import background
from .caller import Caller
from .context import PlayContext
from .outcome import Outcome
from .pipeline import Pipeline, Report, UseCase

LongUseCase = Callable[[PlayContext], Iterator[None]]
"""A use case that needs no database, and yields as it goes."""

_ATTEMPTS = 3
_CROWD_ON_A_MAP = 40
_LARGE_DOCUMENTS = 250_000
"""In characters. A command for everyone at such a table takes some tenths of a second."""


class _Overtaken(Refused):
    def __init__(self) -> None:
        super().__init__("The table kept changing while that was worked out. Send it again.")


class _NotHere(Exception):
    """The use case has to be played the other way: ahead, or else in the transaction."""


async def run(pipeline: Pipeline, caller: Caller, use_case: LongUseCase) -> Report:
    """Play ahead a use case that can take long at any table."""

    def hold_lane(_context: PlayContext) -> None:
        ticket.hold_lane()
        raise _NotHere

    async def in_the_background(ahead: PlayContext) -> None:
        await background.finish(use_case(ahead))

    with pipeline.ticket(caller) as ticket:
        with suppress(_NotHere):
            await pipeline.run_with(ticket, caller, hold_lane)
        return await _play_ahead(pipeline, ticket, caller, in_the_background)


async def run_if_large(pipeline: Pipeline, caller: Caller, use_case: UseCase[[]]) -> Report:
    """As `Pipeline.run`, but at a table so large that any use case can take long, play ahead."""

    def if_small(context: PlayContext) -> Awaitable[Outcome | None] | Outcome | None:
        if is_large(context):
            ticket.hold_lane()
            raise _NotHere
        return use_case(context)

    async def in_a_thread(ahead: PlayContext) -> Outcome | None:
        # Enrolling the caller takes the database, and so does an async use case.
        if ahead.me is None:
            raise _NotHere
        returned = await asyncio.to_thread(use_case, ahead)
        if returned is None or isinstance(returned, Outcome):
            return returned
        if iscoroutine(returned):
            returned.close()
        raise _NotHere

    with pipeline.ticket(caller) as ticket:
        with suppress(_NotHere):
            return await pipeline.run_with(ticket, caller, if_small)
        with suppress(_NotHere, _Overtaken):
            return await _play_ahead(pipeline, ticket, caller, in_a_thread)
        return await pipeline.run_with(ticket, caller, use_case)


def is_large(context: PlayContext) -> bool:
    is_crowded = context.table.map is not None and len(context.characters) > _CROWD_ON_A_MAP
    return is_crowded or context.records.size > _LARGE_DOCUMENTS


async def _play_ahead(
    pipeline: Pipeline,
    ticket: Ticket,
    caller: Caller,
    play: Callable[[PlayContext], Awaitable[Outcome | None]],
) -> Report:
    for _ in range(_ATTEMPTS):
        async with pipeline.reading(caller) as ahead:
            elsewhere = {each.id for each in ahead.elsewhere}
        outcome = await play(ahead)
        with suppress(_Overtaken):
            return await pipeline.run_with(ticket, caller, _take_over, ahead, elsewhere, outcome)
    raise _Overtaken


def _take_over(
    context: PlayContext, ahead: PlayContext, elsewhere: set[str], outcome: Outcome | None
) -> Outcome | None:
    """Do what was played ahead. A fight in another channel may have gone on meanwhile."""
    still_elsewhere = elsewhere & {each.id for each in context.elsewhere}
    if not context.records.take_changes(ahead.records, unaffected_by=still_elsewhere):
        raise _Overtaken
    context.table.events += ahead.table.events
    context.table.dice.faces += ahead.table.dice.faces
    return outcome
