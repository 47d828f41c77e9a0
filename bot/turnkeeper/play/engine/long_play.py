"""Playing a use case that takes long, without holding the write lock or the event loop.

It is played ahead on a copy of the table, in the background. A short transaction then saves the
result, provided that nothing it depended on has changed. Otherwise it is played again.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from . import background
from .caller import Caller
from .context import PlayContext
from .pipeline import Pipeline, Report

LongUseCase = Callable[[PlayContext], Iterator[None]]
"""A use case that changes nothing but the table's creatures and pile, and yields as it goes."""

_ATTEMPTS = 3


class _Overtaken(Refused):
    def __init__(self) -> None:
        super().__init__("The table kept changing while that was worked out. Send it again.")


async def run(pipeline: Pipeline, caller: Caller, use_case: LongUseCase) -> Report:
    for _ in range(_ATTEMPTS - 1):
        with suppress(_Overtaken):
            return await _attempt(pipeline, caller, use_case)
    return await _attempt(pipeline, caller, use_case)


async def _attempt(pipeline: Pipeline, caller: Caller, use_case: LongUseCase) -> Report:
    async with pipeline.reading(caller, snapshot=True) as ahead:
        before = ahead.table.copy(ahead.table.dice)
    await background.finish(use_case(ahead))
    return await pipeline.run(caller, _save, before, ahead.table)


def _save(context: PlayContext, before: AnyTable, after: AnyTable) -> None:
    table = context.table
    if _state(table) != _state(before):
        raise _Overtaken
    table.creatures.update(after.creatures)
    table.pile = after.pile
    table.events += after.events
    table.dice.faces += after.dice.faces


def _state(table: AnyTable) -> tuple[object, ...]:
    return dict(table.creatures), table.pile, table.fight, table.options, table.controller
