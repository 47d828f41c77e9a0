"""Playing a use case that takes long, without holding the write lock or the event loop.

It is played ahead in a thread, on records that have only been read. A short transaction then saves
the result, provided that nothing it depended on has changed. Otherwise it is played again.
Meanwhile it holds its channel's lane, so that commands there keep their order.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from inspect import isawaitable, iscoroutine

from turnkeeper_rules.refusal import Refused

from .context import PlayContext
from .outcome import Outcome

LongUseCase = Callable[[PlayContext], Iterator[None]]
"""A use case that needs no database, and yields as it goes."""
Returned = Awaitable[Outcome | None] | Outcome | None

ATTEMPTS = 3

_PATIENCE_SECONDS = 0.02
"""Most commands are quick at any table, and one transaction costs far less than two."""
_CROWD_ON_A_MAP = 40
_LARGE_DOCUMENTS = 250_000
"""In characters. A command for everyone at such a table takes some tenths of a second."""


class Overtaken(Refused):
    def __init__(self) -> None:
        super().__init__("The table kept changing while that was worked out. Send it again.")


class NotHere(Exception):
    """The use case has to be played the other way: ahead, or else in the transaction."""


class Ahead:
    """A use case that has begun in a thread. Nothing else may touch its context until it ends."""

    def __init__(
        self, context: PlayContext, play: Callable[[PlayContext], Awaitable[Returned]]
    ) -> None:
        self._context, self.play = context, play
        self._elsewhere = {creature.id for creature in context.table.elsewhere}
        self.playing = asyncio.ensure_future(play(context))
        # If its transaction is retried, nobody waits for it, and asyncio would log its refusal.
        self.playing.add_done_callback(lambda task: task.cancelled() or task.exception())

    async def outcome(self) -> Outcome | None:
        """Wait for its end. An async use case cannot be played so, since it needs the database."""
        returned = await self.playing
        if returned is None or isinstance(returned, Outcome):
            return returned
        if iscoroutine(returned):
            returned.close()
        raise NotHere

    def take_over(self, outcome: Outcome | None, context: PlayContext) -> Outcome | None:
        """Do what was played ahead. A fight in another channel may have gone on meanwhile."""
        played, elsewhere = self._context, {creature.id for creature in context.table.elsewhere}
        if not context.records.take_changes(played.records, self._elsewhere & elsewhere):
            raise Overtaken
        context.table.events += played.table.events
        context.table.dice.faces += played.table.dice.faces
        return outcome


class Lingering(Exception):
    """A use case has outlasted its transaction, and goes on without it."""

    def __init__(self, ahead: Ahead) -> None:
        self.ahead = ahead


def is_large(context: PlayContext) -> bool:
    is_crowded = context.table.map is not None and len(context.characters) > _CROWD_ON_A_MAP
    return is_crowded or context.records.size > _LARGE_DOCUMENTS


def is_slow(context: PlayContext) -> bool:
    """Check for a large table, and a caller who is enrolled, since enrolling takes the database."""
    return is_large(context) and context.me is not None


async def briefly(
    context: PlayContext, use_case: Callable[[PlayContext], Returned], hold_lane: Callable[[], None]
) -> Outcome | None:
    """Play an ordinary use case in a thread. Its transaction waits for it, but only a moment."""
    ahead = Ahead(context, lambda played: asyncio.to_thread(use_case, played))
    try:
        returned = await asyncio.wait_for(asyncio.shield(ahead.playing), _PATIENCE_SECONDS)
    except TimeoutError:
        hold_lane()
        raise Lingering(ahead) from None
    return await returned if isawaitable(returned) else returned
